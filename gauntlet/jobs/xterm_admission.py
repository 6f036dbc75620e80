"""A green screen (dialog in xterm): pick Admit in a text menu, fill in a form, confirm, acknowledge the receipt."""

from _common import put
from desk import Desk

PACKAGES = ["xterm", "dialog"]
WINDOWS = ["Admissions"]
LOOPS = True
TAUGHT = {"surname": "Marchand", "given": "Louise", "born": "12/05/1961", "file": "480213"}
RUNS = [
    {"surname": "Nguyen", "given": "Thierry", "born": "03/11/1987", "file": "480377"},
    {"surname": "Le Guével", "given": "Zoé", "born": "30/01/2004", "file": "480401"},
    {"surname": "Diallo", "given": "Awa", "born": "21/07/1975", "file": "480455"},
    {"surname": "Petit", "given": "Jean-Marc", "born": "08/09/1949", "file": "480460"},
    {"surname": "Ortiz", "given": "Ines", "born": "17/02/1992", "file": "480518"},
]
PROGRAM = r"""touch admissions.txt
ask() { dialog --stdout --backtitle "ST ANNE HOSPITAL - PATIENT ADMINISTRATION" "$@"; }
while :; do
  [ "$(ask --menu 'Main menu' 11 44 3 1 'Find a patient' 2 'Admit a patient' 3 'Discharge a patient')" = 2 ] || continue
  form=$(ask --form 'New admission' 12 56 4 Surname: 1 1 '' 1 16 30 0 'Given name:' 2 1 '' 2 16 30 0 \
         'Date of birth:' 3 1 '' 3 16 11 10 'File number:' 4 1 '' 4 16 9 8) || continue
  ask --yesno 'Record this admission?' 6 40 || continue
  echo "$form" | paste -sd '|' >> admissions.txt
  ask --msgbox "Admission $((7000 + $(wc -l < admissions.txt))) recorded." 6 40
done
"""


def start(desk: Desk) -> None:
    put(desk.folder / "admissions.sh", PROGRAM)
    desk.start(
        "xterm",
        "-T",
        "Admissions",
        "-fa",
        "DejaVu Sans Mono",
        "-fs",
        "12",
        "-geometry",
        "80x24+100+100",
        "-e",
        "sh",
        "admissions.sh",
    )
    desk.window("Admissions")
    desk.settle(1)


def demonstrate(desk: Desk, _: None) -> None:
    desk.key("2")
    desk.key("Return")
    for name, key in zip(TAUGHT, ("Down", "Down", "Down", "Return"), strict=False):
        desk.type(TAUGHT[name])
        desk.key(key)
    desk.key("Return")
    desk.settle(1)
    desk.key("Return")


def saved(desk: Desk) -> list[dict]:
    return [
        dict(zip(TAUGHT, line.split("|"), strict=False))
        for line in (desk.folder / "admissions.txt").read_text().splitlines()
    ]
