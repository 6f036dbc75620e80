"""A field adds its unit and holds its maximum as it is left. The unit in the demonstration turns off the check before
Save."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    form.field("Weight", lambda text: f"{min(float(text.split()[0]), 500):.1f} kg")
    form.field("Client")
    form.button("Save")


def check(trial: Trial) -> Verdict:
    trial.teach({"Weight": "72", "Client": "Dupont"})
    return trial.one({"Weight": "1840", "Client": "Moreau"}, {"Weight": "1840.0 kg", "Client": "Moreau"})


main(build, check)
