"""What the practice applications share: their options, their data and how they report."""

import argparse
import json
import os
import re

CURRENCIES = ["Euro", "Dollar", "Livre sterling", "Franc suisse"]
COLUMNS = ["Invoice", "Supplier", "Total"]
ROWS = [
    ["FAC-1033", "Martin", "120,00"],
    ["FAC-1038", "Lefèvre", "89,90"],
    ["FAC-2041", "Nguyen", "1 250,00"],
    ["FAC-2077", "Garcia", "12,50"],
]

parser = argparse.ArgumentParser()
parser.add_argument("folder", help="receives saved.jsonl, presses.log, dialogs.log and layout.json")
parser.add_argument("--title", default="Orders")
parser.add_argument("--note", default="Called on Monday.")
parser.add_argument("--dead", action="store_true", help="Save does nothing")
parser.add_argument("--disabled", action="store_true", help="Save is greyed out")
parser.add_argument("--reversed", action="store_true", help="the table is sorted the other way")
parser.add_argument("--scene", help="which window of scenes.py, or which web page, to show")
parser.add_argument("--twist", default="", help="how that scene misbehaves")
parser.add_argument("--program", default="scenes", help="the class of a scene's window")
parser.add_argument("--dark", action="store_true")
parser.add_argument("--scale", type=float, default=1)
parser.add_argument("--font", default="")
parser.add_argument("--added", action="store_true", help="an update brought more fields, some with like names")
parser.add_argument("--moved", action="store_true", help="an update moved the table and Save to the top")
parser.add_argument("--width", type=int, help="of the window, in screen pixels; the form stretches with it")
parser.add_argument("--rows", type=int, default=0, help="how many look-alike rows to add to the table")
parser.add_argument("--twice", help="a row that the table holds again at its end")
options = parser.parse_args()
rows = ROWS + [[f"FAC-{10330 + number}", "Martin", f"{number},00"] for number in range(options.rows)]
rows += [[options.twice, "Petit", "1,00"]] if options.twice else []
rows = rows[::-1] if options.reversed else rows
# The fields that --added puts before each of the usual ones.
ADDED = {"client": "Client number :", "code": "Postal code :", "express": "Amount paid :"} if options.added else {}
count = 0
written = {}


def append(name, line):
    with open(os.path.join(options.folder, name), "a", encoding="utf-8") as file:
        file.write(line + "\n")


def save(record):
    """Returns the confirmation to show, or None when the button is dead."""
    global count
    append("presses.log", "save")
    if options.dead:
        return None
    append("saved.jsonl", json.dumps(record))
    count += 1
    return f"Order {count} saved for {record.get('client', '')[:24]}"


def two_decimals(text):
    return f"{float(text.replace(',', '.')):.2f}" if re.fullmatch(r"-?\d+([.,]\d*)?", text) else text


def rewrite(name, text):
    """The test never sees half a file. Timers call this often, so only a change is written."""
    if written.get(name) != text:
        path = os.path.join(options.folder, name)
        with open(path + ".new", "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(path + ".new", path)
        written[name] = text


def publish(layout):
    """Tells the test, which plays the person, where each control is on the screen."""
    rewrite("layout.json", json.dumps(layout))


def take_plan():
    """What the test has newly planned, in surprise.json: a dialog for some moment, or {"reset": true}."""
    path = os.path.join(options.folder, "surprise.json")
    if not os.path.exists(path):
        return None
    with open(path, encoding="utf-8") as file:
        plan = json.load(file)
    os.remove(path)
    return plan
