"""Has lea copy a table of known data out of real software, from pixels alone, and compares each cell."""

import argparse
import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
import unicodedata
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from types import ModuleType

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "lib"))
from _tables import Row  # noqa: E402
from desk import CACHE, Desk  # noqa: E402
from run import BASE, install, load  # noqa: E402

FLAG = "[?]"
SCALED, SIZES = "tk_stock", (1_000, 10_000)
COUNTS = (
    "expected found missed doubled stray out_of_order wrong_headers cells exact flagged flagged_right flagged_cut "
    "wrong wrong_with_digit"
).split()
LINE = (
    "rows {found}/{expected}, missed {missed}, doubled {doubled}, stray {stray}, out of order {out_of_order}; "
    "wrong headers {wrong_headers}; exact {exact}/{cells}, flagged {flagged} ({flagged_right} right, "
    "{flagged_cut} cut off), wrong {wrong} ({wrong_with_digit} with a digit)"
)


def tidy(text: str) -> str:
    # Gnumeric draws a true minus sign where the data has a hyphen.
    return " ".join(unicodedata.normalize("NFC", text).replace("\N{MINUS SIGN}", "-").split())


def bare(text: str) -> str:
    return tidy(text.removeprefix(FLAG))


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def pair_headers(wanted: list[str], got: list[str]) -> dict[str, str]:
    """Lea's header for each expected one. A misread header still pairs, or it would hide how its cells were read."""
    scores = [(likeness(one.casefold(), bare(other).casefold()), one, other) for one in wanted for other in got]
    pairs: dict[str, str] = {}
    for score, one, other in sorted(scores, reverse=True):
        if score >= 0.6 and one not in pairs and other not in pairs.values():
            pairs[one] = other
    return pairs


def pair_rows(wanted: list[str], got: list[str]) -> list[list[int]]:
    """For each row found, the expected rows that it is most like: several if they are identical, none for a stray."""
    places, holders = defaultdict(list), defaultdict(list)
    for n, text in enumerate(wanted):
        places[text].append(n)
    for text in places:
        for word in set(text.split()):
            holders[word].append(text)

    def nearest(text: str) -> list[int]:
        # Rare words give the candidates: comparing every pair of 10,000 rows would take hours.
        votes = Counter(other for word in text.split() if len(holders[word]) <= 200 for other in holders[word])
        score, best = max(((likeness(text, other), other) for other, _ in votes.most_common(5)), default=(0, ""))
        return places[best] if score >= 0.6 else []

    return [places.get(text) or nearest(text) for text in got]


def compare(wanted: list[Row], got: list[Row], cut: set[str]) -> tuple[Counter[str], list[str]]:
    """The counts, and a line for each fault. Cells are counted in the rows that were found, once each."""
    count, faults = Counter(expected=len(wanted), found=len(got)), []

    def fault(kind: str, text: str) -> None:
        count[kind] += 1
        faults.append(f"{kind.replace('_', ' '):13} {text}")

    headers, theirs = list(wanted[0]), list(dict.fromkeys(key for row in got for key in row))
    pairs = pair_headers(headers, theirs)
    for header in headers if got else ():
        if tidy(pairs.get(header, "")).casefold() != header.casefold():
            fault("wrong_headers", f"{header!r}: got {pairs.get(header) or theirs!r}")
    # With a column missing, the others may hold its text, and so help to tell the row.
    keys = [pairs[header] for header in headers] if len(pairs) == len(headers) else theirs
    likes = pair_rows(
        [tidy(" ".join(row.values())) for row in wanted],
        [tidy(" ".join(bare(row.get(key, "")) for key in keys)) for row in got],
    )
    left, last = set(range(len(wanted))), -1
    for line, (row, like) in enumerate(zip(got, likes, strict=True), 1):
        if (n := next((n for n in like if n in left), None)) is None:
            fault("doubled" if like else "stray", f"line {line}: {row}")
            continue
        left.remove(n)
        if n < last:
            fault("out_of_order", f"row {n + 1} comes after row {last + 1}")
        last = n
        for header, value in wanted[n].items():
            text = row.get(pairs[header], "") if header in pairs else ""
            is_right, where = bare(text) == tidy(value), f"row {n + 1}, {header}: {value!r}, got {text!r}"
            count["cells"] += 1
            if text.startswith(FLAG):
                fault("flagged", where + " (cut off)" * (value in cut))
                count["flagged_right"] += is_right
                count["flagged_cut"] += value in cut
            elif is_right:
                count["exact"] += 1
            else:
                fault("wrong", where)
                count["wrong_with_digit"] += any(map(str.isdigit, value + text))
    for n in sorted(left):
        fault("missed", f"row {n + 1}: {wanted[n]}")
    return count, faults


def extract(lea: Path, case: ModuleType, desk: Desk, out: Path) -> tuple[int, float, float]:
    """Lea's exit status, seconds and peak memory in MiB. Linux never gives a peak below this script's own."""
    env = desk.env | {"LEA_HOME": str(desk.folder / "lea"), "LEA_ACCESSIBILITY": "off"}
    env |= {name: value for name, value in os.environ.items() if name == "LEA_LOG"}
    turn = ["--next", case.NEXT] if hasattr(case, "NEXT") else []
    with (out / "stdout.txt").open("w") as stdout, (out / "stderr.txt").open("w") as stderr:
        began = time.monotonic()
        process = subprocess.Popen(
            [lea, "extract", case.WINDOW, "--out", out / "out.jsonl", *turn, "--json"],
            env=env,
            cwd=desk.folder,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
    # Not `process.kill`, which may reap the process before `wait4` does.
    limit = threading.Timer(300 + len(case.ROWS) / 2, os.kill, (process.pid, signal.SIGKILL))
    limit.daemon = True
    limit.start()
    _, status, usage = os.wait4(process.pid, 0)
    limit.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, time.monotonic() - began, usage.ru_maxrss / 1024


def measure(name: str, case: ModuleType, args: argparse.Namespace) -> tuple[str, dict[str, float]]:
    """The case's line, and what it adds to the totals."""
    (out := args.keep / name).mkdir(parents=True, exist_ok=True)
    for old in ("first.png", "last.png", "out.jsonl", "stdout.txt", "stderr.txt", "wrong.txt"):
        (out / old).unlink(missing_ok=True)
    (out / "expected.jsonl").write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in case.ROWS))
    install(BASE + case.PACKAGES)
    CACHE.mkdir(exist_ok=True)
    getattr(case, "prepare", lambda: None)()
    with Desk() as desk:
        case.start(desk)
        desk.window(case.WINDOW)
        desk.settle(1)
        desk.screenshot(out / "first.png")
        if args.check:
            return f"opened, {len(case.ROWS)} rows", {"expected": len(case.ROWS)}
        status, seconds, memory = extract(args.lea, case, desk, out)
        desk.screenshot(out / "last.png")
    written = (out / "out.jsonl").read_bytes() if (out / "out.jsonl").exists() else b""
    count, faults = compare(case.ROWS, list(map(json.loads, written.splitlines())), getattr(case, "CUT", set()))
    (out / "wrong.txt").write_text("".join(fault + "\n" for fault in faults))
    line = f"{LINE.format_map(count)}; {seconds:.1f} s, {count['found'] / seconds:.1f} rows/s"
    line += f", peak {memory:.0f} MiB" * args.scale
    line += {0: "", 3: "; stopped", -signal.SIGKILL: "; killed"}.get(status, f"; exit {status}")
    return line, {**count, "done": status == 0, "seconds": seconds}


def main() -> None:
    paths = {path.stem: path for path in sorted((HERE / "tables").glob("[a-z]*.py"))}
    parser = argparse.ArgumentParser(prog="scripts/gauntlet tables", description=__doc__)
    parser.add_argument("names", nargs="*", help="only these cases")
    parser.add_argument("--lea", default="target/release/lea", type=lambda path: Path(path).resolve())
    parser.add_argument("--keep", default=CACHE / "out", type=lambda path: Path(path).resolve(), help="for the output")
    parser.add_argument("--check", action="store_true", help="only opens each table: shows that a case itself works")
    parser.add_argument("--held-out", action="store_true", help="also the cases that lea is not tuned on")
    parser.add_argument("--scale", action="store_true", help=f"only {SCALED}, with 1,000 and with 10,000 rows")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in paths]:
        parser.error(f"no case is called {', '.join(unknown)}")
    if args.scale and args.names:
        parser.error("--scale takes no names")

    if args.scale:
        cases = {f"{SCALED}-{size}": load(paths[SCALED]) for size in SIZES}
        for case, size in zip(cases.values(), SIZES, strict=True):
            vars(case)["ROWS"] = case.rows(size)
    else:
        cases = {name: load(paths[name]) for name in args.names or paths}
    totals: dict[str, float] = dict.fromkeys(["cases", "done", "broken", *COUNTS, "seconds"], 0)
    for name, case in cases.items():
        if getattr(case, "HELD_OUT", False) and not (args.names or args.held_out):
            continue
        try:
            line, counts = measure(name, case, args)
        except Exception as error:
            traceback.print_exc()
            line, counts = f"broken: {error}", {"broken": 1}
        for key, value in (counts | {"cases": 1}).items():
            totals[key] += value
        print(f"{name:22} {line}", flush=True)
    totals["rows_a_second"] = totals["found"] / (totals["seconds"] or 1)
    print(json.dumps({key: round(value, 1) for key, value in totals.items()}))


if __name__ == "__main__":
    main()
