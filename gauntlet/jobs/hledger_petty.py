"""hledger-web (English): add a payment to the petty cash book in a modal form, with a date, a description, two accounts
that complete themselves and an amount."""

import re

from _common import put
from _web import Desk, Page, launch, url

PACKAGES = ["chromium", "hledger-web"]
WINDOWS = ["hledger-web"]
KEYS = ("date", "description", "expense", "amount", "source")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("2025-03-12", "Stamps for recall letters", "expenses:postage", "27.20", "assets:petty cash"),
        (
            "2025-03-14",
            "Taxi home for Mrs O'Neill after her late discharge",
            "expenses:travel",
            "18.50",
            "assets:ward float",
        ),
        ("2025-03-21", "Café vouchers for volunteers", "expenses:catering", "140.00", "assets:bank"),
        ("2025-04-02", "Toner", "expenses:stationery", "63.99", "assets:petty cash"),
    )
]
OPENING = """2025-01-01 Opening balances
    assets:bank          5000.00
    assets:petty cash     300.00
    assets:ward float     150.00
    expenses:catering      12.40
    expenses:postage        8.10
    expenses:stationery    31.00
    expenses:travel        22.60
    equity:opening
"""


def serve(desk: Desk) -> None:
    put(desk.folder / "cash.journal", OPENING)
    launch(desk, "hledger-web", "--serve", "--host=127.0.0.1", "--port=PORT", "--file=cash.journal")


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk, "/journal"))
    page.shows("Opening balances")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("#addformlink")
    page.replace("#addform [name=date]", TAUGHT["date"])
    page.fill("#addform [name=description]", TAUGHT["description"])
    page.fill("#addform [placeholder='Account 1']", TAUGHT["expense"])
    page.fill("#addform [placeholder='Amount 1']", TAUGHT["amount"])
    page.fill("#addform [placeholder='Account 2']", TAUGHT["source"])
    page.click("#addform [type=submit]")
    page.shows(TAUGHT["description"])


def saved(desk: Desk) -> list[dict]:
    """The second posting balances the first, so its amount is left out."""
    records = []
    for entry in filter(None, (desk.folder / "cash.journal").read_text().removeprefix(OPENING).strip().split("\n\n")):
        parts = re.fullmatch(r"(\S+) (.*)\n +(.+?)  +(\S+)\n +(.+?)(?:  +-\4)? *", entry.strip())
        records.append(dict(zip(KEYS, parts.groups(), strict=True)) if parts else {"entry": entry})
    return records
