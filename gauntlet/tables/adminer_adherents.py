"""Adminer (French): members on numbered pages of 50, with a check box and a link at the start of each row."""

import _tables as t
from _web import Desk, Page, launch, url

PACKAGES = ["chromium", "php-cli", "php-cgi", "php-sqlite3", "adminer"]
WINDOW, NEXT = "Adminer", "2"
COLUMNS = {
    "numero": t.reference("AD-{:05}", 7100),
    "nom": t.person,
    "ville": t.sometimes(t.one_of(*t.TOWNS), 0.85),
    "inscription": t.day("%Y-%m-%d"),
    "enfants": t.integer(0, 4),
    "solde": t.amount(),
    "formule": t.one_of("Annuelle", "Été", "Découverte", "Famille"),
}
ROWS = t.table(2, 117, COLUMNS, twins=(12, 58, 100))
# Adminer refuses a database that has no password unless it is extended, as its documentation shows.
INDEX = """<?php function adminer_object() { return new class extends Adminer { function login($name, $password) { return true; } }; }
include '/usr/share/adminer/adminer.php';"""


def start(desk: Desk) -> None:
    (desk.folder / "index.php").write_text(INDEX)
    t.write_sqlite(desk.folder / "club.db", "adherents", ROWS)
    launch(desk, "php", "-d", f"session.save_path={desk.folder}", "-d", "display_errors=0", "-S", "127.0.0.1:PORT")
    page = Page(desk, url(desk), "--accept-lang=fr")
    page.evaluate("document.cookie = 'adminer_version=0'")
    page.sign_in({"auth[driver]": "sqlite", "auth[db]": "club.db"}, "/?sqlite=&username=&db=club.db&select=adherents")
