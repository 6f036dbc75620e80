"""A button opens the form in a new tab, whose title names the client."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"client": "Dupont", "note": "Call back"}
RUNS = [{"client": "Martin", "note": "Wants a quote"}, {"client": "Garnier", "note": "Moved house"}]
SITE = Site(
    """<h2>Clients</h2><label>Client</label><input id=client>
<p><button onclick="window.open('/file?' + client.value)">Open the file</button>""",
    file="""<h2 id=heading></h2>
<label>Note</label><input id=note><p><button onclick="save({client, note: note.value})">Save</button>
<script>const client = location.search.slice(1); document.title = heading.textContent = 'File of ' + client</script>""",
)
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#client", TAUGHT["client"])
    x, y = page.where("#client")  # The new tab has its field at the same place.
    save = page.where("button")
    page.click("button")
    desk.window("File of")
    desk.settle(1)
    desk.click((x, y))
    desk.type(TAUGHT["note"])
    desk.click((save[0] - 25, save[1]))
