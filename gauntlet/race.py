"""Seconds a row on two web jobs: lea's batch, start-up included, beside a hand-written Playwright script that uses
the DOM."""

import argparse
import importlib
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, cast

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE / "lib"), str(HERE / "jobs")]
from _web import CACHE, Desk, pip  # noqa: E402


def redmine_demande(page: Any, row: dict) -> None:
    page.click(".contextual .new-issue")
    page.fill("#issue_subject", row["sujet"])
    page.fill("#issue_description", row["description"])
    page.select_option("#issue_priority_id", label=row["priorite"])
    page.select_option("#issue_assigned_to_id", label=row["agent"])
    page.fill("#issue_due_date", "{2}-{0}-{1}".format(*row["echeance"].split("/")))
    page.click("[name=commit]")
    page.wait_for_selector("#flash_notice")
    page.click("#main-menu a.issues")
    page.wait_for_selector("table.issues")
    page.wait_for_load_state()


def fab_supplier(page: Any, row: dict) -> None:
    page.click("a[href*='/suppliers/add']")
    page.wait_for_load_state()
    page.fill("#name", row["name"])
    page.fill("#phone", row["phone"])
    page.click(".select2-selection")
    page.click(f".select2-results__option:text-is('{row['country']}')")
    page.click("#since")
    page.keyboard.type(row["since"])
    page.click("button[type=submit]:has-text('Save')")
    page.wait_for_selector("text=Added Row")
    page.wait_for_load_state()


def scripted_seconds(enter: Any) -> float:
    from playwright.sync_api import sync_playwright

    job, seconds = importlib.import_module(enter.__name__), []
    with Desk() as desk, sync_playwright() as playwright:
        job.serve(desk)
        job.start(desk)
        words = cast(list[str], desk.processes[-1].args)
        port = next(word for word in words if word.startswith("--remote-debugging-port=")).partition("=")[2]
        page = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").contexts[0].pages[0]
        for row in job.RUNS:
            began = time.monotonic()
            enter(page, row)
            seconds.append(time.monotonic() - began)
        if job.saved(desk) != job.RUNS:
            sys.exit(f"the script itself saved {job.saved(desk)}")
    return statistics.median(seconds)


parser = argparse.ArgumentParser(prog="scripts/gauntlet race", description=__doc__)
parser.add_argument("--lea", default="target/release/lea")
args = parser.parse_args()
pip("playwright", "playwright==1.66.1")
sys.path.extend(map(str, CACHE.glob("playwright/lib/python*/site-packages")))
ratios = {}
for enter in (redmine_demande, fab_supplier):
    name, out = enter.__name__, CACHE / "race"
    verdict = subprocess.check_output(
        [sys.executable, HERE / "run.py", "--lea", args.lea, "--keep", out, name], text=True
    )
    if not json.loads(verdict.splitlines()[-1])["right"]:
        sys.exit(verdict)
    ours, theirs = (
        json.loads((out / name / "batch.json").read_text().splitlines()[-1])["seconds"] / 3,
        scripted_seconds(enter),
    )
    ratios[name] = round(ours / theirs, 2)
    print(f"{name:18} lea {ours:.2f} s, Playwright {theirs:.2f} s", flush=True)
print(json.dumps(ratios))
