"""Grid.js: support tickets on pages of twelve, under a search box, with a count and numbered buttons below."""

import _tables as t
from _web import PACKAGES, Desk, npm  # noqa: F401

HELD_OUT = True
WINDOW, NEXT = "Support tickets", "Next"
COLUMNS = {
    "Ticket": t.reference("#{}", 30480),
    "Customer": t.one_of(*t.FIRMS),
    "Assignee": t.sometimes(t.person, 0.8),
    "Opened": t.day("%b %-d, %Y"),
    "Replies": t.integer(0, 14),
    "Billed": t.amount("${:,.2f}", negative=0),
    "Status": t.one_of(*t.STATUSES),
}
# Row 36 opens the fourth page, and repeats the last row of the third.
ROWS = t.table(22, 79, COLUMNS, twins=(7, 36, 55))
PAGE = """<title>Support tickets</title><link rel="stylesheet" href="/gridjs/dist/theme/mermaid.min.css">
<body style="font-family: sans-serif; margin: 16px 40px"><div id="grid"></div><script src="/gridjs/dist/gridjs.umd.js"></script><script>
new gridjs.Grid({columns: HEADERS, data: LINES, search: true, sort: true, pagination: {limit: 12}}).render(document.querySelector('#grid'));
</script>"""


def prepare() -> None:
    # 6.2.0 shows an error under this table, and loses its page numbers.
    npm("web-gridjs-6.0", "gridjs@6.0.6")


def start(desk: Desk) -> None:
    t.browse(desk, "web-gridjs-6.0", PAGE, ROWS)
