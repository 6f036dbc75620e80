"""Flask-Admin (French): enrol an employee in a training course, with a name that is searched for, a list, a day of
this month in the calendar, and a tick."""

from datetime import date

from _web import CACHE, PACKAGES, Desk, Page, launch, pip, query, url  # noqa: F401

WINDOWS = ["Formation continue"]
LOOPS = True
MONTH = f"{date.today():%Y-%m}"
KEYS = ("agent", "stage", "debut", "heures", "lieu")
TAUGHT = dict(zip(KEYS, ("Morel Sandrine", "Gestes et postures", f"{MONTH}-18", "14", "Salle Pasteur"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Benali Karim", "Sécurité incendie", f"{MONTH}-15", "7", "Caserne de Blois"),
        ("Lefèvre Agnès", "Hygiène des locaux", f"{MONTH}-22", "21", "IFSI, 2e étage"),
        ("Moreau Julien", "Accueil du public", f"{MONTH}-20", "35", "En visioconférence"),
    )
]
APP = """
import os, sys
from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_babel import Babel
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config.update(SECRET_KEY="gauntlet", BABEL_DEFAULT_LOCALE="fr", SQLALCHEMY_DATABASE_URI="sqlite:///" + os.path.abspath("formation.db"))
Babel(app)
db = SQLAlchemy(app)

class Nom:
    id = db.Column(db.Integer, primary_key=True)
    nom = db.Column(db.String(60), nullable=False)
    def __str__(self):
        return self.nom

class Agent(Nom, db.Model): pass
class Stage(Nom, db.Model): pass

class Inscription(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    agent_id = db.Column(db.ForeignKey(Agent.id), nullable=False)
    stage_id = db.Column(db.ForeignKey(Stage.id), nullable=False)
    agent, stage = db.relationship(Agent), db.relationship(Stage)
    debut = db.Column(db.Date, nullable=False)
    heures = db.Column(db.Integer, nullable=False)
    lieu = db.Column(db.String(60))
    accord = db.Column(db.Boolean)

class Inscriptions(ModelView):
    column_list = form_columns = ("agent", "stage", "debut", "heures", "lieu", "accord")
    column_labels = {"debut": "Date de début", "heures": "Nombre d'heures", "accord": "Accord du cadre"}
    form_ajax_refs = {"agent": {"fields": ["nom"]}}

admin = Admin(app, "Formation continue", template_mode="bootstrap4")
admin.add_views(Inscriptions(Inscription, db.session, "Inscriptions"), ModelView(Agent, db.session, "Agents"), ModelView(Stage, db.session, "Stages"))
with app.app_context():
    db.create_all()
    db.session.add_all(Agent(nom=nom) for nom in ("Benali Karim", "Benoit Claire", "Dumas Éric", "Lefèvre Agnès", "Lefort Marc", "Moreau Julien", "Morel Sandrine", "Petit Nadia"))
    db.session.add_all(Stage(nom=nom) for nom in ("Accueil du public", "Bureautique", "Gestes et postures", "Hygiène des locaux", "Sécurité incendie"))
    db.session.commit()
app.run("127.0.0.1", int(sys.argv[1]))
"""


def prepare() -> None:
    pip(
        "web-flaskadmin",
        "Flask-Admin==1.6.1",
        "Flask==3.0.3",
        "Flask-SQLAlchemy==3.1.1",
        "SQLAlchemy==2.0.36",
        "WTForms==3.1.2",
        "Flask-Babel==4.0.0",
    )


def serve(desk: Desk) -> None:
    (desk.folder / "formation.py").write_text(APP)
    launch(desk, CACHE / "web-flaskadmin/bin/python", "formation.py", "PORT")


def start(desk: Desk) -> Page:
    return Page(desk, url(desk, "/admin/inscription/"), "--accept-lang=fr")


def demonstrate(desk: Desk, page: Page) -> None:
    page.click(".nav-tabs [href*='/new/']")
    page.click("#s2id_agent")
    desk.type(TAUGHT["agent"][:4])
    page.click(".select2-result-label", TAUGHT["agent"])
    page.click("#s2id_stage")
    page.click(".select2-result-label", TAUGHT["stage"])
    page.click("#debut")
    page.click(".daterangepicker td.available:not(.off)", TAUGHT["debut"][-2:])
    for key in ("heures", "lieu"):
        page.fill(f"#{key}", TAUGHT[key])
    page.click("#accord")
    page.click("[type=submit].btn-primary")
    page.until("document.querySelector('.alert-success')")


def stored(values: dict) -> dict:
    return values | {"heures": int(values["heures"]), "accord": 1}


def saved(desk: Desk) -> list[dict]:
    return query(
        desk.folder / "formation.db",
        """select agent.nom agent, stage.nom stage, debut, heures, lieu, accord from inscription
        join agent on agent.id = agent_id join stage on stage.id = stage_id order by inscription.id""",
    )
