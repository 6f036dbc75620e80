"""Django's admin (French): invoices on numbered pages, each taller than the window, with a column of check boxes."""

import json

import _tables as t
from _web import CACHE, PACKAGES, Desk, Page, launch, must, pip, url  # noqa: F401

WINDOW, NEXT = "Django", "2"
COLUMNS = {
    "Référence": t.reference("FA-2026-{:04}", 380),
    "Client": t.one_of(*t.FIRMS),
    "Échéance": t.day("%d/%m/%Y"),
    "Montant": t.amount(french=True),
    "Relances": t.integer(0, 3),
    "État": t.one_of(*t.PAYMENTS),
}
# Row 30 opens the second page, and repeats the last row of the first.
ROWS = t.table(1, 104, COLUMNS, twins=(6, 30, 71, 72))
FILES = {
    "projet.py": """SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL, LANGUAGE_CODE = "essai", True, "compta.urls", "/static/", "fr"
INSTALLED_APPS = ["compta", *("django.contrib." + name for name in "admin auth contenttypes sessions messages staticfiles".split())]
MIDDLEWARE = ["django.contrib." + name for name in ("sessions.middleware.SessionMiddleware", "auth.middleware.AuthenticationMiddleware",
                                                    "messages.middleware.MessageMiddleware")]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "compta.db"}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
    "django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages"]}}]""",
    "compta/__init__.py": "",
    "compta/models.py": "from django.db.models import *\nclass Facture(Model):\n"
    + "".join(f"    c{n} = CharField({header!r}, max_length=80)\n" for n, header in enumerate(COLUMNS)),
    "compta/urls.py": """from django.contrib import admin
from django.urls import path
from .models import Facture
admin.site.register(Facture, list_display=[f"c{n}" for n in range(6)], list_per_page=30, ordering=["id"], search_fields=["c1"], list_filter=["c5"])
urlpatterns = [path("admin/", admin.site.urls)]""",
}


def prepare() -> None:
    pip("web-django", "Django==5.2.7")


def start(desk: Desk) -> None:
    (desk.folder / "compta").mkdir()
    for name, text in FILES.items():
        (desk.folder / name).write_text(text)
    admin = CACHE / "web-django/bin/django-admin"
    env = {"DJANGO_SETTINGS_MODULE": "projet", "PYTHONPATH": str(desk.folder)}
    must(desk, admin, "migrate", "--run-syncdb", env=env)
    fill = f"for line in {json.dumps(t.lines(ROWS)[1:])}: Facture(None, *line).save()"
    must(desk, admin, "shell", "-c", f"User.objects.create_superuser('agent', password='essai')\n{fill}", env=env)
    launch(desk, admin, "runserver", "--noreload", "127.0.0.1:PORT", env=env)
    Page(desk, url(desk, "/admin/login/")).sign_in({"username": "agent", "password": "essai"}, "/admin/compta/facture/")
