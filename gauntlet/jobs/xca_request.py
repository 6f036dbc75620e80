"""XCA (Qt 5, English): make a server's certificate request in a dialog with tabs, generate its key in a second dialog,
and acknowledge both messages."""

import re

from _common import put, query
from desk import Desk, wait_for

PACKAGES = ["xca", "libqt5sql5-sqlite", "openssl"]
WINDOWS = ["X Certificate"]
KEYS = ("name", "town", "unit", "host", "email")
TAUGHT = dict(zip(KEYS, ("Image archive", "Leeds", "Radiology", "pacs.clinic.test", "rad@clinic.test"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Results portal", "Bradford", "Laboratory", "lims.clinic.test", "lab@clinic.test"),
        ("Staff rota 2025", "York", "Human Resources", "rota.clinic.test", "hr-it@clinic.test"),
        ("Dispensing robot", "Harrogate", "Pharmacy", "rx-02.clinic.test", "j.okoro@clinic.test"),
    )
]
FIELDS = {"name": (560, 127), "town": (418, 252), "unit": (768, 190), "host": (768, 221), "email": (768, 252)}
SUBJECT = {"L": "town", "OU": "unit", "CN": "host", "emailAddress": "email"}


def serve(desk: Desk) -> None:
    """Only XCA's window can create a database. This one has no password."""
    count = len(desk.processes)
    desk.start("xca", "--database=pki.xdb")
    desk.window("New Password")
    desk.settle()
    desk.key("Return")
    desk.window("X Certificate")
    desk.settle(1)
    desk.close_since(count)


def start(desk: Desk) -> None:
    desk.start("xca", "--database=pki.xdb")
    desk.place("X Certificate", 20, 20, 1000, 650)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((235, 66))
    desk.click((890, 110))
    desk.settle(1)
    desk.click((263, 92))
    for key, point in FIELDS.items():
        desk.click(point)
        desk.type(TAUGHT[key])
    desk.click((788, 579))
    desk.settle(1)
    keys = query(desk.folder / "pki.xdb", "select item from private_keys")
    desk.click((519, 454))
    wait_for(lambda: query(desk.folder / "pki.xdb", "select item from private_keys") != keys, what="the key")
    desk.settle(1)
    desk.key("Return")
    desk.click((669, 633))
    desk.settle(1)
    desk.key("Return")


def saved(desk: Desk) -> list[dict]:
    records = []
    for row in query(desk.folder / "pki.xdb", "select name, request from requests join items on id = item order by id"):
        pem = f"-----BEGIN CERTIFICATE REQUEST-----\n{row['request']}\n-----END CERTIFICATE REQUEST-----\n"
        put(desk.folder / "request.pem", pem)
        subject = desk.call("openssl", "req", "-in", "request.pem", "-noout", "-subject", "-nameopt", "sep_multiline")
        parts = re.findall(r"^ +(\w+)=(.*)", subject.stdout, re.MULTILINE)
        records.append({"name": row["name"]} | {SUBJECT.get(key, key): value for key, value in parts})
    return records
