"""A register of orders in GTK 3, for batches. Twists: `login`, `archive`, `locks`, `server`, `lookup`, `pay`."""

import json
import re

import gi
from common import append, options, publish, save
from painted import wait_for_gtk

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

widgets = {}


def window(title, *fields):
    frame, grid = Gtk.Window(title=title), Gtk.Grid(row_spacing=8, column_spacing=24, margin=14)
    for row, (name, label, widget) in enumerate(fields):
        grid.attach(Gtk.Label(label=label, xalign=0), 0, row, 1, 1)
        grid.attach(widget, 1, row, 1, 1)
        widget.set_halign(Gtk.Align.START)
        widgets[name] = widget
    frame.add(grid)
    return frame


def button(caption, action):
    widget = Gtk.Button(label=caption)
    widget.connect("clicked", lambda _: action())
    return widget


def clear():
    for name in ("client", "amount"):
        widgets[name].set_text("")
        widgets[name].set_sensitive(True)
    widgets["urgent"].set_active(False)
    note.get_buffer().set_text(options.note)
    widgets["client"].grab_focus()


def amount():
    text = widgets["amount"].get_text()
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+(,\d+)?", text) else None


def show_total():
    widgets["total"].set_text(f"{(amount() or 0) * 2:.2f} €".replace(".", ","))


def refuse():
    dialog = Gtk.MessageDialog(
        transient_for=main, modal=True, title="Error", buttons=Gtk.ButtonsType.OK, text="Error: the amount is invalid."
    )
    dialog.connect("response", lambda *_: dialog.destroy())
    dialog.show()
    for name in ("client", "amount"):
        widgets[name].set_sensitive(options.twist != "locks")


def on_save():
    if amount() is None:
        append("presses.log", "refused")
        return refuse()
    record = {name: widgets[name].get_text() for name in ("client", "amount")}
    record |= {"urgent": widgets["urgent"].get_active(), "note": note.get_buffer().props.text}
    if options.twist == "server":
        GLib.timeout_add(400, answer, record)
    else:
        answer(record)
    clear()


def answer(record):
    if record["client"] == "Blocked":
        widgets["search result"].set_text("Accounting has put this client on hold")
    else:
        widgets["status"].set_text(save(record))


def on_search():
    if code := {"Dupont": "C-204", "Roy": "C-377"}.get(widgets["client"].get_text()):
        widgets["search result"].set_text(f"Account {code} is open")


def on_file():
    filed = {name: widgets[name].get_text() for name in ("reference", "sum")}
    append("filed.jsonl", json.dumps(filed))
    widgets["filed"].set_text(f"Filed under {filed['reference']}")
    for name in filed:
        widgets[name].set_text("")


def on_enter():
    append("presses.log", "login " + widgets["user"].get_text())
    login.hide()
    main.show_all()


def tell_layout():
    layout = {}
    for name, widget in widgets.items():
        if widget.get_mapped():
            top = widget.get_toplevel()
            (x, y), origin = widget.translate_coordinates(top, 0, 0), top.get_window().get_origin()
            layout[name] = [origin.x + x, origin.y + y, widget.get_allocated_width(), widget.get_allocated_height()]
    if layout:
        publish(layout)
    return True


note = Gtk.TextView(wrap_mode=Gtk.WrapMode.WORD, accepts_tab=False)
main = window(
    options.title if options.twist != "login" else "Register",
    ("client", "Client :", Gtk.Entry(width_chars=26)),
    ("amount", "Amount :", Gtk.Entry(width_chars=12)),
    ("total", "Total :", Gtk.Label(label="0,00 €", selectable=True, can_focus=False)),
    ("urgent", "", Gtk.CheckButton(label="Urgent")),
    ("note", "Note :", Gtk.ScrolledWindow(child=note, shadow_type=Gtk.ShadowType.IN)),
    ("save", "", button("Pay" if options.twist == "pay" else "Save", on_save)),
    ("clear", "", button("New form", clear)),
    ("status", "", Gtk.Label(selectable=True)),
    ("search result", "", Gtk.Label()),
    *([("search", "", button("Search", on_search))] if options.twist == "lookup" else []),
)
widgets["note"].set_size_request(340, 80)
# As if a server worked it out.
widgets["amount"].connect("changed", lambda _: GLib.timeout_add(300, show_total))
clear()
if options.twist == "login":
    login = window(options.title, ("user", "User :", Gtk.Entry()), ("enter", "", button("Continue", on_enter)))
    login.show_all()
else:
    main.move(0, 0)
    main.show_all()
if options.twist == "archive":
    fields = [("reference", "Reference :", Gtk.Entry()), ("sum", "Sum :", Gtk.Entry())]
    archive = window("Archive", *fields, ("file", "", button("File", on_file)), ("filed", "", Gtk.Label()))
    archive.move(640, 0)
    archive.show_all()
wait_for_gtk()
GLib.timeout_add(60, tell_layout)
Gtk.main()
