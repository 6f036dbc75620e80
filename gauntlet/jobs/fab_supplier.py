"""Flask-AppBuilder (English): add a supplier, through an icon button, a Select2 list that scrolls and a date picker."""

from _web import CACHE, PACKAGES, Desk, Page, launch, pip, query, url  # noqa: F401

WINDOWS = ["Purchasing"]
LOOPS = True
KEYS = ("name", "phone", "country", "since")
TAUGHT = dict(zip(KEYS, ("Harlow Paper Ltd", "01632 960417", "Ireland", "2026-03-14"), strict=False))
RUNS = [
    dict(zip(KEYS, row, strict=False))
    for row in (
        ("Brindle & Sons", "01632 960022", "Portugal", "2025-11-02"),
        ("Norcott Foods", "01632 960871", "Belgium", "2026-01-30"),
        ("Kestrel Cables", "01632 960350", "Spain", "2024-07-19"),
        ("O'Dwyer Tools", "01632 960114", "Ireland", "2026-05-05"),
        ("Ashby Plastics", "01632 960698", "Italy", "2023-12-21"),
    )
]
APP = """import os
from flask import Flask
from flask_appbuilder import SQLA, AppBuilder, Model, ModelView
from flask_appbuilder.models.sqla.interface import SQLAInterface
from sqlalchemy import Column, Date, ForeignKey, Integer, String
from sqlalchemy.orm import relationship
class Country(Model):
    id, name = Column(Integer, primary_key=True), Column(String(50))
    def __repr__(self): return self.name
class Supplier(Model):
    id, name, phone, since = Column(Integer, primary_key=True), Column(String(80), nullable=False), Column(String(20)), Column(Date)
    country_id, country = Column(ForeignKey("country.id")), relationship(Country)
class Suppliers(ModelView):
    datamodel = SQLAInterface(Supplier)
    list_columns = add_columns = ["name", "phone", "country", "since"]
app = Flask("app")
app.config.update(SECRET_KEY="trial", APP_NAME="Purchasing", SQLALCHEMY_DATABASE_URI=f"sqlite:///{os.getcwd()}/app.db")
db = SQLA(app)
builder = AppBuilder(app, db.session)
db.create_all()
builder.add_view(Suppliers, "Suppliers")
builder.sm.add_user("clerk", "Pat", "Clerk", "pat@example.org", builder.sm.find_role("Admin"), "trial")
db.session.add_all(Country(name=name) for name in "Austria Belgium Denmark Finland France Ireland Italy Poland Portugal Spain".split())
db.session.commit()
"""


def prepare() -> None:
    pip(
        "web-fab",
        "Flask-AppBuilder==4.5.2",
        "Flask==2.3.3",
        "SQLAlchemy==1.4.54",
        "WTForms==3.3.2",
        "Werkzeug==3.1.9",
        "marshmallow==3.26.2",
    )


def serve(desk: Desk) -> None:
    (desk.folder / "app.py").write_text(APP)
    launch(desk, CACHE / "web-fab/bin/flask", "run", "--port", "PORT")


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk, "/login/"))
    page.sign_in({"username": "clerk", "password": "trial"}, "/suppliers/list/")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("a[href*='/suppliers/add']")
    page.fill("#name", TAUGHT["name"])
    desk.key("Tab")
    desk.type(TAUGHT["phone"])
    page.click(".select2-selection")
    desk.scroll(page.where(".select2-results"), 1)
    page.click(".select2-results__option", TAUGHT["country"])
    page.fill("#since", TAUGHT["since"])
    page.click("button[type=submit]", "Save")
    page.shows("Added Row")


def saved(desk: Desk) -> list[dict]:
    return query(
        desk.folder / "app.db",
        """select s.name, phone, c.name country, since
        from supplier s left join country c on c.id = country_id order by s.id""",
    )
