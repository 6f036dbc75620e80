"""sqlite3's ruled output in xterm. The window shows its end: the header and most rows are in the scrollback."""

import _tables as t
from desk import Desk

PACKAGES = ["xterm", "sqlite3"]
WINDOW = "Payroll query"
COLUMNS = {
    "slip": t.reference("BP2026{:04}", 640),
    "employee": t.person,
    "site": t.one_of(*t.TOWNS),
    "paid_on": t.sometimes(t.day("%Y-%m-%d"), 0.8),
    "days": t.integer(1, 23),
    "adjustment": t.amount(),
}
ROWS = t.table(14, 78, COLUMNS, twins=(15, 47, 70))


def start(desk: Desk) -> None:
    t.write_sqlite(desk.folder / "payroll.db", "slips", ROWS)
    script = "sqlite3 -table payroll.db 'select * from slips'; PS1='$ ' sh"
    t.terminal(desk, WINDOW, script, "-sb", "-fa", "Liberation Mono", "-fs", "11", "-geometry", "100x32+60+60")
