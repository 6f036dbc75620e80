"""Django's admin (English): approve every expense claim whose status is Pending, in a list of three pages. A claim
stays in the list once it is approved."""

import itertools
import random

from _django import open_list, prepare, serve_admin  # noqa: F401
from _web import PACKAGES, Desk, Page, execute, query  # noqa: F401

WINDOWS = ["Django"]
TAUGHT: dict = {}
RUNS: list[dict] = [{}, {}]
NOTE = "Receipts checked"
# A letter a row, and a word a page: Pending, Approved, Rejected or Draft.
LISTS = ["APRDPAPA DPAARPAD APRAP", "PPADRAAP ARDPAPAA PADRAPP", "ADPRAPPA ARADADRA PPAP"]
STATUSES = {name[0]: name for name in ("Pending", "Approved", "Rejected", "Draft")}
PEOPLE = ["Amara Okafor", "Ben Whitlock", "Chloe Marsh", "Dev Patel", "Elena Rossi", "Frank Doyle", "Grace Lin"]
PURPOSES = ["Train fare", "Hotel", "Client lunch", "Parking", "Conference fee", "Taxi", "Postage", "Mileage"]
MODELS = f"""class Claim(Model):
    number, employee, purpose = CharField(max_length=12), CharField(max_length=60), CharField(max_length=60)
    amount = DecimalField(max_digits=8, decimal_places=2)
    status = CharField(max_length=12, choices=[(name, name) for name in {sorted(STATUSES.values())}])
    note = CharField(max_length=80, blank=True)
    def __str__(self): return self.number
"""
ADMIN = """admin.site.register(Claim, list_display=["number", "employee", "purpose", "amount", "status"],
                    ordering=["number"], list_per_page=8)"""
FIELDS = ("number", "employee", "purpose", "amount", "status", "note")
turns = itertools.count()


def serve(desk: Desk) -> None:
    serve_admin(desk, MODELS, ADMIN)
    execute(desk.folder / "office.db", f"create table journal (event, {', '.join(FIELDS)})")


def start(desk: Desk) -> Page:
    turn = next(turns)
    chance, events = random.Random(turn), {"insert": "new", "update": "new", "delete": "old"}
    claims = "".join(
        f"insert into office_claim ({', '.join(FIELDS)}) values ('EC-{4100 + 100 * turn + 3 * n + chance.randrange(3)}', "
        f"'{chance.choice(PEOPLE)}', '{chance.choice(PURPOSES)}', {chance.randrange(400, 40000) / 100}, '{STATUSES[letter]}', '');"
        for n, letter in enumerate(LISTS[turn % len(LISTS)].replace(" ", ""))
    )
    # The journal gets every save, so a claim that is approved twice shows. It must not get the change of list.
    execute(
        desk.folder / "office.db",
        "".join(f"drop trigger if exists on_{event};" for event in events)
        + f"delete from office_claim; {claims}"
        + "".join(
            f"create trigger on_{event} after {event} on office_claim begin insert into journal "
            f"values ('{event}', {', '.join(f'{row}.{field}' for field in FIELDS)}); end;"
            for event, row in events.items()
        ),
    )
    return open_list(desk, "claim")


def demonstrate(desk: Desk, page: Page) -> None:
    for claim in due(desk)[:2]:
        page.click("#result_list a", claim["number"])
        page.pick("#id_status", "Approved")
        page.fill("#id_note", NOTE)
        page.click("[name=_save]")
        page.shows("changed successfully")


def due(desk: Desk) -> list[dict]:
    pending = f"select {', '.join(FIELDS)} from office_claim where status = 'Pending' order by number"
    done = {"event": "update", "status": "Approved", "note": NOTE}
    return [claim | done for claim in query(desk.folder / "office.db", pending)]


def saved(desk: Desk) -> list[dict]:
    return query(desk.folder / "office.db", "select * from journal order by rowid")
