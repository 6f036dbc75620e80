"""GTK 3's tree view: incoming mail. The senders' column is so narrow that a few end in an ellipsis."""

import sys

import _tables as t
from desk import Desk

PACKAGES = ["python3-gi", "gir1.2-gtk-3.0", "adwaita-icon-theme"]
WINDOW = "Courrier reçu"
# Far longer than the column, and the others far shorter, so that no cell is a matter of pixels.
CUT = {
    "Communauté de communes du Val d'Ardèche méridionale",
    "Caisse régionale d'assurance vieillesse, antenne de Nîmes",
    "Northumberland and District Building Society Ltd",
}
COLUMNS = {
    "Numéro": t.reference("CR-{:04}", 118),
    "Reçu le": t.day("%d/%m/%Y"),
    "Expéditeur": t.one_of(*t.FIRMS, *t.FIRMS, *sorted(CUT)),
    "Destinataire": t.sometimes(t.person, 0.8),
    "Pièces": t.integer(0, 11),
    "Montant": t.sometimes(t.amount("{:,.2f}", french=True)),
    "Suite": t.one_of("Classé", "À traiter", "Répondu"),
}
ROWS = t.table(8, 85, COLUMNS)
PROGRAM = """import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
headers, *lines = (line.split("\\t") for line in open("courrier.tsv").read().splitlines())
store = Gtk.ListStore(*[str] * len(headers))
for line in lines:
    store.append(line)
view = Gtk.TreeView(model=store)
for n, header in enumerate(headers):
    cell = Gtk.CellRendererText(ellipsize="end" if n == 2 else "none", xalign=n in (4, 5))
    view.append_column(Gtk.TreeViewColumn(header, cell, text=n))
view.get_column(2).set_fixed_width(190)
window = Gtk.Window(title=sys.argv[1], default_width=860, default_height=620, child=Gtk.ScrolledWindow(child=view))
window.show_all()
Gtk.main()
"""


def start(desk: Desk) -> None:
    t.write_tsv(desk.folder / "courrier.tsv", ROWS)
    desk.start(sys.executable, "-c", PROGRAM, WINDOW)
