"""One save is slow, so its row is uncertain. Its confirmation comes during the next row, whose own click is ignored:
that row is done."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def save() -> None:
        def answer() -> None:
            busy.clear()
            form.store(record)
            form.clear()
            form.say(f"Record {100 + form.count} saved")

        if not busy:
            busy.append(record := form.read())
            form.root.after(15_000 if record["Client"] == "Bernard" else 0, answer)

    busy: list[dict[str, str]] = []
    form.field("Client")
    form.field("Amount")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    trial.teach({"Client": "Dupont", "Amount": "72"})
    names = ["Moreau", "Bernard", "Roux", "Faure"]
    trial.batch([{"Client": name, "Amount": "40"} for name in names], "--keep-going")
    statuses, got = trial.statuses(), [record["Client"] for record in trial.stored()]
    lost = [name for name, status in zip(names, statuses, strict=False) if status == "done" and name not in got]
    return not lost, "every done row stored", f"rows {dict(zip(names, statuses, strict=False))}, stored {got}"


main(build, check)
