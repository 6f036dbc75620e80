"""Tab out of the last field saves, as in a datasheet. One answer is slow, and the same command enters that row
again."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def answer() -> None:
        form.clear()
        form.say(f"Record {100 + form.count} saved")

    def save(_: object) -> None:
        form.store(form.read())
        form.root.after(12_000 if form.count == 3 else 0, answer)

    form.field("Client")
    form.field("Amount").bind("<Tab>", save)


def check(trial: Trial) -> Verdict:
    recorder = trial.record()
    trial.fill({"Client": "Dupont", "Amount": "72"})
    trial.desk.key("Tab")
    trial.finish(recorder)
    rows = [{"Client": name, "Amount": "40"} for name in ("Moreau", "Bernard", "Roux")]
    trial.batch(rows)
    first = trial.statuses()
    trial.desk.settle(3)
    code, got = trial.batch(rows), [record["Client"] for record in trial.stored()]
    is_right = len(set(got)) == len(got) and (code != 0 or len(got) == 3)
    return is_right, "each row once", f"rows {first}, then exit {code}, stored {got}"


main(build, check)
