"""What the clinic windows share. Each has a control for every action of an agent, and tells its own state."""

import json

from common import append, options, rewrite

WARDS = ["Cardiology", "Surgery", "Maternity"]
BEDS = [[f"Bed {number}", "Free" if number % 3 else "Taken"] for number in range(101, 101 + (options.rows or 40))]
saves = 0


def tell(state):
    rewrite("state.json", json.dumps(state))


def log(event):
    """Returns the message to show."""
    global saves
    append("presses.log", event)
    saves += event == "save"
    return f"Record {saves} saved" if event == "save" else f"Done: {event}"
