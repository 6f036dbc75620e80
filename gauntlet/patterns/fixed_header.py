"""A form taller than its window slides under a header that stays, so the first values are hidden when it is saved."""

from _page import PACKAGES, WINDOWS, Site, fill  # noqa: F401
from desk import Browser, Desk

TAUGHT = {"supplier": "Aubry", "town": "Nantes", "account": "48210"}
RUNS = [
    {"supplier": "Bastide", "town": "Brest", "account": "50377"},
    {"supplier": "Colin", "town": "Rennes", "account": "61904"},
]
SITE = Site("""<style>header {position: fixed; inset: 0 0 auto; padding: 28px 60px; background: #234; color: white}</style>
<header>Purchasing</header><h2 style="margin-top: 110px">New supplier</h2>
<label>Supplier</label><input id=supplier><label>Town</label><input id=town>
<script>for (const name of ['Street', 'Postcode', 'Country', 'Phone', 'Fax', 'Contact', 'Website', 'Bank', 'Branch', 'Terms'])
  document.write(`<label>${name}</label><input>`)</script>
<label>Account</label><input id=account>
<p><button onclick="save({supplier: supplier.value, town: town.value, account: account.value})">Save</button>""")
serve, start, saved = SITE.serve, SITE.start, SITE.saved


def demonstrate(desk: Desk, page: Browser) -> None:
    fill(page, "#supplier", TAUGHT["supplier"])
    fill(page, "#town", TAUGHT["town"])
    desk.scroll((800, 500), 6)
    fill(page, "#account", TAUGHT["account"])
    page.click("button", "Save")
