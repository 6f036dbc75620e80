"""The disk fills just after a row's Save. The summary counts that saved row as pending. Needs the right to mount a
tmpfs."""

import json
import subprocess

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def save() -> None:
        if form.values["Client"].get() == "Bernard":
            with (form.folder / "small" / "filler").open("wb", buffering=0) as filler:
                filler.write(bytes(16 << 20))
        form.save()

    form.field("Client")
    form.field("Amount")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    small = trial.desk.folder / "small"
    small.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", small], check=True)
    try:
        trial.env["LEA_HOME"] = str(small / "lea")
        trial.teach({"Client": "Dupont", "Amount": "72"})
        rows = trial.write([{"Client": name, "Amount": "40"} for name in ("Moreau", "Bernard", "Roux")])
        counts = json.loads(trial.lea("run", "job", "--unattended", "--json", "--data", rows).stdout.splitlines()[-1])[
            "counts"
        ]
    finally:
        subprocess.run(["umount", small], check=True)
    got = [record["Client"] for record in trial.stored()]
    return counts["pending"] <= 3 - len(got), "no saved row counted as pending", f"{counts}, stored {got}"


main(build, check)
