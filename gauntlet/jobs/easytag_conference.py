"""EasyTAG (GTK 3, French): label the recording of a staff lecture for the documentation centre. Click its file in the
list, fill in four fields, and save from the toolbar."""

from _common import FRENCH, make_french
from desk import Desk

PACKAGES = ["easytag", "python3-mutagen", "locales"]
WINDOWS = ["EasyTAG"]
KEYS = ("fichier", "titre", "orateur", "cycle", "annee")
TAUGHT = dict(zip(KEYS, ("REC0043.mp3", "Prévenir les chutes", "Dr Anne Favier", "Gériatrie", "2024"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("REC0045.mp3", "Le circuit du médicament", "Paul Nguyen", "Pharmacie", "2025"),
        ("REC0042.mp3", "Accueillir les familles", "Inès Cordier", "Soins palliatifs", "2023"),
        ("REC0046.mp3", "Secret et dossier partagé", "Me Luc Arnaud", "Droit de la santé", "2025"),
    )
]
FIELDS = {"titre": (1080, 316), "orateur": (1080, 352), "cycle": (1050, 424), "annee": (962, 460)}
FRAMES = {"TIT2": "titre", "TPE1": "orateur", "TALB": "cycle", "TDRC": "annee", "TYER": "annee"}
FOLDER = "Enregistrements"
FILES = [f"REC{number:04}.mp3" for number in range(41, 47)]
# A frame of MPEG audio that holds silence.
SILENCE = b"\xff\xfb\x90\x00".ljust(417, b"\0")
prepare = make_french


def serve(desk: Desk) -> None:
    (desk.folder / FOLDER).mkdir()
    for name in FILES:
        (desk.folder / FOLDER / name).write_bytes(SILENCE * 400)
    desk.call("mid3v2", "--TENC", "Dictaphone", *(f"{FOLDER}/{name}" for name in FILES))


def start(desk: Desk) -> None:
    desk.start("easytag", desk.folder / FOLDER, env=FRENCH | {"GSETTINGS_BACKEND": "memory"})
    desk.place("EasyTAG", 20, 20, 1250, 832)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((470, 209 + 23 * FILES.index(TAUGHT["fichier"])))
    for key, point in FIELDS.items():
        desk.click(point)
        desk.type(TAUGHT[key])
    desk.click((607, 98))


def saved(desk: Desk) -> list[dict]:
    """The files that are labelled or renamed. EasyTAG keeps a file's time of modification."""
    records = []
    for path in sorted((desk.folder / FOLDER).iterdir(), key=lambda path: path.stat().st_ctime):
        frames = (line.partition("=") for line in desk.call("mid3v2", "--list", path).stdout.splitlines()[1:])
        labels = {FRAMES.get(frame, frame): text for frame, _, text in frames if frame not in ("TENC", "TLEN")}
        if labels or path.name not in FILES:
            records.append({"fichier": path.name} | labels)
    return records
