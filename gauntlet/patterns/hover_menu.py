"""A menu that opens under the pointer, with no click, leads to the form."""

from _page import PACKAGES, WINDOWS, Site, fill, point  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"name": "Dupont"}
RUNS = [{"name": "Martin"}, {"name": "Garnier"}]
SITE = Site(
    """<style>nav {display: flex; background: #dde4ee} nav > div {position: relative; padding: 12px 26px}
nav p {display: none; position: absolute; top: 100%; left: 0; margin: 0; width: 180px; background: white; border: 1px solid #888}
nav > div:hover p {display: block} nav a {display: block; padding: 10px; color: #222; text-decoration: none}</style>
<nav><div>Sales<p><a href=/other>New quote</a></p></div>
<div id=buying>Purchasing<p><a href=/other>Open orders</a><a href=/form>New supplier</a></p></div><div>Reports</div></nav>
<h2>Welcome</h2><p>Nothing is waiting for you today.</p>""",
    other="<h2>Nothing here</h2>",
    form="""<h2>Supplier record</h2>
<label>Company</label><input id=company><p><button onclick="save({name: company.value})">Save</button>""",
)
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    point(page, "#buying")
    page.click("a", "New supplier")
    fill(page, "#company", TAUGHT["name"])
    page.click("button")
