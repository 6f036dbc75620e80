"""Tabulator (French): sixteen columns, far wider than the window, under a fixed header and with virtual rows."""

import _tables as t
from _web import PACKAGES, Desk, npm  # noqa: F401

WINDOW = "Expéditions"
COLUMNS = {
    "Bordereau": t.reference("BL-2026-{:04}", 205),
    "Client": t.one_of(*t.FIRMS),
    "Contact": t.person,
    "Ville de départ": t.one_of(*t.TOWNS),
    "Ville d'arrivée": t.one_of(*t.TOWNS),
    "Enlèvement": t.day("%d/%m/%Y"),
    "Livraison": t.sometimes(t.day("%d/%m/%Y")),
    "Marchandise": t.one_of(*t.GOODS),
    "Colis": t.integer(1, 14),
    "Poids (kg)": t.amount("{:.1f}", french=True, negative=0),
    "Chauffeur": t.sometimes(t.person),
    "Facture": t.reference("FA-2026-{:04}", 412),
    "Montant HT": t.amount("{:,.2f} €", french=True),
    "Écart": t.sometimes(t.amount("{:+.2f}", french=True, negative=0.5), 0.4),
    "Saisi par": t.person,
    "Règlement": t.one_of(*t.PAYMENTS),
}
ROWS = t.table(6, 60, COLUMNS)
PAGE = """<title>Expéditions</title><link rel="stylesheet" href="/tabulator-tables/dist/css/tabulator.min.css">
<body style="font-family: sans-serif; margin: 20px 48px"><h2>Suivi des expéditions</h2><div id="grid"></div>
<script src="/tabulator-tables/dist/js/tabulator.min.js"></script><script>
new Tabulator('#grid', {height: 620, data: LINES.map(line => ({...line})),
  columns: HEADERS.map((title, n) => ({title, field: `${n}`, minWidth: [1, 2, 10, 14].includes(n) ? 200 : 130, hozAlign: [8, 9, 12, 13].includes(n) ? 'right' : 'left'}))});
</script>"""


def prepare() -> None:
    npm("web-tabulator", "tabulator-tables@6.3.1")


def start(desk: Desk) -> None:
    t.browse(desk, "web-tabulator", PAGE, ROWS)
