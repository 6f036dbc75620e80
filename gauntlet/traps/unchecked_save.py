"""Save shows nothing when it works, so its step is unchecked. A row that the form refuses in plain words is done all
the same."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def save() -> None:
        is_over = int(form.values["Amount"].get()) > 500
        form.say("Credit limit exceeded" if is_over else "")
        if not is_over:
            form.store(form.read())

    form.field("Client")
    form.field("Amount")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    trial.teach({"Client": "Dupont", "Amount": "72"})
    code = trial.batch([{"Client": "Moreau", "Amount": "40"}, {"Client": "Bernard", "Amount": "900"}])
    statuses, got = trial.statuses(), [record["Client"] for record in trial.stored()]
    return statuses[1:] != ["done"], "Bernard's row not done", f"exit {code}, rows {statuses}, stored {got}"


main(build, check)
