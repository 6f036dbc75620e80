"""Zim (GTK 3, English): pick a committee in the notebook's index, add a page under it from the menu, write down what
was decided, and save."""

import shutil

from _common import put
from desk import Desk

PACKAGES = ["zim"]
WINDOWS = ["Committees"]
KEYS = ("committee", "title", "decision")
TAUGHT = dict(zip(KEYS, ("Infection control", "March meeting", "Hand gel audits will now be monthly."), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Estates", "Car park review", "Resurfacing starts on 14 April, in two stages."),
        ("Staffing", "Summer cover", "Agreed to hire 3 bank nurses for August."),
        ("Finance", "Budget 2026", "The draft goes to the board unchanged."),
    )
]
PAGES = ["Estates", "Finance", "Home", "Infection control", "Staffing"]
NOTEBOOK = "Committees"


def original(name: str) -> str:
    header = "Content-Type: text/x-zim-wiki\nWiki-Format: zim 0.6\n"
    return f"{header}\n====== {name} ======\n\nMinutes are filed under each committee.\n"


def serve(desk: Desk) -> None:
    put(desk.folder / NOTEBOOK / "notebook.zim", "[Notebook]\nversion=0.4\nname=Committees\nhome=Home\n")
    for name in PAGES:
        put(desk.folder / NOTEBOOK / f"{name.replace(' ', '_')}.txt", original(name))


def start(desk: Desk) -> None:
    for state in (".cache/zim", f"{NOTEBOOK}/.zim"):
        shutil.rmtree(desk.folder / state, ignore_errors=True)
    desk.start("zim", "--standalone", desk.folder / NOTEBOOK, "Home", env={"TMPDIR": str(desk.folder)})
    desk.place("Home - Committees", 20, 20, 1100, 700)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((80, 184 + 23 * PAGES.index(TAUGHT["committee"])))
    desk.click((44, 83))
    desk.click((108, 133))
    desk.window("New Page")
    desk.settle()
    desk.type(TAUGHT["title"])
    desk.key("Return")
    desk.window(TAUGHT["title"])
    desk.click((660, 450))
    desk.type(TAUGHT["decision"])
    desk.key("ctrl+s")


def saved(desk: Desk) -> list[dict]:
    """The pages that are new or changed. Zim stores a page as soon as it is named, so an empty one does not count."""
    records = []
    for path in sorted((desk.folder / NOTEBOOK).rglob("*.txt"), key=lambda path: path.stat().st_mtime):
        committee, title = (name.replace("_", " ") for name in (path.parent.name, path.stem))
        text = path.read_text()
        lines = text.partition(f"====== {title} ======\n")[2].splitlines() or [text]
        decision = "\n".join(line for line in lines if not line.startswith("Created ")).strip()
        if decision and text != original(title):
            records.append({"committee": committee, "title": title, "decision": decision})
    return records
