"""AG Grid: orders under a fixed header. Only the rows in view exist, and each has a check box."""

import _tables as t
from _web import PACKAGES, Desk, npm  # noqa: F401

WINDOW = "Purchase orders"
COLUMNS = {
    "Order": t.reference("PO/26/{:04}", 1090),
    "Supplier": t.one_of(*t.FIRMS),
    "Item": t.one_of(*t.GOODS),
    "Qty": t.integer(1, 12),
    "Total": t.amount("{:,.2f}"),
    "Delivered": t.sometimes(t.day("%m/%d/%Y")),
    "Status": t.one_of(*t.STATUSES),
}
ROWS = t.table(5, 110, COLUMNS, twins=(9, 52, 53, 109))
PAGE = """<title>Purchase orders</title><body style="font-family: sans-serif; margin: 20px 48px"><h2>Purchase orders</h2>
<div id="grid" style="height: 640px"></div><script src="/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
agGrid.createGrid(document.querySelector('#grid'), {rowData: LINES.map(line => ({...line})), rowSelection: {mode: 'multiRow'},
  theme: agGrid.themeQuartz.withParams({fontFamily: 'Arial'}),
  columnDefs: HEADERS.map((headerName, n) => ({headerName, field: `${n}`, flex: n == 1 || n == 2 ? 3 : 2, type: n == 3 || n == 4 ? 'rightAligned' : undefined}))});
</script>"""


def prepare() -> None:
    npm("web-aggrid", "ag-grid-community@33.3.2")


def start(desk: Desk) -> None:
    t.browse(desk, "web-aggrid", PAGE, ROWS)
