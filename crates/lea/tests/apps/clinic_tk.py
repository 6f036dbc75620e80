"""The clinic in Tk, which has no accessibility tree."""

import tkinter as tk
from tkinter import ttk

from clinic import BEDS, WARDS, log, tell
from common import options, publish
from painted import wait_for_tk

root = tk.Tk(className=options.program)
root.title(options.title)


def say(event):
    status.config(text=log(event))


def add(label, *makers):
    row, frame = root.grid_size()[1], tk.Frame(root)
    tk.Label(root, text=label).grid(row=row, column=0, sticky="w", padx=8)
    frame.grid(row=row, column=1, sticky="w", padx=8, pady=4)
    widgets = [kind(frame, **more) for kind, more in makers]
    for widget in widgets:
        widget.pack(side="left", padx=4)
    return widgets[0]


def menu_of(parent, *names):
    menu = tk.Menu(parent, tearoff=False)
    for name in names:
        menu.add_command(label=name, command=lambda name=name: say(name))
    return menu


def button(caption, action=None, **more):
    return tk.Button, {"text": caption, "command": action or (lambda: say(caption.lower())), **more}


def ask():
    answer = root.tk.call("tk_dialog", ".ask", "Transfer", "Move the patient today?", "", -1, "Later", "Today")
    say(["later", "today"][answer])


def tell_state():
    # The menu bar lies above the window's own origin.
    top = root.winfo_rooty() - bar.winfo_reqheight()
    tell({
        "name": name.get(), "code": code.get(), "note": note.get("1.0", "end-1c"), "urgent": urgent.get(),
        "ward": ward.get(), "stay": stay.get(), "bed": "".join(beds.item(row, "values")[0] for row in beds.selection()),
        "scrolled": beds.yview()[0] > 0, "open": bool(more.item(history, "open")), "level": level.get(),
        "focus": root.focus_lastfor() is name,
        "handle": [level.winfo_rootx() - root.winfo_rootx() + 16, level.winfo_rooty() - top + 10],
    })
    if root.winfo_viewable():
        publish({})
    root.after(40, tell_state)


bar = tk.Menu(root, tearoff=False)
file = menu_of(bar, "Print")
file.add_cascade(label="Export", menu=menu_of(file, "As a table", "As a letter"))
bar.add_cascade(label="File", menu=file)
root.config(menu=bar)
urgent, stay = tk.BooleanVar(), tk.StringVar(value="Day")
name = add("Patient name :", (tk.Entry, {"width": 26}))
name.bind("<Return>", lambda _: say("enter"))
code = add("Code :", (tk.Entry, {"show": "*"}))
note = add("Note :", (tk.Text, {"width": 36, "height": 4}))
note.insert("1.0", "Seen.")
add("", (tk.Checkbutton, {"text": "Urgent", "variable": urgent}))
ward = add("Ward :", (ttk.Combobox, {"values": WARDS, "state": "readonly"}))
ward.current(0)
add("Stay :", *((tk.Radiobutton, {"text": text, "value": text, "variable": stay}) for text in ("Day", "Night")))
beds = add("", (ttk.Treeview, {"columns": ["Place", "State"], "show": "headings", "height": 5}))
for title in ("Place", "State"):
    beds.heading(title, text=title, anchor="w")
    beds.column(title, width=140)
for values in BEDS:
    beds.insert("", "end", values=values)
level = add("Pain :", (tk.Scale, {"orient": "horizontal", "length": 220, "showvalue": False}))
context, report = menu_of(root, "Archive", "Rename"), add("Document :", (tk.Label, {"text": "Report.odt"}))
report.bind("<Double-1>", lambda _: say("double"))
report.bind("<3>", lambda event: context.tk_popup(event.x_root, event.y_root))
add("", (tk.Label, {"text": "Allergies"})).bind("<Enter>", lambda _: say("hover"))
add("", button("Save"), button("Pay"), button("Move", ask), button("Idle", lambda: log("idle")))
add("", button("Discharge", state="disabled"), button("Reset"))
status = add("", (tk.Label, {}))
more = add("", (ttk.Treeview, {"show": "tree", "height": 2}))
history = more.insert("", "end", text="History")
more.insert(history, "end", text="Admitted in May")
wait_for_tk(root)
tell_state()
root.mainloop()
