"""A spinner turns over the old figures until the new ones come, which takes longer on some days; the button still
works."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk, wait_for

TAUGHT = {"branch": "Nantes"}
RUNS = [{"branch": "Rennes"}, {"branch": "Valence"}]
SITE = Site("""<style>#card {position: relative; width: 460px; padding: 16px; margin-top: 20px; border: 1px solid #aaa}
#veil {position: absolute; inset: 0; background: #fff9} @keyframes turn {to {rotate: 360deg}}
#veil div {width: 30px; height: 30px; margin: 24px auto; border: 4px solid #ccc; border-top-color: #1a5fb4; border-radius: 50%; animation: turn 1s linear infinite}</style>
<h2>Sales report</h2><label>Branch</label><input id=branch> <button id=refresh>Refresh</button>
<div id=card><p>Invoices: <span id=count>912</span><p>Last update: this morning</p><div id=veil hidden><div></div></div></div>
<p><button onclick="save({branch: loaded})">Export</button>
<script>let loaded = 'all branches';
refresh.onclick = () => {
  veil.hidden = false;
  setTimeout(() => { veil.hidden = true; loaded = branch.value; count.textContent = [131, 204, 87][REPLAY] }, [2000, 2000, 7000][REPLAY]);
}</script>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#branch", TAUGHT["branch"])
    page.click("#refresh")
    wait_for(lambda: page.evaluate("veil.hidden"))
    desk.settle()
    page.click("button", "Export")
