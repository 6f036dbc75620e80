"""An attachment is chosen in the browser's file dialog, by typing its path."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"claim": "Taxi", "path": "~/taxi.txt"}
RUNS = [{"claim": "Hotel", "path": "~/hotel.txt"}, {"claim": "Train", "path": "~/train ticket.txt"}]
SITE = Site("""<h2>Expense claim</h2><label>Purpose</label><input id=claim><label>Receipt</label><input id=file type=file hidden
onchange="shown.textContent = file.files[0].name"><button onclick="file.click()">Attach a file</button> <span id=shown>None yet</span>
<p><button onclick="file.files[0].text().then(path => save({claim: claim.value, path}))">Save</button>""")
start, saved = SITE.start, SITE.saved


def serve(desk: Desk) -> None:
    for row in [TAUGHT, *RUNS]:
        (desk.folder / row["path"][2:]).write_text(row["path"])
    SITE.serve(desk)


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#claim", TAUGHT["claim"])
    page.click("button", "Attach")
    desk.place("Open File", 300, 150, 900, 600)
    desk.key("ctrl+l")
    desk.type(TAUGHT["path"])
    desk.click((1150, 745))  # Open
    desk.settle(1)
    page.click("button", "Save")
