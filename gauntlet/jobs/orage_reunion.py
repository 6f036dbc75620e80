"""Orage (GTK 3, French): add a meeting to today's diary from the menu, with a place, its time in two spin boxes, a
category and a note."""

import re

from _common import FRENCH, make_french, put
from desk import Desk

PACKAGES = ["orage", "locales"]
WINDOWS = ["Orage"]
KEYS = ("titre", "lieu", "heure", "minute", "categorie", "note")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Point sur les plannings", "Salle Pasteur", "14", "15", "Encadrement", "Apporter les souhaits de congés."),
        (
            "Entretien d'accueil de Maëlle",
            "Bureau 112",
            "9",
            "45",
            "Personnel",
            "Remettre le badge et le livret d'accueil, puis visiter l'étage.",
        ),
        ("Comité d'éthique", "Amphithéâtre", "17", "10", "Instances", "Trois dossiers à l'ordre du jour"),
        ("Visite du fournisseur", "Quai de livraison", "11", "20", "Achats", "Devis n° 4471"),
    )
]
SETTINGS = "[PARAMETERS]\nTimezone=UTC\nMain window X=1100\nMain window Y=100\nShow event days=0\nShow todos=false\n"
NO_ALARM = "[DEFAULT ALARM]\nTIME=0\nSOUND_USE=false\nDISPLAY_ORAGE_USE=false\nDISPLAY_NOTIFY_USE=false\n"
prepare = make_french


def start(desk: Desk) -> None:
    put(desk.folder / ".config/orage/oragerc", SETTINGS)
    put(desk.folder / ".config/orage/orage_default_alarm.txt", NO_ALARM)
    desk.start("orage", env=FRENCH)
    desk.call("xdotool", "windowmove", desk.window("^Orage"), 1100, 100)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((1130, 132))
    desk.click((1150, 159))
    desk.window("Nouveau rendez-vous")
    desk.settle()
    desk.type(TAUGHT["titre"])
    desk.key("Tab")
    desk.type(TAUGHT["lieu"])
    desk.click((522, 494), times=2)
    desk.type(TAUGHT["heure"])
    desk.key("Tab")
    desk.type(TAUGHT["minute"])
    desk.click((493, 654))
    desk.type(TAUGHT["categorie"])
    desk.click((593, 762))
    desk.type(TAUGHT["note"])
    desk.click((112, 228))


def saved(desk: Desk) -> list[dict]:
    path, records = desk.folder / ".local/share/orage/orage.ics", []
    text = re.sub(r"\n[ \t]", "", path.read_text()) if path.exists() else ""
    events = [
        {
            key: re.sub(r"\\([,;])", r"\1", value)
            for key, value in re.findall(r"^([A-Z-]+)[^:\n]*:(.*)", event.partition("BEGIN:VALARM")[0], re.MULTILINE)
        }
        for event in re.findall(r"BEGIN:VEVENT(.*?)END:VEVENT", text, re.DOTALL)
    ]
    for event in sorted(events, key=lambda event: event["CREATED"]):
        hour, minute = (str(int(event["DTSTART"][n : n + 2])) for n in (9, 11))
        row = (
            event.get("SUMMARY"),
            event.get("LOCATION"),
            hour,
            minute,
            event.get("CATEGORIES"),
            event.get("DESCRIPTION"),
        )
        records.append(dict(zip(KEYS, row, strict=True)))
    return records
