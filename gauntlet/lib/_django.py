"""Django's admin in English, around one application called `office`."""

from _web import CACHE, Desk, Page, launch, must, pip, url

SETTINGS = """SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL, TIME_ZONE = "trial", True, "office.urls", "/static/", "UTC"
INSTALLED_APPS = ["office", *("django.contrib." + name for name in
                              "admin auth contenttypes sessions messages staticfiles".split())]
MIDDLEWARE = ["django.contrib." + name for name in ("sessions.middleware.SessionMiddleware",
              "auth.middleware.AuthenticationMiddleware", "messages.middleware.MessageMiddleware")]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "office.db"}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {
    "context_processors": ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
                           "django.contrib.messages.context_processors.messages"]}}]
"""
URLS = """from django.contrib import admin
from django.urls import path
from .models import *
{}
urlpatterns = [path("admin/", admin.site.urls)]
"""


def prepare() -> None:
    pip("web-django", "Django==5.2.7")


def serve_admin(desk: Desk, models: str, registrations: str) -> None:
    (office := desk.folder / "office").mkdir()
    (desk.folder / "project.py").write_text(SETTINGS)
    (office / "__init__.py").touch()
    (office / "models.py").write_text("from django.db.models import *\n" + models)
    (office / "urls.py").write_text(URLS.format(registrations))
    admin = CACHE / "web-django/bin/django-admin"
    env = {"DJANGO_SETTINGS_MODULE": "project", "PYTHONPATH": str(desk.folder)}
    must(desk, admin, "migrate", "--run-syncdb", env=env)
    must(desk, admin, "shell", "-c", "User.objects.create_superuser('clerk', password='trial')", env=env)
    launch(desk, admin, "runserver", "--noreload", "127.0.0.1:PORT", env=env)


def open_list(desk: Desk, model: str) -> Page:
    page = Page(desk, url(desk, "/admin/login/"))
    page.sign_in({"username": "clerk", "password": "trial"}, f"/admin/office/{model}/")
    return page
