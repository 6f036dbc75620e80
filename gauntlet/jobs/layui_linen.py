"""Layui (English): search the table of wards, and order linen from the row that is left, in a pop-up form with a list,
a number, a day picked in a calendar, radio buttons and a switch."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Linen orders"]
KEYS = ("ward", "item", "quantity", "date", "round", "note")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Nightingale", "Pillowcases", "120", "2027-03-08", "Afternoon", "Leave the cage by the sluice room."),
        ("St Luke's", "Bath towels", "45", "2027-03-15", "Morning", "Sister O'Hara will sign."),
        (
            "Curie",
            "Theatre scrubs",
            "300",
            "2027-03-02",
            "Night",
            "Sizes M and L only; last week's delivery was 20 short.",
        ),
        ("Seacole", "Blankets", "8", "2027-03-29", "Afternoon", "For the café's first-aid room"),
    )
]
PAGE = """<!doctype html><html lang="en"><title>Linen orders</title><link rel="stylesheet" href="/css/layui.css"><script src="/layui.js"></script>
<body style="padding: 24px"><h2>Linen orders</h2><form class="layui-form" style="margin: 16px 0"><div class="layui-inline"><input class="layui-input" name="search" placeholder="Ward name" autocomplete="off"></div>
<button class="layui-btn" lay-submit lay-filter="search">Search</button></form><table id="wards"></table><script>
const {table, form, layer, laydate} = layui;
const wards = ['Barnard', 'Cavell', 'Curie', 'Fleming', 'Garrett', 'Harvey', 'Jenner', 'Lister', 'Nightingale', 'Pasteur', 'Seacole', "St Luke's"]
  .map((ward, n) => ({ward, wing: ['North', 'East', 'West'][n % 3], beds: 14 + n * 7 % 19, centre: 'CC-' + (410 + n * 3)}));
table.render({elem: '#wards', data: wards, limit: 50, text: {none: 'No ward found'}, cols: [[{field: 'ward', title: 'Ward'}, {field: 'wing', title: 'Wing'}, {field: 'beds', title: 'Beds'},
  {field: 'centre', title: 'Cost centre'}, {title: 'Actions', templet: () => '<a class="layui-btn layui-btn-xs" lay-event="order">Order linen</a>'}]]});
form.on('submit(search)', ({field}) => { table.reloadData('wards', {data: wards.filter(one => one.ward.toLowerCase().includes(field.search.toLowerCase()))}); return false; });
const line = (label, html) => `<div class="layui-form-item"><label class="layui-form-label">${label}</label><div class="layui-input-block">${html}</div></div>`;
table.on('tool(wards)', ({data: {ward}}) => {
  const box = layer.open({type: 1, title: `Order for ${ward}`, area: ['600px', '520px'], content: '<form class="layui-form" style="padding: 20px 36px 0 0">'
    + line('Item', '<select name="item" required><option value="">Choose an item' + ['Bath towels', 'Blankets', 'Gowns', 'Pillowcases', 'Sheets', 'Theatre scrubs'].map(text => `<option value="${text}">${text}`).join('') + '</select>')
    + line('Quantity', '<input class="layui-input" type="number" name="quantity" lay-affix="number" min="1" autocomplete="off">')
    + line('Deliver on', '<input class="layui-input" name="date" id="date" placeholder="yyyy-mm-dd" autocomplete="off">')
    + line('Round', ['Morning', 'Afternoon', 'Night'].map((text, n) => `<input type="radio" name="round" value="${text}" title="${text}" ${n ? '' : 'checked'}>`).join(''))
    + line('Collect used', '<input type="checkbox" name="collect" lay-skin="switch">') + line('Note', '<textarea class="layui-textarea" name="note"></textarea>')
    + line('', '<button class="layui-btn" lay-submit lay-filter="order">Place order</button>') + '</form>',
    success() { form.render(); laydate.render({elem: '#date', lang: 'en', value: '2027-03-01', isInitValue: false}); }});
  form.on('submit(order)', ({field}) => {
    if (!field.item || !field.quantity || !field.date) layer.msg('Item, quantity and date are required', {icon: 2});
    else fetch('/', {method: 'POST', body: JSON.stringify({ward, ...field, collect: !!field.collect})}).then(reply => reply.text())
      .then(number => { layer.close(box); layer.msg(`Order ${number} placed`, {icon: 1}); });
    return false;
  });
});
</script>"""


def prepare() -> None:
    npm("web-layui", "layui@2.9.13")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-layui/layui/dist", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Barnard")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("[name=search]", TAUGHT["ward"])
    page.click("button", "Search")
    page.click("[lay-event=order]")
    page.click(".layui-select-title")
    page.click("dd", TAUGHT["item"])
    page.fill("[name=quantity]", TAUGHT["quantity"])
    page.click("#date")
    page.click(f"td[lay-ymd='2027-3-{int(TAUGHT['date'][-2:])}']")
    page.click(".layui-form-radio", TAUGHT["round"])
    page.click(".layui-form-switch")
    page.fill("[name=note]", TAUGHT["note"])
    page.click("button", "Place order")
    page.shows("placed")


def stored(values: dict) -> dict:
    return values | {"collect": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
