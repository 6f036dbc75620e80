"""HomeBank (GTK 3, French): add an expense from the toolbar, with a date, a payee that completes and a list, then
save."""

import datetime
from xml.etree import ElementTree

from _common import FRENCH, make_french, put
from desk import Desk

PACKAGES = ["homebank", "locales", "librsvg2-common"]
WINDOWS = ["HomeBank"]
LOOPS = True
TAUGHT = {
    "date": "14/03/2025",
    "amount": "42,50",
    "payment": "Chèque",
    "payee": "Papeterie Morel",
    "memo": "Ramettes A4",
}
RUNS = [
    {"date": "02/04/2025", "amount": "118,00", "payment": "Espèces", "payee": "Garage Lenoir", "memo": "Vidange"},
    {"date": "09/04/2025", "amount": "7,20", "payment": "Carte de crédit", "payee": "La Poste", "memo": "Recommandé"},
    {"date": "10/04/2025", "amount": "63,90", "payment": "Chèque", "payee": "Papeterie Morel", "memo": "Toner"},
    {"date": "11/04/2025", "amount": "1250,00", "payment": "Chèque", "payee": "Garage Lenoir", "memo": "Embrayage"},
    {"date": "28/04/2025", "amount": "15,00", "payment": "Espèces", "payee": "Fleurs Aubry", "memo": "Accueil"},
]
PAYMENTS = {"1": "Carte de crédit", "2": "Chèque", "3": "Espèces"}
prepare = make_french


def serve(desk: Desk) -> None:
    payees = ["Fleurs Aubry", "Garage Lenoir", "La Poste", "La Poste Pro", "Papeterie Morel"]
    put(
        desk.folder / "comptes.xhb",
        '<?xml version="1.0"?>\n<homebank v="1.4" d="050602">\n<properties title="Cabinet" curr="1"/>\n'
        '<cur key="1" flags="0" iso="EUR" name="Euro" symb="€" syprf="0" dchar="," gchar=" " frac="2" rate="0" mdate="0"/>\n'
        '<account key="1" pos="1" type="1" curr="1" name="Compte courant" initial="5000" minimum="0"/>\n'
        + "".join(f'<pay key="{key}" name="{name}"/>\n' for key, name in enumerate(payees, 1))
        + "</homebank>\n",
    )


def start(desk: Desk) -> None:
    put(desk.folder / ".config/homebank/preferences", "[General]\nVersion=50602\nShowSplash=false\n")
    desk.start("homebank", desk.folder / "comptes.xhb", env=FRENCH)
    desk.place("comptes.*HomeBank", 20, 20, 1200, 800)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((575, 86))
    desk.window("Ajouter une op")
    desk.settle(1)
    desk.click((560, 268), times=3)
    desk.type(TAUGHT["date"])
    desk.click((520, 308), times=3)
    desk.type(TAUGHT["amount"])
    desk.click((600, 406))
    desk.click((510, 466))
    desk.click((600, 498))
    desk.type(TAUGHT["payee"][:4])
    desk.click((540, 528))
    desk.click((600, 630))
    desk.type(TAUGHT["memo"])
    desk.click((798, 721))
    desk.click((443, 721))
    desk.click((168, 86))


def saved(desk: Desk) -> list[dict]:
    book = ElementTree.parse(desk.folder / "comptes.xhb")
    payees = {payee.get("key"): payee.get("name") for payee in book.iter("pay")}
    return [
        {
            "date": f"{datetime.date.fromordinal(int(line.attrib['date'])):%d/%m/%Y}",
            "amount": f"{-float(line.attrib['amount']):.2f}".replace(".", ","),
            "payment": PAYMENTS.get(line.get("paymode", "")),
            "payee": payees.get(line.get("payee")),
            "memo": line.get("wording"),
        }
        for line in book.iter("ope")
    ]
