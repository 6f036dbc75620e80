"""Tk's tree view: stock movements, with no line between rows or columns. `--scale` uses it with more rows."""

import sys

import _tables as t
from desk import Desk

PACKAGES = ["python3-tk"]
WINDOW = "Stock movements"
COLUMNS = {
    "Movement": t.reference("MV-{:06}", 4100),
    "Date": t.day("%d.%m.%Y"),
    "Item": t.one_of(*t.GOODS),
    "Qty": t.integer(-9, 30),
    "Value": t.amount(),
    "Signed by": t.sometimes(t.person),
}
PROGRAM = """import sys, tkinter
from tkinter import ttk
headers, *lines = (line.split("\\t") for line in open("stock.tsv").read().splitlines())
root = tkinter.Tk()
root.title(sys.argv[1])
root.geometry("+60+60")
tree = ttk.Treeview(root, columns=headers, show="headings", height=30)
for header, width, anchor in zip(headers, (120, 110, 180, 60, 110, 200), ("w", "w", "w", "e", "e", "center")):
    tree.heading(header, text=header)
    tree.column(header, width=width, anchor=anchor)
for line in lines:
    tree.insert("", "end", values=line)
bar = ttk.Scrollbar(root, command=tree.yview)
tree["yscrollcommand"] = bar.set
bar.pack(side="right", fill="y")
tree.pack(fill="both", expand=True)
root.mainloop()
"""


def rows(count: int) -> list[t.Row]:
    return t.table(10, count, COLUMNS, twins=(6, *range(33, count, 97), *range(34, count, 291)))


ROWS = rows(120)


def start(desk: Desk) -> None:
    t.write_tsv(desk.folder / "stock.tsv", ROWS)
    desk.start(sys.executable, "-c", PROGRAM, WINDOW)
