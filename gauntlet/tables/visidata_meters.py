"""VisiData (curses) in xterm: meter readings under a menu bar and a fixed header, with a highlighted row and column."""

import _tables as t
from desk import Desk

HELD_OUT = True
PACKAGES = ["xterm", "visidata"]
WINDOW, NEXT = "Meter readings", "PageDown"
# VisiData makes no column wider than 20 characters, with its margin.
CUT = {"Jean-Luc Hughes-Bell"}
COLUMNS = {
    "meter": t.reference("GZ-{:06}", 73150),
    "occupant": t.person,
    "town": t.one_of(*t.TOWNS),
    "read_on": t.sometimes(t.day("%Y-%m-%d"), 0.85),
    "reading": t.integer(120, 98000),
    "balance": t.amount(),
    "method": t.one_of("Remote", "Visit", "Estimate", "Customer"),
}
ROWS = t.table(24, 93, COLUMNS, twins=(11, 44, 45, 80))


def start(desk: Desk) -> None:
    t.write_tsv(desk.folder / "readings.tsv", ROWS)
    # Otherwise VisiData goes to the network for its message of the day and its list of plugins.
    (desk.folder / ".visidatarc").write_text("options.motd_url = options.plugins_url = ''\n")
    options = ("-tn", "xterm-256color", "-fa", "DejaVu Sans Mono", "-fs", "11", "-geometry", "110x32+60+60")
    t.terminal(desk, WINDOW, "vd readings.tsv", *options)
    # The terminal stays blank while Python starts.
    desk.settle(3)
