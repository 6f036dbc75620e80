"""A hospital's front desk in GTK 3, with two forms and a search box.

A file named `update` renames its main button, and one named `stuck` makes its checkbox ignore clicks.
"""

import json
import os
import random

import gi
from common import append, options, publish, rewrite
from painted import wait_for_gtk

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

Gtk.Settings.get_default().props.gtk_application_prefer_dark_theme = options.dark
widgets, numbers, count = {}, random.Random(8), 0


def column(*fields):
    grid = Gtk.Grid(row_spacing=8, column_spacing=20, margin=14)
    for row, (name, label, widget) in enumerate(fields):
        grid.attach(Gtk.Label(label=label, xalign=0), 0, row, 1, 1)
        grid.attach(widget, 1, row, 1, 1)
        widget.set_halign(Gtk.Align.START)
        widgets[name] = widget
    return grid


def button(caption, action):
    widget = Gtk.Button(label=caption)
    widget.connect("clicked", lambda _: action())
    return widget


def take(kind, *names):
    global count
    count += 1
    record = {"kind": kind} | {name: widgets[name].get_text() for name in names}
    for name in names:
        widgets[name].set_text("")
    return record


def call_next():
    widgets["ticket"].set_text(str(numbers.randrange(10000, 99999)))


def admit(kind):
    record = take(kind, "patient", "file", "code") | {"insured": widgets["insured"].get_active()}
    append("saved.jsonl", json.dumps(record | {"ticket": widgets["ticket"].get_text()}))
    widgets["status"].set_text(f"Stay {count} {kind} for {record['patient']}")
    widgets["insured"].set_active(False)
    call_next()


def order():
    record = take("ordered", "item", "quantity")
    append("saved.jsonl", json.dumps(record))
    widgets["receipt"].set_text(f"Request {count} noted: {record['item']}")


def tell_layout():
    if os.path.exists(os.path.join(options.folder, "update")):
        widgets["admit"].set_label("Check in")
    layout, origin = {}, window.get_window().get_origin()
    for name, widget in widgets.items():
        x, y = widget.translate_coordinates(window, 0, 0)
        box = [origin.x + x, origin.y + y, widget.get_allocated_width(), widget.get_allocated_height()]
        layout[name] = [length * window.get_scale_factor() for length in box]
    publish(layout)
    rewrite("ticket", widgets["ticket"].get_text())
    return True


forms = Gtk.Box()
forms.add(
    column(
        ("ticket", "Next ticket :", Gtk.Label()),
        ("patient", "Patient :", Gtk.Entry(width_chars=26)),
        ("file", "File number :", Gtk.Entry(width_chars=10)),
        ("code", "Access code :", Gtk.Entry(width_chars=10, visibility=False)),
        ("insured", "", Gtk.CheckButton(label="Insured")),
        ("admit", "", button("Admit", lambda: admit("admitted"))),
        ("day", "", button("Day care", lambda: admit("booked"))),
        ("status", "", Gtk.Label()),
    )
)
forms.add(
    column(
        ("search", "Search :", Gtk.Entry(width_chars=24)),
        ("help", "", button("Help", lambda: append("presses.log", "help"))),
        ("item", "Supply :", Gtk.Entry(width_chars=24)),
        ("quantity", "Quantity :", Gtk.Entry(width_chars=8)),
        ("order", "", button("Request", order)),
        ("receipt", "", Gtk.Label()),
    )
)
widgets["insured"].connect("button-press-event", lambda *_: os.path.exists(os.path.join(options.folder, "stuck")))
window = Gtk.Window(title=options.title, child=forms)
window.move(0, 0)
window.show_all()
call_next()
wait_for_gtk()
GLib.timeout_add(60, tell_layout)
Gtk.main()
