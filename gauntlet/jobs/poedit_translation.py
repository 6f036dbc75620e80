"""Poedit (wxWidgets, English): click a message in the patient portal's catalogue, type its French translation,
leave a comment for the reviewer, and save."""

import json

from _common import put
from desk import Desk

PACKAGES = ["poedit", "librsvg2-common"]
WINDOWS = ["Poedit"]
KEYS = ("source", "translation", "comment")
TAUGHT = dict(zip(KEYS, ("Cancel my appointment", "Annuler mon rendez-vous", "Wording from reception"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Download the invoice", "Télécharger la facture", "Agreed with accounts"),
        ("Renew a prescription", "Renouveler une ordonnance", "Ask the pharmacy, ticket 4182"),
        ("Visiting hours", "Heures de visite", "Same as on the signs"),
    )
]
MESSAGES = {
    "Welcome": "Bienvenue",
    "Sign out": "Se déconnecter",
    "Book an appointment": "Prendre rendez-vous",
    "Move my appointment": "",
    "Cancel my appointment": "",
    "Test results": "Résultats d'analyses",
    "Pay the invoice": "Payer la facture",
    "Download the invoice": "",
    "Insurance card": "",
    "Renew a prescription": "",
    "Next of kin": "",
    "Opening hours": "Heures d'ouverture",
    "Visiting hours": "",
    "Contact us": "Nous contacter",
}
SETTINGS = "translator_name=Sam Okafor\ntranslator_email=s.okafor@clinic.test\nenable_spellchecking=0\n"
HEADER = (
    "Project-Id-Version: Patient portal\nLanguage: fr\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
    "Content-Transfer-Encoding: 8bit\nPlural-Forms: nplurals=2; plural=(n > 1);\nX-Source-Language: en\n"
)


def serve(desk: Desk) -> None:
    put(
        desk.folder / "fr.po",
        "\n".join(
            f"msgid {json.dumps(source)}\nmsgstr {json.dumps(text, ensure_ascii=False)}\n"
            for source, text in ({"": HEADER} | MESSAGES).items()
        ),
    )


def start(desk: Desk) -> None:
    put(desk.folder / ".config/poedit/config", SETTINGS)
    desk.start("poedit", desk.folder / "fr.po")
    desk.place("fr.po", 20, 20, 1200, 780)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((100, 145 + 23 * list(MESSAGES).index(TAUGHT["source"])))
    desk.click((400, 730))
    desk.type(TAUGHT["translation"])
    desk.click((1148, 772))
    desk.window("Edit comment")
    desk.settle()
    desk.type(TAUGHT["comment"])
    desk.click((1067, 886))
    desk.click((166, 86))


def saved(desk: Desk) -> list[dict]:
    """The messages that changed, in the catalogue's order, which is also that of the runs."""
    records = []
    for entry in (desk.folder / "fr.po").read_text().strip().split("\n\n")[1:]:
        lines = entry.replace('"\n"', "").splitlines()
        source, translation = (json.loads(line.partition(" ")[2]) for line in lines if line.startswith("msg"))
        comment = "\n".join(line[2:] for line in lines if line.startswith("#"))
        if comment or translation != MESSAGES[source]:
            records.append({"source": source, "translation": translation, "comment": comment})
    return records
