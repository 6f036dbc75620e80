"""The last field is tidied as it is left, which the click on Save does. It drops the comma, and 100 times the amount
is saved."""

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    form.field("Client")
    form.field("Amount", lambda text: "".join(filter(str.isdigit, text)))
    form.button("Save", lambda: form.root.after(30, form.save))


def check(trial: Trial) -> Verdict:
    trial.teach({"Client": "Dupont", "Amount": "72"})
    return trial.one({"Client": "Moreau", "Amount": "77,50"})


main(build, check)
