"""CustomTkinter (English): open a page from the sidebar, and issue a parking permit, with a list, a date, radio buttons
and a switch."""

from _common import put, query
from _web import pip
from desk import CACHE, Desk

PACKAGES = ["python3-tk", "python3-venv"]
WINDOWS = ["Parking permits"]
KEYS = ("holder", "plate", "park", "expires", "payment", "notes")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Diane Whitlock", "YD68 KLM", "North deck", "31/03/2028", "Payroll", "Starts at 6 on weekdays."),
        (
            "André O'Shea",
            "LS21 XRB",
            "Maternity",
            "30/09/2027",
            "Card",
            "Blue Badge holder: needs a bay near the lift, on the ground floor.",
        ),
        ("Mei Tan", "BK70 AWE", "Overflow", "15/01/2028", "Exempt", "Volunteer driver"),
        ("Zoë Pemberton-Hughes", "R44 ZPH", "Main entrance", "01/07/2027", "Payroll", "Replaces her husband's permit."),
    )
]
PARKS = ["Main entrance", "Maternity", "North deck", "Overflow"]
PAYMENTS = ["Card", "Payroll", "Exempt"]
APP = """import sqlite3
import customtkinter as ctk
base = sqlite3.connect("permits.db", isolation_level=None)
base.execute("create table if not exists permit (holder, plate, park, expires, payment, notes, electric)")
ctk.ThemeManager.theme["CTkFont"]["family"] = "Liberation Sans"
ctk.DrawEngine.preferred_drawing_method = "polygon_shapes"
root = ctk.CTk(); root.title("Parking permits"); root.geometry("900x600")
side = ctk.CTkFrame(root, corner_radius=0); side.pack(side="left", fill="y")
def page(title):
    for old in root.pack_slaves()[1:]: old.destroy()
    frame = ctk.CTkFrame(root); frame.pack(fill="both", expand=True, padx=20, pady=20)
    ctk.CTkLabel(frame, text=title, font=ctk.CTkFont(size=20, weight="bold")).grid(columnspan=2, sticky="w", padx=20, pady=14)
    return frame
def permits():
    frame = page("Current permits")
    for number, *row in base.execute("select rowid, holder, plate, park, expires from permit"):
        for column, text in enumerate((f"P-{300 + number}", *row)): ctk.CTkLabel(frame, text=text).grid(row=number, column=column, sticky="w", padx=(20, 0))
def new():
    frame = page("New permit")
    def line(label, widget):
        row = frame.grid_size()[1]
        ctk.CTkLabel(frame, text=label).grid(row=row, column=0, sticky="w", padx=20); widget.grid(row=row, column=1, sticky="w", pady=8)
        return widget
    holder, plate = line("Holder", ctk.CTkEntry(frame, width=320)), line("Registration", ctk.CTkEntry(frame))
    park = line("Car park", ctk.CTkOptionMenu(frame, values=["Main entrance", "Maternity", "North deck", "Overflow"]))
    expires, payment = line("Expires", ctk.CTkEntry(frame, placeholder_text="dd/mm/yyyy")), ctk.StringVar(value="Card")
    radios = line("Payment", ctk.CTkFrame(frame, fg_color="transparent"))
    for text in ("Card", "Payroll", "Exempt"): ctk.CTkRadioButton(radios, text=text, value=text, variable=payment).pack(side="left")
    electric, notes = line("", ctk.CTkSwitch(frame, text="Electric vehicle")), line("Notes", ctk.CTkTextbox(frame, width=400, height=90, wrap="word"))
    def save():
        if not (holder.get() and plate.get()): return error.configure(text="The holder and the registration are required.")
        base.execute("insert into permit values (?, ?, ?, ?, ?, ?, ?)", (holder.get(), plate.get(), park.get(), expires.get(), payment.get(), notes.get("1.0", "end-1c"), electric.get()))
        root.after(150, permits)
    line("", ctk.CTkButton(frame, text="Issue permit", command=save))
    error = line("", ctk.CTkLabel(frame, text="", text_color="red"))
for text, command in (("Permits", permits), ("New permit", new)): ctk.CTkButton(side, text=text, command=command).pack(padx=20, pady=(20, 0))
permits(); root.mainloop()
"""


def prepare() -> None:
    pip("customtkinter", "customtkinter==5.2.2", "packaging==24.2")


def serve(desk: Desk) -> None:
    put(desk.folder / "permits.py", APP)


def start(desk: Desk) -> None:
    desk.start(CACHE / "customtkinter/bin/python", "permits.py")
    desk.place("Parking permits", 20, 20, 900, 600)
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((110, 122))
    desk.click((490, 138))
    desk.type(TAUGHT["holder"])
    desk.key("Tab")
    desk.type(TAUGHT["plate"])
    desk.click((400, 226))
    desk.click((390, 251 + 18 * PARKS.index(TAUGHT["park"])))
    desk.click((400, 270))
    desk.type(TAUGHT["expires"])
    desk.click((341 + 100 * PAYMENTS.index(TAUGHT["payment"]), 311))
    desk.click((346, 350))
    desk.click((520, 420))
    desk.type(TAUGHT["notes"])
    desk.click((400, 498))


def stored(values: dict) -> dict:
    return values | {"electric": 1}


def saved(desk: Desk) -> list[dict]:
    return query(desk.folder / "permits.db", "select * from permit order by rowid")
