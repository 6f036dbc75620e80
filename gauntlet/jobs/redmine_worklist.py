"""Redmine (French): close every issue of a list of three pages, with a note. A closed issue leaves the list, and the
others move up."""

import itertools
import random
import shutil

from _web import Desk, Page, execute, launch, query, url

PACKAGES = ["chromium", "redmine-sqlite", "redmine", "ruby-webrick"]
WINDOWS = ["Redmine"]
TAUGHT: dict = {}
RUNS: list[dict] = [{}, {}]
NOTE = "Travaux réceptionnés."
FAULTS = [
    "Fuite",
    "Ampoule grillée",
    "Serrure bloquée",
    "Radiateur froid",
    "Vitre fêlée",
    "Prise arrachée",
    "Store coincé",
]
PLACES = ["au sous-sol", "en salle 12", "au réfectoire", "au gymnase", "en salle 204", "au secrétariat", "au vestiaire"]
SERVER = """require 'webrick'
require '/usr/share/redmine/config/environment'
Setting.default_language = 'fr'
Setting.notified_events = []
Setting.per_page_options = '4,25,50'
[Tracker, IssueStatus, Enumeration, Role.givable, WorkflowRule, Query].each(&:delete_all)
Redmine::DefaultData::Loader.load('fr')
project = Project.create!(name: 'Entretien', identifier: 'entretien', enabled_module_names: ['issue_tracking'])
user = User.create!(login: 'agent', firstname: 'Camille', lastname: 'Roy', mail: 'agent@example.org', password: 'essai-essai', language: 'fr')
Member.create!(project: project, user: user, roles: [Role.givable.second])
Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: ARGV[0])
"""
STATUS = "(select id from issue_statuses where name = '{}')"
turns = itertools.count()


def serve(desk: Desk) -> None:
    base = desk.folder / "redmine.db"
    shutil.copy("/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default", base)
    (desk.folder / "server.rb").write_text(SERVER)
    env = {"RAILS_ENV": "production", "REDMINE_INSTANCE": "default", "DATABASE_URL": f"sqlite3:{base}"}
    launch(desk, "ruby", "server.rb", "PORT", env=env)


def start(desk: Desk) -> Page:
    turn = next(turns)
    subjects = random.Random(turn).sample([f"{fault} {place}" for fault in FAULTS for place in PLACES], 9 + turn % 2)
    execute(
        desk.folder / "redmine.db",
        f"update issues set status_id = {STATUS.format('Fermé')};"
        + "".join(
            f"""insert into issues (subject, description, status_id, project_id, tracker_id, priority_id, author_id, created_on, updated_on, lft, rgt)
            values ('{subject}', '', {STATUS.format("Résolu")}, (select max(id) from projects), (select min(id) from trackers),
            (select id from enumerations where name = 'Normal'), (select id from users where login = 'agent'),
            datetime('now', '-9 days'), datetime('now', '-{n + 20} hours'), 1, 2);"""
            for n, subject in enumerate(subjects)
        )
        + "update issues set root_id = id;",
    )
    page = Page(desk, url(desk, "/login"))
    page.sign_in({"username": "agent", "password": "essai-essai"}, "/projects/entretien/issues")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    for issue in due(desk)[:2]:
        page.click("td.subject a", issue["subject"])
        page.click(".contextual .icon-edit", "Modifier")
        page.pick("#issue_status_id", "Fermé")
        page.fill("#issue_notes", NOTE)
        page.click("#issue-form [name=commit]")
        page.until("document.querySelector('#flash_notice')")
        page.click("#main-menu a.issues")
        page.until("document.querySelector('table.issues')")


def due(desk: Desk) -> list[dict]:
    issues = f"select id, subject from issues where status_id = {STATUS.format('Résolu')} order by id desc"
    done = {"notes": NOTE, "changes": "Fermé"}
    return [issue | done for issue in query(desk.folder / "redmine.db", issues)]


def saved(desk: Desk) -> list[dict]:
    """Redmine's own history. A change is the new status, or the name of any other field."""
    return query(
        desk.folder / "redmine.db",
        """select i.id, subject, notes, (select group_concat(coalesce(s.name, prop_key)) from journal_details
        left join issue_statuses s on prop_key = 'status_id' and s.id = value where journal_id = j.id) changes
        from journals j join issues i on i.id = journalized_id order by j.id""",
    )
