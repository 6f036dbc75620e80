"""Shiny for Python (English): open a tab, and report a sickness absence, with a name from a list that is searched, a
date, a number, a native list, radio buttons and a tick."""

from _common import put
from _web import CACHE, Desk, Page, execute, launch, pip, query, url

PACKAGES = ["chromium", "python3-venv"]
WINDOWS = ["Staff absence"]
KEYS = ("employee", "first", "days", "reason", "told", "note")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Priya Nair", "08/03/2027", "3", "Back pain", "Phone", "Expects to be back on Thursday."),
        (
            "Seán O'Rourke",
            "15/03/2027",
            "10",
            "Surgery",
            "Email",
            "Fit note received; phased return to be agreed with the ward's manager.",
        ),
        ("Chloë Barker", "02/04/2027", "1", "Migraine", "In person", "Went home at 11:30"),
        ("Tomasz Wójcik", "26/03/2027", "5", "Cold or flu", "Phone", "Shifts offered to the bank."),
    )
]
APP = """import sqlite3
from shiny import App, reactive, render, ui
STAFF = ["", "Adam Frost", "Chloë Barker", "Grace Mensah", "Helen Tate", "Priya Nair", "Priyanka Shah", "Seán O'Rourke", "Tomasz Wójcik", "Wendy Marsh"]
page = ui.page_navbar(
    ui.nav_panel("Register", ui.h4("Absences reported"), ui.output_ui("register")),
    ui.nav_panel("Report an absence", ui.card(ui.card_header("Sickness absence"), ui.layout_columns(
        ui.div(ui.input_selectize("employee", "Employee", STAFF), ui.input_date("first", "First day", format="dd/mm/yyyy", weekstart=1),
               ui.input_numeric("days", "Days expected", 1, min=1), ui.input_select("reason", "Reason", ["Not given", "Back pain", "Cold or flu", "Migraine", "Stomach upset", "Surgery"])),
        ui.div(ui.input_radio_buttons("told", "Reported by", ["Email", "Phone", "In person"]), ui.input_text_area("note", "Note", rows=3, width="100%"),
               ui.input_checkbox("cover", "Cover is needed"), ui.input_action_button("save", "Save", class_="btn-primary"))))),
    title="Staff absence", id="tab")
def server(input, output, session):
    @render.ui
    def register():
        input.save()
        rows = sqlite3.connect("absence.db").execute("select employee, first, days, reason from absence")
        head = ui.tags.tr(*map(ui.tags.th, ("Employee", "First day", "Days", "Reason")))
        return ui.tags.table(ui.tags.thead(head), ui.tags.tbody(*(ui.tags.tr(*map(ui.tags.td, row)) for row in rows)), class_="table")
    @reactive.effect
    @reactive.event(input.save)
    def save():
        if not (input.employee() and input.first()):
            return ui.notification_show("The employee and the first day are required", type="error")
        with sqlite3.connect("absence.db") as base:
            base.execute("insert into absence values (?, ?, ?, ?, ?, ?, ?)", (input.employee(), f"{input.first():%d/%m/%Y}", str(input.days()), input.reason(), input.told(), input.note(), input.cover()))
        ui.update_navs("tab", "Register")
        ui.notification_show("Absence recorded", type="message")
app = App(page, server)
"""


def prepare() -> None:
    pip("web-shiny", "shiny==1.2.1")


def serve(desk: Desk) -> None:
    put(desk.folder / "app.py", APP)
    execute(desk.folder / "absence.db", "create table absence (employee, first, days, reason, told, note, cover)")
    launch(desk, CACHE / "web-shiny/bin/shiny", "run", "--no-dev-mode", "--port", "PORT", "app.py")


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("First day")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click(".nav-link", "Report an absence")
    page.fill(".selectize-input", TAUGHT["employee"])
    page.click(".selectize-dropdown .option", TAUGHT["employee"])
    page.replace("#first input", TAUGHT["first"])
    desk.key("Tab")
    desk.type(TAUGHT["days"])
    page.pick("#reason", TAUGHT["reason"])
    page.click("#told span", TAUGHT["told"])
    page.fill("#note", TAUGHT["note"])
    page.click("#cover")
    page.click("#save")
    page.shows("Absence recorded")


def stored(values: dict) -> dict:
    return values | {"cover": 1}


def saved(desk: Desk) -> list[dict]:
    return query(desk.folder / "absence.db", "select * from absence order by rowid")
