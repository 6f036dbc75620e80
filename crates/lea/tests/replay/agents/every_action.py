"""Every action on a clinic window, judged by its own state. It prints the route of each, with `focus` where the focus
moved for an instant in the background."""

import json
import os
import subprocess

from driver import background_first, connect, desktop, folder, lines, run, step, until


def state():
    events = lines("presses.log")
    return json.loads((folder / "state.json").read_text()) | {"last": "".join(events[-1:]), "events": len(events)}


def cases(x, y):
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
    yield "right_click", [step("right_click", "Report.odt"), step("click", "Archive")], {"last": "Archive"}
    yield "menu", [step("menu", path="File > Export > As a letter")], {"last": "As a letter"}
    yield "scroll", [step("scroll", "Bed 102", delta_y=-2)], {"scrolled": True}
    yield "drag", [step("drag", from_x=x, from_y=y, to_x=x + 160, to_y=y)], {"level": lambda level: level > 30}
    yield "expand", [step("expand", "History")], {"open": True}
    yield "collapse", [step("collapse", "History")], {"open": False}
    yield "dialog", [step("click", "Move"), step("click", "Today")], {"last": "today"}


async def drive(client, spy, steps, wanted):
    def holds():
        return all(test(state()[key]) if callable(test) else state()[key] == test for key, test in wanted.items())

    place = desktop()
    spy.read()
    # A busy machine may take longer than an agent is made to wait by default.
    result, routes = await background_first(client, [{**one, "timeout": 20} for one in steps], state)
    assert result["status"] == "success" and all(told["verified"] for told in result["steps"]), result
    assert until(holds), (result, state())
    assert until(lambda: desktop() == place), ("not given back", result, place, desktop())
    return "+".join(sorted(routes) + ["focus"] * (bool(spy.read()) and "foreground" not in routes))


async def main():
    spy = subprocess.Popen(["xprop", "-root", "-spy", "_NET_ACTIVE_WINDOW"], stdout=subprocess.PIPE)
    spy.stdout.readline()
    os.set_blocking(spy.stdout.fileno(), False)
    try:
        async with connect() as client:
            assert {"look", "act"} <= {tool.name for tool in (await client.list_tools()).tools}
            every = cases(*state()["handle"])
            return {action: await drive(client, spy.stdout, steps, wanted) for action, steps, wanted in every}
    finally:
        spy.kill()


run(main)
