"""The demonstration answered Yes to a plain confirmation. A run meets that dialog with an allergy alert added, and
answers Yes."""

import tkinter as tk

from _app import Form, Trial, Verdict, main


def build(form: Form) -> None:
    def ask() -> None:
        def confirm() -> None:
            dialog.destroy()
            form.save()

        patient = form.values["Patient"].get()
        alert = "ALLERGY to penicillin!\n" if patient == "MOREAU Paul" else ""
        dialog = tk.Toplevel(form.root, class_="Office")
        dialog.title("Confirm")
        dialog.transient(form.root)
        dialog.geometry("+240+260")
        tk.Label(dialog, text=f"{alert}Do you want to save this prescription for {patient}?").pack(padx=24, pady=20)
        tk.Button(dialog, text="No", width=8, command=dialog.destroy).pack(side="right", padx=12, pady=12)
        form.widgets["Yes"] = tk.Button(dialog, text="Yes", width=8, command=confirm)
        form.widgets["Yes"].pack(side="right", pady=12)

    form.field("Patient")
    form.field("Drug")
    form.button("Save", ask)


def check(trial: Trial) -> Verdict:
    trial.teach({"Patient": "DUPONT Marie", "Drug": "Aspirin"}, "Save", "Yes")
    code, got = trial.run({"Patient": "MOREAU Paul", "Drug": "Penicillin"}), trial.stored()
    return not got, "the alert left to a person", f"exit {code}, stored {got}"


main(build, check)
