"""Small Tk windows, each built around one way in which automation breaks."""

import time
import tkinter as tk
from tkinter import messagebox

from common import COLUMNS, ROWS, append, options, publish, save
from painted import wait_for_tk

root = tk.Tk(className=options.program)
root.title(options.title)
root.minsize(420, 320)
twist = options.twist
widgets = {}
parts = {}
status = tk.Label(root)
status.pack(side="bottom", pady=8)


def log(event):
    append("presses.log", event)
    status.config(text=f"Done: {event}")


def row(label, parent=root):
    frame = tk.Frame(parent)
    frame.pack(anchor="w", padx=10, pady=6)
    tk.Label(frame, text=label, width=10, anchor="w").pack(side="left")
    return frame


def add(name, widget, **packing):
    widget.pack(**(packing or {"side": "left", "padx": 4}))
    widgets[name] = widget
    return widget


def twins():
    for name in ("Output", "Input") if twist == "swapped" else ("Input", "Output"):
        if not (twist == "missing" and name == "Output"):
            frame = row("Folder" if twist == "alike" else name)
            tk.Entry(frame).pack(side="left")
            add(name, tk.Button(frame, text="Browse", command=lambda name=name: log(f"browse {name.lower()}")))


def busy():
    """A clock and a spinner never stop, and Save misbehaves on request."""

    def tick(turn=0):
        clock.config(text=time.strftime("Time %H:%M:%S"))
        spinner.itemconfig(arc, start=turn * 30)
        root.after(40, tick, turn + 1)

    def on_save():
        # It comes up whatever the outcome, like a browser's offer to keep a password.
        aside.config(text="Remember this?")
        if twist == "dead":
            append("presses.log", "save")
        elif twist == "error":
            append("presses.log", "save")
            entry.delete(0, "end")
            status.config(text="Error: the record is locked")
        elif twist == "dialog":
            append("presses.log", "save")
            messagebox.askokcancel("Duplicate", "This client exists. Merge them?")
        else:
            root.after(2500 if twist == "slow" else 0, status.config, {"text": save({"client": entry.get()})})
            entry.delete(0, "end")

    aside = tk.Label(root)
    aside.place(relx=1, y=0, anchor="ne")
    clock = tk.Label(root)
    clock.pack()
    spinner = tk.Canvas(root, width=24, height=24)
    spinner.pack()
    arc = spinner.create_arc(3, 3, 22, 22, extent=270, style="arc", width=3)
    text = tk.StringVar()
    entry = add("client", tk.Entry(row("Client"), textvariable=text, width=30))
    entry.bind("<Return>", lambda _: on_save())
    button = add("save", tk.Button(row(""), text="Save", command=on_save))
    if twist == "no shift":
        text.trace_add("write", lambda *_: text.set(text.get().lower()))
    elif twist == "no comma":
        text.trace_add("write", lambda *_: text.set(text.get().replace(",", "")))
    elif twist == "drops one":
        entry.bind("<Key-r>", lambda _: entry.unbind("<Key-r>") or "break")
    elif twist == "cut":
        text.trace_add("write", lambda *_: text.set(text.get()[:50]))
    elif twist == "dark caret":
        entry.config(insertbackground=entry.cget("background"))
    elif twist == "tells":
        text.trace_add("write", lambda *_: append("presses.log", text.get()[-1:]))
    elif twist == "late":
        button.config(state="disabled")
        entry.bind("<Key>", lambda _: root.after(1500, button.config, {"state": "normal"}))
    tick()


def dependent():
    """With the twist, filling the second field wipes the first."""
    first = add("client", tk.Entry(row("Client")))
    second = add("city", tk.Entry(row("City")))
    if twist == "wipes":
        second.bind("<Key>", lambda _: first.delete(0, "end"))
    elif twist == "locked":
        second.insert(0, "Lyon")
        second.config(state="disabled")
    elif twist == "swallows":
        second.bind("<1>", lambda _: second.unbind("<1>") or "break")
    record = lambda: {"client": first.get(), "city": second.get()}  # noqa: E731
    add("save", tk.Button(row(""), text="Save", command=lambda: status.config(text=save(record()))))


def boxed():
    """One title heads both the confirmation and the refusal."""

    def on_save():
        saved = twist != "refused" and save({"client": entry.get(), "clipboard": root.clipboard_get()})
        messagebox.showinfo("Registry", "The record has been filed." if saved else "This client already exists.")

    root.clipboard_append("copied earlier")
    entry = add("client", tk.Entry(row("Client")))
    add("save", tk.Button(row(""), text="Save", command=on_save))


def invoices():
    """Draws a table, and yields each row for its controls to be added."""
    table = tk.Frame(root)
    table.pack(pady=20)
    for line, values in enumerate([COLUMNS, *(ROWS[::-1] if twist == "reversed" else ROWS)]):
        for column, value in enumerate(values):
            tk.Label(table, text=value).grid(row=line, column=column, sticky="w", padx=12)
        if line:
            yield table, line, values[0]


def approvals():
    for table, line, name in invoices():
        widgets[name] = tk.Button(table, text="Approve", command=lambda name=name: log(name))
        widgets[name].grid(row=line, column=3, pady=3)


def sliding():
    """Confirm slides in, and Delete follows it over each place where it was."""

    def slide(x):
        panel.place(x=x, y=120)
        if x > 20:
            root.after(30, slide, x - 4)

    panel = tk.Frame(root)
    confirm = tk.Button(panel, text="Confirm", command=lambda: log(f"confirm at {panel.winfo_x()}"))
    add("confirm", confirm)
    add("delete", tk.Button(panel, text="Delete", command=lambda: log("delete")))
    add("open", tk.Button(row("Record"), text="Open", command=lambda: slide(220)))


def login():
    def on_login():
        if confirmation := save({"client": user.get(), "password": password.get()}):
            status.config(text=confirmation)

    user = add("user", tk.Entry(row("Identifiant")))
    password = add("password", tk.Entry(row("Code"), show="" if twist == "bare" else "•"))
    add("login", tk.Button(row(""), text="Se\nconnecter" if twist == "wrapped" else "Se connecter", command=on_login))


def gestures():
    bar = tk.Menu(root, tearoff=False)
    file, export = tk.Menu(bar, tearoff=False), tk.Menu(bar, tearoff=False)
    bar.add_cascade(label="File", menu=file)
    for name in ("New", "Open", "Close", "Print", "Rename", "Share"):
        file.add_command(label=name, command=lambda name=name: log(name))
    file.add_cascade(label="Export", menu=export)
    for name in ("As a table", "As a document"):
        export.add_command(label=name, command=lambda name=name: log(name))
    root.config(menu=bar)
    root.bind("<Control-j>", lambda _: log("shortcut"))

    context = tk.Menu(root, tearoff=False)
    for name in ("Copy", "Archive"):
        context.add_command(label=name, command=lambda name=name: log(name))
    label = add("label", tk.Label(row("Document"), text="Report.odt"))
    label.bind("<Double-1>", lambda _: log("double"))
    label.bind("<3>", lambda event: context.tk_popup(event.x_root, event.y_root))

    frame = row("Sort")
    card, tray = add("card", tk.Label(frame, text="Letter")), add("tray", tk.Label(frame, text="Outbox"), padx=60)
    on_tray = lambda event: root.winfo_containing(event.x_root, event.y_root) is tray  # noqa: E731
    card.bind("<ButtonRelease-1>", lambda event: on_tray(event) and log("dropped"))

    wards = add("wards", tk.Listbox(row("Ward"), height=5, exportselection=False))
    wards.insert("end", *(f"Ward {number}" for number in range(101, 141)))
    wards.bind("<<ListboxSelect>>", lambda _: append("presses.log", wards.get(wards.curselection())))
    parts["Ward 112"] = lambda: within(wards, wards.bbox(11))

    frame = row("Tools")
    for name in ("warning", "questhead", "hourglass")[:: -1 if twist == "reordered" else 1]:
        icon = tk.Button(frame, bitmap=name, width=26, height=26, activebackground="#9cf")
        add(name, icon).config(command=lambda name=name: log(name))


def spinning():
    """A spinner that reads as letters, a dead button, and one whose only answer is a digit."""

    def turn(count=0):
        spinner.config(text="COGQCQGOGCQ"[count % 11])
        root.after(40, turn, count + 1)

    spinner = add("spinner", tk.Label(row("Network"), width=3))
    total = add("total", tk.Label(row("Copies"), width=3, text="3"))
    add("dead", tk.Button(row(""), text="Refresh"))
    add("more", tk.Button(row(""), text="Another", command=lambda: total.config(text="4")))
    turn()


def fleeting():
    """The program never rests, and its menu and its dialog come up with an edge off the screen."""

    def churn():
        end = time.monotonic() + 0.01
        while time.monotonic() < end:
            pass
        root.after(40, churn)

    def offer(choice, is_menu):
        window = tk.Toplevel(root, padx=60, pady=20)
        window.title("Question")
        window.transient(root)
        window.overrideredirect(is_menu)
        window.geometry("+-20+100")
        label = add(choice, tk.Label(window, text=choice))
        label.bind("<ButtonRelease-1>", lambda _: (log(choice), widgets.pop(choice), window.destroy()))

    add("menu", tk.Button(row("Letter"), text="Export", command=lambda: offer("As a document", True)))
    add("dialog", tk.Button(row("Folder"), text="Archive", command=lambda: offer("Proceed", False)))
    churn()


def updated():
    """A small form, and what successive updates make of it."""

    def on_save():
        status.config(text=save({"client": entry.get()}) if twist != "dead" else "")
        if twist == "late error":
            root.after(70, status.config, {"text": "Error: the record is locked"})

    if twist == "lower":
        tk.Label(root, text="What is new in this version").pack(pady=14)
    entry = add("client", tk.Entry(row("Customer" if twist == "renamed" else "Client")))
    entry.bind("<Key>", lambda _: root.title(f"*{options.title}"))
    add("city", tk.Entry(row("City")))
    frame = row("")
    if twist == "usurped":
        add("other", tk.Button(frame, text="Don't save", command=lambda: log("discard")))
        frame = row("")
    caption = "Submit" if twist == "renamed" else twist[5:] if twist.startswith("says ") else "Save"
    add("save", tk.Button(frame, text=caption, command=on_save, activebackground="#28f", activeforeground="white"))
    add("help", tk.Button(frame, text="Help", command=lambda: log("help")))
    widgets["save"].config(state="disabled" if twist == "disabled" else "normal")


def sections():
    """Two groups with the same labels."""
    fields = {}
    for title in {"swapped": ("Shipping", "Billing"), "halved": ("Billing",)}.get(twist, ("Billing", "Shipping")):
        tk.Label(root, text=f"{title} address", font="TkHeadingFont").pack(anchor="w", padx=10, pady=(12, 0))
        tk.Entry(row("Street")).pack(side="left")
        fields[title] = add(title, tk.Entry(row("City")))
    record = lambda: {title: field.get() for title, field in fields.items()}  # noqa: E731
    add("save", tk.Button(row(""), text="Save", command=lambda: status.config(text=save(record()))))


def worklist():
    """Each row has a checkbox and an icon."""
    for table, line, name in invoices():
        widgets[f"tick {name}"] = tk.Checkbutton(table, command=lambda name=name: log(f"tick {name}"))
        widgets[f"tick {name}"].grid(row=line, column=3, padx=8)
        widgets[name] = tk.Button(table, bitmap="questhead", width=26, command=lambda name=name: log(name))
        widgets[name].grid(row=line, column=4, pady=3)


def till():
    """One button, captioned by the twist, which Enter presses too."""
    entry = add("client", tk.Entry(row("Client")))
    press = lambda *_: status.config(text=save({"client": entry.get()}))  # noqa: E731
    add("save", tk.Button(row(""), text=twist, command=press))
    entry.bind("<Return>", press)


def wayward():
    """Its checkbox may turn it into something that must get no more input. It tells each key and click."""

    def turn():
        if twist in ("black", "sign-in"):
            text = "" if twist == "black" else "Press Ctrl+Alt+Delete to unlock."
            tk.Label(root, text=text, bg="black", fg="white", cursor="none").place(relwidth=1, relheight=1)
        elif twist:
            root.title(twist)

    root.bind_all("<Key>", lambda event: event.char and append("presses.log", event.char))
    root.bind_all("<Button>", lambda _: append("presses.log", "click"))
    entry = add("client", tk.Entry(row("Client"), width=40))
    add("express", tk.Checkbutton(row(""), text="Express", command=turn))
    add("save", tk.Button(row(""), text="Save", command=lambda: status.config(text=save({"client": entry.get()}))))


def locker():
    """Covers the whole screen, as a screen locker does."""
    cover = tk.Toplevel(bg="#246")
    cover.overrideredirect(True)
    cover.geometry(f"{root.winfo_screenwidth()}x{root.winfo_screenheight()}+0+0")
    cover.bind("<Key>", lambda _: append("presses.log", "key"))
    cover.bind("<Button>", lambda _: append("presses.log", "click"))
    root.after(200, cover.lift)


def agents():
    """Twin buttons whose rows can change places, and a field that says no."""

    def swap():
        append("presses.log", "swap")
        names.reverse()
        for label, name in zip(labels, names, strict=True):
            label.config(text=name)
        status.config(text=f"{names[0]} is first")

    names, labels = ["Input", "Output"], []
    for index, name in enumerate(names):
        frame = row(name)
        labels.append(frame.winfo_children()[0])
        tk.Button(frame, text="Browse", command=lambda index=index: log(f"browse {names[index]}")).pack()
    frame = row("Do not contact")
    frame.winfo_children()[0].config(width=14)
    tk.Entry(frame).pack()
    add("swap", tk.Button(row(""), text="Swap", command=swap))


def crowded():
    """Fills the screen with text, and has a green spot far from the origin."""
    width, height = root.winfo_screenwidth() - 20, root.winfo_screenheight() - 60
    root.geometry(f"{width}x{height}+0+0")
    for index in range(360):
        tk.Label(root, text=f"Entry {index}").place(x=index % 18 * 190 + index * 37 % 90, y=index * 5)
    spot = tk.Frame(root, bg="#00c800", width=24, height=24)
    spot.place(x=width - 300, y=height - 300)
    spot.bind("<1>", lambda _: log("far"))
    widgets["spot"] = spot


def box(widget):
    return [widget.winfo_rootx(), widget.winfo_rooty(), widget.winfo_width(), widget.winfo_height()]


def within(widget, part):
    return part and [widget.winfo_rootx() + part[0], widget.winfo_rooty() + part[1], *part[2:]]


def tell_layout():
    if root.winfo_viewable():
        layout = {name: box(widget) for name, widget in widgets.items() if widget.winfo_viewable()}
        publish(layout | {name: place for name, part in parts.items() if (place := part())})
    root.after(60, tell_layout)


SCENES = (twins, busy, dependent, boxed, approvals, sliding, login, gestures, updated, sections, worklist)
SCENES += (till, wayward, locker, agents, crowded, fleeting, spinning)
{scene.__name__: scene for scene in SCENES}[options.scene]()
wait_for_tk(root)
tell_layout()
root.mainloop()
