"""LibreOffice Calc: dues opened from a CSV file, with the column widths and the alignment that Calc chooses."""

import csv

import _office
import _tables as t
from desk import Desk

HELD_OUT = True
# With a dictionary, as usually installed, Calc underlines most names in red.
PACKAGES = ["libreoffice-calc", "libreoffice-gtk3", "wmctrl", "hunspell-en-us"]
WINDOW = "cotisations.ods"
COLUMNS = {
    "Reçu": t.reference("RC-26-{:04}", 207),
    "Adhérent": t.person,
    "Commune": t.sometimes(t.one_of(*t.TOWNS), 0.85),
    "Échéance": t.day("%Y-%m-%d"),
    "Parts": t.integer(1, 15),
    # Calc's General format shows no trailing zero.
    "Montant": lambda random, n: t.amount()(random, n).rstrip("0").rstrip("."),
    "Règlement": t.one_of(*t.PAYMENTS),
}
ROWS = t.table(21, 88, COLUMNS, twins=(10, 31, 62, 63))


def start(desk: Desk) -> None:
    with (desk.folder / "cotisations.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(t.lines(ROWS))
    # Converted first, which spares the import dialog. The numbers mean commas, double quotes and UTF-8.
    desk.call("soffice", "--headless", "--infilter=CSV:44,34,76", "--convert-to", "ods", "cotisations.csv")
    _office.launch(desk, desk.folder / WINDOW)
