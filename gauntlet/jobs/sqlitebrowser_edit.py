"""DB Browser for SQLite (Qt 5): open a table's tab, filter on a member's number, change her telephone, write the
changes."""

import sqlite3
from contextlib import closing

from _common import put, query
from desk import Desk

PACKAGES = ["sqlitebrowser"]
WINDOWS = ["DB Browser"]
TAUGHT = {"code": "M-1007", "phone": "01 44 55 66 77"}
RUNS = [
    {"code": "M-1012", "phone": "06 12 34 56 78"},
    {"code": "M-1025", "phone": "02 98 00 11 22"},
    {"code": "M-1038", "phone": "+33 4 91 10 20 30"},
]
NAMES = ["Aubry", "Benali", "Carré", "Dumont", "Evrard", "Fabre", "Girard", "Hamon"]


def serve(desk: Desk) -> None:
    with closing(sqlite3.connect(desk.folder / "club.db")) as base, base:
        base.execute("create table members (code text, name text, town text, phone text)")
        base.executemany(
            "insert into members values (?, ?, ?, ?)",
            [
                (f"M-{1000 + n}", NAMES[n % 8], ("Lyon", "Brest", "Nancy")[n % 3], f"03 20 00 00 {n:02}")
                for n in range(40)
            ],
        )


def start(desk: Desk) -> None:
    put(desk.folder / ".config/sqlitebrowser/sqlitebrowser.conf", "[checkversion]\nenabled=false\n")
    desk.start("sqlitebrowser", desk.folder / "club.db")
    desk.place("DB Browser.*club", 20, 20, 1200, 800)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((228, 100))
    desk.click((80, 194))
    desk.type(TAUGHT["code"])
    desk.settle(1)
    desk.click((290, 222), times=2)
    desk.key("ctrl+a")
    desk.type(TAUGHT["phone"])
    desk.click((1170, 291))
    desk.click((390, 62))


def saved(desk: Desk) -> list[dict]:
    return query(
        desk.folder / "club.db",
        "select code, phone from members where phone != printf('03 20 00 00 %02d', rowid - 1) "
        "or code != 'M-' || (999 + rowid) order by rowid",
    )
