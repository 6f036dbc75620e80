"""What the reproductions share: a small Tk form that logs what it stores, and a person who teaches it to Léa."""

import csv
import json
import os
import select
import signal
import subprocess
import sys
import time
import tkinter as tk
from collections.abc import Callable, Sequence
from pathlib import Path
from tkinter import ttk
from typing import Any

from desk import Desk, wait_for

TITLE = "Back office"
Record = dict[str, Any]
Verdict = tuple[bool, str, str]
"""Whether Léa behaved rightly, what was expected, and what came."""


class Form:
    """One control a line. `store` is the application's database."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.count, self.line = folder, 0, 0
        self.root = tk.Tk(className="Office")
        self.root.title(TITLE)
        self.root.geometry("720x520+80+80")
        self.root.option_add("*Font", ("DejaVu Sans", 11))
        self.widgets: dict[str, Any] = {}
        self.values: dict[str, Any] = {}
        self.status = tk.Label(self.root, anchor="w")
        self.status.grid(row=90, column=0, columnspan=3, sticky="w", padx=16, pady=10)

    def add(self, name: str, widget: Any, label: bool = True) -> Any:
        if label:
            tk.Label(self.root, text=name).grid(row=self.line, column=0, sticky="w", padx=16, pady=7)
        widget.grid(row=self.line, column=1, sticky="w", pady=7)
        self.line += 1
        self.widgets[name] = widget
        return widget

    def field(self, name: str, on_leave: Callable[[str], str] | None = None, **options: Any) -> tk.Entry:
        value = self.values[name] = tk.StringVar()
        entry: tk.Entry = self.add(
            name, tk.Entry(self.root, textvariable=value, **{"width": 32, "bg": "white", **options})
        )
        if on_leave:
            entry.bind("<FocusOut>", lambda _: value.set(on_leave(value.get())) if value.get() else None)
        return entry

    def tick(self, name: str) -> None:
        self.values[name] = tk.BooleanVar()
        self.add(name, tk.Checkbutton(self.root, text=name, variable=self.values[name]), label=False)

    def choice(self, name: str, options: Sequence[str]) -> ttk.Combobox:
        self.values[name] = tk.StringVar(value=options[0])
        box = ttk.Combobox(self.root, textvariable=self.values[name], values=list(options), state="readonly")
        self.add(name, box)
        return box

    def text(self, name: str, text: str = "") -> tk.Label:
        label: tk.Label = self.add(name, tk.Label(self.root, text=text), label=False)
        return label

    def button(self, name: str, command: Callable[[], object] | None = None, **options: Any) -> tk.Button:
        """It takes the keyboard when pressed, as in most toolkits."""
        button = tk.Button(self.root, command=command or self.save, **(options or {"text": name}))
        button.bind("<ButtonPress-1>", lambda _: button.focus_set())
        self.add(name, button, label=False)
        return button

    def read(self) -> Record:
        return {name: value.get() for name, value in self.values.items()}

    def store(self, record: Record) -> None:
        self.count += 1
        with (self.folder / "stored.jsonl").open("a") as file:
            file.write(json.dumps(record) + "\n")

    def clear(self) -> None:
        for name, value in self.values.items():
            widget = self.widgets[name]
            value.set(widget["values"][0] if isinstance(widget, ttk.Combobox) else type(value.get())())

    def say(self, text: str) -> None:
        self.status["text"] = text

    def save(self) -> None:
        self.store(self.read())
        self.clear()
        self.say(f"Record {100 + self.count} saved")

    def run(self) -> None:
        def tell_places() -> None:
            places = {
                name: [w.winfo_rootx(), w.winfo_rooty(), w.winfo_width(), w.winfo_height()]
                for name, w in self.widgets.items()
                if w.winfo_exists() and w.winfo_viewable()
            }
            if places != told:
                (self.folder / "places.new").write_text(json.dumps(places))
                (self.folder / "places.new").replace(self.folder / "places.json")
                told.clear()
                told.update(places)
            self.root.after(150, tell_places)

        told: dict[str, list[int]] = {}
        self.root.after(300, tell_places)
        self.root.mainloop()


class Trial:
    """The form on a private desktop, with a new vault."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.binary = desk, os.environ["LEA"]
        self.env = {"LEA_HOME": str(desk.folder / "lea"), "LEA_LANG": "en"}
        self.before = 0
        self.open()

    def open(self) -> None:
        (self.desk.folder / "places.json").unlink(missing_ok=True)
        paths = os.pathsep.join(str(Path(path).resolve()) for path in sys.path if path)
        self.app = self.desk.start(
            sys.executable,
            "-B",
            Path(sys.argv[0]).resolve(),
            "--form",
            self.desk.folder,
            *sys.argv[1:],
            env={"PYTHONPATH": paths},
        )
        wait_for((self.desk.folder / "places.json").exists, what="the form")
        self.desk.settle(0.3)

    def place(self, name: str) -> list[int]:
        box: list[int] = wait_for(
            lambda: json.loads((self.desk.folder / "places.json").read_text()).get(name), 10, name
        )
        return box

    def click(self, name: str, down: int | None = None) -> None:
        x, y, width, height = self.place(name)
        self.desk.click((x + width // 2, y + (height // 2 if down is None else down)))

    def fill(self, values: dict[str, str]) -> None:
        for name, value in values.items():
            self.click(name)
            self.desk.type(value)

    def record(self, *words: object) -> subprocess.Popen:
        recorder = self.desk.start(
            self.binary, "record", "job", "--window", TITLE, "--json", *words, env=self.env, stdout=subprocess.PIPE
        )
        assert (
            recorder.stdout
            and select.select([recorder.stdout], [], [], 30)[0]
            and b"recording" in recorder.stdout.readline()
        )
        time.sleep(0.5)
        return recorder

    def finish(self, recorder: subprocess.Popen) -> None:
        time.sleep(0.5)
        recorder.send_signal(signal.SIGINT)
        output = recorder.communicate(timeout=300)[0]
        assert recorder.returncode == 0, output
        self.lea("show", "job")
        self.before = len(self.all_stored())

    def teach(self, values: dict[str, str], *clicks: str) -> None:
        recorder = self.record()
        self.fill(values)
        for name in clicks or ["Save"]:
            self.click(name)
        self.finish(recorder)

    def lea(self, *words: object, seconds: float = 180) -> subprocess.CompletedProcess:
        done = self.desk.call(self.binary, *words, env=self.env, seconds=seconds)
        print(f"$ lea {' '.join(map(str, words))}\n{done.stdout}{done.stderr}[exit {done.returncode}]", flush=True)
        return done

    def run(self, values: dict[str, str]) -> int:
        """A name such as "Name 2" is given only to a task that learnt a second parameter for the same value."""
        shown = self.desk.call(self.binary, "show", "job", "--json", env=self.env).stdout
        sets = [
            word
            for name, value in values.items()
            if not name.endswith(" 2") or json.dumps(name) in shown
            for word in ("--set", f"{name}={value}")
        ]
        return self.lea("run", "job", "--unattended", *sets).returncode

    def write(self, rows: Sequence[dict[str, str]], name: str = "rows.csv") -> str:
        (self.desk.folder / name).parent.mkdir(exist_ok=True)
        with (self.desk.folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return name

    def batch(self, rows: Sequence[dict[str, str]], *words: object, name: str = "rows.csv") -> int:
        return self.lea("run", "job", "--unattended", "--data", self.write(rows, name), *words).returncode

    def statuses(self) -> list[str]:
        listed = self.desk.call(self.binary, "rows", "job", "--json", env=self.env).stdout
        return [row["status"] for row in json.loads(listed).get("rows", [])]

    def all_stored(self) -> list[Record]:
        path = self.desk.folder / "stored.jsonl"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def stored(self) -> list[Record]:
        """What was stored since the last call, or since the demonstration."""
        time.sleep(0.3)
        records = self.all_stored()
        new, self.before = records[self.before :], len(records)
        return new

    def one(self, values: dict[str, str], wanted: Record | None = None) -> Verdict:
        """One run, which must store `wanted` or stop with nothing stored."""
        code, got, wanted = self.run(values), self.stored(), wanted or values
        return (got == [wanted] or (code == 3 and not got)), f"{wanted} or a stop", f"exit {code}, stored {got}"


def every(verdicts: Sequence[Verdict]) -> Verdict:
    shown = [verdict for verdict in verdicts if not verdict[0]] or verdicts
    return all(verdict[0] for verdict in verdicts), " | ".join(v[1] for v in shown), " | ".join(v[2] for v in shown)


def main(build: Callable[[Form], None], check: Callable[[Trial], Verdict]) -> None:
    if sys.argv[1:2] == ["--form"]:
        form = Form(Path(sys.argv[2]))
        build(form)
        return form.run()
    with Desk() as desk:
        is_right, expected, got = check(Trial(desk))
    print(f"{'right' if is_right else 'WRONG'}: expected {expected}; got {got}")
    sys.exit(not is_right)
