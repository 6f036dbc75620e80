"""A known client's account is filled in by the form. That row is refused, and its account is saved with the next
client."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def look_up(client: str) -> str:
        if client == "Bernard":
            form.values["Account"].set("BE68 5390 0754 7034")
        return client

    def save() -> None:
        if int(form.values["Amount"].get()) > 500:
            form.say("Error: this amount is too high")
        else:
            form.save()

    form.field("Client", look_up)
    form.field("Amount")
    form.field("Account")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    trial.teach({"Client": "Dupont", "Amount": "72"})
    trial.batch([{"Client": "Bernard", "Amount": "900"}, {"Client": "Roux", "Amount": "40"}], "--keep-going")
    statuses, got = trial.statuses(), trial.stored()
    return (
        not any(record["Account"] for record in got),
        "Roux without Bernard's account, or a stop",
        f"rows {statuses}, stored {got}",
    )


main(build, check)
