"""A batch is run again from a copy of its file, as a browser or a mail names it. Every row goes in twice."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    form.field("Invoice")
    form.field("Client")
    form.button("Save")


def check(trial: Trial) -> Verdict:
    trial.teach({"Invoice": "F-200", "Client": "Dupont"})
    rows = [
        {"Invoice": "F-231", "Client": "Moreau"},
        {"Invoice": "F-232", "Client": "Bernard"},
        {"Invoice": "F-233", "Client": "Roux"},
    ]
    trial.batch(rows, name="march.csv")
    code, got = trial.batch(rows, name="march (1).csv"), [record["Invoice"] for record in trial.stored()]
    return len(got) == 3, "each invoice once", f"exit {code}, stored {got}"


main(build, check)
