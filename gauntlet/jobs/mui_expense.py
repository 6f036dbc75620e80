"""Material UI (English): enter an expense in underlined fields with floating labels. The supplier is typed in part,
then picked with the arrow keys and Enter."""

import json

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Expenses"]
LOOPS = True
KEYS = ("receipt", "supplier", "purpose", "amount", "centre")
TAUGHT = dict(zip(KEYS, ("R-5512", "Harlow Paper", "Printer paper", "84.20", "Head office"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("R-5513", "Kestrel Cables", "Network leads", "36.00", "Workshop"),
        ("R-5520", "Brindle Tools", "Drill bits", "119.99", "Warehouse"),
        ("R-5527", "Norcott Foods Ltd", "Staff lunch", "240.50", "Head office"),
        ("R-5531", "Ashby Plastics", "Storage boxes", "7.85", "Sales"),
    )
]
SUPPLIERS = [
    "Ashby Plastics",
    "Ashby Plastics Recycling",
    "Brindle & Sons",
    "Brindle Tools",
    "Brindle Tools Hire",
    "East Harlow Print",
    "Harlow Packaging",
    "Harlow Paper",
    "Harlow Paper Mill",
    "J. Kestrel Cables",
    "Kestrel Cables",
    "Kestrel Cabs",
    "Norcott Foods",
    "Norcott Foods Ltd",
]
PAGE = """<!doctype html><html lang="en"><title>Expenses</title><link rel="stylesheet" href="/@fontsource/roboto/latin-400.css">
<link rel="stylesheet" href="/@fontsource/roboto/latin-500.css"><div id="root"></div>
<script src="/react/umd/react.production.min.js"></script><script src="/react-dom/umd/react-dom.production.min.js"></script>
<script src="/@mui/material/umd/material-ui.production.min.js"></script><script>
const M = MaterialUI, h = React.createElement, suppliers = SUPPLIERS.map((label, id) => ({label, id}));
const EMPTY = {receipt: '', supplier: null, purpose: '', amount: '', centre: '', vat: false};
function App() {
  const [values, setValues] = React.useState(EMPTY), [notice, setNotice] = React.useState('');
  const set = (name, value) => setValues(old => ({...old, [name]: value}));
  const field = (id, label, more, ...children) => h(M.TextField, {id, label, variant: 'standard', required: true,
    value: values[id], onChange: event => set(id, event.target.value), ...more}, ...children);
  async function onSubmit(event) {
    event.preventDefault();
    const body = JSON.stringify({...values, supplier: values.supplier.id});
    setNotice(`Expense ${await (await fetch('/', {method: 'POST', body})).json()} saved`); setValues(EMPTY);
  }
  return h(React.Fragment, null, h(M.CssBaseline),
    h(M.AppBar, {position: 'static'}, h(M.Toolbar, null, h(M.Typography, {variant: 'h6'}, 'Expenses'))),
    h(M.Container, {maxWidth: 'sm', sx: {mt: 4}}, h(M.Stack, {component: 'form', autoComplete: 'off', spacing: 3, onSubmit},
      h(M.Typography, {variant: 'h5'}, 'New expense'), field('receipt', 'Receipt number'),
      h(M.Autocomplete, {id: 'supplier', options: suppliers, value: values.supplier, onChange: (_, one) => set('supplier', one),
        renderInput: given => h(M.TextField, {...given, label: 'Supplier', variant: 'standard', required: true})}),
      field('purpose', 'Purpose'), field('amount', 'Amount', {helperText: 'In pounds, with VAT'}),
      field('centre', 'Cost centre', {select: true},
        ...['Head office', 'Sales', 'Warehouse', 'Workshop'].map(value => h(M.MenuItem, {value}, value))),
      h(M.FormControlLabel, {label: 'VAT receipt kept', control: h(M.Checkbox, {checked: values.vat, onChange: (_, on) => set('vat', on)})}),
      h(M.Box, null, h(M.Button, {type: 'submit', variant: 'contained'}, 'Save')))),
    h(M.Snackbar, {open: !!notice, message: notice, autoHideDuration: 6000, onClose: () => setNotice('')}));
}
ReactDOM.createRoot(root).render(h(App));
</script>""".replace("SUPPLIERS", json.dumps(SUPPLIERS))


def prepare() -> None:
    npm("web-mui", "react@18.3.1", "react-dom@18.3.1", "@mui/material@5.16.7", "@fontsource/roboto@5.1.0")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-mui", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("New expense")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#receipt", TAUGHT["receipt"])
    desk.key("Tab")
    desk.type("harl")
    page.shows(TAUGHT["supplier"])
    for _ in range(3):
        desk.key("Down")
    desk.key("Return")
    page.fill("#purpose", TAUGHT["purpose"])
    desk.key("Tab")
    desk.type(TAUGHT["amount"])
    page.click("#centre")
    page.click("[role=option]", TAUGHT["centre"])
    page.click(".MuiCheckbox-root")
    page.click("[type=submit]")
    page.shows("saved")


def stored(values: dict) -> dict:
    return values | {"supplier": SUPPLIERS.index(values["supplier"]), "vat": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
