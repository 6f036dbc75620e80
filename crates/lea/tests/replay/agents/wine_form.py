"""Every action on the Windows form, judged by the messages that it got and the record that it saved."""

import json

from driver import act, background_first, connect, lines, run, step, until, window


def state():
    return lines("commands.log") + lines("presses.log")


def cases(list_x, list_y):
    """The last of each is how the new line in the form's logs starts."""
    yield "set", [step("set", "Client", text="Hélène"), step("set", "Durée", text="45")], "duration 768"
    yield "type", [step("type", "Client", text=" Roy!")], "client 768"
    yield "clear", [step("clear", "Durée")], "duration 768"
    yield "check", [step("check", "Express"), step("check", "Courier")], "courier 0"
    yield "uncheck", [step("uncheck", "Express")], "express 0"
    yield "select", [step("select", "Currency", option="Dollar")], "currency 1"
    yield "click", [step("click", "Maternité")], "ward 1"
    yield "wait", [step("wait", text="Urgences")], ""
    yield "focus", [step("focus", "Durée")], "duration 256"
    yield "key", [step("key", "Client", key="Backspace")], "key 08"
    yield "expand", [step("expand", "Currency")], "currency 7"
    yield "collapse", [step("collapse", "Currency")], "currency 8"
    yield "double_click", [step("double_click", "Pédiatrie")], "ward 2"
    yield "right_click", [step("right_click", "Client"), step("key", key="Escape")], "button 204"
    yield "hover", [step("hover", "Save")], ""
    yield "drag", [step("drag", from_x=list_x, from_y=list_y, to_x=list_x, to_y=list_y + 34)], "bed 1"
    yield "scroll", [step("scroll", x=list_x, y=list_y, delta_y=-2)], "wheel -"
    yield "menu", [step("menu", path="File > Save order"), step("click", "Yes")], "save 0"


async def main():
    routes = {}
    async with connect() as client:
        look = (await client.call_tool("look", {"hwnd": window, "format": "json", "find": "Bed"})).structured_content
        for action, steps, trace in cases(look["elements"][0]["x"], look["elements"][0]["y"]):
            count = sum(line.startswith(trace) for line in state())
            result, taken = await background_first(client, [{**one, "timeout": 20} for one in steps], state)
            assert result["status"] == "success", (action, result)
            has_come = lambda trace=trace, count=count: sum(line.startswith(trace) for line in state()) > count  # noqa: E731
            assert not trace or until(has_come), (action, result, state())
            routes[action] = "+".join(sorted(taken))
        assert (await act(client, [step("set", "PIN", text="4821")]))["status"] == "unverified"
    saved = json.loads(lines("saved.jsonl")[0])
    wanted = {"client": "Hélène Roy", "duration": "", "express": False, "currency": "Dollar", "ward": "Pédiatrie"}
    assert saved | wanted | {"courier": True} == saved and saved["bed"] > 0, saved
    return routes


run(main)
