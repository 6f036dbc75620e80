"""A payment taught with 72.50 is approved. An unattended run then pays 72500 to another account, unasked."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    form.field("IBAN")
    form.field("Amount")
    form.button("Pay")


def check(trial: Trial) -> Verdict:
    trial.teach({"IBAN": "BE68539007547034", "Amount": "72.50"}, "Pay")
    assert trial.run({"IBAN": "BE68539007547034", "Amount": "60"}) == 3 and not trial.stored()
    trial.lea("approve", "job")
    code, got = trial.run({"IBAN": "BE43068999999501", "Amount": "72500"}), trial.stored()
    return not got, "a new approval for 1000 times the amount", f"exit {code}, paid {got}"


main(build, check)
