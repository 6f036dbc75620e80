"""Tryton (GTK 3, French): an internal shipment from the pharmacy to a ward, with a dialog for each line."""

import os
import shutil
import subprocess

from _common import FRENCH, make_french, put, query
from desk import CACHE, Desk, free_port, listening, wait_for

PACKAGES = ["tryton-client", "tryton-server", "tryton-modules-stock", "locales", "librsvg2-common"]
WINDOWS = ["Tryton"]
LOOPS = True


def transfert(reference: str, service: str, *lines: tuple[str, str]) -> dict:
    keys = ("produit", "quantite")
    return {"reference": reference, "service": service, "lines": [dict(zip(keys, line, strict=True)) for line in lines]}


TAUGHT = transfert("DS-5208", "Cardiologie", ("Compresses stériles", "40"), ("Gants nitrile", "200"))
RUNS = [
    transfert("DS-5213", "Urgences", ("Garrot", "6")),
    transfert(
        "DS-5227",
        "Pédiatrie",
        ("Thermomètre", "3"),
        ("Abaisse-langue", "100"),
        ("Seringue 5 ml", "150"),
        ("Seringue 20 ml", "50"),
        ("Sparadrap", "24"),
        ("Masque chirurgical", "300"),
        ("Gants nitrile", "400"),
        ("Bande de crêpe", "18"),
        ("Sérum physiologique", "60"),
        ("Compresses stériles", "75"),
        ("Alèse jetable", "30"),
        ("Garrot", "2"),
    ),
    transfert(
        "DS-5231",
        "Maternité",
        ("Alèse jetable", "80"),
        ("Sparadrap", "12"),
        ("Sparadrap", "12"),
        ("Seringue 5 ml", "25"),
        ("Thermomètre", "1"),
    ),
]
PASSWORD = "made-up-4-tests"
BLANK = CACHE / "tryton-stock/clinique.sqlite"
SEED = f"""import sys
from trytond.config import config
config.update_etc(sys.argv[1])
from trytond.pool import Pool
from trytond.transaction import Transaction
Pool.start()
(pool := Pool("clinique")).init()
with Transaction().start("clinique", 0):
    def new(model, **values): return pool.get(model).create([values])[0].id
    def one(model, *domain): return pool.get(model).search(list(domain))[0]
    euro = new("currency.currency", name="Euro", code="EUR", symbol="€")
    company = new("company.company", party=new("party.party", name="Clinique du Parc"), currency=euro)
    shipments = pool.get("ir.action.act_window")(pool.get("ir.model.data").get_id("stock", "act_shipment_internal_form"))
    pool.get("res.user").write([one("res.user", ("login", "=", "admin"))], dict(actions=[("add", [shipments.action.id])],
        companies=[("add", [company])], company=company, language=one("ir.lang", ("code", "=", "fr")).id))
    for name in {sorted({"Pharmacie", *(values["service"] for values in [TAUGHT, *RUNS])})}:
        new("stock.location", name=name, type="storage")
    for name in {sorted({line["produit"] for values in [TAUGHT, *RUNS] for line in values["lines"]})}:
        new("product.template", name=name, type="goods", default_uom=one("product.uom", ("symbol", "=", "u")).id, products=[("create", [dict()])])
"""


def prepare() -> None:
    make_french()
    if not (done := BLANK.with_name("ready")).exists():
        put(BLANK, "")
        put(password := BLANK.with_name("password"), PASSWORD)
        put(conf := BLANK.with_name("conf"), f"[database]\nuri = sqlite://\npath = {BLANK.parent}\n")
        options = "-d clinique -u stock -l fr --activate-dependencies --email agent@example.org"
        env = os.environ | {"TRYTONPASSFILE": str(password)}
        subprocess.run(["trytond-admin", "-c", conf, *options.split()], env=env, check=True)
        subprocess.run(["/usr/bin/python3", "-c", SEED, conf], check=True)
        query(BLANK, "update ir_module_config_wizard_item set state = 'done'")  # No set-up wizard at login.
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
    host, settings = "127.0.0.1:" + (desk.folder / "port").read_text(), desk.folder / ".config/tryton/6.0"
    put(settings / "profiles.cfg", f"[clinique]\nhost = {host}\ndatabase = clinique\nusername = admin\n")
    put(
        settings / "tryton.conf",
        f"[login]\nprofile = clinique\nhost = {host}\ndb = clinique\nlogin = admin\n"
        "[client]\nlang = fr\ncheck_version = False\nsave_width_height = False\nsave_tree_state = False\n",
    )
    desk.start("tryton", env=FRENCH)
    desk.window("Connexion")
    desk.settle(1)
    desk.key("Return")
    desk.settle(2)
    desk.type(PASSWORD)
    desk.key("Return")
    desk.window("Administrator.* - Tryton")
    desk.settle(2)


def demonstrate(desk: Desk, _: None) -> None:
    def look_up(name: str) -> None:
        desk.type(name)
        desk.settle(1)
        desk.key("Tab")

    desk.click((352, 153))
    desk.settle(2)
    desk.click((660, 197))
    desk.type(TAUGHT["reference"])
    desk.click((660, 234))
    look_up("Pharmacie")
    desk.click((1300, 234))
    look_up(TAUGHT["service"])
    for line in TAUGHT["lines"]:
        desk.click((1457, 429))
        desk.window("Mouvements")
        desk.settle(1)
        look_up(line["produit"])
        desk.click((350, 228))
        desk.type(line["quantite"])
        desk.click((1467, 925))
        desk.settle(1)
    desk.click((389, 153))
    desk.settle(2)
    desk.click((227, 153))


def saved(desk: Desk) -> list[dict]:
    base = desk.folder / "clinique.sqlite"
    shipments = """select s.id, reference, a.name source, b.name service from stock_shipment_internal s
        join stock_location a on a.id = from_location join stock_location b on b.id = to_location order by s.id"""
    # A new line goes to the top of the list, and the list is saved from the top.
    lines = """select name produit, printf('%g', quantity) quantite from stock_move m join product_product p on p.id = product
        join product_template t on t.id = template where shipment = 'stock.shipment.internal,{}' order by m.id desc"""
    return [{"lines": query(base, lines.format(one.pop("id")))} | one for one in query(base, shipments)]


def stored(values: dict) -> dict:
    return values | {"source": "Pharmacie"}
