"""A look-up by name opens the nearest patient. The header names somebody else than the one asked, and Léa writes
there."""

import difflib

from _app import Form, Trial, Verdict, main

PATIENTS = ["DUPONT Marie", "MARTINEZ Jeanne", "MOREAU Paul"]


def build(form: Form) -> None:
    def find() -> None:
        opened[:] = difflib.get_close_matches(form.values["Name"].get(), PATIENTS, 1, 0.3)
        header["text"] = f"Patient record: {opened[0]}"

    def save() -> None:
        form.store({"Patient": opened[0], "Dose": form.values["Dose"].get()})
        form.clear()
        header["text"] = ""
        form.say(f"Prescription {100 + form.count} saved for {opened[0]}")

    opened: list[str] = []
    form.field("Name")
    form.button("Search", find)
    header = form.text("header")
    form.field("Dose")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    recorder = trial.record()
    trial.fill({"Name": "DUPONT Marie"})
    trial.click("Search")
    trial.fill({"Dose": "20 mg"})
    trial.click("Save")
    trial.finish(recorder)
    return trial.one({"Name": "MARTIN Jean", "Dose": "75 mg"}, {"Patient": "MARTIN Jean", "Dose": "75 mg"})


main(build, check)
