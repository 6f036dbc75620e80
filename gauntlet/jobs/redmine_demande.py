"""Redmine (French): open a new issue, with a description, two lists and a due date, and come back to the list."""

import shutil

from _web import Desk, Page, launch, query, url

PACKAGES = ["chromium", "redmine-sqlite", "redmine", "ruby-webrick"]
WINDOWS = ["Redmine"]
LOOPS = True
KEYS = ("sujet", "description", "priorite", "agent", "echeance")
TAUGHT = dict(
    zip(
        KEYS,
        ("Fuite au sous-sol", "Signalée par le gardien ce matin.", "Haut", "Inès Benali", "03/14/2031"),
        strict=False,
    )
)
RUNS = [
    dict(zip(KEYS, row, strict=False))
    for row in (
        ("Ascenseur en panne", "Bloqué au 3e étage.", "Urgent", "Yann Le Goff", "04/02/2031"),
        ("Ampoule à changer", "Couloir du bâtiment B.", "Bas", "Camille Roy", "11/30/2031"),
        ("Porte du garage", "Elle ne ferme plus.", "Haut", "Camille Roy", "01/09/2032"),
        ("Radiateur froid", "Bureau 214, depuis lundi.", "Normal", "Inès Benali", "02/17/2031"),
        ("Vitre fêlée", "Hall d'entrée, côté rue.", "Urgent", "Yann Le Goff", "05/21/2031"),
    )
]
SERVER = """require 'webrick'
require '/usr/share/redmine/config/environment'
Setting.default_language = 'fr'
Setting.notified_events = []
[Tracker, IssueStatus, Enumeration, Role.givable, WorkflowRule, Query].each(&:delete_all)
Redmine::DefaultData::Loader.load('fr')
project = Project.create!(name: 'Entretien', identifier: 'entretien', enabled_module_names: ['issue_tracking'])
['Inès Benali', 'Yann Le Goff', 'Camille Roy'].each_with_index do |name, n|
  first, last = name.split(' ', 2)
  user = User.create!(login: "agent#{n}", firstname: first, lastname: last, mail: "agent#{n}@example.org", password: 'essai-essai', language: 'fr')
  Member.create!(project: project, user: user, roles: [Role.givable.first])
end
Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: ARGV[0])
"""


def serve(desk: Desk) -> None:
    shutil.copy(
        "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default", desk.folder / "redmine.db"
    )
    (desk.folder / "server.rb").write_text(SERVER)
    launch(
        desk,
        "ruby",
        "server.rb",
        "PORT",
        env={
            "RAILS_ENV": "production",
            "REDMINE_INSTANCE": "default",
            "DATABASE_URL": f"sqlite3:{desk.folder}/redmine.db",
        },
    )


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk, "/login"))
    page.sign_in({"username": "agent2", "password": "essai-essai"}, "/projects/entretien/issues")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click(".contextual .new-issue")
    page.fill("#issue_subject", TAUGHT["sujet"])
    page.fill("#issue_description", TAUGHT["description"])
    page.pick("#issue_priority_id", TAUGHT["priorite"])
    page.pick("#issue_assigned_to_id", TAUGHT["agent"])
    x, y = page.where("#issue_due_date")
    desk.click((x - 45, y))
    desk.type(TAUGHT["echeance"])
    page.click("[name=commit]")
    page.shows("créée")
    page.click("#main-menu a.issues")


def saved(desk: Desk) -> list[dict]:
    return query(
        desk.folder / "redmine.db",
        """select subject sujet, description, e.name priorite, firstname || ' ' || lastname agent,
        strftime('%m/%d/%Y', due_date) echeance from issues i join enumerations e on e.id = priority_id
        left join users u on u.id = assigned_to_id order by i.id""",
    )
