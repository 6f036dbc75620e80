"""A rich-text editor in a frame, under a toolbar, with a hint that goes when it is typed in."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"subject": "Printer", "text": "The tray is stuck"}
RUNS = [
    {"subject": "Badge", "text": "Lost on Monday, near gate 4"},
    {
        "subject": "Screen",
        "text": "It flickers each morning for about ten minutes, then works until the evening, when it goes dark twice",
    },
]
SITE = Site(
    """<h2>Ticket</h2><label>Subject</label><input id=subject><label>Description</label>
<div style="width: 520px; border: 1px solid #aaa"><div style="padding: 9px; word-spacing: 18px; background: #f3f3f3; border-bottom: 1px solid #aaa">
Paragraph <b>B</b> <i>I</i> <u>U</u> Link</div><iframe id=editor src=/editor style="width: 100%; height: 170px; border: 0"></iframe></div>
<p><button onclick="save({subject: subject.value, text: editor.contentWindow.text.innerText.replaceAll('\\xa0', ' ').trim()})">Save</button>""",
    editor="""<style>body {margin: 12px} #text {height: 140px; outline: 0} #text:empty::before {content: 'Write here'; color: #999}</style>
<div id=text contenteditable></div>""",
)
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#subject", TAUGHT["subject"])
    fill(page, "#editor", TAUGHT["text"])
    page.click("button")
