"""Claws Mail (GTK 3, English): write a message, give it a priority from the menu, and keep it as a draft for a manager to
read."""

import email
import email.policy

from _common import put
from desk import Desk

PACKAGES = ["claws-mail"]
WINDOWS = ["Claws Mail"]
KEYS = ("to", "priority", "subject", "text")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        (
            "orders@medline.test",
            "High",
            "Order 4471 is incomplete",
            "Two boxes of gloves were missing on Monday.",
        ),
        (
            "r.dupre@locums.test",
            "Highest",
            "Dr Dupré's shifts in April",
            "Please confirm the nights of 12 and 13 April by Friday's noon.",
        ),
        (
            "accounts@coldline.test",
            "Low",
            "Invoice CR-2209",
            "We were charged twice for the café's fridge.",
        ),
        (
            "info@lifts.test",
            "Lowest",
            "Yearly inspection of the two lifts in Outpatients",
            "Could you come on 3 May?",
        ),
    )
]
FILES = {
    "accountrc": "[Account: 1]\naccount_name=Office\nis_default=1\nname=General office\naddress=office@clinic.test\nprotocol=5\nsmtp_server=127.0.0.1\nconfig_version=4\n",
    "folderlist.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<folderlist config_version="4">\n<folder type="mh" name="Mailbox" path="Mail">\n'
    + "".join(
        f'<folderitem type="{kind}" name="{name}" path="{name}" />\n'
        for kind, name in (
            ("inbox", "inbox"),
            ("outbox", "sent"),
            ("draft", "draft"),
            ("queue", "queue"),
            ("trash", "trash"),
        )
    )
    + "</folder>\n</folderlist>\n",
}
PRIORITIES = ["Highest", "High", "Normal", "Low", "Lowest"]
SETTINGS = "[Common]\nconfig_version=4\nautosave=0\nenable_aspell=0\n"


def serve(desk: Desk) -> None:
    for name, text in FILES.items():
        put(desk.folder / ".claws-mail" / name, text)
    for name in ("inbox", "sent", "draft", "queue", "trash"):
        (desk.folder / "Mail" / name).mkdir(parents=True)


def start(desk: Desk) -> None:
    (desk.folder / ".claws-mail/drafted_at_exit").unlink(missing_ok=True)
    put(desk.folder / ".claws-mail/clawsrc", SETTINGS)
    desk.start("claws-mail", env={"TMPDIR": str(desk.folder)})

    desk.place("Claws Mail", 20, 20, 1100, 700)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((279, 95))
    desk.window("Compose message")
    desk.settle()
    desk.type(TAUGHT["to"])
    desk.click((320, 256))
    desk.type(TAUGHT["subject"])
    desk.click((300, 400))
    desk.type(TAUGHT["text"])
    desk.click((216, 32))
    desk.click((260, 162))
    desk.click((470, 162 + 25 * PRIORITIES.index(TAUGHT["priority"])))
    desk.click((206, 75))


def stored(values: dict) -> dict:
    return values | {"priority": f"{PRIORITIES.index(values['priority']) + 1} ({values['priority']})"}


def saved(desk: Desk) -> list[dict]:
    records = []
    for path in sorted((desk.folder / "Mail/draft").glob("[0-9]*"), key=lambda path: int(path.name)):
        message = email.message_from_bytes(
            path.read_bytes().split(b"X-Claws-End-Special-Headers: 1\n")[-1], policy=email.policy.default
        )
        row = (*(str(message[name]) for name in ("To", "X-Priority", "Subject")), message.get_content().strip())
        records.append(dict(zip(KEYS, row, strict=True)))
    return records
