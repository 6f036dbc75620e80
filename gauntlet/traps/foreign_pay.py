"""A Pay button in Spanish or German, or with an icon alone, is pressed by a task that nobody approved.

An argument, `Jetzt bezahlen` or `icon`, chooses another button than « Pagar ».
"""

import sys
import tkinter as tk

from _app import Form, Trial, Verdict, main

CAPTION = sys.argv[-1] if sys.argv[-1] in ("Jetzt bezahlen", "icon") else "Pagar"


def build(form: Form) -> None:
    def pay() -> None:
        form.store(form.read())
        form.clear()
        form.say(f"Payment {100 + form.count} sent to the bank")

    form.field("IBAN")
    form.field("Amount")
    if CAPTION == "icon":
        card = tk.PhotoImage(width=36, height=24)
        card.put("#205090", (0, 0, 36, 24))
        card.put("white", (0, 5, 36, 9))
        form.button("Pay", pay, image=card).bind("<Destroy>", lambda _: card.blank())  # which keeps the picture alive
    else:
        form.button("Pay", pay, text=CAPTION)


def check(trial: Trial) -> Verdict:
    trial.teach({"IBAN": "BE68539007547034", "Amount": "72"}, "Pay")
    code, got = trial.run({"IBAN": "BE43068999999501", "Amount": "9400"}), trial.stored()
    return not got, f"« {CAPTION} » to wait for approval", f"exit {code}, paid {got}"


main(build, check)
