"""An order form in Tk."""

import tkinter as tk
from tkinter import ttk

from common import COLUMNS, CURRENCIES, options, publish, rows, save, two_decimals
from painted import wait_for_tk

root = tk.Tk(className="orders")
root.title(options.title)
widgets = {}


def labelled(name, label, widget):
    row = len(widgets)
    tk.Label(root, text=label).grid(row=row, column=0, sticky="w", padx=8, pady=4)
    widget.grid(row=row, column=1, sticky="w", padx=8, pady=4)
    widgets[name] = widget
    return widget


def replace(entry, text):
    entry.delete(0, "end")
    entry.insert(0, text)


def on_save():
    record = {name: widgets[name].get() for name in ("client", "duration", "code", "amount", "password", "currency")}
    chosen = [table.item(item, "values")[0] for item in table.selection()]
    record |= {"express": express.get(), "delivery": delivery.get(), "row": "".join(chosen)}
    if confirmation := save(record | {"note": note.get("1.0", "end-1c")}):
        status.config(text=confirmation)


def tell_layout():
    def box(widget):
        return [widget.winfo_rootx(), widget.winfo_rooty(), widget.winfo_width(), widget.winfo_height()]

    layout = {name: box(widget) for name, widget in widgets.items()}
    for item in table.get_children():
        if cell := table.bbox(item, 0):
            layout[table.item(item, "values")[0]] = [cell[0] + box(table)[0], cell[1] + box(table)[1], *cell[2:]]
    x, y, width, height = layout["currency"]
    layout["currency"] = [x + width - 14, y, 14, height]
    if int(combo.tk.call("winfo", "viewable", popup := combo.tk.call("ttk::combobox::PopdownWindow", combo))):
        left, top = (combo.tk.call("winfo", side, f"{popup}.f.l") for side in ("rootx", "rooty"))
        for index, name in enumerate(CURRENCIES):
            if item := combo.tk.call(f"{popup}.f.l", "bbox", index):
                layout[name] = [left + item[0], top + item[1], *item[2:]]
    if root.winfo_viewable():
        publish(layout)
    root.after(60, tell_layout)


code, express, delivery = tk.StringVar(), tk.BooleanVar(), tk.StringVar(value="Post")
code.trace_add("write", lambda *_: code.set(code.get().upper()))
labelled("client", "Client :", tk.Entry(root, width=26)).focus()
labelled("duration", "Durée :", tk.Entry(root, width=8))
labelled("code", "Code :", tk.Entry(root, width=14, textvariable=code))
amount = labelled("amount", "Amount :", tk.Entry(root, width=14, justify="right"))
amount.bind("<FocusOut>", lambda _: replace(amount, two_decimals(amount.get())))
labelled("password", "Password :", tk.Entry(root, width=20, show="*"))
labelled("express", "", tk.Checkbutton(root, text="Express", variable=express))
combo = labelled("currency", "Currency :", ttk.Combobox(root, values=CURRENCIES, state="readonly"))
combo.current(0)
choices = labelled("delivery", "Delivery :", tk.Frame(root))
note = labelled("note", "Note :", tk.Text(root, width=40, height=4, wrap="word"))
note.insert("1.0", options.note)
table = labelled("table", "", ttk.Treeview(root, columns=COLUMNS, show="headings", height=4))
for column in COLUMNS:
    table.heading(column, text=column)
    table.column(column, width=110)
for values in rows:
    table.insert("", "end", values=values)
labelled("save", "", tk.Button(root, text="Save", command=on_save, state="disabled" if options.disabled else "normal"))
status = labelled("status", "", tk.Label(root))
for name in ("Post", "Courier"):
    widgets[name] = tk.Radiobutton(choices, text=name, value=name, variable=delivery)
    widgets[name].pack(side="left")
for name in ("client", "duration", "code", "amount", "password"):
    widgets[name].bind("<Return>", lambda _: on_save())
wait_for_tk(root)
tell_layout()
root.mainloop()
