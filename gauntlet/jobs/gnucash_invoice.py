"""GnuCash (GTK 3): a customer's invoice, with a dialog for its header and a register for its lines, where a blank line
always follows the last."""

import gzip
from fractions import Fraction
from xml.etree import ElementTree

from _common import put
from desk import Desk

PACKAGES = ["gnucash", "librsvg2-common"]
WINDOWS = ["GnuCash"]
LOOPS = True


def invoice(number: str, customer: str, *lines: tuple[str, str, str, str]) -> dict:
    keys = ("description", "account", "quantity", "price")
    return {"number": number, "customer": customer, "lines": [dict(zip(keys, line, strict=True)) for line in lines]}


TAUGHT = invoice(
    "INV-2207", "Harbour Dental", ("Boiler service", "Labour", "3", "48.00"), ("Pressure valve", "Parts", "2", "17.45")
)
RUNS = [
    invoice("INV-2211", "Kingsley Farm", ("Emergency call-out", "Travel", "1", "85.00")),
    invoice(
        "INV-2218",
        "Westgate School",
        ("Site survey", "Labour", "2", "55.00"),
        ("Radiator, double panel", "Parts", "8", "112.50"),
        ("Thermostatic head", "Parts", "8", "21.90"),
        ("Copper pipe, per metre", "Parts", "46", "6.35"),
        ("Elbow joint", "Parts", "30", "1.20"),
        ("Wall bracket", "Parts", "16", "3.75"),
        ("Draining the system", "Labour", "4", "48.00"),
        ("Fitting", "Labour", "22", "48.00"),
        ("Inhibitor fluid", "Parts", "5", "14.60"),
        ("Leak test", "Labour", "1", "40.00"),
        ("Mileage", "Travel", "120", "0.45"),
        ("Van hire", "Travel", "3", "62.00"),
    ),
    invoice(
        "INV-2224",
        "Baxter Tools",
        ("Mixer tap", "Parts", "1", "74.99"),
        ("Weekly inspection", "Labour", "2", "45.00"),
        ("Weekly inspection", "Labour", "2", "45.00"),
        ("Hose, flexible", "Parts", "4", "5.10"),
        ("Parking", "Travel", "6", "2.50"),
    ),
]
CUSTOMERS = ["Baxter Tools", "Harbour Dental", "Harlow Paper", "Kingsley Farm", "Westgate School"]
ACCOUNTS = {"Root Account": "ROOT", "Bank": "BANK", "Receivable": "RECEIVABLE"} | dict.fromkeys(
    ("Labour", "Parts", "Travel"), "INCOME"
)
SPACES = " ".join(
    f'xmlns:{name}="http://www.gnucash.org/XML/{name}"' for name in "gnc book act cmdty cust addr".split()
)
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
        for n, (name, kind) in enumerate(ACCOUNTS.items(), 1)
    )
    customers = "".join(
        f'<gnc:GncCustomer version="2.0.0"><cust:guid type="guid">{n:032}</cust:guid><cust:name>{name}</cust:name><cust:id>{n:06}</cust:id>'
        '<cust:addr version="2.0.0"/><cust:shipaddr version="2.0.0"/><cust:taxincluded>USEGLOBAL</cust:taxincluded><cust:active>1</cust:active>'
        f"<cust:discount>0/1</cust:discount><cust:credit>0/1</cust:credit><cust:currency>{DOLLAR}</cust:currency><cust:use-tt>0</cust:use-tt>"
        "</gnc:GncCustomer>\n"
        for n, name in enumerate(CUSTOMERS, 101)
    )
    put(
        desk.folder / "books.gnucash",
        f'<?xml version="1.0" encoding="utf-8" ?>\n<gnc-v2 {SPACES}>\n<gnc:book version="2.0.0">\n'
        f'<book:id type="guid">{99:032}</book:id>\n{accounts}{customers}</gnc:book>\n</gnc-v2>\n',
    )


def start(desk: Desk) -> None:
    # The lock, and the tabs that were open.
    for stale in [*desk.folder.glob("books.gnucash.*"), *desk.folder.glob(".local/share/gnucash/books/*")]:
        stale.unlink()
    put(desk.folder / ".config/glib-2.0/settings/keyfile", SETTINGS)
    desk.start("gnucash", "books.gnucash", env={"GSETTINGS_BACKEND": "keyfile"})
    desk.window("books.gnucash - Accounts")
    desk.settle(1.5)
    desk.place("books.gnucash - Accounts", 20, 20, 1400, 900)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((249, 52))
    desk.click((270, 78))
    desk.click((530, 152))
    desk.window("New Invoice")
    desk.settle(1)
    desk.type(TAUGHT["customer"])
    desk.click((690, 509))
    desk.click((766, 369))
    desk.type(TAUGHT["number"])
    desk.click((849, 721))
    desk.window("Edit Invoice")
    desk.settle(1)
    for n, line in enumerate(TAUGHT["lines"]):
        desk.click((300, 410 + 24 * n))
        desk.type(line["description"])
        # After a description that GnuCash knows, Tab fills the line and skips the account.
        desk.click((620, 410 + 24 * n))
        desk.type(line["account"])
        desk.key("Tab")
        desk.type(line["quantity"])
        desk.key("Tab")
        desk.type(line["price"])
        desk.key("Return")
    desk.click((64, 96))
    desk.settle(1)
    desk.click((261, 96))


def saved(desk: Desk) -> list[dict]:
    data = (desk.folder / "books.gnucash").read_bytes()
    book = ElementTree.fromstring(data if data.startswith(b"<") else gzip.decompress(data))
    names = {one.findtext("{*}guid"): one.findtext("{*}name") for one in book.iterfind(".//{*}GncCustomer")}
    names |= {one.findtext("{*}id"): one.findtext("{*}name") for one in book.iterfind(".//{*}account")}
    entries = sorted(book.iterfind(".//{*}GncEntry"), key=lambda entry: entry.findtext("{*}entered/{*}date", ""))
    return [
        {
            "number": one.findtext("{*}id"),
            "customer": names.get(one.findtext("{*}owner/{*}id")),
            "lines": [
                {
                    "description": entry.findtext("{*}description"),
                    "account": names.get(entry.findtext("{*}i-acct")),
                    "quantity": f"{float(Fraction(entry.findtext('{*}qty', '0'))):g}",
                    "price": f"{float(Fraction(entry.findtext('{*}i-price', '0'))):.2f}",
                }
                for entry in entries
                if entry.findtext("{*}invoice") == one.findtext("{*}guid")
            ],
        }
        for one in sorted(book.iterfind(".//{*}GncInvoice"), key=lambda one: one.findtext("{*}id", ""))
    ]
