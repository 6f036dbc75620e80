"""Qt 5 (English): add a contact in a dialog of frameless fields, whose title follows the name. The company is typed in
part, then clicked in a completer that matches anywhere in the name."""

import json

from _common import put, query
from desk import Desk

PACKAGES = ["python3-pyqt5"]
WINDOWS = ["Address Book"]
LOOPS = True
KEYS = ("name", "company", "phone", "kind")
TAUGHT = dict(zip(KEYS, ("Olivia Grant", "Fenwick Motors", "01632 960114", "Supplier"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Raj Patel", "Oakley Dairy", "01632 960552", "Customer"),
        ("Christopher Wainwright", "Marsh Logistics", "01632 960078", "Carrier"),
        ("Mia Chen", "Fenwick Motorsport", "01632 960931", "Customer"),
        ("Sam Ode", "Thorne Glass", "01632 960406", "Supplier"),
        ("Émile Benoît", "Oakley Dairy", "01632 960273", "Carrier"),
    )
]
COMPANIES = [
    "Fenwick Metals",
    "Fenwick Motors",
    "Fenwick Motorsport",
    "Hawthorne Glass",
    "Marsh Logistics",
    "Marsh Logistics North",
    "New Oakley Dairy",
    "Oakley Dairy",
    "Oakley Dairy Farm",
    "Old Fenwick Mill",
    "Thorne Glass",
]
PROGRAM = """import json, sqlite3, sys
from PyQt5.QtCore import Qt
from PyQt5.QtWidgets import *
companies, base = json.loads(sys.argv[1]), sqlite3.connect("contacts.db", isolation_level=None)

class Editor(QDialog):
    def __init__(self):
        super().__init__(window)
        self.name, self.company, self.phone = (QLineEdit(frame=False) for _ in range(3))
        self.company.setCompleter(QCompleter(companies, self, caseSensitivity=Qt.CaseInsensitive, filterMode=Qt.MatchContains))
        self.kind, self.news = QComboBox(), QCheckBox("Send the newsletter")
        self.kind.addItems(["Customer", "Supplier", "Carrier"])
        form = QFormLayout(self)
        for label, field in (("Name:", self.name), ("Company:", self.company), ("Phone:", self.phone), ("Kind:", self.kind), ("", self.news)):
            form.addRow(label, field)
        form.addRow(QDialogButtonBox(QDialogButtonBox.Save | QDialogButtonBox.Cancel, accepted=self.save, rejected=self.reject))
        self.name.textChanged.connect(self.retitle)
        self.retitle("")
        self.resize(420, 200)
    def retitle(self, name):
        self.setWindowTitle(f"{name or 'New contact'} - Address Book")
    def save(self):
        if not self.name.text() or self.company.text() not in companies:
            QMessageBox.warning(self, "Address Book", "Enter a name, and choose a company from the list.")
            return
        base.execute("insert into contact values (?, ?, ?, ?, ?)", (self.name.text(), companies.index(self.company.text()),
                     self.phone.text(), self.kind.currentText(), self.news.isChecked()))
        self.accept()

def load():
    table.clear()
    for name, company, phone, kind, _ in base.execute("select * from contact"):
        QTreeWidgetItem(table, [name, companies[company], phone, kind])

def add():
    if Editor().exec():
        load()
        window.statusBar().showMessage("Contact saved", 5000)

app, window, table = QApplication([]), QMainWindow(windowTitle="Address Book"), QTreeWidget(rootIsDecorated=False)
table.setHeaderLabels(["Name", "Company", "Phone", "Kind"])
table.header().setSectionResizeMode(QHeaderView.Stretch)
window.setCentralWidget(table)
window.addToolBar("Contacts").addAction("Add contact", add)
window.statusBar()
load()
window.show()
app.exec()
"""


def serve(desk: Desk) -> None:
    put(desk.folder / "contacts.py", PROGRAM)
    query(desk.folder / "contacts.db", "create table contact (name, company, phone, kind, news)")


def start(desk: Desk) -> None:
    desk.start("/usr/bin/python3", "contacts.py", json.dumps(COMPANIES))
    desk.place("Address Book", 20, 20, 900, 600)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((80, 36))
    desk.window("New contact")
    desk.settle()
    desk.type(TAUGHT["name"])
    desk.key("Tab")
    desk.type("fenw")
    desk.click((400, 287))
    desk.click((480, 280))
    desk.type(TAUGHT["phone"])
    desk.click((480, 310))
    desk.click((400, 332))
    desk.click((349, 340))
    desk.click((541, 370))


def stored(values: dict) -> dict:
    return values | {"company": COMPANIES.index(values["company"]), "news": 1}


def saved(desk: Desk) -> list[dict]:
    return query(desk.folder / "contacts.db", "select * from contact order by rowid")
