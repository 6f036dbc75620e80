"""Gnumeric: a sheet whose headers are its first row, under the columns' letters. Empty rows follow without end."""

from xml.sax.saxutils import escape

import _tables as t
from desk import Desk

PACKAGES = ["gnumeric", "adwaita-icon-theme"]
WINDOW = "Gnumeric"
COLUMNS = {
    "Pièce": t.reference("OD-2026-{:04}", 31),
    "Date": t.day("%d/%m/%Y"),
    "Fournisseur": t.one_of(*t.FIRMS),
    "Visa": t.sometimes(t.person),
    "Lot": t.integer(1, 12),
    "Montant": t.amount(),
    "État": t.one_of(*t.PAYMENTS),
}
ROWS = t.table(12, 74, COLUMNS)
# Numbers are stored as numbers, so that they stand on the right.
FORMATS = {4: "0", 5: "0.00"}
BOOK = """<?xml version="1.0" encoding="UTF-8"?><Workbook xmlns="http://www.gnumeric.org/v10.dtd" xmlns:gnm="http://www.gnumeric.org/v10.dtd">
<Version Epoch="1" Major="12" Minor="55"/><SheetNameIndex><SheetName gnm:Cols="256" gnm:Rows="65536">Budget</SheetName></SheetNameIndex><Sheets><Sheet><Name>Budget</Name>
<Styles>{styles}</Styles><Cols>{columns}</Cols><Cells>{cells}</Cells></Sheet></Sheets></Workbook>"""


def start(desk: Desk) -> None:
    styles = "".join(
        f'<StyleRegion startCol="{x}" endCol="{x}" startRow="1" endRow="999"><Style Format="{form}"/></StyleRegion>'
        for x, form in FORMATS.items()
    )
    columns = "".join(f'<ColInfo No="{x}" Unit="{width}"/>' for x, width in enumerate((100, 80, 140, 150, 48, 80, 80)))
    cells = "".join(
        f'<Cell Row="{y}" Col="{x}" ValueType="{40 if y and x in FORMATS else 60}">{escape(text)}</Cell>'
        for y, line in enumerate(t.lines(ROWS))
        for x, text in enumerate(line)
        if text
    )
    (desk.folder / "budget.gnumeric").write_text(BOOK.format(styles=styles, columns=columns, cells=cells))
    desk.start("gnumeric", "--no-splash", "budget.gnumeric")
    desk.place("budget.*Gnumeric", 20, 20, 1200, 800)
