"""DataTables: staff on pages of ten, turned by Next, with sorting arrows in the header and a link in each row."""

import _tables as t
from _web import PACKAGES, Desk, npm  # noqa: F401

WINDOW, NEXT = "Staff directory", "Next"
COLUMNS = {
    "Name": t.person,
    "Badge": t.reference("E{:05}", 980),
    "Office": t.one_of(*t.TOWNS),
    "Start date": t.day("%d/%m/%Y"),
    "Days left": t.sometimes(t.integer(0, 25), 0.85),
    "Expenses": t.amount("£{:,.2f}", negative=0),
}
# Row 20 opens the third page, and repeats the last row of the second.
ROWS = t.table(4, 67, COLUMNS, twins=(4, 20, 45))
PAGE = """<title>Staff directory</title><link rel="stylesheet" href="/datatables.net-dt/css/jquery.dataTables.min.css">
<body style="font-family: sans-serif; margin: 24px 60px"><h2>Staff directory</h2><table class="display" style="width: 100%"></table>
<script src="/jquery/dist/jquery.min.js"></script><script src="/datatables.net/js/jquery.dataTables.min.js"></script><script>
$('table').DataTable({data: LINES, order: [],
  columns: [...HEADERS.map(title => ({title})), {data: null, orderable: false, defaultContent: '<a href="#">Edit</a>'}]});
</script>"""


def prepare() -> None:
    npm("web-datatables", "jquery@3.7.1", "datatables.net@1.13.11", "datatables.net-dt@1.13.11")


def start(desk: Desk) -> None:
    t.browse(desk, "web-datatables", PAGE, ROWS)
