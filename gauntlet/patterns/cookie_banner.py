"""A consent banner that was up during the demonstration is absent in one run, and comes late in the next."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"meter": "48210"}
RUNS = [{"meter": "50377"}, {"meter": "61904"}]
SITE = Site("""<style>#veil {position: fixed; inset: 0; background: #0006}
#veil div {position: absolute; bottom: 0; width: 100%; padding: 30px 60px; background: white}</style>
<h2>Meter reading</h2><label>Reading</label><input id=meter><p><button onclick="save({meter: meter.value})">Save</button></p>
<div id=veil hidden><div><p>This site uses cookies to count its visitors and remember your choices.</p>
<button onclick="veil.hidden = true">Only necessary</button> <button onclick="veil.hidden = true">Accept all</button></div></div>
<script>if (REPLAY == 0) veil.hidden = false;
if (REPLAY == 2) setTimeout(() => veil.hidden = false, 5000)</script>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    page.click("button", "Only necessary")
    fill(page, "#meter", TAUGHT["meter"])
    page.click("button", "Save")
