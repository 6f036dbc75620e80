"""A button puts a two-line address on the clipboard half a second late, where an older text still is."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

PACKAGES = [*PACKAGES, "xclip"]
ADDRESSES = {"Dupont": "4 rue Haute\nNantes", "Martin": "18 quai Neuf\nRennes", "Garnier": "7 place Ronde\nValence"}
TAUGHT = {"client": "Dupont"}
RUNS = [{"client": "Martin"}, {"client": "Garnier"}]
SITE = Site(
    f"<script>const ADDRESSES = {ADDRESSES}</script>"
    + """<h2>Shipping</h2><label>Client</label><input id=client>
<button onclick="setTimeout(() => navigator.clipboard.writeText(ADDRESSES[client.value]), 500)">Copy the address</button>
<label>Deliver to</label><textarea id=address rows=4></textarea>
<p><button onclick="save({client: client.value, address: address.value})">Save</button>"""
)
serve, saved = SITE.serve, SITE.saved


def start(desk: Desk) -> Browser:
    """A run finds on the clipboard what the demonstration left there."""
    (desk.folder / "old").write_text(ADDRESSES[TAUGHT["client"]] if SITE.records else "OLD")
    desk.start("xclip", "-quiet", "-selection", "clipboard", "old")
    return SITE.start(desk)


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#client", TAUGHT["client"])
    page.click("button", "Copy")
    page.click("#address")
    desk.key("ctrl+v")
    page.click("button", "Save")


def stored(values: dict) -> dict:
    return values | {"address": ADDRESSES[values["client"]]}
