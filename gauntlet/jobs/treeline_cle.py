"""TreeLine (Qt 5, French): in the register of keys, pick a building in the tree, add a key under it, fill in its
fields, with a list and a date, and save the file."""

import json

from _common import FRENCH, make_french, put
from desk import Desk

PACKAGES = ["treeline", "locales"]
WINDOWS = ["TreeLine"]
KEYS = ("site", "cle", "titulaire", "service", "remise")
TAUGHT = dict(zip(KEYS, ("Pavillon Curie", "C-114", "Hélène Roussel", "Pharmacie", "12/03/2025"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Administration", "A-027", "Yanis Belkacem", "Informatique", "02/04/2025"),
        ("Pavillon Laennec", "L-308", "Marie-Ange Petit", "Entretien", "28/04/2025"),
        ("Pavillon Curie", "C-009", "Théo Vasseur", "Accueil", "15/05/2025"),
    )
]
SITES = ["Administration", "Pavillon Curie", "Pavillon Laennec"]
SERVICES = ["Accueil", "Entretien", "Informatique", "Pharmacie"]
FIELDS = [
    {"fieldname": "Numéro", "fieldtype": "OneLineText"},
    {"fieldname": "Titulaire", "fieldtype": "OneLineText"},
    {"fieldname": "Service", "fieldtype": "Choice", "format": "/".join(SERVICES)},
    {"fieldname": "Remise", "fieldtype": "Date", "format": "%d/%m/%Y"},
]
REGISTER = "registre.trln"
prepare = make_french


def kind(name: str, fields: list[dict]) -> dict:
    lines = [f"{{*{field['fieldname']}*}}" for field in fields]
    return {"formatname": name, "fields": fields, "titleline": lines[0], "outputlines": lines, "childtype": "CLÉ"}


def serve(desk: Desk) -> None:
    register = {
        "formats": [kind("SITE", [{"fieldname": "Nom", "fieldtype": "Text"}]), kind("CLÉ", FIELDS)],
        "nodes": [{"uid": name, "format": "SITE", "data": {"Nom": name}, "children": []} for name in SITES],
        "properties": {"tlversion": "3.1.4", "topnodes": SITES},
    }
    put(desk.folder / REGISTER, json.dumps(register))


def start(desk: Desk) -> None:
    (desk.folder / ".treeline-3.1/historyrc").unlink(missing_ok=True)
    put(desk.folder / ".treeline-3.1/generalrc", json.dumps({"EditDateFormat": "%d/%m/%Y"}))
    # TreeLine looks in the temporary folder for another instance of itself.
    desk.start("treeline", REGISTER, env=FRENCH | {"TMPDIR": str(desk.folder)})
    desk.place("registre.*TreeLine", 20, 20, 1100, 700)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    # The tree opens unfolded.
    above = SITES[: SITES.index(TAUGHT["site"])]
    desk.click((115, 149 + 19 * (len(above) + sum(key["site"] in above for key in saved(desk)))))
    desk.click((414, 57))
    desk.type(TAUGHT["cle"])
    desk.key("Return")
    desk.click((655, 683))
    desk.click((800, 212))
    desk.type(TAUGHT["titulaire"])
    desk.click((1090, 245))
    desk.click((600, 271 + 17 * SERVICES.index(TAUGHT["service"])))
    desk.click((800, 278))
    desk.type(TAUGHT["remise"])
    desk.click((95, 57))


def stored(values: dict) -> dict:
    return values | {"remise": "-".join(reversed(values["remise"].split("/")))}


def saved(desk: Desk) -> list[dict]:
    """The keys by date: each run's day comes after the last."""
    nodes = json.loads((desk.folder / REGISTER).read_text())["nodes"]
    parents = {child: node["data"].get("Nom") for node in nodes for child in node["children"]}
    rows = [
        (parents.get(node["uid"]), *(node["data"].get(field["fieldname"]) for field in FIELDS))
        for node in nodes
        if node["data"] != {"Nom": node["uid"]}
    ]
    return [dict(zip(KEYS, row, strict=True)) for row in sorted(rows, key=lambda row: row[-1] or "9")]
