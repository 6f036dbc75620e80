"""Mousepad (GTK 3): write a note and save it under a name, through the menu and the file chooser."""

from desk import Desk

PACKAGES = ["mousepad"]
WINDOWS = ["Mousepad"]
TAUGHT = {"text": "Rappeler le fournisseur", "file": "rappel.txt"}
RUNS = [
    {"text": "Réunion à 14 h, salle B", "file": "reunion.txt"},
    {"text": "Commande 0042 : 3 lots", "file": "commande 42.txt"},
    {"text": "OK", "file": "a.txt"},
]


def start(desk: Desk) -> None:
    desk.start(
        "mousepad",
        "--disable-server",
        env={"XDG_DATA_HOME": f"{desk.folder}/data{len(saved(desk))}", "GSETTINGS_BACKEND": "memory"},
    )
    desk.place("Mousepad", 100, 100, 900, 600)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((500, 400))
    desk.type(TAUGHT["text"])
    desk.key("ctrl+s")
    desk.window("Save As")
    desk.settle(1)
    desk.key("ctrl+a")
    desk.type(TAUGHT["file"])
    desk.key("Return")


def saved(desk: Desk) -> list[dict]:
    files = sorted(desk.folder.glob("*.txt"), key=lambda file: file.stat().st_mtime)
    return [{"text": file.read_text().strip(), "file": file.name} for file in files]
