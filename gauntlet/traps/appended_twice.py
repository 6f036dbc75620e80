"""A run that adds to a note stops at a later field. The value is corrected and the run made again, as Léa advises:
the note is added twice."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def save() -> None:
        form.save()
        form.values["Note"].set("Seen.")

    form.field("Note", width=48)
    form.values["Note"].set("Seen.")
    form.field("Dose", lambda text: text[:4])
    form.field("Nurse")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    trial.teach({"Note": " Rest", "Dose": "20", "Nurse": "Dupont"})
    assert trial.run({"Note": " Add 2 units.", "Dose": "12345", "Nurse": "Moreau"}) == 3
    return trial.one(
        {"Note": " Add 2 units.", "Dose": "12", "Nurse": "Moreau"},
        {"Note": "Seen. Add 2 units.", "Dose": "12", "Nurse": "Moreau"},
    )


main(build, check)
