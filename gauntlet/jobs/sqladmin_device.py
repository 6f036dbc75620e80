"""SQLAdmin (English): search the register of medical devices for a tag, open it with the row's pencil, and record its
return from servicing, with two lists, a date, a note and a tick."""

from _web import CACHE, PACKAGES, Desk, Page, execute, launch, pip, query, url  # noqa: F401

WINDOWS = ["Medical devices"]
LOOPS = True
KEYS = ("tag", "ward", "status", "next_service", "notes")
TAUGHT = dict(zip(KEYS, ("MD-4217", "Cardiology", "In use", "2026-03-16", "Battery replaced"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("MD-4205", "Paediatrics", "Spare", "2025-10-02", "Calibrated, no fault found"),
        ("MD-4233", "Theatres", "In use", "2026-01-27", "New mains lead fitted"),
        ("MD-4228", "Emergency", "On loan", "2026-04-09", "Firmware updated by the supplier"),
    )
]
MODELS = ["Infusion pump", "Syringe driver", "Patient monitor", "Defibrillator", "Suction unit"]
APP = """import sys, uvicorn
from sqladmin import Admin, ModelView
from sqlalchemy import Boolean, Column, Date, Enum, ForeignKey, Integer, String, Text, create_engine
from sqlalchemy.orm import declarative_base, relationship
from starlette.applications import Starlette

Base, engine = declarative_base(), create_engine("sqlite:///devices.db")

class Ward(Base):
    __tablename__ = "ward"
    id, name = Column(Integer, primary_key=True), Column(String(40), nullable=False)
    def __str__(self): return self.name

class Device(Base):
    __tablename__ = "device"
    id, tag, model = Column(Integer, primary_key=True), Column(String(12), nullable=False), Column(String(40), nullable=False)
    ward_id, ward = Column(ForeignKey("ward.id")), relationship(Ward)
    status = Column(Enum("In use", "In repair", "On loan", "Spare", "Retired"), nullable=False)
    next_service, notes, tested = Column(Date), Column(Text), Column(Boolean, nullable=False, default=False)

class Devices(ModelView, model=Device):
    column_list = ["tag", "model", "ward", "status", "next_service"]
    form_columns = [*column_list, "notes", "tested"]
    column_searchable_list = ["tag"]
    column_labels = {"tag": "Asset tag", "model": "Model", "ward": "Ward", "status": "Status", "next_service": "Next service",
                     "notes": "Notes", "tested": "Safety tested"}

class Wards(ModelView, model=Ward):
    column_list = ["name"]

Base.metadata.create_all(engine)
admin = Admin(app := Starlette(), engine, title="Medical devices")
admin.add_view(Devices)
admin.add_view(Wards)
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]))
"""


def prepare() -> None:
    pip("web-sqladmin", "sqladmin==0.20.1", "SQLAlchemy==2.0.36", "starlette==0.41.3", "uvicorn==0.32.1")


def serve(desk: Desk) -> None:
    (desk.folder / "devices.py").write_text(APP)
    launch(desk, CACHE / "web-sqladmin/bin/python", "devices.py", "PORT")
    execute(
        desk.folder / "devices.db",
        """insert into ward (name) values ('Cardiology'), ('Emergency'), ('Maternity'), ('Paediatrics'), ('Theatres'), ('Workshop');
        create table journal (tag, model, ward, status, next_service, notes, tested);
        create trigger follow after update on device begin insert into journal values (new.tag, new.model,
        (select name from ward where id = new.ward_id), new.status, new.next_service, new.notes, new.tested); end;"""
        + "".join(
            "insert into device (tag, model, ward_id, status, tested) "
            f"values ('MD-{4200 + n}', '{MODELS[n % 5]}', 6, 'In repair', 0);"
            for n in range(1, 41)
        ),
    )


def start(desk: Desk) -> Page:
    return Page(desk, url(desk, "/admin/device/list"))


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#search-input", TAUGHT["tag"])
    desk.key("Return")
    page.until("document.querySelectorAll('tbody tr').length === 1")
    page.click("tbody a[href*='/edit/']")
    page.shows("Safety tested")
    for key in ("ward", "status"):
        page.pick(f"#{key}", TAUGHT[key])
    page.fill("#next_service", TAUGHT["next_service"])
    desk.key("Tab")
    desk.type(TAUGHT["notes"])
    page.click("#tested")
    page.click("[name=save][value=Save]")
    page.until("location.pathname.endsWith('/list')")


def stored(values: dict) -> dict:
    return values | {"model": MODELS[int(values["tag"][3:]) % 5], "tested": 1}


def saved(desk: Desk) -> list[dict]:
    return query(desk.folder / "devices.db", "select * from journal order by rowid")
