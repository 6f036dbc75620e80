"""abook (curses in xterm, English): add an on-call doctor to the switchboard's directory. Each field is chosen by its
number, in three tabs."""

from configparser import ConfigParser

from _common import put
from desk import Desk

PACKAGES = ["abook", "xterm"]
WINDOWS = ["Directory"]
KEYS = ("name", "email", "city", "workphone", "mobile")
TAUGHT = dict(zip(KEYS, ("Priya Raman", "p.raman@clinic.test", "Leeds", "0113 496 0214", "07700 900318"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Owen Pritchard", "owen.p@surgery.test", "Cardiff", "029 2018 0457", "07700 900642"),
        ("Fiona McAllister", "fmcallister@renal.test", "East Kilbride", "0141 496 0873", "07700 900105"),
        ("Daniel Osei-Tutu", "d.osei@imaging.test", "Reading", "0118 496 0990", "+44 7700 900771"),
    )
]
KNOWN = [
    {"name": "Alice Hartley", "email": "a.hartley@clinic.test", "workphone": "0113 496 0101"},
    {"name": "Marek Nowak", "email": "m.nowak@clinic.test", "workphone": "0113 496 0102"},
    {"name": "Susan Bell", "email": "s.bell@surgery.test", "workphone": "0113 496 0155"},
]
BOOK = ".abook/addressbook"


def serve(desk: Desk) -> None:
    people = "".join(
        f"\n[{number}]\n" + "".join(f"{key}={value}\n" for key, value in person.items())
        for number, person in enumerate(KNOWN)
    )
    put(desk.folder / BOOK, "# abook addressbook file\n\n[format]\nprogram=abook\nversion=0.6.1\n" + people)


def start(desk: Desk) -> None:
    desk.start(
        "xterm", "-T", "Directory", "-fa", "DejaVu Sans Mono", "-fs", "12", "-geometry", "90x28+60+60", "-e", "abook"
    )
    desk.window("Directory")
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    for keys, name in (
        (["a"], "name"),
        (["2"], "email"),
        (["Right", "3"], "city"),
        (["Right", "2"], "workphone"),
        (["4"], "mobile"),
    ):
        for key in keys:
            desk.key(key)
        desk.type(TAUGHT[name])
        desk.key("Return")
    desk.key("q")
    desk.key("w")


def saved(desk: Desk) -> list[dict]:
    """The people who are new or changed."""
    book = ConfigParser(interpolation=None)
    book.read(desk.folder / BOOK)
    people = [dict(book[section]) for section in book.sections() if section != "format"]
    return [person for person in people if person not in KNOWN] + [{"lost": one} for one in KNOWN if one not in people]
