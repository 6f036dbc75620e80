"""Two Browse buttons, told apart only by labels far to their left; the rows then change places."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"name": "Nightly"}
RUNS = [{"name": "Weekly"}, {"name": "Monthly"}]
SITE = Site("""<style>td {border: 0}</style><h2>Backup</h2><label>Name</label><input id=title><p><table id=rows></table>
<script>rows.innerHTML = [['Source', 'Destination'], ['Destination', 'Source'], ['Destination', 'Log folder', 'Source']][REPLAY].map(row =>
  `<tr><td>${row}<td><input style="width: 420px"><td><button onclick="save({name: $('title').value, row: '${row}'})">Browse</button>`).join('')</script>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#title", TAUGHT["name"])
    page.click("tr:last-child button")


def stored(values: dict) -> dict:
    return values | {"row": "Destination"}
