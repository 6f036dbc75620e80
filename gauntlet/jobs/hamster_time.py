"""Hamster (GTK 3, English): add an activity to today's time sheet, with a description, its hours, a category and a
tag."""

import time

from _common import query
from desk import Desk

PACKAGES = ["hamster-time-tracker"]
WINDOWS = ["Hamster"]
KEYS = ("description", "start", "end", "category", "activity", "tag")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Letters from Monday's clinic", "09:00", "10:30", "Secretariat", "Typing", "cardiology"),
        (
            "Calls to Dr Séguin's patients about the new dates",
            "10:45",
            "11:20",
            "Reception",
            "Phone calls",
            "outpatients",
        ),
        ("Boxes 14 to 22", "13:15", "15:00", "Records", "Archiving", "backlog"),
        ("Monthly meeting with the café's manager", "15:30", "16:45", "Purchasing", "Supplier review", "catering"),
    )
]


def start(desk: Desk) -> None:
    # It is always eight in the morning. Later in the day, Hamster moves an end that is typed in to the next day.
    desk.start("hamster", env={"TZ": f"LOCAL{time.gmtime().tm_hour - 8:+}"})
    desk.window("^Hamster$")
    desk.settle(2)


def demonstrate(desk: Desk, _: None) -> None:
    desk.click((873, 249))
    desk.window("Add activity")
    desk.settle()
    desk.click((800, 468))
    desk.type(TAUGHT["description"])
    desk.click((680, 531))
    desk.key("ctrl+a")
    desk.type(TAUGHT["start"])
    desk.key("Tab")
    desk.click((960, 531))
    desk.key("ctrl+a")
    desk.type(TAUGHT["end"])
    desk.key("Tab")
    desk.click((680, 604))
    desk.type(TAUGHT["category"])
    for key, point in (("activity", (960, 604)), ("tag", (780, 660))):
        # The first click only closes the list of suggestions.
        desk.click((800, 380))
        desk.click(point)
        desk.type(TAUGHT[key])
    desk.click((1044, 699))


def saved(desk: Desk) -> list[dict]:
    return query(
        next((desk.folder / ".local/share").rglob("hamster.db")),
        """select description, strftime('%H:%M', start_time) start,
        iif(date(end_time) = date(start_time), strftime('%H:%M', end_time), end_time) "end", c.name category, a.name activity,
        (select group_concat(name) from fact_tags join tags on tags.id = tag_id where fact_id = f.id) tag
        from facts f join activities a on a.id = activity_id left join categories c on c.id = category_id order by f.id""",
    )
