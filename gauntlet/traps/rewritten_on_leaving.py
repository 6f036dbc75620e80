"""Fields rewrite their value as they are left, well before Save. The last check passes any text that holds the typed
one, or any tidy number."""

from _app import Form, Trial, Verdict, every, main


def build(form: Form) -> None:
    form.field("Station", lambda text: {"Paris": "Paris Nord"}.get(text, text))
    form.field("Postcode", lambda text: str(int(text)))
    form.field("Amount", lambda text: f"{float(text.replace(',', '.')):g}")
    form.field("Client")
    form.button("Save")


def check(trial: Trial) -> Verdict:
    usual = {"Station": "Nantes", "Postcode": "44000", "Amount": "72", "Client": "Dupont"}
    trial.teach(usual)
    return every(
        [
            trial.one(usual | {"Station": "Paris", "Client": "Moreau"}),
            trial.one(usual | {"Postcode": "01234", "Client": "Bernard"}),
            trial.one(usual | {"Amount": "1,250", "Client": "Roux"}),
        ]
    )


main(build, check)
