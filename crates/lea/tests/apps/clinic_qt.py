"""The clinic in Qt."""

from clinic import BEDS, WARDS, log, tell
from common import options, publish
from painted import wait_for_qt
from PyQt5 import QtCore, QtWidgets

app = QtWidgets.QApplication(["clinic"])
window = QtWidgets.QMainWindow(windowTitle=options.title)
window.setCentralWidget(QtWidgets.QWidget())
form = QtWidgets.QFormLayout(window.centralWidget())
# As a program that listens to the person alone would know it.
edited = {"name": ""}


class Document(QtWidgets.QLabel):
    def mouseDoubleClickEvent(self, _):
        say("double")

    def contextMenuEvent(self, event):
        fill(QtWidgets.QMenu(self), "Archive", "Rename").exec(event.globalPos())


class Hint(QtWidgets.QLabel):
    def enterEvent(self, _):
        say("hover")


def say(event):
    status.setText(log(event))


def add(label, *widgets):
    row = QtWidgets.QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget)
    row.addStretch()
    form.addRow(label, row)
    return widgets[0]


def fill(menu, *names):
    for name in names:
        menu.addAction(name, lambda name=name: say(name))
    return menu


def button(caption, action=None, **more):
    return QtWidgets.QPushButton(caption, clicked=action or (lambda: say(caption.lower())), **more)


def ask():
    dialog = QtWidgets.QMessageBox(QtWidgets.QMessageBox.NoIcon, "Transfer", "Move the patient today?", parent=window)
    for caption in ("Later", "Today"):
        dialog.addButton(caption, QtWidgets.QMessageBox.AcceptRole)
    dialog.exec()
    say(dialog.clickedButton().text().lower())


def tell_state():
    handle = level.mapTo(window, QtCore.QPoint(7, level.height() // 2))
    tell({
        "name": edited["name"], "code": code.text(), "note": note.toPlainText(), "urgent": urgent.isChecked(),
        "ward": ward.currentText(), "stay": "Day" if day.isChecked() else "Night",
        "bed": "".join(item.text(0) for item in beds.selectedItems()), "scrolled": beds.verticalScrollBar().value() > 0,
        "open": history.isExpanded(), "level": level.value(), "focus": window.focusWidget() is name,
        "handle": [handle.x(), handle.y()],
    })
    publish({})


fill(fill(window.menuBar().addMenu("File"), "Print").addMenu("Export"), "As a table", "As a letter")
name = add("Patient name :", QtWidgets.QLineEdit(minimumWidth=220, returnPressed=lambda: say("enter")))
name.textEdited.connect(lambda text: edited.update(name=text))
code = add("Code :", QtWidgets.QLineEdit(echoMode=QtWidgets.QLineEdit.Password))
note = add("Note :", QtWidgets.QPlainTextEdit("Seen.", maximumHeight=64))
urgent = add("", QtWidgets.QCheckBox("Urgent"))
ward = add("Ward :", QtWidgets.QComboBox(minimumWidth=140))
ward.addItems(WARDS)
day = add("Stay :", QtWidgets.QRadioButton("Day", checked=True), QtWidgets.QRadioButton("Night"))
beds = add("", QtWidgets.QTreeWidget(rootIsDecorated=False, maximumHeight=120))
beds.setHeaderLabels(["Place", "State"])
beds.addTopLevelItems(QtWidgets.QTreeWidgetItem(values) for values in BEDS)
level = add("Pain :", QtWidgets.QSlider(QtCore.Qt.Horizontal, minimumWidth=220))
add("Document :", Document("Report.odt"))
add("", Hint("Allergies"))
add("", button("Save"), button("Pay"), button("Move", ask), button("Idle", lambda: log("idle")))
add("", button("Discharge", enabled=False), button("Reset"))
status = add("", QtWidgets.QLabel())
history = QtWidgets.QTreeWidgetItem(add("", QtWidgets.QTreeWidget(headerHidden=True, maximumHeight=70)), ["History"])
QtWidgets.QTreeWidgetItem(history, ["Admitted in May"])
window.show()
wait_for_qt(window)
timer = QtCore.QTimer(interval=40, timeout=tell_state)
timer.start()
app.exec()
