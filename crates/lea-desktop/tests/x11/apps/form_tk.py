"""A field, a list, a menu and a dialog in Tk, and a pad that logs the pointer."""

import tkinter as tk
from tkinter import ttk

from report import CHOICES, TITLE, log, report

root = tk.Tk()
root.title(TITLE)
root.geometry("400x300")
text = tk.StringVar()
text.trace_add("write", lambda *_: report(text=text.get()))
field = tk.Entry(root, textvariable=text, insertofftime=0)
field.place(x=0, y=0, width=400, height=40)
field.focus_set()
choice = ttk.Combobox(root, values=CHOICES, state="readonly")
choice.place(x=0, y=50, width=400, height=40)
choice.bind("<<ComboboxSelected>>", lambda _: log(f"chose {choice.get()}"))
pad = tk.Frame(root, background="#ff8000")
pad.place(x=0, y=100, width=400, height=200)
menu = tk.Menu(root, tearoff=False)
for name in CHOICES:
    menu.add_command(label=name, command=lambda name=name: log(f"menu {name}"))


def open_dialog(_: object) -> None:
    dialog = tk.Toplevel(root)
    dialog.title("Question")
    dialog.transient(root)
    dialog.bind("<Escape>", lambda _: dialog.destroy())


pad.bind("<Button-3>", lambda event: menu.tk_popup(event.x_root, event.y_root))
pad.bind("<Button-1>", lambda event: log(f"press {event.x},{event.y}"))
pad.bind("<Control-Button-1>", lambda _: log("ctrl press"))
pad.bind("<Double-Button-1>", lambda _: log("double"))
pad.bind("<B1-Motion>", lambda event: report(dragged=[event.x, event.y]))
pad.bind("<Button-4>", lambda _: log("up"))
pad.bind("<Button-5>", lambda _: log("down"))
root.bind("<Control-s>", lambda _: log("Ctrl+S"))
root.bind("<Control-Key-1>", lambda _: log("Ctrl+1"))
root.bind("<F2>", open_dialog)
root.bind("<F3>", lambda _: root.after(1, pad.configure, {"background": "#0000ff"}))
field.bind("<Return>", lambda _: (log(text.get()), text.set("")))
field.bind("<KP_Enter>", lambda _: log("keypad Enter"))
field.bind("<Alt-c>", lambda _: log("Alt+C"))
field.bind("<FocusIn>", lambda _: report(ready=True))
root.mainloop()
