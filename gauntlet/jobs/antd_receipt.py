"""Ant Design (English): search a paged table of orders, and book a delivery in the modal form of the order's row."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Purchase orders"]
LOOPS = True
KEYS = ("order", "warehouse", "date", "quantity")
TAUGHT = dict(zip(KEYS, ("PO-2317", "Leeds", "2026-03-14", "24"), strict=False))
RUNS = [
    dict(zip(KEYS, row, strict=False))
    for row in (
        ("PO-2331", "Bristol", "2026-04-02", "6"),
        ("PO-2304", "Glasgow", "2026-01-30", "150"),
        ("PO-2322", "Leeds", "2026-02-11", "48"),
        ("PO-2338", "Cardiff", "2026-05-09", "12"),
        ("PO-2309", "Bristol", "2026-06-23", "300"),
    )
]
PAGE = """<!doctype html><html lang="en"><title>Purchase orders</title><link rel="stylesheet" href="/antd/dist/reset.css"><div id="root"></div>
<script src="/react/umd/react.production.min.js"></script><script src="/react-dom/umd/react-dom.production.min.js"></script>
<script src="/dayjs/dayjs.min.js"></script><script src="/antd/dist/antd.min.js"></script><script>
const A = antd, h = React.createElement, suppliers = ['Harlow Paper', 'Brindle Tools', 'Norcott Foods', 'Ashby Plastics', 'Kestrel Cables'];
const orders = Array.from({length: 40}, (_, n) => ({key: `PO-${2301 + n}`, supplier: suppliers[n % 5], total: `£${120 + n * 37}.00`}));
function App() {
  const [search, setSearch] = React.useState(''), [order, setOrder] = React.useState(), [done, setDone] = React.useState([]);
  const [form] = A.Form.useForm(), load = async () => setDone((await (await fetch('/records')).json()).map(one => one.order));
  React.useEffect(() => { load(); }, []);
  async function onFinish(values) {
    await fetch('/', {method: 'POST', body: JSON.stringify({order, ...values, date: values.date.format('YYYY-MM-DD')})});
    A.message.success(`Delivery booked for ${order}`); setOrder(); form.resetFields(); load();
  }
  const item = (name, label, control) => h(A.Form.Item, {name, label, rules: [{required: true}]}, control);
  return h(A.Card, {title: 'Purchase orders', extra: h(A.Input.Search, {id: 'search', placeholder: 'Order or supplier', onSearch: setSearch})},
    h(A.Table, {dataSource: orders.filter(one => (one.key + one.supplier).includes(search)), columns: [
      {title: 'Order', dataIndex: 'key'}, {title: 'Supplier', dataIndex: 'supplier'}, {title: 'Total', dataIndex: 'total'},
      {title: 'Status', render: one => done.includes(one.key) ? h(A.Tag, {color: 'green'}, 'Delivered') : h(A.Tag, null, 'Open')},
      {title: 'Action', render: one => h('a', {onClick: () => setOrder(one.key)}, 'Book delivery')}]}),
    h(A.Modal, {open: !!order, title: `Delivery for ${order ?? ''}`, onOk: form.submit, onCancel: () => setOrder()},
      h(A.Form, {form, layout: 'vertical', onFinish},
        item('warehouse', 'Warehouse', h(A.Select, {options: ['Bristol', 'Cardiff', 'Glasgow', 'Leeds'].map(value => ({value}))})),
        item('date', 'Delivered on', h(A.DatePicker)), item('quantity', 'Quantity', h(A.InputNumber)))));
}
ReactDOM.createRoot(root).render(h(App));
</script>"""


def prepare() -> None:
    npm("web-antd", "react@18.3.1", "react-dom@18.3.1", "dayjs@1.11.13", "antd@5.21.6")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-antd", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Book delivery")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.replace("#search", TAUGHT["order"])
    desk.key("Return")
    page.click("td a")
    page.click(".ant-modal .ant-select-selector")
    page.click(".ant-select-item-option", TAUGHT["warehouse"])
    page.fill("#date", TAUGHT["date"])
    desk.key("Tab")
    desk.type(TAUGHT["quantity"])
    page.click(".ant-modal .ant-btn-primary")
    page.until("document.querySelector('.ant-tag-green')")


def stored(values: dict) -> dict:
    return values | {"quantity": int(values["quantity"])}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
