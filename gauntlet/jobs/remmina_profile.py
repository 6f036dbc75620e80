"""Remmina (GTK 3, English): save a remote desktop profile for a ward's computer, with a group from a list and a note
in another tab."""

from configparser import ConfigParser
from urllib.parse import unquote

from _common import put
from desk import Desk

PACKAGES = ["remmina", "remmina-plugin-rdp", "librsvg2-common"]
WINDOWS = ["Remmina"]
KEYS = ("name", "group", "server", "username", "note")
TAUGHT = dict(zip(KEYS, ("Reading room 2", "Radiology", "rad-14.clinic.test", "helpdesk", "Call first"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Dispensing counter", "Pharmacy", "pha-03.clinic.test", "support2", "Has the label printer"),
        ("Front desk (left)", "Admissions", "adm-21.clinic.test:3390", "k.larsen", "Restart only after 18:00"),
        ("Blood bank bench", "Laboratory", "lab-07.clinic.test", "labtech", "Asset 40417, under warranty"),
    )
]
GROUPS = ["Admissions", "Laboratory", "Pharmacy", "Radiology"]
PROFILES = ".local/share/remmina"
SETTINGS = """[remmina_pref]
disable_tray_icon=true
[remmina_news]
periodic_news_permitted=false
[usage_stats]
periodic_usage_stats_permitted=false
"""


def profile(group: str) -> str:
    return f"[remmina]\nname={group} office\ngroup={group}\nprotocol=RDP\nserver={group[:3].lower()}-01.clinic.test\n"


def serve(desk: Desk) -> None:
    for group in GROUPS:
        put(desk.folder / PROFILES / f"{group}.remmina", profile(group))


def start(desk: Desk) -> None:
    put(desk.folder / ".config/remmina/remmina.pref", SETTINGS)
    desk.start("remmina")
    desk.place("Remmina Remote", 20, 20, 900, 600)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((48, 47))
    desk.window("Remote Connection Profile")
    desk.settle(1)
    desk.click((560, 68), times=3)
    desk.type(TAUGHT["name"])
    desk.click((850, 107))
    desk.click((400, 143 + 29 * GROUPS.index(TAUGHT["group"])))
    desk.click((560, 288))
    desk.type(TAUGHT["server"])
    desk.click((560, 330))
    desk.type(TAUGHT["username"])
    desk.click((467, 236))
    desk.click((467, 400))
    desk.type(TAUGHT["note"])
    desk.click((469, 620))


def stored(values: dict) -> dict:
    return values | {"protocol": "RDP"}


def saved(desk: Desk) -> list[dict]:
    """The profiles that are new or changed."""
    profiles = []
    for path in sorted((desk.folder / PROFILES).glob("*.remmina"), key=lambda path: path.stat().st_mtime):
        if (text := path.read_text()) != profile(path.stem):
            file = ConfigParser(interpolation=None)
            file.read_string(text)
            found = dict(file["remmina"], note=unquote(file["remmina"].get("notes_text", "")))
            profiles.append({key: found.get(key) for key in (*KEYS, "protocol")})
    return profiles
