"""Every row marked Sold out must be hidden; which rows those are, and how many, changes each day."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

SOLD_OUT = {"Monday": ["Butter", "Honey"], "Tuesday": ["Apples", "Flour"], "Friday": ["Butter", "Honey", "Rice"]}
TAUGHT = {"day": "Monday"}
RUNS = [{"day": "Tuesday"}, {"day": "Friday"}]
SITE = Site(
    f"<script>const SOLD_OUT = {list(SOLD_OUT.values())}</script>"
    + """<style>input[type=checkbox] {width: auto}</style>
<h2>Catalogue</h2><label>Day</label><input id=day><p><table id=rows></table>
<p><button onclick="save({day: day.value, hidden: [...rows.querySelectorAll(':checked')].map(box => box.id)})">Save</button>
<script>rows.innerHTML = '<tr><th>Hide<th>Product<th>Stock' + ['Apples', 'Butter', 'Coffee', 'Flour', 'Honey', 'Rice'].map(name =>
  `<tr><td><input type=checkbox id=${name}><td>${name}<td>${SOLD_OUT[REPLAY].includes(name) ? '<font color=#c00>Sold out' : 'Available'}`).join('')</script>"""
)
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#day", TAUGHT["day"])
    for name in SOLD_OUT[TAUGHT["day"]]:
        page.click("#" + name)
    page.click("button")


def stored(values: dict) -> dict:
    return values | {"hidden": SOLD_OUT[values["day"]]}
