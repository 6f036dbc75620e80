"""`column -t` through less, in xterm: only spaces part the columns, and only the first screen has the header."""

import _tables as t
from desk import Desk

PACKAGES = ["xterm", "less", "bsdextrautils"]
WINDOW, NEXT = "Aged debts", "PageDown"
COLUMNS = {
    "INVOICE": t.reference("FA-2026-{:04}", 412),
    "CUSTOMER": t.one_of(*t.FIRMS),
    "TOWN": t.sometimes(t.one_of(*t.TOWNS), 0.8),
    "DUE DATE": t.day("%d/%m/%Y"),
    "DAYS": t.integer(0, 120),
    "BALANCE": t.amount(),
    "STATUS": t.one_of(*t.STATUSES),
}
ROWS = t.table(13, 100, COLUMNS, twins=(6, 40, 64, 65))


def start(desk: Desk) -> None:
    t.write_tsv(desk.folder / "debts.tsv", ROWS)
    script = "column -t -s '\t' -R 5,6 debts.tsv | less"
    t.terminal(desk, WINDOW, script, "-fa", "DejaVu Sans Mono", "-fs", "11", "-geometry", "110x30+60+60")
