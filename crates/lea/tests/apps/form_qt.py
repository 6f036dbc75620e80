"""An order form in Qt."""

import os

from common import ADDED, COLUMNS, CURRENCIES, append, options, publish, rows, save, take_plan, two_decimals
from painted import wait_for_qt
from PyQt5 import QtCore, QtGui, QtWidgets

# Qt draws no text at a factor under 1, so a smaller size comes from the fonts.
factor = max(options.scale, 1)
os.environ |= {"QT_SCALE_FACTOR": str(factor), "QT_FONT_DPI": str(round(96 * options.scale / factor))}
app = QtWidgets.QApplication(["orders"])
if options.font:
    app.setFont(QtGui.QFont(options.font, 11))
if options.dark:
    palette = QtGui.QPalette(QtGui.QColor(53, 53, 53))
    palette.setColor(QtGui.QPalette.Base, QtGui.QColor(35, 35, 35))
    app.setPalette(palette)
window = QtWidgets.QWidget(windowTitle=options.title)
form = QtWidgets.QFormLayout(window)
widgets = {}
planned = {}


def labelled(name, label, widget, width=None):
    if name in ADDED:
        labelled(f"added {name}", ADDED[name], QtWidgets.QLineEdit())
    form.insertRow({"table": 0, "save": 1}.get(name, -1) if options.moved else -1, label, widget)
    if not (options.width and name in ("client", "table")):
        widget.setFixedWidth(width or widget.sizeHint().width())
    if options.width and name == "save":
        form.setAlignment(widget, QtCore.Qt.AlignRight)
    widgets[name] = widget
    return widget


def on_save():
    record = {name: widgets[name].text() for name in ("client", "duration", "code", "amount", "password")}
    record |= {
        "added": "".join(widgets[f"added {name}"].text() for name in ADDED),
        "currency": combo.currentText(),
        "express": widgets["express"].isChecked(),
        "delivery": "Post" if widgets["Post"].isChecked() else "Courier",
        "row": "".join(item.text() for item in table.selectedItems()[:1]),
        "note": note.toPlainText(),
    }
    if confirmation := save(record):
        status.setText(confirmation)
    interrupt("save")


def interrupt(moment):
    if planned.get("at") != moment:
        return
    plan = dict(planned)
    planned["at"] = "answered" if plan.get("returns") else None
    append("dialogs.log", "reset" if plan.get("reset") else "opened")
    if plan.get("reset"):
        for dialog in window.findChildren(QtWidgets.QMessageBox):
            dialog.hide()
        widgets["express"].setChecked(False)
        combo.setCurrentIndex(0)
        table.clearSelection()
        return
    dialog = QtWidgets.QMessageBox(QtWidgets.QMessageBox.Warning, plan["title"], plan["text"], parent=window)
    for caption in plan["buttons"]:
        dialog.addButton(caption, QtWidgets.QMessageBox.AcceptRole)
    dialog.buttonClicked.connect(lambda button: append("dialogs.log", button.text()) or interrupt("answered"))
    dialog.open()


def box(widget, part=None):
    part = part or widget.rect()
    corner = widget.mapToGlobal(part.topLeft())
    return [round(length * factor) for length in (corner.x(), corner.y(), part.width(), part.height())]


def tell_layout():
    layout = {name: box(widget) for name, widget in widgets.items()}
    for index, values in enumerate(rows):
        layout[values[0]] = box(table.viewport(), table.visualItemRect(table.item(index, 0)))
    if (view := combo.view()).isVisible():
        for index, name in enumerate(CURRENCIES):
            layout[name] = box(view.viewport(), view.visualRect(combo.model().index(index, 0)))
    publish(layout)
    if plan := take_plan():
        planned.clear()
        planned.update(plan)
        interrupt("now")
        append("dialogs.log", "planned")


labelled("client", "Client :", QtWidgets.QLineEdit(), 220).setCompleter(QtWidgets.QCompleter(["Martine", "Martinez"]))
labelled("duration", "Durée :", QtWidgets.QLineEdit(), 80)
code = labelled("code", "Code :", QtWidgets.QLineEdit())
code.textEdited.connect(lambda text: code.setText(text.upper()))
amount = labelled("amount", "Amount :", QtWidgets.QLineEdit(alignment=QtCore.Qt.AlignRight))
amount.editingFinished.connect(lambda: amount.setText(two_decimals(amount.text())))
labelled("password", "Password :", QtWidgets.QLineEdit(echoMode=QtWidgets.QLineEdit.Password))
labelled("express", "", QtWidgets.QCheckBox("Express"))
combo = labelled("currency", "Currency :", QtWidgets.QComboBox(), 160)
combo.addItems(CURRENCIES)
choices = QtWidgets.QHBoxLayout(labelled("delivery", "Delivery :", QtWidgets.QWidget(), 200))
for name in ("Post", "Courier"):
    widgets[name] = QtWidgets.QRadioButton(name, checked=name == "Post")
    choices.addWidget(widgets[name])
note = labelled("note", "Note :", QtWidgets.QPlainTextEdit(options.note, tabChangesFocus=True), 340)
note.setFixedHeight(80)
table = labelled("table", "", QtWidgets.QTableWidget(len(rows), len(COLUMNS)), 340)
table.setHorizontalHeaderLabels(COLUMNS)
table.setSelectionBehavior(QtWidgets.QTableWidget.SelectRows)
table.setTabKeyNavigation(False)
table.verticalHeader().hide()
table.setFixedHeight(160)
for row, values in enumerate(rows):
    for column, value in enumerate(values):
        table.setItem(row, column, QtWidgets.QTableWidgetItem(value))
labelled("save", "", QtWidgets.QPushButton("&Save", enabled=not options.disabled)).clicked.connect(on_save)
status = labelled("status", "", QtWidgets.QLabel(), 340)
for name in ("client", "duration", "code", "amount", "password"):
    widgets[name].returnPressed.connect(on_save)
for name in ("client", "duration"):
    widgets[name].textEdited.connect(lambda _, name=name: interrupt(name))
widgets["express"].clicked.connect(lambda: interrupt("express"))
combo.activated.connect(lambda: interrupt("currency"))
table.clicked.connect(lambda: interrupt("row"))
if options.width:
    window.resize(int(options.width / factor), 0)
window.show()
wait_for_qt(window)
timer = QtCore.QTimer(interval=60, timeout=tell_layout)
timer.start()
app.exec()
