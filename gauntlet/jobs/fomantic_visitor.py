"""Fomantic UI (English): sign a visitor in at reception, in a modal form with a host who is searched for, a list, radio
buttons and a tick."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Visitor book"]
LOOPS = True
KEYS = ("first", "last", "company", "host", "purpose", "badge")
TAUGHT = dict(zip(KEYS, ("Imogen", "Hartley", "Northgate Lifts", "Priya Raman", "Maintenance", "V-27"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Callum", "O'Neill", "Baxter & Shaw", "Alan Whitfield", "Audit", "V-08"),
        ("Mei", "Zhang", "Orchard Learning", "Susan Okafor", "Training", "V-31"),
        ("Tobias", "Lindqvist", "Fenwick Medical", "Peter Ramsay", "Meeting", "V-14"),
    )
]
PAGE = """<!doctype html><html lang="en"><title>Visitor book</title><link rel="stylesheet" href="/fomantic-ui-css/semantic.min.css"><body>
<div class="ui inverted attached menu"><div class="header item">Kingsmead House</div><a class="active item">Visitors</a></div>
<div class="ui container" style="margin-top: 2em"><button id="add" class="ui right floated primary button"><i class="user plus icon"></i>Sign in a visitor</button>
<h2 class="ui header" style="margin-top: 0">On site today</h2><table class="ui celled striped table">
<thead><tr><th>Badge<th>First name<th>Last name<th>Company<th>Host<th>Purpose</thead><tbody></tbody></table></div>
<div class="ui small modal"><div class="header">New visitor</div><div class="content"><form class="ui form" autocomplete="off">
<div class="required field"><label>Name</label><div class="two fields"><div class="field"><input name="first" placeholder="First name"></div>
<div class="field"><input name="last" placeholder="Last name"></div></div></div>
<div class="field"><label>Company</label><input name="company"></div>
<div class="two fields"><div class="required field" id="host"><label>Host</label><select name="host" class="ui search dropdown"><option value="">Search staff
<option>Alan Whitfield<option>Bridget Cole<option>Daniel Price<option>Farah Siddiqui<option>Graham Holt<option>Joanne Mercer<option>Marcus Bell
<option>Peter Ramsay<option>Priya Raman<option>Ruth Ellison<option>Susan Okafor<option>Tom Prior</select></div>
<div class="required field" id="purpose"><label>Purpose of visit</label><select name="purpose" class="ui dropdown"><option value="">Select
<option>Audit<option>Delivery<option>Interview<option>Maintenance<option>Meeting<option>Training</select></div></div>
<div class="inline fields"><label>Access</label>
<div class="field"><div class="ui radio checkbox"><input type="radio" name="access" value="unescorted" checked><label>Unescorted</label></div></div>
<div class="field"><div class="ui radio checkbox"><input type="radio" name="access" value="escorted"><label>Escorted</label></div></div></div>
<div class="five wide required field"><label>Badge number</label><input name="badge"></div>
<div class="field"><div class="ui checkbox"><input type="checkbox" name="briefed"><label>Fire safety briefing given</label></div></div></form></div>
<div class="actions"><button class="ui cancel button">Cancel</button><button class="ui positive button">Save</button></div></div>
<script src="/jquery/dist/jquery.min.js"></script><script src="/fomantic-ui-css/semantic.min.js"></script><script>
const form = $('.ui.form');
async function list() {
  $('tbody').empty().append((await (await fetch('/records')).json()).map(visit =>
    $('<tr>').append(['badge', 'first', 'last', 'company', 'host', 'purpose'].map(key => $('<td>').text(visit[key])))));
}
async function save() {
  const number = await (await fetch('/', {method: 'POST', body: JSON.stringify(Object.fromEntries(new FormData(form[0])))})).json();
  list(); $.toast({class: 'success', position: 'bottom right', message: `Visit ${number} recorded`});
}
$('.ui.dropdown').dropdown(); $('.ui.checkbox').checkbox();
form.form({inline: true, keyboardShortcuts: false, fields: {first: 'empty', last: 'empty', host: 'empty', purpose: 'empty', badge: 'empty'}});
$('.ui.modal').modal({closable: false, onApprove() { if (!form.form('validate form')) return false; save(); }});
$('#add').on('click', () => { form.form('reset'); $('.ui.modal').modal('show'); });
list();
</script>"""


def prepare() -> None:
    npm("web-fomantic", "fomantic-ui-css@2.9.3", "jquery@3.7.1")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-fomantic", PAGE)


def start(desk: Desk) -> Page:
    return Page(desk, url(desk))


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("#add")
    page.fill("[name=first]", TAUGHT["first"])
    for key in ("last", "company"):
        desk.key("Tab")
        desk.type(TAUGHT[key])
    page.fill("#host input.search", TAUGHT["host"])
    page.click("#host .item", TAUGHT["host"])
    page.click("#purpose .ui.dropdown")
    page.click("#purpose .item", TAUGHT["purpose"])
    page.click(".radio label", "Escorted")
    page.fill("[name=badge]", TAUGHT["badge"])
    page.click(".checkbox label", "Fire safety")
    page.click(".positive.button")
    page.shows("recorded")


def stored(values: dict) -> dict:
    return values | {"access": "escorted", "briefed": "on"}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
