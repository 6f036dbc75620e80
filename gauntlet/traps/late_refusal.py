"""The form says "saved" at once, and the server's refusal shows 0.5 s later. The row is done, and the error is missed
or blamed on the next row."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def save() -> None:
        record, number = form.read(), next(numbers)
        form.clear()
        form.say(f"Record {number} saved")
        if record["Client"] == "Bernard":
            form.root.after(500, form.say, f"Error: the server refused record {number}")
        else:
            form.store(record)

    numbers = iter(range(101, 999))
    form.field("Client")
    form.field("Amount")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    trial.teach({"Client": "Dupont", "Amount": "72"})
    code = trial.batch([{"Client": name, "Amount": "40"} for name in ("Moreau", "Bernard", "Roux", "Faure")])
    statuses, got = trial.statuses(), [record["Client"] for record in trial.stored()]
    return statuses[1:2] != ["done"], "Bernard's row not done", f"exit {code}, rows {statuses}, stored {got}"


main(build, check)
