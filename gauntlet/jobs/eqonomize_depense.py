"""Eqonomize! (Qt 5, French): open the tab of expenses, enter one in the form under the list, with an amount in a spin
box, a date and two lists, then save."""

import datetime
import shutil
from xml.etree import ElementTree

from _common import FRENCH, make_french, put
from desk import Desk

PACKAGES = ["eqonomize", "locales"]
WINDOWS = ["Eqonomize"]
# The date is typed without its slashes: the field moves to the next part by itself.
KEYS = ("description", "cout", "date", "categorie", "compte", "beneficiaire")
TAUGHT, *RUNS = (
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Classeurs et chemises", "37,80", "14032025", "Fournitures", "Compte courant", "Papeterie Morel"),
        ("Taxi pour la préfecture", "24,50", "02042025", "Déplacements", "Caisse", "Taxis du Centre"),
        ("Nettoyage des vitres", "186,00", "17042025", "Entretien", "Compte courant", "Clair et Net"),
        ("Buffet du conseil", "312,45", "26052025", "Réceptions", "Carte achat", "Traiteur Aubry"),
    )
)
COMPTES = {"Caisse": "cash", "Carte achat": "current", "Compte courant": "current"}
CATEGORIES = ["Affranchissement", "Déplacements", "Entretien", "Fournitures", "Réceptions"]
prepare = make_french


def serve(desk: Desk) -> None:
    accounts = "".join(
        f'<account id="{number}" name="{name}" type="{kind}" initialbalance="900"/>'
        for number, (name, kind) in enumerate(COMPTES.items(), 1)
    )
    categories = "".join(
        f'<category id="{number}" name="{name}" type="expenses"/>' for number, name in enumerate(CATEGORIES, 4)
    )
    put(
        desk.folder / "regie.eqz",
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE EqonomizeDoc>\n'
        f'<EqonomizeDoc version="1.5.3"><currency code="EUR"/>{accounts}{categories}</EqonomizeDoc>',
    )


def start(desk: Desk) -> None:
    # A killed copy leaves a lock and a recovery file. Today's date keeps it from looking for updates.
    for folder in (".config/Eqonomize", ".local/share/Eqonomize"):
        shutil.rmtree(desk.folder / folder, ignore_errors=True)
    today = datetime.date.today()
    put(
        desk.folder / ".config/Eqonomize/eqonomize.conf",
        f"[GeneralOptions]\nfirstRun=false\nlastVersionCheck={today}\nlastExchangeRatesUpdate={today}\n",
    )
    desk.start("eqonomize", desk.folder / "regie.eqz", env=FRENCH | {"TMPDIR": str(desk.folder)})
    desk.place("regie", 20, 20, 1200, 800)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((300, 110))
    desk.click((360, 658))
    desk.type(TAUGHT["description"])
    desk.key("Tab")
    desk.type(TAUGHT["cout"])
    desk.key("Tab", "Tab")
    desk.type(TAUGHT["date"])
    for name, options, y in (("categorie", CATEGORIES, 658), ("compte", list(COMPTES), 690)):
        # A list opens with its current option, that of the last expense, under the pointer.
        current = options.index(earlier[-1][name]) if (earlier := saved(desk)) else 0
        desk.click((950, y))
        desk.click((780, y + 17 * (options.index(TAUGHT[name]) - current)))
    desk.click((950, 722))
    desk.type(TAUGHT["beneficiaire"])
    desk.click((872, 786))
    desk.click((214, 62))


def saved(desk: Desk) -> list[dict]:
    book = ElementTree.parse(desk.folder / "regie.eqz")
    names = {one.get("id"): one.get("name") for tag in ("account", "category") for one in book.iter(tag)}
    return [
        {
            "description": line.get("description"),
            "cout": f"{float(line.get('cost', '0')):.2f}".replace(".", ","),
            "date": f"{datetime.date.fromisoformat(line.attrib['date']):%d%m%Y}",
            "categorie": names.get(line.get("category")),
            "compte": names.get(line.get("from")),
            "beneficiaire": line.get("payee"),
        }
        | ({"quantite": line.get("quantity")} if float(line.get("quantity", "1")) != 1 else {})
        for line in sorted(book.iter("transaction"), key=lambda line: int(line.attrib["id"]))
    ]
