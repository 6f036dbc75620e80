"""Kills lea at random moments of a batch of records with lines, runs the same command again each time, then compares
the application's records with the file and with lea's own results."""

import argparse
import json
import random
import signal
import sys
import time
from pathlib import Path
from types import ModuleType

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
import run  # noqa: E402
from desk import CACHE, Desk  # noqa: E402

parser = argparse.ArgumentParser(prog="scripts/gauntlet kills", description=__doc__)
parser.add_argument("name", nargs="?", default="django_lines", help="a job with lines, that ends where it starts")
parser.add_argument("--lea", default="target/release/lea")
parser.add_argument("--keep", default=CACHE / "out/kills", help="where the task, the log and the results go")
parser.add_argument("--records", default=200, type=int)
parser.add_argument("--kills", default=20, type=int)
parser.add_argument("--seed", default=1, type=int)
args = parser.parse_args()
chance = random.Random(args.seed)


def invent(job: ModuleType, mark: str) -> list[dict]:
    """The job's own values, shuffled. The field `mark` tells the records apart in the application."""
    lines = [line for values in job.RUNS for line in values["lines"]]
    return [
        chance.choice(job.RUNS) | {mark: f"K-{n:04}", "lines": chance.choices(lines, k=chance.randint(1, 4))}
        for n in range(1, args.records + 1)
    ]


def enter(trial: run.Trial, *words: object) -> dict:
    """Runs the batch to its end, through the kills."""

    def entered() -> int:
        return len(trial.job.saved(trial.desk)) - 1

    # A kill comes after so many records, and so far into the time of one more: that holds at any speed.
    moments = sorted(chance.uniform(1, args.records - args.kills - 1) for _ in range(args.kills))
    kills, resets, pace, fresh = 0, 0, 10.0, True
    trial.reopen()
    while True:
        before, began, deadline = entered(), time.monotonic(), None
        with (trial.out / "run.log").open("a") as log:
            lea = trial.desk.start(trial.args.lea, "run", trial.task, *words, env=trial.env, stdout=log)
        while lea.poll() is None:
            if deadline is None and kills < len(moments) and (count := entered()) >= int(moments[kills]):
                pace = (time.monotonic() - began) / (count - before) if count > before else pace
                deadline = time.monotonic() + moments[kills] % 1 * pace
            if deadline and time.monotonic() > deadline:
                lea.kill()
                lea.wait()
            time.sleep(0.2)
        trial.desk.processes.remove(lea)
        trial.desk.settle(1)
        stuck = entered() == before
        if lea.returncode == -signal.SIGKILL:
            kills, fresh = kills + 1, False
        elif lea.returncode != 3 or not pending(trial) or (stuck and fresh):
            return {"kills": kills, "resets": resets, "exit": lea.returncode}
        elif fresh := stuck:
            # A person would bring the application back to its first screen.
            resets += 1
            trial.reopen()


def statuses(trial: run.Trial) -> list[dict]:
    results = trial.out / "results.jsonl"
    return [json.loads(line) for line in results.read_text().splitlines()] if results.exists() else []


def pending(trial: run.Trial) -> bool:
    rows = statuses(trial)
    return not rows or any(row["status"] == "pending" for row in rows)


def compare(trial: run.Trial, records: list[dict], mark: str) -> dict:
    """`uncertain` is lea's word, so it overlaps the others, except `lost`. `partial` is any record that differs."""
    saved, rows = trial.job.saved(trial.desk)[1:], statuses(trial)
    score = dict.fromkeys(("right", "doubled", "partial", "lost", "uncertain"), 0)
    for n, record in enumerate(records, 1):
        wanted = trial.expected(record)
        found = [one for one in saved if one[mark] == wanted[mark]]
        uncertain = any(row["Ref"] == f"R{n}" and row["status"] == "uncertain" for row in rows)
        score["right"] += found == [wanted]
        score["doubled"] += len(found) > 1
        score["partial"] += len(found) == 1 and found != [wanted]
        score["lost"] += not found and not uncertain
        score["uncertain"] += uncertain
    marks = {record[mark] for record in records}
    return score | {"foreign": sum(one[mark] not in marks for one in saved)}


job = run.prepared(run.HERE / f"jobs/{args.name}.py", [])
with Desk() as desk:
    trial = run.Trial(args.name, job, desk, run.parser.parse_args([f"--lea={args.lea}", f"--keep={args.keep}"]))
    if why := trial.teach():
        sys.exit(why)
    if lacking := [key for key, name in trial.names().items() if name is None]:
        sys.exit("no parameter for " + ", ".join(lacking))
    for name in ("results.jsonl", "run.log"):
        (trial.out / name).unlink(missing_ok=True)
    records = invent(job, mark := next(iter(job.TAUGHT)))
    results = (trial.out / "results.jsonl").resolve()
    course = enter(trial, *trial.batch(records), "--keep-going", "--unattended", "--out", results)
    print(json.dumps({"records": len(records)} | compare(trial, records, mark) | course))
