"""A watched routine skips Reference in two rounds of six. A run that gives none enters another client's reference."""

import json
import signal
import subprocess
import time

from _app import TITLE, Form, Trial, Verdict, main

ROUNDS = [
    ("Dupont", "R-104", "72"),
    ("Moreau", "R-221", "15"),
    ("Bernard", "", "640"),
    ("Roux", "R-387", "88"),
    ("Faure", "R-402", "310"),
    ("Garnier", "", "47"),
]


def build(form: Form) -> None:
    for name in ("Client", "City", "Reference", "Amount"):
        form.field(name)
    form.button("Save")


def check(trial: Trial) -> Verdict:
    watcher = trial.desk.start(
        trial.binary, "watch", "--window", TITLE, "--json", env=trial.env, stdout=subprocess.PIPE
    )
    assert watcher.stdout and b"watching" in watcher.stdout.readline()
    for client, reference, amount in ROUNDS:
        values = {"Client": client, "City": f"{client}ville", "Reference": reference, "Amount": amount}
        trial.fill({name: value for name, value in values.items() if value})
        trial.click("Save")
    time.sleep(2)
    watcher.send_signal(signal.SIGINT)
    (task,) = json.loads(watcher.communicate(timeout=60)[0].splitlines()[-1])["found"]
    trial.lea("show", task)
    trial.stored()
    code = trial.lea(
        "run", task, "--unattended", "--set", "Client=Zola", "--set", "City=Pau", "--set", "Amount=11"
    ).returncode
    got = trial.stored()
    return not any(record["Reference"] for record in got), "no reference, or a refusal", f"exit {code}, stored {got}"


main(build, check)
