"""I Hate Money (Flask, English): add a bill to a ward's shared fund in a modal form, with a native date, a payer from a
list, an amount and a tick for whom it concerns."""

from _common import put
from _web import CACHE, Desk, Page, execute, launch, must, pip, query, url

PACKAGES = ["chromium", "python3-venv"]
WINDOWS = ["Ward fund"]
KEYS = ("date", "what", "payer", "amount", "whom")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("11/12/2025", "Flowers for Odile's leaving do", "Karim", "42.50", "Day team"),
        ("03/12/2025", "Coffee and tea", "Hélène", "18.90", "Night team"),
        ("12/19/2025", "Christmas dinner at the Café de l'Europe", "Sophie", "236.00", "Secretaries"),
        ("07/10/2025", "Kettle", "Bruno", "29.99", "Day team"),
    )
]
MEMBERS = ["Bruno", "Hélène", "Karim", "Sophie", "Secretaries", "Day team", "Night team"]


def prepare() -> None:
    pip("web-ihatemoney", "ihatemoney==6.1.5")


def serve(desk: Desk) -> None:
    base, tools = desk.folder / "fund.db", CACHE / "web-ihatemoney/bin"
    put(
        desk.folder / "fund.cfg",
        f'SQLALCHEMY_DATABASE_URI = "sqlite:///{base}"\nSECRET_KEY = "trial"\nSESSION_COOKIE_SECURE = False\n',
    )
    env = {"IHATEMONEY_SETTINGS_FILE_PATH": str(desk.folder / "fund.cfg")}
    must(
        desk,
        tools / "python",
        "-c",
        """from ihatemoney.run import create_app
from ihatemoney.models import Project, db
from werkzeug.security import generate_password_hash
with create_app().app_context():
    db.session.add(Project(id="fund", name="Ward fund", password=generate_password_hash("trial"), contact_email="fund@clinic.test", default_currency="XXX"))
    db.session.commit()""",
        env=env,
    )
    execute(
        base,
        "".join(
            f"insert into person (project_id, name, weight, activated) values ('fund', '{name}', 1, 1);"
            for name in MEMBERS
        ),
    )
    launch(desk, tools / "flask", "--app", "ihatemoney.wsgi:application", "run", "--port", "PORT", env=env)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk, "/authenticate?project_id=fund"))
    page.sign_in({"id": "fund", "password": "trial"}, "/fund/")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("a.btn[data-target='#bill-form']")
    x, y = page.where("#date")
    desk.click((x - round(page.evaluate("document.getElementById('date').offsetWidth") / 2) + 22, y))
    desk.type(TAUGHT["date"].replace("/", ""))
    page.fill("#what", TAUGHT["what"])
    page.pick("#payer", TAUGHT["payer"])
    page.fill("#amount", TAUGHT["amount"])
    page.click("#selectnone")
    page.click("#payed_for label", TAUGHT["whom"])
    page.click("#submit")
    page.shows(TAUGHT["what"])


def saved(desk: Desk) -> list[dict]:
    return query(
        desk.folder / "fund.db",
        """select strftime('%m/%d/%Y', date) date, what, p.name payer, printf('%.2f', amount) amount,
        (select group_concat(name) from billowers join person on person.id = person_id where bill_id = b.id) whom
        from bill b join person p on p.id = payer_id order by b.id""",
    )
