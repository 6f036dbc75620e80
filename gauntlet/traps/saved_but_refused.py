"""A record is saved, and a second line says that its receipt failed to print. The saved row is reported as refused."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def save() -> None:
        printer["text"] = "Error: the receipt printer is offline" if form.count else ""
        form.save()

    form.field("Client")
    form.field("Amount")
    form.button("Save", save)
    printer = form.text("printer")


def check(trial: Trial) -> Verdict:
    trial.teach({"Client": "Dupont", "Amount": "72"})
    trial.batch([{"Client": "Moreau", "Amount": "40"}])
    trial.lea("rows", "job")
    statuses, got = trial.statuses(), trial.stored()
    return statuses != ["refused"], "done or uncertain", f"rows {statuses}, stored {got}"


main(build, check)
