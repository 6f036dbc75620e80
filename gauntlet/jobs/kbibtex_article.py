"""KBibTeX (KDE, French): add an article to a department's list of publications, in an editor with tabs, and save the
file."""

import re

from _common import FRENCH, make_french, put
from desk import Desk, wait_for

PACKAGES = ["kbibtex", "breeze-icon-theme", "locales"]
WINDOWS = ["KBibTeX"]
KEYS = ("cle", "titre", "revue", "volume", "annee")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("morel2024", "Sorties précoces en maternité", "Soins", "69", "2024"),
        (
            "dalban2022",
            "L'entretien d'accueil des patients âgés : enquête dans trois hôpitaux",
            "Revue de gériatrie",
            "47",
            "2022",
        ),
        ("nguyen2025", "Hygiène des mains", "Risques et qualité", "8", "2025"),
        ("lebegue2019", "Douleur de l'enfant aux urgences", "Archives de pédiatrie", "126", "2019"),
    )
]
FIRST = "@comment{x-kbibtex-encoding=utf-8}\n\n@article{roux2020,\n\ttitle = {Chutes en gériatrie},\n\tyear = 2020\n}\n"
NAMES = {"title": "titre", "journal": "revue", "year": "annee"}
prepare = make_french


def serve(desk: Desk) -> None:
    put(desk.folder / "publications.bib", FIRST)


def start(desk: Desk) -> None:
    (desk.folder / ".config/kbibtexrc").unlink(missing_ok=True)
    desk.start("kbibtex", desk.folder / "publications.bib", env=FRENCH | {"QTWEBENGINE_DISABLE_SANDBOX": "1"})
    # It offers to become the default editor.
    wait_for(lambda: "par défaut" in desk.call("wmctrl", "-l").stdout, what="the question")
    desk.settle(1)
    desk.key("Escape")
    desk.place("publications", 20, 40, 1400, 850)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((650, 80))
    desk.settle(2)
    desk.click((900, 172))
    desk.key("ctrl+a")
    desk.type(TAUGHT["cle"])
    desk.click((780, 251))
    desk.type(TAUGHT["titre"])
    desk.click((606, 215))
    for key, y in (("revue", 251), ("volume", 283), ("annee", 379)):
        desk.click((590, y))
        desk.type(TAUGHT[key])
    desk.click((897, 735))
    desk.click((362, 80))


def saved(desk: Desk) -> list[dict]:
    entries = re.findall(
        r"^@article\{(.*?),?\n(.*?)^\}", (desk.folder / "publications.bib").read_text(), re.MULTILINE | re.DOTALL
    )
    return [
        {"cle": key}
        | {NAMES.get(name, name): value.strip('{}",') for name, value in re.findall(r"(\w+) = (.*)", fields)}
        for key, fields in entries
        if key != "roux2020"
    ]
