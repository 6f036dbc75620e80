"""Tellico (KDE, French): add a book to the documentation centre's catalogue in the entry editor, with its author,
publisher, year and binding, then save the file."""

import re
import zipfile
from xml.etree import ElementTree

from _common import FRENCH, make_french, put
from desk import Desk, wait_for

PACKAGES = ["tellico", "breeze-icon-theme", "locales"]
WINDOWS = ["Tellico"]
KEYS = ("titre", "auteur", "editeur", "annee", "reliure")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Hygiène hospitalière", "Claire Fontaine", "Lamarre", "2021", "Souple"),
        ("L'accueil du patient âgé aux urgences", "Jérôme d'Aubigné", "Presses de l'École", "2019", "Rigide"),
        ("Calculs de doses", "Anaïs Ly", "Vuibert", "2024", "Souple"),
        ("Droit de la santé : guide à l'usage des secrétaires", "Marie-Noëlle Roche", "Dalloz", "2016", "Rigide"),
    )
]
EMPTY = """<?xml version="1.0" encoding="UTF-8"?><tellico xmlns="http://periapsis.org/tellico/" syntaxVersion="11">
<collection title="Centre de documentation" type="2"><fields><field name="_default"/></fields></collection></tellico>"""
RELIURES = ["Rigide", "Souple"]
prepare = make_french


def serve(desk: Desk) -> None:
    put(desk.folder / "catalogue.tc", EMPTY)


def start(desk: Desk) -> None:
    put(desk.folder / ".config/tellicorc", "[TipOfDay]\nRunOnStart=false\n")
    desk.start("tellico", desk.folder / "catalogue.tc", env=FRENCH | {"QTWEBENGINE_DISABLE_SANDBOX": "1"})
    desk.window("Centre de documentation")
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.key("ctrl+n")
    wait_for(lambda: "diter l'entr" in desk.call("wmctrl", "-l").stdout, what="the editor")
    desk.settle(1)
    # The editor does not always open at the same place.
    editor = desk.call("xdotool", "getactivewindow").stdout.strip()
    x, y = map(int, re.findall(r"Absolute upper-left .: +(-?\d+)", desk.call("xwininfo", "-id", editor).stdout))
    desk.type(TAUGHT["titre"])
    desk.click((x + 224, y + 109))
    desk.type(TAUGHT["auteur"])
    desk.click((x + 194, y + 145))
    desk.click((x + 184, y + 145 + 25 * (RELIURES.index(TAUGHT["reliure"]) + 1)))
    desk.click((x + 136, y + 26))
    desk.click((x + 254, y + 73))
    desk.type(TAUGHT["editeur"])
    desk.click((x + 544, y + 109))
    desk.type(TAUGHT["annee"])
    desk.click((x + 492, y + 294))
    desk.click((x + 370, y + 294))
    desk.click((470, 147))


def saved(desk: Desk) -> list[dict]:
    if not zipfile.is_zipfile(path := desk.folder / "catalogue.tc"):
        root = ElementTree.parse(path).getroot()
    else:
        with zipfile.ZipFile(path) as file:
            root = ElementTree.fromstring(file.read("tellico.xml"))
    entries = sorted(root.iterfind("*/{*}entry"), key=lambda entry: int(entry.attrib["id"]))
    fields = dict(zip(KEYS, ("title", "author", "publisher", "pub_year", "binding"), strict=True))
    return [{key: entry.findtext(".//{*}" + name) for key, name in fields.items()} for entry in entries]
