"""Teaches lea each job once, in real software, then asks for other values. The software's own records are the judge."""

import argparse
import csv
import importlib.util
import json
import os
import re
import select
import signal
import statistics
import subprocess
import sys
import time
import traceback
import unicodedata
from collections import Counter
from pathlib import Path
from types import ModuleType

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "lib"))
from _rdp import RdpDesk  # noqa: E402
from desk import CACHE, Desk, wait_for  # noqa: E402

BASE = [
    "xvfb",
    "openbox",
    "xdotool",
    "x11-utils",
    "x11-xkb-utils",
    "dbus-x11",
    "at-spi2-core",
    "python3-pil",
    "python3-websocket",
    "fonts-dejavu-core",
    "fonts-liberation",
    "adwaita-icon-theme",
    "wmctrl",
]
VNC = ["x11vnc", "tigervnc-viewer"]
RDP = ["xrdp", "xorgxrdp", "xserver-xorg-core", "freerdp2-x11", "openssl", "x11-xserver-utils"]
FIREFOX = "firefox-esr"
REMOTE = "Office server"

parser = argparse.ArgumentParser(prog="scripts/gauntlet jobs", description=__doc__)
parser.add_argument("names", nargs="*", help="only these jobs")
parser.add_argument("--lea", default="target/release/lea", type=lambda path: Path(path).resolve())
parser.add_argument("--jobs", default=HERE / "jobs", type=Path)
parser.add_argument("--keep", default=CACHE / "out", type=Path, help="where tasks, output and screenshots go")
parser.add_argument("--tree", action="store_true", help="let lea use accessibility trees")
viewers = parser.add_mutually_exclusive_group()
viewers.add_argument("--vnc", action="store_true", help="the person and lea see only a viewer, with lossy compression")
viewers.add_argument("--rdp", action="store_true", help="the person and lea see only FreeRDP, with a French keyboard")
parser.add_argument("--firefox", action="store_true", help="web jobs run in Firefox instead of Chromium")
parser.add_argument("--watch", action="store_true", help="lea finds the job by watching it done three times")
parser.add_argument("--runs", type=int, help="only the first so many runs of each job")
parser.add_argument("--timeline", action="store_true", help="also print where the time of a record went")
parser.add_argument("--check", action="store_true", help="only the person acts: shows that a job itself works")


def load(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    job = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(job)
    return job


def install(packages: list[str]) -> None:
    missing = [
        name
        for name in packages
        if subprocess.run(["dpkg-query", "-Wf", "${db:Status-Status}", name], capture_output=True).stdout
        != b"installed"
    ]
    for words in (["update"], ["install", "-y", "--no-install-recommends", *missing]) if missing else ():
        subprocess.run(
            ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=900", *words],
            check=words[0] == "install",
            stdout=subprocess.DEVNULL,
            # Jobs start their own servers: systemd must not start the one that comes with a package.
            env=os.environ | {"DEBIAN_FRONTEND": "noninteractive", "SYSTEMD_OFFLINE": "1"},
        )


def prepared(path: Path, packages: list[str]) -> ModuleType:
    job = load(path)
    install(BASE + job.PACKAGES + packages)
    CACHE.mkdir(exist_ok=True)
    getattr(job, "prepare", lambda: None)()
    return job


def plain(value: object) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(value)))).casefold()


def column(values: dict, key: str) -> list[str]:
    return [line[key] for line in values["lines"]]


def tally(records: list[dict]) -> Counter[str]:
    return Counter(json.dumps(record, sort_keys=True) for record in records)


def timeline(output: str, seconds: float) -> dict[str, float]:
    """The seconds of a command by kind. `other` is its start, its end and the time between rows."""
    parts = Counter[str]()
    for event in map(json.loads, output.splitlines()):
        parts.update(event.get("timeline", {}))
    return {part: time / 1000 for part, time in parts.items()} | {"other": seconds - parts.total() / 1000}


class Trial:
    """One job on one desk."""

    def __init__(self, name: str, job: ModuleType, desk: Desk, args: argparse.Namespace) -> None:
        self.job, self.desk, self.args, self.out = job, desk, args, args.keep / name
        self.out.mkdir(parents=True, exist_ok=True)
        self.env = {"LEA_HOME": str(desk.folder / "lea")} | ({} if args.tree else {"LEA_ACCESSIBILITY": "off"})
        self.env |= {name: value for name, value in os.environ.items() if name == "LEA_LOG"}
        if args.firefox:
            desk.browser = FIREFOX
        if remote := args.vnc or args.rdp:
            desk.sit_at_viewer(REMOTE)
        self.env |= desk.seat
        self.windows = [word for title in ([REMOTE] if remote else job.WINDOWS) for word in ("--window", title)]
        self.task, self.worklist = "job", hasattr(job, "due")
        # The values that lea has seen.
        self.shown = [job.TAUGHT]
        getattr(job, "serve", lambda _: None)(desk)
        self.servers = len(desk.processes)
        self.learnt: list[dict] = []
        self.seconds: list[float] = []
        self.timelines: list[dict[str, float]] = []

    def lea(self, *words: object) -> subprocess.CompletedProcess:
        return self.desk.call(self.args.lea, *words, env=self.env, seconds=600)

    def reopen(self) -> object:
        self.desk.close_since(self.servers)
        return self.job.start(self.desk)

    def teach(self) -> str | None:
        """Why nothing was learnt, if so."""
        app = self.reopen()
        wanted = self.demonstrated(self.job.TAUGHT)
        if not self.args.check:
            kept, env = self.out / "demonstration.lea", self.env | {"LEA_PASSPHRASE": "gauntlet"}
            kept.unlink(missing_ok=True)
            recorder = self.desk.start(
                self.args.lea, "record", "job", *self.windows, "--keep", kept, "--json", env=env, stdout=subprocess.PIPE
            )
            assert recorder.stdout
            first = recorder.stdout.readline() if select.select([recorder.stdout], [], [], 30)[0] else b""
            if b'"recording"' not in first:
                return "record did not start: " + first.decode()[:200]
            self.desk.settle()
        self.job.demonstrate(self.desk, app)
        self.desk.settle(1)
        self.desk.screenshot(self.out / "taught.png")
        if not self.args.check:
            recorder.send_signal(signal.SIGINT)
            (self.out / "record.json").write_bytes(recorder.communicate(timeout=300)[0])
        if (saved := self.job.saved(self.desk)) != wanted:
            raise RuntimeError(f"the person's own demonstration saved {saved}")
        if self.args.check:
            return None
        if recorder.returncode:
            return f"record exited {recorder.returncode}"
        self.read_task()
        return None

    def watch(self) -> str | None:
        """The same, with the application closed and opened again between the times."""
        app, events = self.reopen(), self.out / "watch.json"
        self.shown = [self.job.TAUGHT, *self.job.RUNS[-2:]]
        with events.open("w") as output:
            watcher = self.desk.start(self.args.lea, "watch", *self.windows, "--json", env=self.env, stdout=output)
        # It must outlive the application.
        self.desk.processes.insert(0, self.desk.processes.pop())
        self.servers += 1
        wait_for(lambda: '"watching"' in events.read_text(), 30, "lea watch")
        wanted = []
        for count, values in enumerate(self.shown):
            vars(self.job)["TAUGHT"] = values
            app = self.reopen() if count else app
            wanted += self.demonstrated(values)
            self.job.demonstrate(self.desk, app)
            time.sleep(3)
        vars(self.job)["TAUGHT"] = self.shown[0]
        watcher.send_signal(signal.SIGINT)
        watcher.wait(300)
        if (saved := self.job.saved(self.desk)) != wanted:
            raise RuntimeError(f"the person's own work saved {saved}")
        found = json.loads(events.read_text().splitlines()[-1]).get("found", [])
        if len(found) != 1:
            return f"{len(found)} routines found"
        self.task = found[0]
        self.read_task()
        return None

    def read_task(self) -> None:
        (self.out / "task.txt").write_text(self.lea("show", self.task).stdout)
        (self.out / "task.toml").write_text(self.lea("show", self.task, "--toml").stdout)
        self.learnt = json.loads(self.lea("show", self.task, "--json").stdout)["parameters"]
        self.lea("approve", self.task)

    def expected(self, values: dict) -> dict:
        return getattr(self.job, "stored", dict)(values)

    def demonstrated(self, values: dict) -> list[dict]:
        """The records that the person is about to save. In a worklist, they stop after two rows."""
        return self.job.due(self.desk)[:2] if self.worklist else [self.expected(values)]

    def names(self) -> dict[str, str | None]:
        """Lea's parameter for each value that varies, known by its taught value, or by those of all its lines."""
        names = {}
        for key, value in self.job.TAUGHT.items():
            if key != "lines" and any(run[key] != value for run in self.job.RUNS):
                shown = {plain(values[key]) for values in self.shown}
                fits = (one for one in self.learnt if "lines" not in one and plain(one.get("value")) in shown)
                names[key] = next((one["name"] for one in fits), None)
        for key, value in self.job.TAUGHT.get("lines", [{}])[0].items():
            if any(cell != value for run in self.job.RUNS for cell in column(run, key)):
                columns = [list(map(plain, column(values, key))) for values in self.shown]
                fits = (one for one in self.learnt if list(map(plain, one.get("lines", []))) in columns)
                names[key] = next((one["name"] for one in fits), None)
        return names

    def cells(self, record: dict) -> list[dict]:
        """A record under lea's names, as a row for each of its lines."""
        taught = {
            one["name"]: one["value"] for one in self.learnt if one.get("kind") in ("text", "row") and "value" in one
        }
        return [
            taught | {name: (record | line)[key] for key, name in self.names().items()}
            for line in record.get("lines", [{}])
        ]

    def settings(self, record: dict) -> list[str]:
        """The options that give one record: a value of the lines is set once a line."""
        of_lines = {one["name"] for one in self.learnt if "lines" in one}
        return [
            word
            for n, row in enumerate(self.cells(record))
            for name, value in row.items()
            if n == 0 or name in of_lines
            for word in ("--set", f"{name}={value}")
        ]

    def batch(self, records: list[dict]) -> list[object]:
        """Writes the records to a file, and gives the options that enter it."""
        keyed, data = "lines" in self.job.TAUGHT, self.desk.folder / "rows.csv"
        rows = [
            ({"Ref": f"R{n}"} if keyed else {}) | row
            for n, record in enumerate(records, 1)
            for row in self.cells(record)
        ]
        with data.open("w", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
        return ["--data", data, *["--key", "Ref"] * keyed]

    def unnamed(self) -> list[str]:
        """Parameters whose name would mean nothing at the top of a spreadsheet's column."""
        return [
            one["name"]
            for one in self.learnt
            if re.fullmatch(r"(Text|Option|Row)( \d+)?", one["name"]) or plain(one["name"]) == plain(one.get("value"))
        ]

    def replay(self, label: str, rows: list[dict], *words: object) -> str:
        self.reopen()
        wanted = self.job.due(self.desk) if self.worklist else [self.expected(row) for row in rows]
        before, began = self.job.saved(self.desk), time.monotonic()
        done = self.lea("run", self.task, "--unattended", "--json", *words)
        seconds = time.monotonic() - began
        (self.out / f"{label}.log").write_text(done.stderr)
        self.desk.settle(1)
        self.desk.screenshot(self.out / f"{label}.png")
        after = self.job.saved(self.desk)
        (self.out / f"{label}.json").write_text(
            done.stdout + json.dumps({"saved": after, "seconds": seconds}, ensure_ascii=False)
        )
        new = after[len(before) :]
        # The rows of a worklist may be done in any order.
        asked = tally(new) <= tally(wanted) if self.worklist else new == wanted[: len(new)]
        whole = len(new) == len(wanted)
        if after[: len(before)] != before or not asked or (done.returncode == 0 and not whole):
            return "WRONG"
        if done.returncode == 0:
            self.seconds.append(seconds / len(wanted))
            self.timelines.append({part: time / len(wanted) for part, time in timeline(done.stdout, seconds).items()})
        return "right" if done.returncode == 0 else "unsure" if whole else "stopped"

    def results(self) -> list[str]:
        if (why := self.watch() if self.args.watch else self.teach()) or self.args.check:
            return [why or "right"]
        names = self.names()
        if lacking := [key for key, name in names.items() if name is None]:
            # A routine's own values are those of no one time.
            again = [] if self.args.watch else ["as taught: " + self.replay("as-taught", [self.job.TAUGHT])]
            return ["no parameter for " + ", ".join(lacking), *again]
        singles, batch = (
            (self.job.RUNS[:2], self.job.RUNS[2:]) if getattr(self.job, "LOOPS", False) else (self.job.RUNS, [])
        )
        if self.args.runs or self.args.watch:
            singles, batch = self.job.RUNS[: self.args.runs or 1], []
        results = [
            self.replay(f"run{n}", [row], *([] if self.worklist else self.settings(row)))
            for n, row in enumerate(singles, 1)
        ]
        if batch:
            results.append(self.replay("batch", batch, *self.batch(batch)))
        return results


def main() -> None:
    args = parser.parse_args()
    score, seconds = {"jobs": 0, "right": 0, "wrong": 0, "broken": 0, "parameters": 0, "unnamed": 0}, []
    for path in sorted(args.jobs.glob("[a-z]*.py")):
        if args.names and path.stem not in args.names:
            continue
        notes = ""
        try:
            job = prepared(path, VNC * args.vnc + RDP * args.rdp + [FIREFOX] * args.firefox)
            with RdpDesk() if args.rdp else Desk() as desk:
                results = (trial := Trial(path.stem, job, desk, args)).results()
            score["parameters"] += len(trial.learnt)
            score["unnamed"] += len(trial.unnamed())
            seconds += trial.seconds
            notes = f"  [{min(trial.seconds):.1f} s]" if trial.seconds else ""
            notes += f"  unnamed: {', '.join(trial.unnamed())}" if trial.unnamed() else ""
            if args.timeline and trial.timelines:
                notes += "  " + ", ".join(f"{part} {time:.2f}" for part, time in trial.timelines[-1].items())
        except Exception as error:
            traceback.print_exc()
            results = [f"broken: {error}"]
        score["jobs"] += 1
        score["right"] += set(results) == {"right"}
        score["wrong"] += any("WRONG" in result for result in results)
        score["broken"] += results[0].startswith("broken")
        print(f"{path.stem:26} {'; '.join(results)}{notes}", flush=True)
    print(json.dumps(score | {"median_seconds": round(statistics.median(seconds or [0]), 1)}))


if __name__ == "__main__":
    main()
