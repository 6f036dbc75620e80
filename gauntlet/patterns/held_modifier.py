"""A run starts while Ctrl is held, and the key is let go a little later; none may be down at the end."""

import ctypes

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"note": "Left at the desk"}
RUNS = [{"note": "Sam will take the two parcels now"}, {"note": "Wait at Gate 4 with the Paperwork"}]
SITE = Site(
    """<h2>Reception</h2><label>Note</label><input id=note><p><button onclick="save({note: note.value})">Save</button>"""
)
serve = SITE.serve


def start(desk: Desk) -> Browser:
    page = SITE.start(desk)
    if SITE.replay:
        desk.call("xdotool", "keydown", "Control_R")
        desk.start("xdotool", "sleep", [1.5, 4][SITE.replay - 1], "keyup", "Control_R")
    return page


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#note", TAUGHT["note"])
    page.click("button")


def saved(desk: Desk) -> list[dict]:
    """The records; once this run has saved its own, a key that is still down counts as one more."""
    x11, keys = ctypes.CDLL("libX11.so.6"), ctypes.create_string_buffer(32)
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(desk.env["DISPLAY"].encode()))
    x11.XQueryKeymap(display, keys)
    x11.XCloseDisplay(display)
    return SITE.records + [{"keys": "down"}] * (any(keys.raw) and len(SITE.records) > SITE.replay)
