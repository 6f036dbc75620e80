"""What the tables' cases share: seeded office data, and ways to hand it to an application."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from random import Random

import _form
from _web import Page, url
from desk import CACHE, Desk

Row = dict[str, str]
Column = Callable[[Random, int], str]
"""Gives the cell of the nth row."""

GIVEN = (
    "Léa,Zoé,Noël,François,Hélène,Jérôme,Anaïs,Benoît,Élodie,Jean-Luc,Inès,Maëlle,Gaëtan,Amélie,Yasmine,Loïc,"
    "Oliver,Emily,William,Siobhan,Harry,Grace,Ian,Chloe,Priya,Kwame,Jill,Thomas"
).split(",")
FAMILY = (
    "Lefèvre,Dupré,Moreau,Le Guével,Bérard,Müller,Nguyen,Benali,Côté,D'Amico,Rivière,Vaillant,Ménard,Garçon,"
    "Smith,O'Neill,McAllister,Williams,Lloyd,Patel,Brontë,Clarke,Illingworth,Hughes-Bell,Okafor,Quinn"
).split(",")
FIRMS = (
    "Garage Morel,Librairie du Port,Pharmacie Noël,Atelier Vidal,Dupré & Fils,Hôtel de l'Écluse,Café Bérénice,"
    "Imprimerie Côté,SCI Les Tilleuls,Crèche Arc-en-ciel,Lloyd & Sons Ltd,Northgate Dental,O'Neill Haulage,"
    "Millbrook School,BTP Rhône,Studio 21,Willow Farm,JM Électricité"
).split(",")
TOWNS = (
    "Orléans,Besançon,Nîmes,Saint-Étienne,Lille,Évry,Angoulême,Le Havre,Créteil,Lyon,Leeds,Bristol,Cardiff,Hull,"
    "Milton Keynes,Genève,Liège"
).split(",")
GOODS = (
    "Ramette A4,Étiquettes 70x36,Câble HDMI 2 m,Agrafeuse,Classeur à levier,Enveloppes C5,Clé USB 64 Go,Toner noir,"
    "Desk lamp,Whiteboard marker,Box file,AA batteries,Laptop stand,Packing tape"
).split(",")
PAYMENTS = ("Payée", "En attente", "Échue", "Annulée", "Relancée")
STATUSES = ("Open", "Closed", "On hold", "In progress", "Rejected")


def one_of(*choices: str) -> Column:
    return lambda random, _: random.choice(choices)


def person(random: Random, _: int) -> str:
    return f"{random.choice(GIVEN)} {random.choice(FAMILY)}"


def reference(pattern: str, first: int) -> Column:
    """Rising, with gaps, so that a number cannot be guessed from its neighbours."""
    return lambda random, n: pattern.format(first + 3 * n + random.randrange(3))


def day(pattern: str) -> Column:
    return lambda random, _: (date(2026, 1, 1) + timedelta(random.randrange(365))).strftime(pattern)


def integer(low: int, high: int) -> Column:
    return lambda random, _: str(random.randint(low, high))


def amount(pattern: str = "{:.2f}", french: bool = False, negative: float = 0.2) -> Column:
    def cell(random: Random, _: int) -> str:
        text = pattern.format(10 ** random.uniform(0, 4.3) * (-1 if random.random() < negative else 1))
        return text.replace(",", " ").replace(".", ",") if french else text

    return cell


def sometimes(column: Column, share: float = 0.7) -> Column:
    return lambda random, n: column(random, n) if random.random() < share else ""


def table(seed: int, count: int, columns: dict[str, Column], twins: tuple[int, ...] = (6, 33, 34)) -> list[Row]:
    """Each row in `twins`, counted from 0, repeats the one above it, as a line entered twice does."""
    random = Random(seed)
    rows: list[Row] = []
    for n in range(count):
        rows.append(dict(rows[-1]) if n in twins else {name: cell(random, n) for name, cell in columns.items()})
    return rows


def lines(rows: list[Row]) -> list[list[str]]:
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def write_tsv(path: Path, rows: list[Row]) -> None:
    path.write_text("".join("\t".join(line) + "\n" for line in lines(rows)))


def write_sqlite(path: Path, name: str, rows: list[Row]) -> None:
    """All columns are text, so that each value shows as it is written here."""
    headers, *values = lines(rows)
    with closing(sqlite3.connect(path)) as base, base:
        base.execute(f"create table {name} ({', '.join(f'[{header}] text' for header in headers)})")
        base.executemany(f"insert into {name} values ({', '.join('?' * len(headers))})", values)


def browse(desk: Desk, library: str, html: str, rows: list[Row]) -> None:
    """Opens a page made with a library of the cache. Its scripts find the table in `HEADERS` and `LINES`."""
    headers, *values = lines(rows)
    data = f"<script>const HEADERS = {json.dumps(headers)}, LINES = {json.dumps(values)}</script>"
    _form.serve(desk, CACHE / library, "<!doctype html>" + data + html)
    Page(desk, url(desk)).shows(values[0][0])


def terminal(desk: Desk, title: str, script: str, *options: str) -> None:
    desk.start("xterm", "-T", title, *options, "-e", "sh", "-c", script)
    desk.window(title)
