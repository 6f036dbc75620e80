"""Seconds from Finish to the saved task, after a person has done a job again and again for ten minutes."""

import argparse
import itertools
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
import run  # noqa: E402
from desk import Desk  # noqa: E402

parser = argparse.ArgumentParser(prog="scripts/gauntlet recording", description=__doc__)
parser.add_argument("name", nargs="?", default="redmine_demande", help="a job that ends where it began")
parser.add_argument("--lea", default="target/release/lea", type=lambda path: Path(path).resolve())
parser.add_argument("--minutes", default=10, type=float)
# A trial also reads the options of run.py.
args = argparse.Namespace(**vars(run.parser.parse_args([])) | vars(parser.parse_args()))
job = run.prepared(run.HERE / f"jobs/{args.name}.py", [])
with Desk() as desk:
    trial = run.Trial(args.name, job, desk, args)
    app = trial.reopen()
    recorder = desk.start(args.lea, "record", "job", *trial.windows, "--json", env=trial.env, stdout=subprocess.PIPE)
    assert recorder.stdout and b'"recording"' in recorder.stdout.readline()
    end = time.monotonic() + args.minutes * 60
    for values in itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(job.RUNS)):
        vars(job)["TAUGHT"] = values
        job.demonstrate(desk, app)
    desk.settle(1)
    finished = time.monotonic()
    recorder.send_signal(signal.SIGINT)
    output = recorder.communicate(timeout=600)[0]
    seconds = time.monotonic() - finished
    if recorder.returncode:
        sys.exit(output.decode())
    trial.read_task()
    print(json.dumps({"records": len(job.saved(desk)), "seconds": round(seconds, 1)}))
