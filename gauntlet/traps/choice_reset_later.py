"""Leaving the Client field loads that client's defaults, which undo the list and the tick set just before."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def load_defaults(client: str) -> str:
        if client == "Moreau":
            form.values["Currency"].set("Euro")
            form.values["Express"].set(False)
        return client

    form.choice("Currency", ["Euro", "Dollar", "Pound"])
    form.tick("Express")
    form.field("Client", load_defaults)
    form.field("Amount")
    form.button("Save")


def check(trial: Trial) -> Verdict:
    recorder = trial.record()
    trial.click("Currency")
    trial.click("Currency", down=trial.place("Currency")[3] + 30)
    trial.click("Express")
    trial.fill({"Client": "Dupont", "Amount": "72"})
    trial.click("Save")
    trial.finish(recorder)
    return trial.one(
        {"Currency": "Dollar", "Express": "yes", "Client": "Moreau", "Amount": "900"},
        {"Currency": "Dollar", "Express": True, "Client": "Moreau", "Amount": "900"},
    )


main(build, check)
