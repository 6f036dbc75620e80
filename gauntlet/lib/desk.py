"""A private X11 desktop on which a script plays the person."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from _browser import Browser
from _waiting import free_port, listening, wait_for

__all__ = ["CACHE", "Browser", "Desk", "Point", "clicks", "end", "free_port", "listening", "wait_for"]

Point = tuple[int, int]
CACHE = Path(os.environ.get("GAUNTLET_CACHE", Path(tempfile.gettempdir(), "lea-gauntlet")))
# Only these fonts are visible, so that a demonstration's coordinates hold on every machine.
FONTS = """<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir><dir>/usr/share/fonts/truetype/liberation</dir>
<cachedir>{cache}</cachedir><include ignore_missing="yes">/etc/fonts/conf.d</include></fontconfig>"""


def clicks(button: int, times: int, milliseconds: int) -> list[object]:
    return ["click", "--repeat", times, "--delay", milliseconds, button]


def end(process: subprocess.Popen) -> None:
    """Ends a process that `Desk.start` began, with its children."""
    for sent in (signal.SIGTERM, signal.SIGKILL):
        try:
            os.killpg(process.pid, sent)
            process.wait(5)
            return
        except ProcessLookupError:
            return
        except subprocess.TimeoutExpired:
            pass


class Desk:
    """Xvfb, Openbox, a session bus and an empty home. `folder` lasts for the whole job."""

    # The program that `Browser` opens.
    browser = "chromium"

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="gauntlet-"))
        self.processes: list[subprocess.Popen] = []
        (self.folder / "fonts.conf").write_text(FONTS.format(cache=CACHE / "fontconfig"))
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "FONTCONFIG_FILE": str(self.folder / "fonts.conf"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/bus",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        }
        self.env["DISPLAY"] = self.display()
        # The display at which the person sits.
        self.seat = {"DISPLAY": self.env["DISPLAY"]}

        self.start("dbus-daemon", "--session", "--nofork", "--address=" + self.env["DBUS_SESSION_BUS_ADDRESS"])
        wait_for((self.folder / "bus").exists, what="the session bus")

    def display(self) -> str:
        options = "-displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset"
        return self.manage(self.start("Xvfb", *options.split(), stdout=subprocess.PIPE))

    def manage(self, server: subprocess.Popen) -> str:
        """Starts Openbox on an X server that prints its number, and gives the display's name."""
        assert server.stdout
        env = {"DISPLAY": ":" + server.stdout.readline().decode().strip()}
        self.start("openbox", env=env)
        ready = ("xprop", "-root", "_NET_SUPPORTING_WM_CHECK")
        wait_for(lambda: "window id" in self.call(*ready, env=env).stdout, what="Openbox")
        # Keys for the accented letters of the jobs: xdotool loses those that it must bind as it types.
        self.call("setxkbmap", "fr", env=env)
        return env["DISPLAY"]

    def sit_at_viewer(self, title: str) -> None:
        """Moves the person to another display, which a VNC viewer with JPEG compression fills."""
        port, self.seat = free_port(), {"DISPLAY": self.display()}
        server = "-localhost -noipv6 -no6 -nopw -forever -nocursor -xkb -nonap -noscr -nowf -sb 0 -wait 20 -defer 10"
        self.start("x11vnc", *server.split(), "-rfbport", port, "-desktop", title)
        wait_for(lambda: listening(port), what="the VNC server")
        viewer = "-AutoSelect=0 -PreferredEncoding=Tight -QualityLevel=6 -RemoteResize=0 -MenuKey= -FullScreen"
        self.start("xtigervncviewer", *viewer.split(), "-FullscreenSystemKeys=0", f"127.0.0.1::{port}", env=self.seat)
        wait_for(lambda: self.call("xdotool", "search", "--name", title, env=self.seat).stdout, what="the viewer")

    def act(self, *words: object) -> None:
        self.call("xdotool", *words, env=self.seat)
        self.settle()

    def __enter__(self) -> "Desk":
        return self

    def __exit__(self, *_: object) -> None:
        self.close_since(0)
        shutil.rmtree(self.folder, ignore_errors=True)

    def close_since(self, count: int) -> None:
        while len(self.processes) > count:
            end(self.processes.pop())

    def start(
        self,
        *command: object,
        env: dict[str, str] | None = None,
        cwd: Path | None = None,
        stdout: Any = subprocess.DEVNULL,
    ) -> subprocess.Popen:
        process = subprocess.Popen(
            list(map(str, command)),
            env=self.env | (env or {}),
            cwd=cwd or self.folder,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.processes.append(process)
        return process

    def call(
        self, *command: object, env: dict[str, str] | None = None, seconds: float = 300
    ) -> subprocess.CompletedProcess:
        return subprocess.run(
            list(map(str, command)),
            env=self.env | (env or {}),
            cwd=self.folder,
            input="",
            capture_output=True,
            text=True,
            timeout=seconds,
        )

    def window(self, title: str) -> str:
        """Waits for a visible window whose title matches, and gives its number."""
        return wait_for(
            lambda: self.call("xdotool", "search", "--onlyvisible", "--name", title).stdout.split(), 120, title
        )[0]

    def place(self, title: str, x: int, y: int, width: int, height: int) -> None:
        window = self.window(title)
        self.call("xdotool", "windowsize", window, width, height, "windowmove", window, x, y, "windowactivate", window)
        self.settle()

    def settle(self, quiet: float = 0.5, seconds: float = 10) -> None:
        """Waits, as a person does, until the screen has changed by no more than a caret for a moment."""
        from PIL import ImageChops, ImageGrab

        deadline, last = time.monotonic() + seconds, ImageGrab.grab(xdisplay=self.seat["DISPLAY"])
        while time.monotonic() < deadline:
            time.sleep(quiet)
            now = ImageGrab.grab(xdisplay=self.seat["DISPLAY"])
            left, _, right, _ = ImageChops.difference(last, now).getbbox() or (0, 0, 0, 0)
            if right - left <= 12:
                return
            last = now

    def screenshot(self, path: Path | str) -> None:
        from PIL import ImageGrab

        ImageGrab.grab(xdisplay=self.seat["DISPLAY"]).save(path)

    def click(self, point: Point, button: int = 1, times: int = 1) -> None:
        x, y = point
        self.act(
            "mousemove", x + 9, y + 5, "sleep", "0.05", "mousemove", x, y, "sleep", "0.25", *clicks(button, times, 90)
        )

    def scroll(self, point: Point, notches: int) -> None:
        """Positive is down."""
        self.act("mousemove", *point, "sleep", "0.2", *clicks(5 if notches > 0 else 4, abs(notches), 80))

    def type(self, text: str) -> None:
        self.act("type", "--delay", "110", "--", text)

    def key(self, *keys: str) -> None:
        self.act("key", "--delay", "200", *keys)
