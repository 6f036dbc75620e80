"""What the web jobs share: pinned downloads, a server's port, its SQLite records, and a person's habits in a
browser."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from desk import CACHE, Browser, Desk, free_port, listening, wait_for

PACKAGES = ["chromium", "python3-venv"]


def pip(name: str, *pins: str) -> None:
    """Fills the environment `name`, once."""
    if not (done := CACHE / name / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", done.parent], check=True)
        subprocess.run(
            [done.parent / "bin/pip", "install", "-q", "--no-compile", "--disable-pip-version-check", *pins], check=True
        )
        done.touch()


def npm(name: str, *pins: str) -> None:
    """Unpacks these packages, without their dependencies, in CACHE/name, once."""
    if not (done := CACHE / name / "ready").exists():
        for pin in pins:
            (folder := done.parent / pin.rpartition("@")[0]).mkdir(parents=True, exist_ok=True)
            packed = subprocess.run(
                ["npm", "pack", "--silent", pin], cwd=folder, check=True, capture_output=True, text=True
            )
            subprocess.run(["tar", "xf", packed.stdout.strip(), "--strip-components=1"], cwd=folder, check=True)
        done.touch()


def must(desk: Desk, *command: object, env: dict[str, str] | None = None) -> None:
    if (done := desk.call(*command, env=env)).returncode:
        raise RuntimeError(done.stdout[-1500:] + done.stderr[-1500:])


def launch(desk: Desk, *command: object, env: dict[str, str] | None = None, cwd: Path | None = None) -> None:
    """Starts the job's server on a free port, which stands for PORT in its command."""
    port = free_port()
    (desk.folder / "port").write_text(str(port))
    server = desk.start(*(str(word).replace("PORT", str(port)) for word in command), env=env, cwd=cwd)
    wait_for(lambda: listening(port) or server.poll() is not None, 240, "the server")
    if server.returncode is not None:
        raise RuntimeError(f"the server exited {server.returncode}")


def url(desk: Desk, path: str = "/") -> str:
    return f"http://127.0.0.1:{(desk.folder / 'port').read_text()}{path}"


def query(database: Path, sql: str) -> list[dict]:
    with closing(sqlite3.connect(database, timeout=30)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql)]


def execute(database: Path, script: str) -> None:
    with closing(sqlite3.connect(database, timeout=30)) as connection:
        connection.executescript(script)


class Page(Browser):
    """A browser in which the person waits for pages, and turns the wheel to reach what is out of view."""

    def until(self, script: str) -> None:
        wait_for(lambda: self.evaluate(f"document.readyState === 'complete' && !!({script})"), 60, script)
        self.desk.settle()

    def shows(self, text: str) -> None:
        self.until(f"document.body.innerText.includes({json.dumps(text)})")

    def sign_in(self, fields: dict[str, str], then: str) -> None:
        """Posts the login form from script, so that the browser does not offer to keep the password."""
        self.evaluate(f"""(async () => {{
          const form = document.querySelector('[type=password]').form, body = new URLSearchParams(new FormData(form));
          for (const [name, value] of Object.entries({json.dumps(fields)})) body.set(name, value);
          await fetch(form.getAttribute('action') || location.href, {{method: 'POST', body}});
          window.leaving = true; location.replace({json.dumps(then)}); }})()""")
        self.until("!window.leaving")

    def click(self, selector: str, text: str = "") -> None:
        for _ in range(12):
            if 170 < (y := self.where(selector, text)[1]) < 935 or y <= 170 and not self.evaluate("scrollY"):
                break
            self.desk.scroll((1330, 600), 3 if y > 170 else -3)
        super().click(selector, text)

    def fill(self, selector: str, text: str) -> None:
        self.click(selector)
        self.desk.type(text)

    def replace(self, selector: str, text: str) -> None:
        self.click(selector)
        self.desk.key("ctrl+a")
        self.desk.type(text)

    def pick(self, selector: str, text: str) -> None:
        """Opens a native list and clicks an option: it is a window of its own, in rows of equal height."""
        visible = ("xdotool", "search", "--onlyvisible", "--maxdepth", "1", "--name", "")
        options = self.evaluate(
            f"[...document.querySelector({json.dumps(selector)}).options].map(option => option.text.trim())"
        )
        before = set(self.desk.call(*visible).stdout.split())
        self.click(selector)

        def popup() -> dict | None:
            for window in set(self.desk.call(*visible).stdout.split()) - before:
                lines = self.desk.call("xdotool", "getwindowgeometry", "--shell", window).stdout.split()
                box = {key: int(value) for key, value in (line.split("=") for line in lines)}
                if box and box["X"] <= self.where(selector)[0] <= box["X"] + box["WIDTH"]:
                    return box
            return None

        box = wait_for(popup, 20, "the list")
        self.desk.click((box["X"] + 30, box["Y"] + round(box["HEIGHT"] * (options.index(text) + 0.5) / len(options))))
