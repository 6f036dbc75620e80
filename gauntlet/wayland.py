"""Teaches lea a job in a desk's window on a Wayland desktop. A batch then goes in while the person types in another
window. Neither may lose a key."""

import argparse
import difflib
import itertools
import json
import os
import re
import subprocess
import sys
import time
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
import run  # noqa: E402
from _wayland import Compositor, Gnome, Sway  # noqa: E402
from desk import CACHE, Desk, Point, wait_for  # noqa: E402

COMPOSITORS: dict[str, type[Compositor]] = {"gnome": Gnome, "sway": Sway}
PACKAGES = ["xwayland", "tigervnc-standalone-server", "tigervnc-viewer", "python3-gi", "gir1.2-gtk-3.0"]
DESK, SIZE, NOTES = "contacts", "1000x760", "Notes"
# A desk keeps this many pixels free at its top, so the job's window and its clicks are that much lower.
BADGE = 48
IN_NOTES = (1300, 400)
GIVEN_NAMES = ["Léa", "Anaïs", "Jérôme", "François", "Éloïse", "Raj", "Gaëlle", "Benoît", "Mia", "Noël"]
SURNAMES = ["Lefèvre", "Côté", "Patel", "Müller", "Le Guével", "D'Août", "Chen"]
SENTENCES = [
    "Chère Élise, où êtes-vous à Noël ?\n",
    "Le maître d'hôtel a déjà reçu 1 250 € en août.\n",
    "Île-de-France : écrire à anais@example.org, s'il vous plaît !\n",
]

parser = argparse.ArgumentParser(prog="scripts/gauntlet wayland", description=__doc__)
parser.add_argument("names", nargs="*", help=f"only these compositors: {', '.join(COMPOSITORS)}")
parser.add_argument("--lea", default="target/release/lea", type=lambda path: Path(path).resolve())
parser.add_argument("--rows", default=50, type=int)
parser.add_argument("--keep", default=CACHE / "out/wayland", type=Path, help="where output and screenshots go")


class WaylandDesk(Desk):
    """As with `--vnc`, `seat` is where the person and lea are, and `env` leads to the application's display."""

    def __init__(self) -> None:
        super().__init__()
        # Where the private screen's corner is on the compositor's.
        self.origin = (0, 0)

    def display(self) -> str:
        return ""

    def sit_at(self, kind: type[Compositor]) -> None:
        self.compositor = kind(self)
        self.seat = {"XAUTHORITY": ""} | self.compositor.env

    def look_at(self, display: str, authority: str) -> None:
        self.env |= {"DISPLAY": display, "XAUTHORITY": authority}
        wait_for(lambda: self.compositor.put(DESK, (20, 50)), what="the desk's window")
        time.sleep(1)
        window = self.call("xdotool", "search", "--onlyvisible", "--name", DESK, env=self.seat).stdout.split()[0]
        x, y = re.findall(r"Absolute.*: +(\d+)", self.call("xwininfo", "-id", window, env=self.seat).stdout)
        self.origin = int(x), int(y)

    def on_screen(self, point: Point) -> Point:
        return self.origin[0] + point[0], self.origin[1] + BADGE + point[1]

    def place(self, title: str, x: int, y: int, width: int, height: int) -> None:
        super().place(title, x, y + BADGE, width, height)

    def settle(self, quiet: float = 0.5, seconds: float = 10) -> None:
        # Xwayland has no picture of the whole screen, so this watches the private one.
        with patch.object(self, "seat", self.env), patch.dict(os.environ, XAUTHORITY=self.env["XAUTHORITY"]):
            super().settle(quiet, seconds)

    def screenshot(self, path: Path | str) -> None:
        self.compositor.screenshot(path)

    def act(self, *words: object) -> None:
        raise NotImplementedError(f"the compositor has no gesture for {words}")

    def click(self, point: Point, button: int = 1, times: int = 1) -> None:
        assert (button, times) == (1, 1)
        self.compositor.click(self.on_screen(point))
        self.settle()

    def type(self, text: str) -> None:
        for character in text:
            self.compositor.press(character)
        self.settle()

    def key(self, *keys: str) -> None:
        self.type("".join({"Tab": "\t", "Return": "\n"}[key] for key in keys))


class Trial(run.Trial):
    desk: WaylandDesk

    def __init__(self, name: str, job: ModuleType, desk: WaylandDesk, args: argparse.Namespace) -> None:
        super().__init__(name, job, desk, args)
        self.windows += ["--desk", DESK]
        self.notes, self.typed, self.crossings = desk.folder / "notes.txt", "", 0

    def lea(self, *words: object) -> subprocess.CompletedProcess:
        if words[0] != "run":
            return super().lea(*words)
        self.open_notes()
        with ThreadPoolExecutor() as pool:
            batch = pool.submit(self.desk.call, self.args.lea, *words, env=self.env, seconds=60 + 30 * self.args.rows)
            self.write_during(batch)
            return batch.result()

    def teach(self) -> str | None:
        def type_and_picture(text: str) -> None:
            WaylandDesk.type(self.desk, text)
            self.desk.screenshot(self.out / "teaching.png")

        with patch.object(self.desk, "type", type_and_picture):
            return super().teach()

    def reopen(self) -> object:
        """The command that the job starts becomes that of a new desk."""
        self.lea("desk", "stop", DESK, "--force")
        with patch.object(self.desk, "start", self.start_desk):
            return self.job.start(self.desk)

    def start_desk(self, *command: object, **_: Any) -> None:
        if (started := self.lea("desk", "start", DESK, "--size", SIZE, "--", *command)).returncode:
            raise RuntimeError(f"lea desk start exited {started.returncode}: {started.stderr}")
        (listed,) = json.loads(self.lea("desk", "list", "--json").stdout)["desks"]
        self.desk.look_at(listed["display"], listed["authority"])

    def open_notes(self) -> None:
        env = self.desk.seat | {"GDK_BACKEND": "wayland"}
        self.desk.start(sys.executable, run.HERE / "lib/_notes.py", NOTES, self.notes, env=env)
        wait_for(lambda: self.desk.compositor.put(NOTES, (1070, 50)), what="the native window")
        time.sleep(1)
        self.desk.compositor.click(IN_NOTES)

    def write_during(self, batch: Future) -> None:
        """Types without a pause. During every third sentence, the pointer crosses the application's dialog.
        Where the keys follow the pointer, that sentence is typed over the desk, and must reach no record."""
        compositor, pictured = self.desk.compositor, False
        for count, sentence in enumerate(itertools.cycle(SENTENCES)):
            crossing = count % 3 == 1
            strays = crossing and compositor.FOLLOWS_POINTER
            for n, character in enumerate(sentence):
                if crossing:
                    compositor.move(self.desk.on_screen((990 - 980 * n // len(sentence), 220 + count * 7 % 160)))
                if not (strays and batch.done()):
                    compositor.press(character)
            if strays:
                compositor.move(IN_NOTES)
            else:
                self.typed += sentence
            self.crossings += crossing
            if not pictured and len(self.job.saved(self.desk)) > self.args.rows // 2:
                pictured = True
                compositor.screenshot(self.out / "mid-batch.png")
            if batch.done():
                return

    def invent(self) -> list[dict]:
        return [
            self.job.RUNS[n % len(self.job.RUNS)]
            | {"name": f"{GIVEN_NAMES[n % len(GIVEN_NAMES)]} {SURNAMES[n % len(SURNAMES)]}", "phone": f"01632 96{n:04}"}
            for n in range(self.args.rows)
        ]

    def verdict(self) -> tuple[bool, str]:
        if why := self.teach():
            return False, why
        if lacking := [key for key, name in self.names().items() if name is None]:
            return False, "no parameter for " + ", ".join(lacking)
        rows = self.invent()
        result = self.replay("batch", rows, *self.batch(rows))
        saved, got = self.job.saved(self.desk)[1:], self.notes.read_text()
        right = (run.tally(saved) & run.tally([self.expected(row) for row in rows])).total()
        (self.out / "typed.txt").write_text(self.typed)
        (self.out / "got.txt").write_text(got)
        lost, stray = differences(self.typed, got)
        pace = f"  [{self.seconds[0]:.1f} s a row]" if self.seconds else ""
        return result == "right" and got == self.typed, (
            f"{result}: {right} of {len(rows)} records, {len(saved) - right} others; "
            f"{len(self.typed)} characters typed, {lost} lost, {stray} stray; {self.crossings} crossings{pace}"
        )


def differences(typed: str, got: str) -> tuple[int, int]:
    """How many characters were lost, and how many came from elsewhere."""
    same = sum(block.size for block in difflib.SequenceMatcher(None, typed, got, autojunk=False).get_matching_blocks())
    return len(typed) - same, len(got) - same


def measure(name: str, args: argparse.Namespace) -> tuple[bool, str]:
    job = run.prepared(run.HERE / "jobs/qt_contact.py", PACKAGES + COMPOSITORS[name].PACKAGES)
    # So that the demonstration, too, has accents, dead keys and Caps Lock.
    job.TAUGHT["name"] = "Zoë Écuyer-Prévôt"
    desk = WaylandDesk()
    with desk, ExitStack() as afterwards:
        desk.sit_at(COMPOSITORS[name])
        afterwards.callback(desk.compositor.close)
        trial = Trial(name, job, desk, args)
        # A desk outlives the command that started it.
        afterwards.callback(trial.lea, "desk", "stop", DESK, "--force")
        afterwards.callback(desk.screenshot, trial.out / "last.png")
        return trial.verdict()


def main() -> None:
    # A trial also reads the options of run.py.
    args, failed = argparse.Namespace(**vars(run.parser.parse_args([])) | vars(parser.parse_args())), False
    if unknown := set(args.names) - set(COMPOSITORS):
        parser.error(f"no such compositor: {', '.join(unknown)}")
    for name in args.names or COMPOSITORS:
        try:
            passed, figures = measure(name, args)
        except Exception as error:
            traceback.print_exc()
            passed, figures = False, f"broken: {error}"
        failed |= not passed
        print(f"{name:6} {'passed' if passed else 'FAILED'}  {figures}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
