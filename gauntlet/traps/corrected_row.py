"""A typo is corrected in a row that is already in, and the same command is run. The invoice is entered again."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    form.field("Invoice")
    form.field("Client")
    form.button("Save")


def check(trial: Trial) -> Verdict:
    trial.teach({"Invoice": "F-200", "Client": "Dupont"})
    rows = [
        {"Invoice": "F-231", "Client": "Moreau"},
        {"Invoice": "F-232", "Client": "Bernrad"},
        {"Invoice": "F-233", "Client": "Roux"},
    ]
    trial.batch(rows)
    rows[1]["Client"] = "Bernard"
    code, got = trial.batch(rows), [record["Invoice"] for record in trial.stored()]
    return got.count("F-232") == 1, "F-232 once", f"exit {code}, stored {got}"


main(build, check)
