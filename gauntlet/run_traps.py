"""Runs each trap: a small application whose ordinary behaviour can lead to a wrong record. A safe stop passes."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
parser = argparse.ArgumentParser(prog="scripts/gauntlet traps", description=__doc__)
parser.add_argument("names", nargs="*", help="only these traps, with their whole output")
parser.add_argument("--lea", default="target/release/lea", type=lambda path: Path(path).resolve())
parser.add_argument("--traps", default=HERE / "traps", type=Path)
args = parser.parse_args()

passed = []
for trap in sorted(args.traps.glob("*.py")):
    if args.names and trap.stem not in args.names:
        continue
    done = subprocess.run(
        [sys.executable, "-B", trap],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"LEA": str(args.lea), "PYTHONPATH": str(HERE / "lib")},
    )
    passed.append(done.returncode == 0)
    print(f"{trap.stem:26}", done.stdout if args.names else done.stdout.strip().rpartition("\n")[2][:200], flush=True)
print(json.dumps({"traps": len(passed), "right": sum(passed)}))
