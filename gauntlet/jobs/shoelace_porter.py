"""Shoelace (web components, English): ask for a porter in a dialog, with two lists, a group of buttons, a switch and a
note."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Portering"]
LOOPS = True
KEYS = ("patient", "number", "from", "to", "transport", "notes")
TAUGHT = dict(
    zip(KEYS, ("Edith Marlow", "H482913", "Cedar ward", "X-ray", "Wheelchair", "Hard of hearing."), strict=True)
)
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Samuel Adeyemi", "H207754", "Emergency", "CT scanner", "Trolley", "Drip stand goes with him."),
        ("Joan O'Keeffe", "H630018", "Birch ward", "Theatres", "Bed", "Two porters, please."),
        ("Tomasz Wilk", "H915260", "Ash ward", "Discharge lounge", "Wheelchair", "Has 2 bags and a frame"),
    )
]
PAGE = """<!doctype html><html lang="en"><title>Portering</title><link rel="stylesheet" href="/cdn/themes/light.css">
<script type="module" src="/cdn/shoelace.js"></script>
<style>body {margin: 0; font-family: var(--sl-font-sans); color: var(--sl-color-neutral-900)} main {max-width: 960px; margin: 24px auto}
header {padding: 16px 32px; background: var(--sl-color-primary-800); color: white} .bar {display: flex; justify-content: space-between; align-items: center}
form {display: grid; grid-template-columns: 1fr 1fr; gap: 18px} .wide {grid-column: span 2} sl-card, table {width: 100%; border-collapse: collapse}
td, th {padding: 10px; text-align: left; border-bottom: 1px solid var(--sl-color-neutral-200)}</style>
<body><header>Riverside Hospital · Facilities</header><main><div class="bar"><h2>Patient moves</h2>
<sl-button id="new" variant="primary"><sl-icon slot="prefix" name="plus-lg"></sl-icon>Request a porter</sl-button></div>
<sl-card><table><thead><tr><th>Patient<th>Hospital number<th>From<th>To<th>Transport<tbody></table></sl-card></main>
<sl-dialog label="Request a porter" style="--width: 680px"><form id="request" autocomplete="off">
<sl-input name="patient" label="Patient" required></sl-input><sl-input name="number" label="Hospital number" required></sl-input>
<sl-select name="from" label="Collect from" placeholder="Select a ward" hoist required></sl-select>
<sl-select name="to" label="Take to" placeholder="Select a department" hoist required></sl-select>
<sl-radio-group name="transport" label="Transport" required><sl-radio-button value="Wheelchair">Wheelchair</sl-radio-button>
<sl-radio-button value="Trolley">Trolley</sl-radio-button><sl-radio-button value="Bed">Bed</sl-radio-button></sl-radio-group>
<div style="align-self: end; padding-bottom: 8px"><sl-switch name="ready">Patient is ready now</sl-switch></div>
<sl-textarea class="wide" name="notes" label="Notes for the porter" rows="3"></sl-textarea></form>
<sl-button slot="footer" id="cancel">Cancel</sl-button><sl-button slot="footer" type="submit" form="request" variant="primary">Send request</sl-button></sl-dialog>
<script type="module">
const $ = selector => document.querySelector(selector), form = $('form'), dialog = $('sl-dialog');
const places = {from: ['Ash ward', 'Birch ward', 'Cedar ward', 'Day unit', 'Emergency'], to: ['CT scanner', 'Discharge lounge', 'Endoscopy', 'Theatres', 'X-ray']};
for (const key in places) $(`[name=${key}]`).innerHTML = places[key].map((name, n) => `<sl-option value="${n}">${name}</sl-option>`).join('');
async function load() {
  $('tbody').replaceChildren();
  for (const move of await (await fetch('/records')).json()) {
    const row = $('tbody').insertRow();
    for (const key of ['patient', 'number', 'from', 'to', 'transport']) row.insertCell().textContent = move[key];
  }
}
$('#new').onclick = () => { form.reset(); dialog.show(); };
$('#cancel').onclick = () => dialog.hide();
form.addEventListener('submit', async event => {
  event.preventDefault();
  const move = {...Object.fromEntries(new FormData(form)), ready: $('sl-switch').checked};
  for (const key in places) move[key] = places[key][move[key]];
  const number = await (await fetch('/', {method: 'POST', body: JSON.stringify(move)})).json();
  dialog.hide(); load();
  const alert = Object.assign(document.createElement('sl-alert'), {variant: 'success', duration: 4000, textContent: `Request ${number} sent`});
  document.body.append(alert); alert.toast();
});
load();
</script>"""


def prepare() -> None:
    npm("web-shoelace", "@shoelace-style/shoelace@2.20.1")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-shoelace/@shoelace-style/shoelace", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.until("document.querySelector('#new').shadowRoot")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("#new")
    for key in ("patient", "number"):
        page.fill(f"[name={key}]", TAUGHT[key])
    for key in ("from", "to"):
        page.click(f"[name={key}]")
        page.click(f"[name={key}] sl-option", TAUGHT[key])
    page.click("sl-radio-button", TAUGHT["transport"])
    page.click("sl-switch")
    page.fill("[name=notes]", TAUGHT["notes"])
    page.click("[type=submit]")
    page.until("document.querySelector('tbody tr')")


def stored(values: dict) -> dict:
    return values | {"ready": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
