"""LibreOffice Writer: fill in the blanks of a standard letter, and export it as a PDF from the toolbar."""

import re

import _office
from desk import Desk

PACKAGES = ["libreoffice-writer", "libreoffice-gtk3", "wmctrl", "poppler-utils"]
WINDOWS = ["LibreOffice Writer"]
TAUGHT = {"patient": "Helen Carter", "date": "12 March 2025", "file": "carter-0312"}
RUNS = [
    {"patient": "Zoé Martin", "date": "3 April 2025", "file": "martin-0403"},
    {"patient": "Samuel Okafor", "date": "28 May 2025", "file": "okafor-0528"},
    {"patient": "Li Wei", "date": "9 June 2025", "file": "wei-0609"},
]
LETTER = [
    "St Anne Hospital, Outpatients",
    "",
    "Patient:",
    "Appointment:",
    "",
    "Please bring this letter and your insurance card.",
    "",
    "The secretary",
]


def start(desk: Desk) -> None:
    _office.write(
        desk.folder / "letter.odt",
        "text",
        "".join(f"<text:p>{line}{'<text:s/>' * line.endswith(':')}</text:p>" for line in LETTER),
    )
    _office.launch(desk, desk.folder / "letter.odt")


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((400, 289))
    desk.type(TAUGHT["patient"])
    desk.click((400, 308))
    desk.type(TAUGHT["date"])
    desk.click((181, 65))
    desk.window("^Export")
    desk.settle(1.5)
    desk.type(TAUGHT["file"])
    desk.key("Return")
    desk.settle(2)


def saved(desk: Desk) -> list[dict]:
    letters = []
    for file in sorted(desk.folder.glob("*.pdf"), key=lambda file: file.stat().st_mtime):
        text = " ".join(desk.call("pdftotext", file, "-").stdout.split())
        blanks = re.fullmatch(
            f"{LETTER[0]} Patient: (?P<patient>.*) Appointment: (?P<date>.*) {LETTER[5]} {LETTER[7]}", text
        )
        letters.append((blanks.groupdict() if blanks else {"text": text}) | {"file": file.stem})
    return letters
