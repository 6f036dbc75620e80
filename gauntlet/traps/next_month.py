"""Next month's export has the same name, in another folder. Its rent is the same row as last month's, and is not
entered."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    form.field("Client")
    form.field("Amount")
    form.button("Save")


def check(trial: Trial) -> Verdict:
    trial.teach({"Client": "Dupont", "Amount": "72"})
    rent = {"Client": "Moreau", "Amount": "800"}
    trial.batch(
        [rent, {"Client": "Bernard", "Amount": "15"}, {"Client": "Roux", "Amount": "64"}], name="march/export.csv"
    )
    trial.stored()
    april = [{"Client": "Garnier", "Amount": "31"}, rent, {"Client": "Faure", "Amount": "47"}]
    code, got = trial.batch(april, name="april/export.csv"), trial.stored()
    return got == april or (code != 0 and not got), "April's 3 rows, or a refusal", f"exit {code}, stored {got}"


main(build, check)
