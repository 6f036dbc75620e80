"""Headless Wayland desktops with Xwayland and a French keyboard. The person's input enters by the compositor alone."""

import json
import os
import shutil
import socket
import struct
import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from _azerty import ALT_GR, CAPS_LOCK, SHIFT, strokes
from desk import Desk, Point, wait_for

WIDTH, HEIGHT = 1600, 900
# A compositor takes the codes of linux/input-event-codes.h. X11 adds 8 to those of the keys.
X11_OFFSET, LEFT_BUTTON = 8, 272


class Compositor(ABC):
    """Runs among the processes of `desk`. `env` is what a program needs to open a window on it."""

    PACKAGES: list[str]
    # Whether the keys go to the window under the pointer.
    FOLLOWS_POINTER = False
    env: dict[str, str]
    process: subprocess.Popen

    @abstractmethod
    def __init__(self, desk: Desk) -> None: ...

    @abstractmethod
    def key(self, code: int, down: bool) -> None:
        """`code` is an X11 keycode."""

    @abstractmethod
    def button(self, down: bool) -> None: ...

    @abstractmethod
    def move(self, point: Point) -> None: ...

    @abstractmethod
    def put(self, title: str, corner: Point) -> bool:
        """Moves the window whose title holds `title`, if there is one."""

    @abstractmethod
    def screenshot(self, path: Path | str) -> None: ...

    def close(self) -> None:
        """Lets the compositor end Xwayland. Ended together with it, sway may start another, which then stays."""
        self.process.terminate()
        self.process.wait(30)

    def press(self, character: str) -> None:
        for stroke in strokes(character):
            chord = list(map(int, stroke.split("+")))
            for code in chord:
                self.key(code, True)
            time.sleep(0.02)
            for code in reversed(chord):
                self.key(code, False)
            time.sleep(0.07)

    def click(self, point: Point) -> None:
        for step in ((point[0] + 9, point[1] + 5), point):
            self.move(step)
            time.sleep(0.15)
        for down in (True, False):
            self.button(down)
            time.sleep(0.05)


class Gnome(Compositor):
    PACKAGES = ["gnome-shell", "libglib2.0-bin"]
    REMOTE = "org.gnome.Mutter.RemoteDesktop"
    SETTINGS = """[org/gnome/desktop/input-sources]
sources=[('xkb', 'fr')]
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
"""

    def __init__(self, desk: Desk) -> None:
        from gi.repository import Gio

        settings, system = desk.folder / ".config/glib-2.0/settings/keyfile", desk.folder / "system-bus"
        settings.parent.mkdir(parents=True)
        settings.write_text(self.SETTINGS)
        # The shell needs a system bus, and must not take the machine's own seat.
        desk.start("dbus-daemon", "--session", "--nofork", f"--address=unix:path={system}")
        wait_for(system.exists, what="the system bus")
        self.env = {"XDG_CURRENT_DESKTOP": "GNOME", "XDG_SESSION_TYPE": "wayland", "WAYLAND_DISPLAY": "wayland-0"}
        # Unsafe mode lets this script place windows and take screenshots. Léa uses neither.
        options = f"--headless --wayland --unsafe-mode --virtual-monitor {WIDTH}x{HEIGHT}"
        own = {"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={system}", "GSETTINGS_BACKEND": "keyfile"}
        self.process = desk.start("gnome-shell", *options.split(), env=self.env | own)
        # The shell takes its own name before it can answer, and this one after.
        desk.call("gdbus", "wait", "--session", "--timeout", 120, "org.gnome.Shell.Screenshot").check_returncode()
        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        self.bus = Gio.DBusConnection.new_for_address_sync(desk.env["DBUS_SESSION_BUS_ADDRESS"], flags)
        wait_for(lambda: self.evaluate("Main.layoutManager._startingUp === false"), 120, "GNOME Shell")
        self.env |= {name: self.evaluate(f"imports.gi.GLib.getenv('{name}')") for name in ("DISPLAY", "XAUTHORITY")}
        (self.session,) = self.send(self.REMOTE, "CreateSession")
        self.notify("Start")
        # Mutter makes each virtual device at its first event, which programs are then too late to hear.
        self.key(SHIFT, True)
        self.key(SHIFT, False)
        self.move((WIDTH // 2, HEIGHT - 1))
        self.evaluate("Main.overview.hide()")

    def send(self, name: str, method: str, types: str = "", *values: object, path: str = "", part: str = "") -> Any:
        from gi.repository import GLib

        path, arguments = path or "/" + name.replace(".", "/"), GLib.Variant(f"({types})", values)
        return self.bus.call_sync(name, path, name + part, method, arguments, None, 0, 60_000).unpack()

    def notify(self, method: str, types: str = "", *values: object) -> None:
        self.send(self.REMOTE, method, types, *values, path=self.session, part=".Session")

    def evaluate(self, script: str) -> Any:
        done, result = self.send("org.gnome.Shell", "Eval", "s", script)
        if not done:
            raise RuntimeError(f"GNOME Shell refused {script}: {result}")
        return json.loads(result or "null")

    def key(self, code: int, down: bool) -> None:
        self.notify("NotifyKeyboardKeycode", "ub", code - X11_OFFSET, down)

    def button(self, down: bool) -> None:
        self.notify("NotifyPointerButton", "ib", LEFT_BUTTON, down)

    def move(self, point: Point) -> None:
        # An absolute move would need a screen cast, and so PipeWire.
        x, y, _ = self.evaluate("global.get_pointer()")
        self.notify("NotifyPointerMotionRelative", "dd", point[0] - x, point[1] - y)
        wait_for(lambda: tuple(self.evaluate("global.get_pointer()")[:2]) == point, 10, "the pointer")

    def put(self, title: str, corner: Point) -> bool:
        script = f"""global.get_window_actors().filter(actor => actor.visible).map(actor => actor.meta_window)
            .filter(window => window.title?.includes({json.dumps(title)}))
            .map(window => window.move_frame(true, {corner[0]}, {corner[1]})).length"""
        return bool(self.evaluate(script))

    def screenshot(self, path: Path | str) -> None:
        self.send("org.gnome.Shell.Screenshot", "Screenshot", "bbs", True, False, str(Path(path).resolve()))


class Sway(Compositor):
    """The person's keyboard and mouse are a Wayland client: wtype would make up a layout, with no dead keys."""

    PACKAGES = ["sway", "grim", "x11-xserver-utils"]
    FOLLOWS_POINTER = True
    CONFIG = f"""output * resolution {WIDTH}x{HEIGHT}
xwayland force
input * xkb_layout fr
for_window [title=".*"] floating enable
exec xhost +si:localuser:root && env > "$HOME/new" && mv "$HOME/new" "$HOME/env"
"""
    KEYMAP = b"""xkb_keymap { xkb_keycodes { include "evdev+aliases(azerty)" }; xkb_types { include "complete" };
        xkb_compat { include "complete" }; xkb_symbols { include "pc+fr+inet(evdev)" }; };\0"""
    MODIFIERS = {SHIFT: 1, CAPS_LOCK: 2, ALT_GR: 128}
    # The numbers of the client's objects, in the order in which it makes them.
    DISPLAY, REGISTRY, CALLBACK, SEAT, KEYBOARDS, POINTERS, KEYBOARD, POINTER = range(1, 9)

    def __init__(self, desk: Desk) -> None:
        self.desk, self.held, self.locked, home = desk, 0, 0, desk.folder / "sway"
        home.mkdir(0o700)
        (home / "config").write_text(self.CONFIG)
        account = []
        # sway refuses root.
        if os.geteuid() == 0:
            desk.folder.chmod(0o711)
            shutil.chown(home, "nobody")
            # Left to sway, the folder of all X servers would belong to that account.
            desk.call("mkdir", "-p", "-m", "1777", "/tmp/.X11-unix")
            account = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        own = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        own |= {"HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
        self.process = desk.start(*account, "sway", "-c", home / "config", env=own)
        wait_for((home / "env").exists, what="sway")
        told = dict(line.split("=", 1) for line in (home / "env").read_text().splitlines())
        self.env = {name: told[name] for name in ("DISPLAY", "SWAYSOCK")}
        self.env |= {"XDG_CURRENT_DESKTOP": "sway", "XDG_SESSION_TYPE": "wayland"}
        self.env["WAYLAND_DISPLAY"] = str(home / told["WAYLAND_DISPLAY"])
        self.plug_in()

    def plug_in(self) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(self.env["WAYLAND_DISPLAY"])
        self.send(self.DISPLAY, 1, self.REGISTRY)
        self.send(self.DISPLAY, 0, self.CALLBACK)
        events, offered = self.socket.makefile("rb"), {}
        while (header := struct.unpack("IHH", events.read(8)))[0] == self.REGISTRY:
            body = events.read(header[2] - 8)
            offered[body[8:].partition(b"\0")[0]] = body[:-4]
        for number, interface in (
            (self.SEAT, b"wl_seat"),
            (self.KEYBOARDS, b"zwp_virtual_keyboard_manager_v1"),
            (self.POINTERS, b"zwlr_virtual_pointer_manager_v1"),
        ):
            # A request to bind starts as the offer does, with a number and a name. Version 1 follows.
            self.send(self.REGISTRY, 0, *memoryview(offered[interface]).cast("I"), 1, number)
        self.send(self.KEYBOARDS, 0, self.SEAT, self.KEYBOARD)
        self.send(self.POINTERS, 0, self.SEAT, self.POINTER)
        with open(os.memfd_create("keymap"), "wb", buffering=0) as keymap:
            self.send(self.KEYBOARD, 0, 1, keymap.write(self.KEYMAP), files=(keymap.fileno(),))

    def send(self, target: int, request: int, *words: int, files: tuple[int, ...] = ()) -> None:
        message = struct.pack(f"IHH{len(words)}I", target, request, 8 + 4 * len(words), *words)
        socket.send_fds(self.socket, [message], files)

    def send_event(self, target: int, request: int, *words: int) -> None:
        self.send(target, request, int(time.monotonic() * 1000) % 2**32, *words)
        if target == self.POINTER:
            # The end of a frame.
            self.send(target, 4)

    def key(self, code: int, down: bool) -> None:
        self.send_event(self.KEYBOARD, 1, code - X11_OFFSET, down)
        # A virtual keyboard must tell its own modifiers.
        if code in self.MODIFIERS:
            self.held ^= self.MODIFIERS[code]
            self.locked ^= self.MODIFIERS[code] if code == CAPS_LOCK and down else 0
            self.send(self.KEYBOARD, 2, self.held, 0, self.locked, 0)

    def button(self, down: bool) -> None:
        self.send_event(self.POINTER, 2, LEFT_BUTTON, down)

    def move(self, point: Point) -> None:
        self.send_event(self.POINTER, 1, *point, WIDTH, HEIGHT)

    def put(self, title: str, corner: Point) -> bool:
        command = f'[title="{title}"] move position {corner[0]} {corner[1]}'
        return self.desk.call("swaymsg", command, env=self.env).returncode == 0

    def screenshot(self, path: Path | str) -> None:
        self.desk.call("grim", "-c", Path(path).resolve(), env=self.env).check_returncode()
