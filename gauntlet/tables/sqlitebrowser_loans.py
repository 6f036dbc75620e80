"""DB Browser for SQLite (Qt 5): a table with numbered rows, a line of filters under its header, and a side panel."""

import _tables as t
from _common import put
from desk import Desk

PACKAGES = ["sqlitebrowser"]
WINDOW = "library.db"
CUT = {"Milton Keynes"}
COLUMNS = {
    "loan": t.reference("L-{}", 50210),
    "borrower": t.person,
    "branch": t.one_of(*t.TOWNS),
    "due": t.day("%Y-%m-%d"),
    "renewals": t.integer(0, 3),
    "balance": t.sometimes(t.amount()),
    "status": t.one_of(*t.STATUSES),
}
ROWS = t.table(9, 96, COLUMNS)


def start(desk: Desk) -> None:
    t.write_sqlite(desk.folder / "library.db", "loans", ROWS)
    put(desk.folder / ".config/sqlitebrowser/sqlitebrowser.conf", "[checkversion]\nenabled=false\n")
    desk.start("sqlitebrowser", "--table", "loans", desk.folder / "library.db")
    desk.place("DB Browser.*library", 20, 20, 1400, 800)
    # Most names are cut off until their column is widened.
    desk.act(*"mousemove 260 171 mousedown 1 sleep 0.2 mousemove 335 171 sleep 0.2 mouseup 1".split())
