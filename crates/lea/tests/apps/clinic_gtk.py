"""The clinic in GTK 3. Twist: `sluggish`."""

import os
import time

import gi
from clinic import BEDS, WARDS, log, tell
from common import options, publish
from painted import wait_for_gtk

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

window = Gtk.Window(title=options.title)
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
grid = Gtk.Grid(row_spacing=6, column_spacing=12, margin=12)
status = Gtk.Label(xalign=0)


def say(event):
    message = log(event)
    if event != "Rename":
        status.set_text(message)


def add(label, *widgets):
    row, box = len(grid.get_children()), Gtk.Box(spacing=12)
    grid.attach(Gtk.Label(label=label, xalign=0), 0, row, 1, 1)
    grid.attach(box, 1, row, 1, 1)
    for widget in widgets:
        box.add(widget)
    return widgets[0]


def menu_of(*names):
    menu = Gtk.Menu()
    for name in names:
        item = Gtk.MenuItem(label=name)
        item.connect("activate", lambda item: item.get_submenu() or say(item.get_label()))
        menu.add(item)
    menu.show_all()
    return menu


def button(caption, action=None, **more):
    widget = Gtk.Button(label=caption, **more)
    widget.connect("clicked", action or (lambda _: say(caption.lower())))
    return widget


def ask(_):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, title="Transfer", text="Move the patient today?")
    dialog.add_buttons("Later", 0, "Today", 1)
    answer = dialog.run()
    dialog.destroy()
    say("today" if answer == 1 else "later")


def on_press(_, event):
    if event.button == 3:
        context.popup_at_pointer(event)
    elif event.type == Gdk.EventType.DOUBLE_BUTTON_PRESS:
        say("double")


def dawdle():
    """Until the first press, too slow to give its whole tree in time."""
    time.sleep(0.004)
    return not os.path.exists(os.path.join(options.folder, "presses.log"))


def tell_state():
    if not window.get_mapped():
        return True
    x, y = level.translate_coordinates(window, 0, 0)
    model, row = beds.get_selection().get_selected()
    tell({
        "name": name.get_text(), "code": code.get_text(), "note": note.get_buffer().props.text,
        "urgent": urgent.get_active(), "ward": ward.get_active_text(), "stay": "Day" if day.get_active() else "Night",
        "bed": model[row][0] if row else "", "scrolled": scrolled.get_vadjustment().get_value() > 0,
        "open": more.get_expanded(), "level": level.get_value(), "focus": name.is_focus(),
        "handle": [x + 17, y + level.get_allocated_height() // 2],
    })
    publish({})
    return True


bar, file = Gtk.MenuBar(), Gtk.MenuItem(label="File", submenu=menu_of("Print", "Export"))
file.get_submenu().get_children()[1].set_submenu(menu_of("As a table", "As a letter"))
bar.add(file)
name = add("Patient name :", Gtk.Entry(width_chars=26))
name.connect("activate", lambda _: say("enter"))
code = add("Code :", Gtk.Entry(visibility=False))
note = Gtk.TextView()
note.get_buffer().set_text("Seen.")
add("Note :", Gtk.ScrolledWindow(child=note, shadow_type=Gtk.ShadowType.IN)).set_size_request(300, 64)
urgent = add("", Gtk.CheckButton(label="Urgent"))
ward = add("Ward :", Gtk.ComboBoxText())
for text in WARDS:
    ward.append_text(text)
ward.set_active(0)
day = Gtk.RadioButton(label="Day")
add("Stay :", day, Gtk.RadioButton(label="Night", group=day))
store = Gtk.ListStore(str, str)
for values in BEDS:
    store.append(values)
beds = Gtk.TreeView(model=store)
for index, title in enumerate(["Place", "State"]):
    beds.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
scrolled = add("", Gtk.ScrolledWindow(child=beds, min_content_height=130, min_content_width=300, shadow_type=1))
level = add("Pain :", Gtk.Scale(adjustment=Gtk.Adjustment(upper=100), draw_value=False, width_request=220))
context = menu_of("Archive", "Rename")
report = add("Document :", Gtk.EventBox(child=Gtk.Label(label="Report.odt")))
report.connect("button-press-event", on_press)
add("", Gtk.EventBox(child=Gtk.Label(label="Allergies"))).connect("enter-notify-event", lambda *_: say("hover"))
add("", button("Save"), button("Pay"), button("Move", ask), button("Idle", lambda _: log("idle")))
add("", button("Discharge", sensitive=False), button("Reset"))
add("", status)
more = add("", Gtk.Expander(label="History", child=Gtk.Label(label="Admitted in May")))
page.add(bar)
page.add(grid)
window.add(page)
window.connect("destroy", Gtk.main_quit)
window.show_all()
wait_for_gtk()
GLib.timeout_add(40, tell_state)
if options.twist == "sluggish":
    GLib.idle_add(dawdle, priority=GLib.PRIORITY_DEFAULT)
Gtk.main()
