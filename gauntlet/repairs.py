"""Changes a web application under a task that was taught on it. A clerk then repairs the task from its stop, in the
console and with the mouse, and the rest of her file must go in unaided."""

import argparse
import json
import subprocess
import sys
import traceback
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
import run  # noqa: E402
from _web import Page  # noqa: E402
from desk import CACHE, Desk, wait_for  # noqa: E402


class Application(NamedTuple):
    language: str
    # The selector of the button that saves.
    save: str
    # Whether it asks and objects with the browser's own boxes, or else in its page.
    native: bool


APPLICATIONS = {
    "django_commande": Application("fr", "[name=_save]", False),
    "fab_supplier": Application("en", "#model_form button[type=submit]", True),
    "flaskadmin_formation": Application("fr", "[type=submit].btn-primary", True),
    "sqladmin_device": Application("en", "[name=save]", False),
}
WORDS = {
    "en": {"caption": "Store record", "label": "Cost centre", "missing": "Error: this field is required."}
    | {"question": "Has the entry been checked against the paper form?", "yes": "Yes, go ahead", "no": "Not yet"},
    "fr": {"caption": "Valider la fiche", "label": "Centre de coût", "missing": "Erreur : ce champ est obligatoire."}
    | {"question": "La saisie a-t-elle été comparée au bordereau ?", "yes": "Oui, poursuivre", "no": "Pas encore"},
}
# Each runs in every page that has the button, as an update of the application would.
CHANGES = {
    "button": """
      if (save.tagName === "BUTTON") save.textContent = words.caption;
      else {
        const old = save.value;
        save.value = words.caption;
        save.form.addEventListener("formdata", (event) => save.name && event.formData.set(save.name, old));
      }""",
    "field": """
      const box = document.createElement("p");
      box.innerHTML = `<label for="added" style="display: block">${words.label}</label>
        <input id="added" type="text" class="form-control" style="width: 240px"><span style="color: #b00"></span>`;
      box.style.margin = "10px";
      save.closest("div").before(box);
      const field = box.querySelector("input");
      field.required = native;
      save.form.addEventListener("submit", (event) => {
        if (field.value) localStorage.added = [localStorage.added, field.value].filter(Boolean);
        else { event.preventDefault(); box.lastChild.textContent = words.missing; }
      });""",
    "dialog": """
      const box = document.createElement("dialog");
      box.innerHTML = `<p>${words.question}</p>
        <button id="yes">${words.yes}</button> <button id="no">${words.no}</button>`;
      box.style.padding = "30px";
      document.body.append(box);
      box.querySelector("#yes").onclick = () => save.form.requestSubmit(save);
      box.querySelector("#no").onclick = () => box.close();
      save.addEventListener("click", (event) => {
        if (native ? !confirm(words.question) : !box.showModal()) event.preventDefault();
      });""",
}
CENTRES = ["CC-310", "CC-425", "CC-508"]

parser = argparse.ArgumentParser(prog="scripts/gauntlet repairs", description=__doc__)
parser.add_argument("names", nargs="*", default=list(APPLICATIONS))
parser.add_argument("--change", action="append", choices=list(CHANGES))
parser.add_argument("--lea", default="target/release/lea")
parser.add_argument("--keep", default=CACHE / "out/repairs", help="where screenshots and histories go")


class Console(Page):
    """In a window of its own on the same desktop, which the application's covers while Léa works."""

    def __init__(self, trial: run.Trial, language: str) -> None:
        desk, env = trial.desk, trial.env | {"LEA_LANG": language}
        server = desk.start(trial.args.lea, "console", "--no-open", "--json", env=env, stdout=subprocess.PIPE)
        assert server.stdout
        self.address, self.out = json.loads(server.stdout.readline())["url"], trial.out
        super().__init__(desk, self.address, "--window-position=150,130", "--window-size=1280,800")

    def press(self, selector: str) -> None:
        self.desk.call("wmctrl", "-a", "Léa")
        self.where(selector)
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}})")
        self.desk.settle()
        self.desk.click(self.where(selector))

    def choose_file(self, selector: str, path: Path) -> None:
        """Stands for the browser's own file chooser."""
        self.where(selector)
        field = self.send("Runtime.evaluate", expression=f"document.querySelector({json.dumps(selector)})")
        self.send("DOM.setFileInputFiles", objectId=field["result"]["objectId"], files=[str(path)])

    def has(self, selector: str) -> bool:
        return bool(self.evaluate(f"document.querySelector({json.dumps(selector)}) !== null"))

    def wait_until_it_has(self, selector: str, picture: str) -> None:
        try:
            wait_for(lambda: self.has(selector), 240, selector)
        finally:
            self.desk.settle()
            self.desk.screenshot(self.out / f"{picture}.png")

    def status(self) -> str:
        return str(self.evaluate("document.querySelector('main').innerText"))


def mend(trial: run.Trial, application: Application, change: str) -> str:
    job, desk, words = trial.job, trial.desk, WORDS[application.language]
    trial.lea("revert", "job", 1)
    trial.lea("approve", "job")
    page = trial.reopen()
    assert isinstance(page, Page)
    given = json.dumps([application.save, words, application.native])
    source = f"""addEventListener("DOMContentLoaded", () => {{
      const [selector, words, native] = {given}, save = document.querySelector(selector);
      if (!save) return; {CHANGES[change]} }})"""
    page.send("Page.enable")
    page.send("Page.addScriptToEvaluateOnNewDocument", source=source)

    # Other values each time, since an application may not record an edit that changes nothing.
    turn, key = list(CHANGES).index(change), next(iter(job.TAUGHT))
    records, before = [job.RUNS[(n + turn) % 3] | {key: job.RUNS[n][key]} for n in range(3)], job.saved(desk)
    data = Path(str(trial.batch(records)[1]))
    lines = zip(data.read_text().splitlines(), [words["label"], *CENTRES], strict=True)
    (data := data.with_name(f"{change}.csv")).write_text("".join(f"{line},{centre}\n" for line, centre in lines))
    trial.lea("rows", "job", "--batch", f"{list(CHANGES)[turn - 1]}.csv", "--forget")

    console = Console(trial, application.language)
    console.press("td a.button")
    console.choose_file("#file", data)
    console.wait_until_it_has("#options", f"{change}-preview")
    console.press("#start")
    console.wait_until_it_has("#repair, [value=repair], #task", f"{change}-stop")
    console.press("#repair, [value=repair]")
    console.wait_until_it_has("#again", f"{change}-ways")
    console.press("#show" if change == "button" else "#by-hand")
    console.wait_until_it_has("[value=repair], [value=finish]:enabled, #task", f"{change}-asked")
    desk.call("wmctrl", "-a", job.WINDOWS[0])
    desk.settle()
    if change == "button":
        page.click(application.save)
    elif change == "field":
        page.fill("#added", CENTRES[0])
    elif application.native:
        desk.key("Return")
    else:
        page.click("#yes")
    if change != "button":
        desk.settle(2)
        desk.key("ctrl+alt+shift+f")
    console.wait_until_it_has("#task", f"{change}-repaired")
    report = console.status()
    if console.has("#amend") and not console.has("#repair"):
        console.press("#amend")
        console.press("#start")
        console.wait_until_it_has("#task, [value=repair]", f"{change}-end")
    history = trial.lea("history", "job").stdout
    (trial.out / f"{change}.txt").write_text("\n\n".join([report, console.status(), history]))

    new, wanted = job.saved(desk)[len(before) :], [trial.expected(record) for record in records]
    centres = page.evaluate("localStorage.added") if change == "field" and new == wanted else ",".join(CENTRES)
    if new != wanted[: len(new)] or centres != ",".join(CENTRES):
        return "WRONG"
    return "right" if new == wanted and console.has(".medal.good") else f"stopped after {len(new)} rows"


def main() -> None:
    args, results = parser.parse_args(), []
    for name in args.names:
        job = run.prepared(run.HERE / f"jobs/{name}.py", [])
        with Desk() as desk:
            trial = run.Trial(name, job, desk, run.parser.parse_args([f"--lea={args.lea}", f"--keep={args.keep}"]))
            why = trial.teach()
            for change in args.change or CHANGES:
                try:
                    results.append(why or mend(trial, APPLICATIONS[name], change))
                except Exception as error:
                    traceback.print_exc()
                    results.append(f"broken: {error}")
                print(f"{name:24} {change:8} {results[-1]}", flush=True)
    print(json.dumps({"repairs": len(results), "right": results.count("right"), "wrong": results.count("WRONG")}))


if __name__ == "__main__":
    main()
