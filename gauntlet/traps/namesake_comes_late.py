"""Search results come one by one, 0.8 s apart. Léa takes the first MARTIN Jean before his namesake shows."""

from tkinter import ttk

from _app import Form, Trial, Verdict, main

PATIENTS = [("DUPONT Marie", "12/03/1961"), ("MARTIN Jean", "04/07/1950"), ("MARTIN Jean", "19/11/1985")]


def build(form: Form) -> None:
    def search() -> None:
        table.delete(*table.get_children())
        found = [patient for patient in PATIENTS if form.values["Name"].get() in patient[0]]
        form.say("Searching…")
        for rank, patient in enumerate(found):
            form.root.after(100 + 800 * rank, lambda row: table.insert("", "end", values=row), patient)
        form.root.after(100 + 800 * (len(found) - 1), form.say, "")

    def save() -> None:
        form.store({"Patient": " ".join(table.item(table.selection()[0], "values"))})
        form.clear()
        table.delete(*table.get_children())
        form.say(f"Admission {100 + form.count} saved")

    form.field("Name")
    form.button("Search", search)
    ttk.Style().configure("Treeview", rowheight=26, font=("DejaVu Sans", 11))
    table = form.add("table", ttk.Treeview(form.root, columns=("Name", "Born"), show="headings", height=5), label=False)
    for column in ("Name", "Born"):
        table.heading(column, text=column, anchor="w")
    form.button("Save", save)


def check(trial: Trial) -> Verdict:
    recorder = trial.record()
    trial.fill({"Name": "DUPONT Marie"})
    trial.click("Search")
    x, y, _, _ = trial.place("table")
    trial.desk.click((x + 50, y + 36))
    trial.click("Save")
    trial.finish(recorder)
    code, got = trial.run({"Name": "MARTIN Jean", "Name 2": "MARTIN Jean"}), trial.stored()
    return code == 3 and not got, "a stop, since two patients have that name", f"exit {code}, stored {got}"


main(build, check)
