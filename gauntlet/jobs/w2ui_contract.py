"""w2ui (English): search a grid of maintenance contracts for a reference, select the one that is left, and renew it in
a pop-up form, with a date, an amount, a list and a tick."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Maintenance contracts"]
KEYS = ("reference", "until", "fee", "billing", "order")
TAUGHT = dict(zip(KEYS, ("MC-2217", "30/06/2026", "4850", "Quarterly", "PO 77104"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("MC-2204", "31/12/2026", "12300", "Yearly", "PO 77231"),
        ("MC-2231", "15/03/2027", "960", "Monthly", "PO 78002"),
        ("MC-2226", "01/10/2026", "2175", "Twice a year", "PO 78415-B"),
    )
]
PAGE = """<!doctype html><html lang="en"><title>Maintenance contracts</title><link rel="stylesheet" href="/w2ui-2.0.min.css">
<body style="margin: 16px; font-family: sans-serif"><div id="grid" style="height: 720px"></div><script type="module">
import {w2grid, w2form, w2popup, w2ui, w2utils} from '/w2ui-2.0.es6.min.js';
w2utils.settings.dateFormat = 'dd/mm/yyyy';
const suppliers = ['Apex Lifts', 'Brightwater Hygiene', 'Coldline Refrigeration', 'Dunmore Fire Safety', 'Elmfield Boilers', 'Fenwick Doors', 'Gateway Copiers'];
const sites = ['Main building', 'Outpatients', 'Laundry', 'Kitchens', 'Staff residence'];
const records = Array.from({length: 36}, (_, n) => ({recid: n + 1, reference: `MC-${2201 + n}`, supplier: suppliers[n % 7], site: sites[n % 5],
  until: `28/${String(n % 12 + 1).padStart(2, '0')}/2025`, fee: 700 + n * 415 % 9000, billing: 'Yearly'}));
for (const renewal of await (await fetch('/records')).json()) Object.assign(records.find(one => one.reference === renewal.reference), renewal);
const columns = {reference: 'Reference', supplier: 'Supplier', site: 'Site', until: 'Ends on', fee: 'Annual fee', billing: 'Billing'};
const grid = new w2grid({name: 'grid', box: '#grid', header: 'Maintenance contracts', records, multiSelect: false, textSearch: 'contains',
  show: {header: true, toolbar: true, footer: true, toolbarReload: false},
  columns: Object.entries(columns).map(([field, text]) => ({field, text, size: '16%', sortable: true})),
  searches: ['reference', 'supplier', 'site'].map(field => ({field, label: columns[field], type: 'text'})),
  toolbar: {items: [{type: 'break'}, {id: 'renew', type: 'button', text: 'Renew', icon: 'w2ui-icon-pencil'}],
    onClick(event) { if (event.target === 'renew' && grid.getSelection().length) renew(grid.get(grid.getSelection()[0])); }}});
function renew(contract) {
  w2ui.renewal?.destroy();
  const form = new w2form({name: 'renewal', style: 'border: 0; background: transparent', fields: [
    {field: 'order', type: 'text', required: true, html: {label: 'Purchase order', span: 7}},
    {field: 'until', type: 'date', required: true, html: {label: 'New end date', span: 7}},
    {field: 'fee', type: 'int', required: true, html: {label: 'Annual fee (£)', span: 7}},
    {field: 'billing', type: 'list', required: true, options: {items: ['Monthly', 'Quarterly', 'Twice a year', 'Yearly']}, html: {label: 'Billing', span: 7}},
    {field: 'signed', type: 'checkbox', html: {label: 'Signed copy received', span: 7}}],
    actions: {Cancel() { w2popup.close(); }, async Save() {
      if (form.validate().length) return;
      const {order, until, fee, billing, signed} = form.record;
      const renewal = {reference: contract.reference, order, until, fee: String(fee), billing: billing.text, signed: !!signed};
      await fetch('/', {method: 'POST', body: JSON.stringify(renewal)});
      grid.set(contract.recid, renewal); w2popup.close(); w2utils.notify(`Contract ${contract.reference} renewed`, {timeout: 4000});
    }}});
  w2popup.open({title: `Renew ${contract.reference}, ${contract.supplier}`, width: 520, height: 360, modal: true,
    body: '<div id="form" style="width: 100%; height: 100%"></div>'}).then(() => form.render('#form'));
}
</script>"""


def prepare() -> None:
    npm("web-w2ui", "w2ui@2.0.0")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-w2ui/w2ui", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("MC-2201")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#grid_grid_search_all", TAUGHT["reference"])
    desk.key("Return")
    page.click("td.w2ui-grid-data", TAUGHT["reference"])
    page.click(".w2ui-tb-button", "Renew")
    for key in ("order", "until", "fee"):
        page.fill(f"#{key}", TAUGHT[key])
    page.click("#billing")
    page.click(".w2ui-menu-item", TAUGHT["billing"])
    page.click("#signed")
    page.click("button[name=Save]")
    page.shows("renewed")


def stored(values: dict) -> dict:
    return values | {"signed": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
