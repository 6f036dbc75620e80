"""Gramps (GTK 3, French): add a person in an editor whose title follows the name. The surname is typed in part, then
clicked among those that the tree already has."""

from _common import FRENCH, make_french, put, query
from _web import must
from desk import Desk

PACKAGES = ["gramps", "locales", "librsvg2-common"]
WINDOWS = ["Gramps"]
LOOPS = True
KEYS = ("prenom", "nom", "genre")
TAUGHT = dict(zip(KEYS, ("Louise", "Martineau", "féminin"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Auguste", "Rousselet", "masculin"),
        ("Marie-Thérèse", "Martin", "féminin"),
        ("Jules", "Bernardin", "masculin"),
        ("Berthe", "Roussel", "féminin"),
    )
]
SURNAMES = ["Bernard", "Bernardin", "Martel", "Martin", "Martineau", "Martinet", "Rousseau", "Roussel", "Rousselet"]
GIVEN = ["Pierre", "Henri", "Victor", "Joseph", "Paul", "Ernest", "Lucien", "Gaston", "Albert"]
GENDERS = ["féminin", "masculin", "inconnu"]
SETTINGS = """[interface]
ignore-gexiv2=1
ignore-osmgpsmap=1
ignore-pil=1
[preferences]
last-view='personlistview'
use-last-view=1
"""
prepare = make_french


def serve(desk: Desk) -> None:
    put(
        desk.folder / "famille.csv",
        "Surname,Given,Gender\n"
        + "".join(f"{name},{given},masculin\n" for name, given in zip(SURNAMES, GIVEN, strict=True)),
    )
    # With a display, the import waits on warnings about optional modules.
    must(desk, "gramps", "--create=Famille", "--import=famille.csv", env=FRENCH | {"DISPLAY": ""})


def start(desk: Desk) -> None:
    put(desk.folder / ".gramps/gramps51/gramps.ini", SETTINGS)
    desk.start("gramps", "--force-unlock", "--open=Famille", env=FRENCH)
    desk.place("Famille.*Gramps", 20, 20, 1300, 850)
    desk.settle(2)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((227, 86))
    desk.window("^Individu")
    desk.settle(1)
    desk.type(TAUGHT["prenom"])
    desk.click((760, 354))
    desk.type(TAUGHT["nom"][:4])
    desk.click((650, 430))
    desk.click((414, 430))
    desk.click((400, 375))
    desk.click((1185, 720))


def saved(desk: Desk) -> list[dict]:
    (base,) = desk.folder.glob(".gramps/grampsdb/*/sqlite.db")
    people = query(base, "select given_name, surname, gender from person order by rowid")[len(SURNAMES) :]
    return [{"prenom": one["given_name"], "nom": one["surname"], "genre": GENDERS[one["gender"]]} for one in people]
