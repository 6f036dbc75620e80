"""An order form in GTK 3."""

import os

import gi
from common import ADDED, COLUMNS, CURRENCIES, options, publish, rows, save, two_decimals
from painted import wait_for_gtk

# GTK 3 scales its widgets by whole numbers only, and its text by any.
pixels = max(int(options.scale), 1)
os.environ |= {"GDK_SCALE": str(pixels), "GDK_DPI_SCALE": str(options.scale / pixels)}
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

Gtk.Settings.get_default().props.gtk_application_prefer_dark_theme = options.dark
if options.font:
    Gtk.Settings.get_default().props.gtk_font_name = f"{options.font} 11"
window = Gtk.Window(title=options.title, default_width=options.width // pixels if options.width else -1)
grid = Gtk.Grid(row_spacing=6, column_spacing=12, margin=12)
window.add(grid)
widgets = {}


def labelled(name, label, widget):
    if name in ADDED:
        labelled(f"added {name}", ADDED[name], Gtk.Entry(width_chars=14))
    row = len(widgets) - (100 if options.moved and name in ("table", "save") else 0)
    grid.attach(Gtk.Label(label=label, xalign=0), 0, row, 1, 1)
    grid.attach(widget, 1, row, 1, 1)
    stretched = {"client": Gtk.Align.FILL, "table": Gtk.Align.FILL, "save": Gtk.Align.END} if options.width else {}
    widget.set_halign(stretched.get(name, Gtk.Align.START))
    widget.set_hexpand(name in stretched)
    widgets[name] = widget
    return widget


def on_save(_):
    record = {name: widgets[name].get_text() for name in ("client", "duration", "code", "amount", "password")}
    model, chosen = table.get_selection().get_selected()
    record |= {
        "added": "".join(widgets[f"added {name}"].get_text() for name in ADDED),
        "currency": combo.get_active_text(),
        "express": widgets["express"].get_active(),
        "delivery": "Post" if widgets["Post"].get_active() else "Courier",
        "row": model[chosen][0] if chosen else "",
        "note": note.get_buffer().props.text,
    }
    if confirmation := save(record):
        status.set_text(confirmation)


def capitals(entry):
    if entry.get_text() != entry.get_text().upper():
        entry.set_text(entry.get_text().upper())
        entry.set_position(-1)


def box(widget):
    top = widget.get_toplevel()
    x, y = widget.translate_coordinates(top, 0, 0)
    origin = top.get_window().get_origin()
    return [origin.x + x, origin.y + y, widget.get_allocated_width(), widget.get_allocated_height()]


def tell_layout():
    if not window.get_mapped():
        return True
    layout = {name: box(widget) for name, widget in widgets.items()}
    origin = table.get_bin_window().get_origin()
    for index, values in enumerate(rows):
        cell = table.get_cell_area(Gtk.TreePath(index), table.get_column(0))
        layout[values[0]] = [origin.x + cell.x, origin.y + cell.y, cell.width, cell.height]
    for menu in Gtk.Menu.get_for_attach_widget(combo):
        if menu.get_mapped():
            layout |= {name: box(item) for name, item in zip(CURRENCIES, menu.get_children(), strict=True)}
    publish({name: [length * pixels for length in place] for name, place in layout.items()})
    return True


known = Gtk.ListStore(str)
for name in ("Martine", "Martinez"):
    known.append([name])
suggestions = Gtk.EntryCompletion(model=known)
suggestions.set_text_column(0)
labelled("client", "Client :", Gtk.Entry(width_chars=26, completion=suggestions))
labelled("duration", "Durée :", Gtk.Entry(width_chars=8, placeholder_text="minutes"))
labelled("code", "Code :", Gtk.Entry(width_chars=14)).connect("changed", lambda entry: GLib.idle_add(capitals, entry))
amount = labelled("amount", "Amount :", Gtk.Entry(width_chars=14, xalign=1))
amount.connect("focus-out-event", lambda *_: amount.set_text(two_decimals(amount.get_text())))
labelled("password", "Password :", Gtk.Entry(visibility=False))
labelled("express", "", Gtk.CheckButton(label="Express"))
combo = labelled("currency", "Currency :", Gtk.ComboBoxText())
for name in CURRENCIES:
    combo.append_text(name)
combo.set_active(0)
choices = labelled("delivery", "Delivery :", Gtk.Box(spacing=12))
note = Gtk.TextView(wrap_mode=Gtk.WrapMode.WORD, accepts_tab=False)
note.get_buffer().set_text(options.note)
labelled("note", "Note :", Gtk.ScrolledWindow(child=note, shadow_type=Gtk.ShadowType.IN)).set_size_request(340, 80)
store = Gtk.ListStore(str, str, str)
for values in rows:
    store.append(values)
table = Gtk.TreeView(model=store)
for index, column in enumerate(COLUMNS):
    table.append_column(Gtk.TreeViewColumn(column, Gtk.CellRendererText(), text=index))
scrolled = Gtk.ScrolledWindow(child=table, min_content_height=170, min_content_width=340) if options.rows else table
labelled("table", "", Gtk.Frame(child=scrolled))
labelled("save", "", Gtk.Button(label="Save", sensitive=not options.disabled)).connect("clicked", on_save)
status = labelled("status", "", Gtk.Label())
for name in ("Post", "Courier"):
    widgets[name] = Gtk.RadioButton.new_with_label_from_widget(widgets.get("Post"), name)
    choices.add(widgets[name])
for name in ("client", "duration", "code", "amount", "password"):
    widgets[name].connect("activate", on_save)
window.connect("destroy", Gtk.main_quit)
window.show_all()
wait_for_gtk()
GLib.timeout_add(60, tell_layout)
Gtk.main()
