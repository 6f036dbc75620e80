"""calcurse (curses in xterm, French): go to a day of the secretariat's diary, add an appointment by answering three
prompts, and save."""

import re

from _common import FRENCH, make_french, put
from desk import Desk

PACKAGES = ["calcurse", "xterm", "locales"]
WINDOWS = ["Agenda"]
KEYS = ("jour", "debut", "fin", "objet")
TAUGHT = dict(zip(KEYS, ("18/03/2031", "09:30", "10:15", "Entretien avec Mme Carré"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("02/04/2031", "14:00", "16:30", "Commission des admissions"),
        ("22/05/2031", "08:45", "09:00", "Livraison du nouveau copieur"),
        ("10/06/2031", "11:10", "12:00", "Visite de sécurité, aile B"),
    )
]
KNOWN = "03/18/2031 @ 14:00 -> 03/18/2031 @ 15:00|Réunion de service\n"
DIARY = ".local/share/calcurse/apts"
SETTINGS = "format.inputdate=2\nformat.outputdate=%d/%m/%Y\ngeneral.firstdayofweek=monday\ngeneral.autosave=no\n"
prepare = make_french


def serve(desk: Desk) -> None:
    put(desk.folder / DIARY, KNOWN)
    put((desk.folder / DIARY).with_name("todo"), "[2] Relancer le service technique\n")
    put(desk.folder / ".config/calcurse/conf", SETTINGS)


def start(desk: Desk) -> None:
    (desk.folder / DIARY).with_name(".calcurse.pid").unlink(missing_ok=True)
    look = ("-fa", "DejaVu Sans Mono", "-fs", "12", "-geometry", "110x34+60+60")
    desk.start("xterm", "-T", "Agenda", *look, "-e", "calcurse", env=FRENCH)
    desk.window("Agenda")
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.key("g")
    desk.type(TAUGHT["jour"])
    desk.key("Return")
    desk.key("ctrl+a")
    for key in ("debut", "fin", "objet"):
        desk.type(TAUGHT[key])
        desk.key("Return")
    desk.key("s")


def saved(desk: Desk) -> list[dict]:
    """The appointments that are new, by date: each run's day comes after the last."""
    lines, records = (desk.folder / DIARY).read_text().splitlines(), []
    for line in lines:
        if line != KNOWN.strip():
            found = re.fullmatch(r"(\d\d)/(\d\d)/(\d+) @ (\S+) -> \1/\2/\3 @ (\d\d:\d\d) ?\|(.*)", line)
            values = (f"{found[2]}/{found[1]}/{found[3]}", *found.groups()[3:]) if found else ()
            records.append(dict(zip(KEYS, values, strict=True)) if values else {"line": line})
    return records + [{"lost": KNOWN}] * (KNOWN.strip() not in lines)
