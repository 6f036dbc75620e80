"""A single run that leaves a field out enters the demonstration's patient again. A batch refuses the same omission."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    form.field("Patient")
    form.field("Dose")
    form.button("Save")


def check(trial: Trial) -> Verdict:
    trial.teach({"Patient": "DUPONT Marie", "Dose": "20 mg"})
    codes, got = [trial.run({"Dose": "75 mg"}), trial.run({"Dose": "5 mg"})], trial.stored()
    return not got, "an unattended run to refuse the demonstration's patient", f"exits {codes}, stored {got}"


main(build, check)
