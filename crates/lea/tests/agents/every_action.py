"""Drives every action through the official MCP client, on a clinic window, and judges by that window's own state.

Each is first tried in the background, where the pointer and the focus must not move at all. It prints how each went.
"""

import asyncio
import json
import os
import pathlib
import subprocess
import sys
import time

from mcp import Client, StdioServerParameters

window, folder, handle, lea = sys.argv[1], pathlib.Path(sys.argv[2]), json.loads(sys.argv[3]), sys.argv[4:]
skipped = os.environ.get("SKIP", "").split(",")


def state():
    presses = folder / "presses.log"
    events = presses.read_text().splitlines() if presses.exists() else []
    return json.loads((folder / "state.json").read_text()) | {"last": "".join(events[-1:]), "events": len(events)}


def desktop():
    return [subprocess.check_output(["xdotool", ask], text=True) for ask in ("getmouselocation", "getwindowfocus")]


def until(holds):
    deadline = time.monotonic() + 15
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()


def step(action, target=None, **more):
    return {"action": action, "target": target, **more}


def cases(slider):
    x, y = slider
    yield "set", [step("set", "Patient name", text="Hélène Roy")], {"name": "Hélène Roy"}
    yield "type", [step("type", "Note", text=" Twice.")], {"note": "Seen. Twice."}
    yield "key", [step("key", "Patient name", key="Backspace")], {"name": "Hélène Ro"}
    yield "clear", [step("clear", "Patient name")], {"name": ""}
    yield "check", [step("check", "Urgent"), step("check", "Night")], {"urgent": True, "stay": "Night"}
    yield "uncheck", [step("uncheck", "Urgent")], {"urgent": False}
    yield "focus", [step("focus", "Patient name")], {"focus": True}
    yield "select", [step("select", "Ward", option="Surgery")], {"ward": "Surgery"}
    yield "click", [step("click", "Bed 103"), step("click", "Save")], {"bed": "Bed 103", "last": "save"}
    yield "wait", [step("wait", text="Record 1 saved"), step("wait", gone="Record 2 saved")], {}
    yield "double_click", [step("double_click", "Report.odt")], {"last": "double"}
    yield "hover", [step("hover", "Allergies")], {"last": "hover"}
    choice = [] if "web" in window else [step("click", "Archive")]
    yield "right_click", [step("right_click", "Report.odt"), *choice], {"last": "Archive"}
    yield "menu", [step("menu", path="File > Export > As a letter")], {"last": "As a letter"}
    yield "scroll", [step("scroll", "Bed 102", delta_y=-2)], {"scrolled": True}
    yield "drag", [step("drag", from_x=x, from_y=y, to_x=x + 230, to_y=y)], {"level": lambda level: level > 90}
    yield "expand", [step("expand", "History")], {"open": True}
    yield "collapse", [step("collapse", "History")], {"open": False}
    yield "dialog", [step("click", "Move"), step("click", "Today")], {"last": "today"}


async def drive(client, spy, steps, wanted):
    async def act(steps, foreground):
        return (await client.call_tool("act", {"hwnd": window, "foreground": foreground, "steps": steps})).structured_content

    def holds():
        return all(test(state()[key]) if callable(test) else state()[key] == test for key, test in wanted.items())

    before, place = state(), desktop()
    spy.read()
    result = await act(steps, False)
    print([(told["action"], told["ms"]) for told in result["steps"]], end="", file=sys.stderr)#DEBUG
    routes = {told.get("route") for told in result["steps"]} - {None}
    if result.get("error", {}).get("code") == "needs_foreground":
        done = len(result["steps"]) - 1
        assert not result["steps"][-1]["sent"] and (done or state() == before), (result, state())
        result, routes = await act(steps[done:], True), {"foreground"}
    assert result["status"] == "success" and all(told["verified"] for told in result["steps"]), result
    assert until(holds), (result, state())
    assert until(lambda: desktop() == place), ("not given back", result, place, desktop())
    return "+".join(sorted(routes) + ["focus"] * (bool(spy.read()) and "foreground" not in routes))


async def main():
    spy = subprocess.Popen(["xprop", "-root", "-spy", "_NET_ACTIVE_WINDOW"], stdout=subprocess.PIPE)
    spy.stdout.readline()
    os.set_blocking(spy.stdout.fileno(), False)
    routes = {}
    try:
        async with Client(StdioServerParameters(command=lea[0], args=[*lea[1:], "mcp"], env=dict(os.environ))) as client:
            assert {"look", "act"} <= {tool.name for tool in (await client.list_tools()).tools}
            for action, steps, wanted in cases(handle):
                if action not in skipped:
                    try:
                        routes[action] = await drive(client, spy.stdout, steps, wanted)
                    except AssertionError as failure:
                        routes[action] = f"FAILED {failure}"
    finally:
        spy.kill()
    print(json.dumps(routes, ensure_ascii=False, indent=1))


asyncio.run(main())
