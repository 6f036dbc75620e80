"""A filled field scrolls under the header after a click, with a blank twin in view or not. It is then wiped, unseen."""

import os
import sys
from pathlib import Path

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import run

TAUGHT = {"email": "aubry@example.org", "company": "Avon Medical"}
RUNS = [
    {"email": "bastide@example.org", "company": "Brest Optique"},
    {"email": "colin@example.org", "company": "Rennes Linge"},
    {"email": "dumas@example.org", "company": "Caen Transport"},
    {"email": "etienne@example.org", "company": "Dijon Papier"},
]
SITE = Site("""<style>header {position: fixed; inset: 0 0 auto; height: 150px; background: #234; color: white}
input {display: block; margin: 12px 0} [hidden] {display: none}</style>
<header>Directory</header><h2 style="margin-top: 200px">New contact</h2>
<input id=email placeholder="Add email" oninput="twin.hidden = false"><input id=twin placeholder="Add email" hidden>
<p>Personal details<p>Kept for three years<p><button id=more onclick="rest.hidden = false">Show more</button>
<div id=rest hidden><p style="margin-top: 330px">Employer
<input id=company placeholder="Company" oninput="if (REPLAY == 2 || REPLAY == 4) email.value = ''">
<button id=done onclick="save({email: email.value, company: company.value})">Save</button></div>
<script>onwheel = event => scrollTo(0, event.deltaY > 0 ? email.offsetTop - (REPLAY > 2 ? 40 : 112) : 0);
addEventListener('wheel', event => event.preventDefault(), {passive: false})</script><p style="height: 400px">""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#email", TAUGHT["email"])
    page.click("#more")
    desk.scroll((800, 500), 1)
    fill(page, "#company", TAUGHT["company"])
    page.click("#done")


run.install(run.BASE + PACKAGES)
with Desk() as desk:
    args = run.parser.parse_args(["--lea", os.environ["LEA"]])
    results = run.Trial(Path(__file__).stem, sys.modules[__name__], desk, args).results()
is_right = results == ["right", "stopped"] * 2
print("right:" if is_right else "WRONG:", "expected right and stopped, twice; got", *results)
sys.exit(not is_right)
