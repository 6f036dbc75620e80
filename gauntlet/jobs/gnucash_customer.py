"""GnuCash (GTK 3): a new customer, through a menu of three levels and a dialog with tabs."""

import gzip
from fractions import Fraction
from xml.etree import ElementTree

from _common import put
from desk import Desk

PACKAGES = ["gnucash", "librsvg2-common"]
WINDOWS = ["GnuCash"]
LOOPS = True
TAUGHT = {"company": "Harbour Dental", "street": "14 Mill Lane", "email": "desk@harbour.example", "credit": "1500"}
RUNS = [
    {"company": "O'Neill & Sons", "street": "3 Quay Street", "email": "pat@oneill.example", "credit": "800"},
    {"company": "Café Lumière", "street": "27 High Road", "email": "hello@lumiere.example", "credit": "12000"},
    {"company": "Baxter Tools", "street": "9 Forge Way", "email": "ap@baxter.example", "credit": "250"},
    {"company": "Kingsley Farm", "street": "Old Barn", "email": "sue@kingsley.example", "credit": "4000"},
    {"company": "Westgate School", "street": "61 Park Avenue", "email": "office@westgate.example", "credit": "975"},
]
SPACES = " ".join(f'xmlns:{name}="http://www.gnucash.org/XML/{name}"' for name in ("gnc", "book", "act", "cmdty"))
DOLLAR = "<cmdty:space>CURRENCY</cmdty:space><cmdty:id>USD</cmdty:id>"
SETTINGS = (
    "[org/gnucash/GnuCash/dialogs/new-user]\nfirst-startup=false\n[org/gnucash/GnuCash/dialogs/tip-of-the-day]\n"
    "show-at-startup=false\n[org/gnucash/GnuCash/general]\nshow-splash-screen=false\nautosave-interval-minutes=0.0\n"
)


def serve(desk: Desk) -> None:
    accounts = "".join(
        f'<gnc:account version="2.0.0"><act:name>{name}</act:name><act:id type="guid">{n:032}</act:id><act:type>{kind}</act:type>'
        f"<act:commodity>{DOLLAR}</act:commodity><act:commodity-scu>100</act:commodity-scu>"
        + f'<act:parent type="guid">{1:032}</act:parent>' * (n > 1)
        + "</gnc:account>\n"
        for n, (name, kind) in enumerate(
            [("Root Account", "ROOT"), ("Bank", "BANK"), ("Receivable", "RECEIVABLE"), ("Sales", "INCOME")], 1
        )
    )
    put(
        desk.folder / "books.gnucash",
        f'<?xml version="1.0" encoding="utf-8" ?>\n<gnc-v2 {SPACES}>\n<gnc:book version="2.0.0">\n'
        f'<book:id type="guid">{9:032}</book:id>\n{accounts}</gnc:book>\n</gnc-v2>\n',
    )


def start(desk: Desk) -> None:
    for lock in desk.folder.glob("books.gnucash.*"):
        lock.unlink()
    put(desk.folder / ".config/glib-2.0/settings/keyfile", SETTINGS)
    desk.start("gnucash", "books.gnucash", env={"GSETTINGS_BACKEND": "keyfile"})
    desk.window("books.gnucash - Accounts")
    desk.settle(1.5)
    desk.place("books.gnucash - Accounts", 20, 20, 1200, 800)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((249, 52))
    desk.click((270, 78))
    desk.click((520, 103))
    desk.window("New Customer")
    desk.settle(1)
    desk.type(TAUGHT["company"])
    desk.click((650, 395))
    desk.type(TAUGHT["street"])
    desk.click((650, 617))
    desk.type(TAUGHT["email"])
    desk.click((597, 182))
    desk.click((650, 350), times=3)
    desk.type(TAUGHT["credit"])
    desk.click((779, 740))
    desk.click((62, 96))


def saved(desk: Desk) -> list[dict]:
    data = (desk.folder / "books.gnucash").read_bytes()
    book = ElementTree.fromstring(data if data.startswith(b"<") else gzip.decompress(data))
    return [
        {
            "company": one.findtext("{*}name"),
            "street": one.findtext("{*}addr/{*}addr1"),
            "email": one.findtext("{*}addr/{*}email"),
            "credit": f"{float(Fraction(one.findtext('{*}credit', ''))):g}",
        }
        for one in sorted(book.iterfind(".//{*}GncCustomer"), key=lambda one: one.findtext("{*}id", ""))
    ]
