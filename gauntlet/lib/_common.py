"""What several desktop jobs need: a French locale, and a look into an SQLite file."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from desk import CACHE

FRENCH = {"LOCPATH": str(CACHE / "locales"), "LANG": "fr_FR.UTF-8"}


def make_french() -> None:
    if not (locale := CACHE / "locales/fr_FR.UTF-8").exists():
        locale.parent.mkdir(exist_ok=True)
        subprocess.run(["localedef", "-i", "fr_FR", "-f", "UTF-8", locale], check=True)


def query(path: Path, sql: str) -> list[dict]:
    with closing(sqlite3.connect(path, timeout=30)) as base, base:
        base.row_factory = sqlite3.Row
        return [dict(row) for row in base.execute(sql)]


def put(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
