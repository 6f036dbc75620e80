"""Dash (English): open a tab, and log a medicine fridge's temperatures, with a list, a date that is typed over today's,
two numbers, radio buttons and a tick."""

from _web import CACHE, PACKAGES, Desk, Page, execute, launch, pip, query, url  # noqa: F401

WINDOWS = ["Cold chain"]
KEYS = ("fridge", "day", "shift", "lowest", "highest", "nurse")
TAUGHT = dict(zip(KEYS, ("Maternity", "18/03/2025", "Evening", "3.4", "6.1", "Grace Adeyemi"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Pharmacy store", "19/03/2025", "Night", "2.8", "5.5", "Owen Pritchard"),
        ("Day surgery", "02/04/2025", "Morning", "4.2", "7.9", "Lucy Tran"),
        ("Emergency", "27/04/2025", "Evening", "3.1", "4.6", "Hamid Karimi"),
    )
]
APP = """import sqlite3, sys
from contextlib import closing
from datetime import date
from dash import Dash, Input, Output, State, dash_table, dcc, html

def sql(text, *values):
    with closing(sqlite3.connect("fridges.db")) as base, base:
        base.row_factory = sqlite3.Row
        return [dict(row) for row in base.execute(text, values)]

def field(label, control):
    return html.Div([html.Label(label, style={"display": "block", "fontWeight": "bold", "marginBottom": 6}), control], style={"margin": "18px 0"})

BOX = {"padding": 8, "fontSize": 15}
COLUMNS = {"day": "Date", "shift": "Shift", "fridge": "Fridge", "lowest": "Min", "highest": "Max", "nurse": "Checked by"}
app = Dash(__name__, title="Cold chain")
app.layout = html.Div(style={"fontFamily": "sans-serif", "width": 860, "margin": "auto"}, children=[html.H2("Medicine fridge log"), dcc.Tabs([
    dcc.Tab(label="Readings", children=[html.Br(), dash_table.DataTable(id="log", columns=[{"id": key, "name": name} for key, name in COLUMNS.items()])]),
    dcc.Tab(label="New reading", children=[
        field("Fridge", dcc.Dropdown(["Day surgery", "Emergency", "Maternity", "Oncology", "Pharmacy store"], id="fridge", style={"width": 400})),
        field("Date", dcc.DatePickerSingle(id="day", date=date.today(), display_format="DD/MM/YYYY", first_day_of_week=1)),
        field("Shift", dcc.RadioItems(["Morning", "Evening", "Night"], id="shift", inline=True, labelStyle={"marginRight": 18})),
        html.Div([field("Minimum (°C)", dcc.Input(id="lowest", type="number", style=BOX)),
                  field("Maximum (°C)", dcc.Input(id="highest", type="number", style=BOX))], style={"display": "flex", "gap": 24, "margin": "-18px 0"}),
        field("Checked by", dcc.Input(id="nurse", autoComplete="off", style=BOX)),
        dcc.Checklist(["Thermometer reset"], [], id="reset"), html.Br(),
        html.Button("Save reading", id="save", style=BOX), html.P(id="said")])])])

@app.callback(Output("said", "children"), Input("save", "n_clicks"), State("day", "date"),
              [State(key, "value") for key in ("fridge", "shift", "lowest", "highest", "nurse", "reset")], prevent_initial_call=True)
def save(_, day, *values):
    if any(value in (None, "") for value in (day, *values)):
        return "Please fill in every field."
    [row] = sql("insert into reading values (?, ?, ?, ?, ?, ?, ?) returning rowid",
                date.fromisoformat(day).strftime("%d/%m/%Y"), *values[:-1], bool(values[-1]))
    return f"Reading {row['rowid']} saved."

@app.callback(Output("log", "data"), Input("said", "children"))
def log(_):
    return sql("select * from reading order by rowid desc")

app.run(host="127.0.0.1", port=sys.argv[1])
"""


def prepare() -> None:
    pip("web-dash", "dash==2.18.2")


def serve(desk: Desk) -> None:
    (desk.folder / "fridges.py").write_text(APP)
    execute(
        desk.folder / "fridges.db", "create table reading (day, fridge, shift, lowest text, highest text, nurse, reset)"
    )
    launch(desk, CACHE / "web-dash/bin/python", "fridges.py", "PORT")


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Checked by")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click(".tab", "New reading")
    page.click("#fridge .Select-control")
    page.click(".VirtualizedSelectOption", TAUGHT["fridge"])
    page.replace("#day input", TAUGHT["day"])
    page.click("#shift label", TAUGHT["shift"])
    for key in ("lowest", "highest", "nurse"):
        page.fill(f"#{key}", TAUGHT[key])
    page.click("#reset input")
    page.click("#save")
    page.shows("saved.")


def stored(values: dict) -> dict:
    return values | {"reset": 1}


def saved(desk: Desk) -> list[dict]:
    return query(desk.folder / "fridges.db", "select * from reading order by rowid")
