"""LibreOffice Calc: add a line at the end of a mail register and save. The town's column autocompletes."""

import _office
from desk import Desk

PACKAGES = ["libreoffice-calc", "libreoffice-gtk3", "wmctrl"]
WINDOWS = ["LibreOffice Calc"]
LOOPS = True
TAUGHT = {"number": "2041", "sender": "Garnier", "town": "Nantes", "amount": "118.5"}
RUNS = [
    {"number": "2042", "sender": "Lefèvre", "town": "Rouen", "amount": "64"},
    {"number": "2043", "sender": "Moreau", "town": "Paris", "amount": "930.25"},
    {"number": "2044", "sender": "Benali", "town": "Dijon", "amount": "12"},
    {"number": "2045", "sender": "Fontaine", "town": "Brest", "amount": "407"},
    {"number": "2046", "sender": "Roux", "town": "Metz", "amount": "75.8"},
]
SEED = [
    ["Number", "Sender", "Town", "Amount"],
    ["2038", "Dubois", "Paris Nord", "250"],
    ["2039", "Petit", "Toulouse", "31.4"],
    ["2040", "Vasseur", "Amiens", "88"],
]


def serve(desk: Desk) -> None:
    _office.write_rows(desk.folder / "register.ods", SEED)


def start(desk: Desk) -> None:
    _office.launch(desk, desk.folder / "register.ods")


def demonstrate(desk: Desk, _: None) -> None:
    desk.key("ctrl+Home")
    desk.key("ctrl+Down")
    desk.key("Down")
    for name, key in zip(TAUGHT, ("Tab", "Tab", "Tab", "Return"), strict=False):
        desk.type(TAUGHT[name])
        desk.key(key)
    desk.key("ctrl+s")
    desk.settle(1.5)


def saved(desk: Desk) -> list[dict]:
    return [dict(zip(TAUGHT, row, strict=False)) for row in _office.rows(desk.folder / "register.ods")[len(SEED) :]]
