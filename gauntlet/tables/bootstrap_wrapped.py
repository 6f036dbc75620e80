"""Bootstrap: a striped table whose notes wrap on several lines. Its header scrolls away with the page."""

from random import Random

import _tables as t
from _web import PACKAGES, Desk, npm  # noqa: F401

WINDOW = "Help desk"
PHRASES = (
    "Parcel left at reception, signed for by the caretaker.",
    "Customer called back on 14 March.",
    "Second reminder sent; no reply so far.",
    "Pièce manquante, à réexpédier dès réception du stock.",
    "Refund of 42.50 agreed with the branch manager.",
    "Le client préfère être rappelé après 17 h.",
    "Wrong size delivered (asked for 38, got 83).",
)


def notes(random: Random, _: int) -> str:
    return " ".join(random.sample(PHRASES, random.choice((0, 1, 1, 2, 3))))


COLUMNS = {
    "Ticket": t.reference("HD{}", 20410),
    "Opened": t.day("%-d %b %Y"),
    "Customer": t.person,
    "Notes": notes,
    "Credit": t.sometimes(t.amount("{:,.2f}")),
    "Status": t.one_of(*t.STATUSES),
}
ROWS = t.table(3, 56, COLUMNS)
PAGE = """<title>Help desk</title><link rel="stylesheet" href="/bootstrap/dist/css/bootstrap.min.css">
<nav class="navbar navbar-expand bg-dark" data-bs-theme="dark"><div class="container"><a class="navbar-brand">Help desk</a>
<div class="navbar-nav me-auto"><a class="nav-link active">Tickets</a><a class="nav-link">Customers</a><a class="nav-link">Reports</a></div></div></nav>
<main class="container"><h1 class="h3 my-4">Tickets</h1><table class="table table-striped table-hover"></table>
<footer class="text-secondary my-4">Tickets are kept for two years.</footer></main><script>
const looks = ['', '', '', 'style="width: 36%"', 'class="text-end"', ''];
const cells = (line, tag) => '<tr>' + line.map((text, n) => `<${tag} ${looks[n]}>${text}`).join('');
document.querySelector('table').innerHTML = '<thead>' + cells(HEADERS, 'th') + '<tbody>' + LINES.map(line => cells(line, 'td')).join('');
</script>"""


def prepare() -> None:
    npm("web-bootstrap", "bootstrap@5.3.3")


def start(desk: Desk) -> None:
    t.browse(desk, "web-bootstrap", PAGE, ROWS)
