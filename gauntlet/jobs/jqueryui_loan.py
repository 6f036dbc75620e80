"""jQuery UI and Tom Select (English): lend equipment in a dialog whose title follows the reference. The borrower is
typed whole, then clicked among suggestions that come late; the item is typed in part, then picked with the keys."""

import json

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Equipment desk"]
LOOPS = True
KEYS = ("reference", "borrower", "item", "days")
TAUGHT = dict(zip(KEYS, ("LN-408", "Ann Baker", "Projector screen", "3"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("LN-409", "Tom Hill", "Laptop", "14"),
        ("LN-415", "Maria Lee", "Camera tripod", "2"),
        ("LN-422", "Ian Ross", "Projector", "7"),
        ("LN-430", "Joann Baker", "Laptop charger", "30"),
    )
]
STAFF = [
    "Ann Baker",
    "Ann Bakerson",
    "Anna Maria Lee",
    "Brian Ross",
    "Gillian Rossi",
    "Ian Ross",
    "Joann Baker",
    "Maria Lee",
    "Maria Leeson",
    "Tom Hill",
    "Tom Hillier",
]
ITEMS = [
    "Camera",
    "Camera tripod",
    "Laptop",
    "Laptop bag",
    "Laptop charger",
    "Pocket projector",
    "Projector",
    "Projector screen",
]
PAGE = """<!doctype html><html lang="en"><title>Equipment desk</title><link rel="stylesheet" href="/jquery-ui-dist/jquery-ui.min.css">
<link rel="stylesheet" href="/tom-select/dist/css/tom-select.default.min.css"><style>body {font: 15px Arial; margin: 30px 60px}
form label {display: block; margin: 14px 0 4px} .text {box-sizing: border-box; width: 100%; padding: .4em}</style>
<h1>Equipment desk</h1><button id="add">Lend an item</button><p id="notice" class="ui-state-highlight" style="padding: .6em" hidden></p>
<form id="loan" autocomplete="off"><label for="reference">Reference</label><input id="reference" class="text ui-widget-content ui-corner-all">
<label for="borrower">Borrower</label><input id="borrower" class="text ui-widget-content ui-corner-all">
<label for="item">Item</label><select id="item" placeholder="Search the stock"></select>
<label for="days">Days</label><input id="days" class="text ui-widget-content ui-corner-all"><p id="fault" class="ui-state-error-text"></p></form>
<script src="/jquery/dist/jquery.min.js"></script><script src="/jquery-ui-dist/jquery-ui.min.js"></script>
<script src="/tom-select/dist/js/tom-select.complete.min.js"></script><script>
const staff = STAFF.map((label, id) => ({label, id}));
let picked = null;
const stock = new TomSelect('#item', {options: ITEMS.map((text, n) => ({text, value: `EQ${n}`}))});
async function save() {
  const record = {reference: reference.value, borrower: picked, item: stock.getValue(), days: days.value};
  if (Object.values(record).some(one => one === null || one === '')) return $('#fault').text('Fill in every field, and pick the borrower from the list.');
  const number = await (await fetch('/', {method: 'POST', body: JSON.stringify(record)})).json();
  $('#notice').text(`Loan saved as number ${number}`).show(); dialog.dialog('close');
}
const dialog = $('#loan').on('submit', false).dialog({autoOpen: false, modal: true, width: 460, height: 520,
  buttons: {Save: save, Cancel: () => dialog.dialog('close')}});
$('#add').button().on('click', () => {
  loan.reset(); stock.clear(); picked = null; $('#fault').text(''); $('#notice').hide();
  dialog.dialog('option', 'title', 'New loan').dialog('open');
});
$('#reference').on('input', () => dialog.dialog('option', 'title', reference.value ? `Loan ${reference.value}` : 'New loan'));
// The staff directory takes about a second to answer.
$('#borrower').on('input', () => { picked = null }).autocomplete({minLength: 2, select: (_, ui) => { picked = ui.item.id },
  source: (request, answer) => setTimeout(() => answer($.ui.autocomplete.filter(staff, request.term)), 700 + 600 * Math.random())});
</script>""".replace("STAFF", json.dumps(STAFF)).replace("ITEMS", json.dumps(ITEMS))


def prepare() -> None:
    npm("web-jqueryui", "jquery@3.7.1", "jquery-ui-dist@1.13.3", "tom-select@2.3.1")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-jqueryui", PAGE)


def start(desk: Desk) -> Page:
    return Page(desk, url(desk))


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("#add")
    page.fill("#reference", TAUGHT["reference"])
    page.fill("#borrower", TAUGHT["borrower"])
    page.until("!document.querySelector('.ui-autocomplete-loading')")
    page.click(".ui-menu-item", TAUGHT["borrower"])
    page.fill(".ts-control", "proj")
    page.until("document.querySelector('.ts-dropdown .highlight')")
    for _ in ITEMS:
        if page.evaluate("document.querySelector('.ts-dropdown .active').innerText") != TAUGHT["item"]:
            desk.key("Down")
    desk.key("Return")
    page.fill("#days", TAUGHT["days"])
    page.click(".ui-dialog-buttonset button", "Save")
    page.shows("Loan saved")


def stored(values: dict) -> dict:
    return values | {"borrower": STAFF.index(values["borrower"]), "item": f"EQ{ITEMS.index(values['item'])}"}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
