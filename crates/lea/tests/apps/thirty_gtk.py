"""A GTK form of 30 controls. Each button writes a message."""

import gi
from common import append, options, publish

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

FIELDS = "Surname,First name,Birth date,Street,City,Postal code,Country,Phone,Email,Employer,Insurer,Policy"
FIELDS += ",Doctor,Room,Diet,Language"
window = Gtk.Window(title=options.title)
grid = Gtk.Grid(row_spacing=6, column_spacing=12, margin=12)
status = Gtk.Label(xalign=0)


def press(button):
    append("presses.log", button.get_label())
    status.set_text(f"Done: {button.get_label()}")


for index, name in enumerate(FIELDS.split(",")):
    grid.attach(Gtk.Label(label=f"{name} :", xalign=0), index % 2 * 2, index // 2, 1, 1)
    grid.attach(Gtk.Entry(text=f"Value {index}"), index % 2 * 2 + 1, index // 2, 1, 1)
for index, name in enumerate(["Urgent", "Insured", "Smoker", "Donor", "Minor", "Resident"]):
    grid.attach(Gtk.CheckButton(label=name), index % 4, 8 + index // 4, 1, 1)
for index, name in enumerate(["Monday", "Tuesday"]):
    choice = Gtk.ComboBoxText()
    choice.append_text(name)
    choice.set_active(0)
    grid.attach(choice, 2 + index, 9, 1, 1)
for index, name in enumerate(["Save", "Print", "Copy", "Check", "Archive", "Close"]):
    button = Gtk.Button(label=name)
    button.connect("clicked", press)
    grid.attach(button, index % 4, 10 + index // 4, 1, 1)
grid.attach(status, 0, 12, 4, 1)
window.add(grid)
window.show_all()
publish({})
Gtk.main()
