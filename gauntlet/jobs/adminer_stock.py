"""Adminer (French): filter a table on a reference, open the row that is left, and change two of its values."""

from _web import Desk, Page, execute, launch, query, url

PACKAGES = ["chromium", "php-cli", "php-cgi", "php-sqlite3", "adminer"]
WINDOWS = ["Adminer"]
LOOPS = True
KEYS = ("reference", "emplacement", "stock")
TAUGHT = dict(zip(KEYS, ("ART-117", "Quai nord", "64"), strict=False))
RUNS = [
    dict(zip(KEYS, row, strict=False))
    for row in (
        ("ART-108", "Réserve 2", "90"),
        ("ART-131", "Mezzanine", "1250"),
        ("ART-122", "Quai sud", "0"),
        ("ART-103", "Allée F", "38"),
        ("ART-139", "Vitrine", "415"),
    )
]
NOMS = ["Vis inox", "Charnière", "Poignée laiton", "Équerre", "Cheville", "Tasseau", "Colle à bois"]
# Adminer refuses a database that has no password unless it is extended, as its documentation shows.
INDEX = """<?php function adminer_object() { return new class extends Adminer { function login($name, $password) { return true; } }; }
include '/usr/share/adminer/adminer.php';"""


def serve(desk: Desk) -> None:
    (desk.folder / "index.php").write_text(INDEX)
    execute(
        desk.folder / "magasin.db",
        """create table articles (id integer primary key, reference varchar(12), nom varchar(40),
        emplacement varchar(30), stock integer); create table journal (reference, emplacement, stock text);
        create trigger suivi after update on articles begin insert into journal values (new.reference, new.emplacement, new.stock); end;"""
        + "".join(
            f"insert into articles values ({n}, 'ART-{100 + n}', '{NOMS[n % 7]}', 'Allée B', {n * 13 % 97});"
            for n in range(1, 41)
        ),
    )
    launch(desk, "php", "-d", f"session.save_path={desk.folder}", "-d", "display_errors=0", "-S", "127.0.0.1:PORT")


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk), "--accept-lang=fr")
    page.evaluate("document.cookie = 'adminer_version=0'")
    page.sign_in(
        {"auth[driver]": "sqlite", "auth[db]": "magasin.db"}, "/?sqlite=&username=&db=magasin.db&select=articles"
    )
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("legend a", "Rechercher")
    page.fill("[name='where[0][val]']", TAUGHT["reference"])
    desk.key("Return")
    page.until("document.querySelectorAll('a.edit').length === 1")
    page.click("a.edit")
    page.replace("[name='fields[emplacement]']", TAUGHT["emplacement"])
    page.replace("[name='fields[stock]']", TAUGHT["stock"])
    page.click("[type=submit]", "Enregistr")
    page.until("document.querySelector('.message')")
    page.click("#tables a.select")


def saved(desk: Desk) -> list[dict]:
    return query(desk.folder / "magasin.db", "select * from journal")
