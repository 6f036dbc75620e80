"""A GTK form of 30 controls. Its twists turn the buttons into icons, or disable them without fading them."""

import gi
from common import append, options, publish
from painted import wait_for_gtk

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

FIELDS = "Surname,First name,Birth date,Street,City,Postal code,Country,Phone,Email,Employer,Insurer,Policy"
FIELDS += ",Doctor,Room,Diet,Language"
window = Gtk.Window(title=options.title)
grid = Gtk.Grid(row_spacing=6, column_spacing=12, margin=12)
status = Gtk.Label(xalign=0)


def press(_, name):
    append("presses.log", name)
    status.set_text(f"Done: {name}")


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
    if options.twist == "icons":
        button = Gtk.Button.new_from_icon_name("document-open", Gtk.IconSize.BUTTON)
        button.get_accessible().set_name(name)
    button.set_sensitive(options.twist != "unfaded")
    button.connect("clicked", press, name)
    grid.attach(button, index % 4, 10 + index // 4, 1, 1)
style = Gtk.CssProvider()
style.load_from_data(b"button:disabled label { color: #2e3436 }")
Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
grid.attach(status, 0, 12, 4, 1)
window.add(grid)
window.show_all()
wait_for_gtk()
publish({})
Gtk.main()
