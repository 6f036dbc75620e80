"""A small form in GTK 4, with its own title bar, a list in a popover, and a page that has been shown and left."""

import os

import gi
from common import CURRENCIES, options, publish, save

os.environ["GSK_RENDERER"] = "cairo"
gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

GLib.set_prgname("orders")
Gtk.init()
window = Gtk.Window(title=options.title, default_height=360, titlebar=Gtk.HeaderBar())
grid = Gtk.Grid(row_spacing=8, column_spacing=12, margin_top=16, margin_start=16, margin_end=16, margin_bottom=16)
client, currency = Gtk.Entry(width_chars=26), Gtk.DropDown.new_from_strings(CURRENCIES)
express, button, status = Gtk.CheckButton(label="Express"), Gtk.Button(label="Save"), Gtk.Label()
for row, (label, widget) in enumerate([("Client :", client), ("Currency :", currency), ("", express), ("", button)]):
    grid.attach(Gtk.Label(label=label, xalign=0), 0, row, 1, 1)
    grid.attach(widget, 1, row, 1, 1)
grid.attach(status, 0, 4, 2, 1)
pages = Gtk.Stack()
pages.add_child(Gtk.Button(label="Left behind"))
pages.add_child(grid)
window.set_child(pages)


def on_save(_):
    chosen = CURRENCIES[currency.get_selected()]
    status.set_text(save({"client": client.get_text(), "currency": chosen, "express": express.get_active()}))


def show_form():
    pages.set_visible_child(grid)
    # GTK 4 does not know where its window is.
    publish({})


button.connect("clicked", on_save)
window.present()
GLib.timeout_add(300, show_form)
GLib.MainLoop().run()
