"""Tryton (the ERP under GNU Health, GTK 3): create a party with its address, from the toolbar's icons."""

import os
import shutil
import subprocess

from _common import put, query
from desk import CACHE, Desk, free_port, listening, wait_for

PACKAGES = ["tryton-client", "tryton-server", "tryton-modules-party", "librsvg2-common"]
WINDOWS = ["Tryton"]
LOOPS = True
TAUGHT = {"name": "Clinique du Parc", "street": "12 rue des Lilas", "zip": "69006", "city": "Lyon"}
RUNS = [
    {"name": "Laboratoire Béraud", "street": "4 quai Vauban", "zip": "25000", "city": "Besançon"},
    {"name": "Ambulances Roy", "street": "88 avenue Foch", "zip": "54000", "city": "Nancy"},
    {"name": "Pharmacie Centrale", "street": "1 place du Marché", "zip": "29200", "city": "Brest"},
    {"name": "Optique Vidal", "street": "23 cours Mirabeau", "zip": "13100", "city": "Aix-en-Provence"},
    {"name": "Cabinet Hamon", "street": "7 rue Haute", "zip": "35000", "city": "Rennes"},
]
PASSWORD = "made-up-4-tests"
BLANK = CACHE / "tryton/clinic.sqlite"


def prepare() -> None:
    if not (done := BLANK.with_name("ready")).exists():
        put(BLANK, "")
        put(BLANK.with_name("password"), PASSWORD)
        put(BLANK.with_name("conf"), f"[database]\nuri = sqlite://\npath = {BLANK.parent}\n")
        subprocess.run(
            [
                "trytond-admin",
                "-c",
                BLANK.with_name("conf"),
                "-d",
                "clinic",
                "-u",
                "party",
                "--activate-dependencies",
                "--email",
                "clerk@example.org",
            ],
            env=os.environ | {"TRYTONPASSFILE": str(BLANK.with_name("password"))},
            check=True,
        )
        query(BLANK, 'delete from "res_user-ir_action"')  # No set-up wizard at login.
        done.touch()


def serve(desk: Desk) -> None:
    shutil.copy(BLANK, desk.folder)
    port = free_port()
    put(desk.folder / "port", str(port))
    put(
        desk.folder / "trytond.conf",
        f"[database]\nuri = sqlite://\npath = {desk.folder}\n[web]\nlisten = 127.0.0.1:{port}\n",
    )
    desk.start("trytond", "-c", "trytond.conf")
    wait_for(lambda: listening(port), 120, "trytond")


def start(desk: Desk) -> None:
    host = "127.0.0.1:" + (desk.folder / "port").read_text()
    put(
        desk.folder / ".config/tryton/6.0/profiles.cfg",
        f"[clinic]\nhost = {host}\ndatabase = clinic\nusername = admin\n",
    )
    put(
        desk.folder / ".config/tryton/6.0/tryton.conf",
        f"[login]\nprofile = clinic\nhost = {host}\ndb = clinic\nlogin = admin\n"
        "[client]\ncheck_version = False\nsave_width_height = False\nsave_tree_state = False\n",
    )
    desk.start("tryton")
    desk.window("Login")
    desk.settle(1)
    desk.key("Return")
    desk.settle(2)
    desk.type(PASSWORD)
    desk.key("Return")
    desk.window("Administrator - Tryton")
    desk.settle(2)
    desk.click((11, 58))
    desk.settle(1)
    desk.click((80, 104), times=2)
    desk.settle(2)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((352, 153))
    desk.settle(2)
    for name, point in zip(TAUGHT, [(440, 200), (600, 440), (600, 531), (1250, 531)], strict=False):
        desk.click(point)
        desk.type(TAUGHT[name])
    desk.click((389, 153))
    desk.settle(2)
    desk.click((227, 153))


def saved(desk: Desk) -> list[dict]:
    return query(
        desk.folder / "clinic.sqlite",
        "select p.name, street, postal_code zip, city from party_party p "
        "left join party_address on party = p.id order by p.id",
    )
