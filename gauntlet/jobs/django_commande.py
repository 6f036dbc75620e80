"""Django's admin (French): add an order, with an autocompleted client, the date shortcut, a list and an inline row."""

from _web import CACHE, PACKAGES, Desk, Page, launch, must, pip, query, url  # noqa: F401

WINDOWS = ["Django"]
LOOPS = True
KEYS = ("reference", "client", "livraison", "article", "quantite")
TAUGHT = dict(zip(KEYS, ("BC-2041", "Garage Morel", "Express", "Cartouche noire", "12"), strict=False))
RUNS = [
    dict(zip(KEYS, row, strict=False))
    for row in (
        ("BC-2042", "Librairie du Port", "Retrait", "Ramette A4", "40"),
        ("BC-2057", "Boulangerie Roux", "Standard", "Étiquettes", "5"),
        ("BC-2060", "Garage Martin", "Express", "Classeur bleu", "18"),
        ("BC-2061", "Pharmacie Noël", "Standard", "Enveloppes C5", "250"),
        ("BC-2078", "Atelier Vidal", "Retrait", "Agrafeuse", "2"),
    )
]
FILES = {
    "projet.py": """SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL, LANGUAGE_CODE, TIME_ZONE = "essai", True, "ventes.urls", "/static/", "fr", "UTC"
INSTALLED_APPS = ["ventes", *("django.contrib." + name for name in "admin auth contenttypes sessions messages staticfiles".split())]
MIDDLEWARE = ["django.contrib." + name for name in ("sessions.middleware.SessionMiddleware", "auth.middleware.AuthenticationMiddleware",
                                                    "messages.middleware.MessageMiddleware")]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "ventes.db"}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
    "django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages"]}}]""",
    "ventes/__init__.py": "",
    "ventes/models.py": """from django.db.models import *
class Client(Model):
    nom = CharField(max_length=80)
    def __str__(self): return self.nom
class Commande(Model):
    reference, client, date = CharField("référence", max_length=20), ForeignKey(Client, CASCADE), DateField()
    livraison = CharField(max_length=20, choices=[(mode, mode) for mode in ("Standard", "Express", "Retrait")])
    def __str__(self): return self.reference
class Ligne(Model):
    commande, article, quantite = ForeignKey(Commande, CASCADE), CharField(max_length=80), IntegerField("quantité")""",
    "ventes/urls.py": """from django.contrib import admin
from django.urls import path
from .models import *
class Lignes(admin.TabularInline): model = Ligne
admin.site.register(Client, search_fields=["nom"], ordering=["nom"])
admin.site.register(Commande, autocomplete_fields=["client"], inlines=[Lignes], list_display=["reference", "client", "date"])
urlpatterns = [path("admin/", admin.site.urls)]""",
}


def prepare() -> None:
    pip("web-django", "Django==5.2.7")


def serve(desk: Desk) -> None:
    (desk.folder / "ventes").mkdir()
    for name, text in FILES.items():
        (desk.folder / name).write_text(text)
    admin, env = (
        CACHE / "web-django/bin/django-admin",
        {"DJANGO_SETTINGS_MODULE": "projet", "PYTHONPATH": str(desk.folder)},
    )
    must(desk, admin, "migrate", "--run-syncdb", env=env)
    clients = sorted({row["client"] for row in [TAUGHT, *RUNS]} | {"Garage Le Martinet", "Dupont et Fils"})
    must(
        desk,
        admin,
        "shell",
        "-c",
        "User.objects.create_superuser('agent', password='essai')\n"
        f"for nom in {clients}: Client.objects.create(nom=nom)",
        env=env,
    )
    launch(desk, admin, "runserver", "--noreload", "127.0.0.1:PORT", env=env)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk, "/admin/login/"))
    page.sign_in({"username": "agent", "password": "essai"}, "/admin/ventes/commande/")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click(".object-tools .addlink")
    page.fill("#id_reference", TAUGHT["reference"])
    page.click(".select2-selection")
    desk.type(TAUGHT["client"])
    page.click(".select2-results__option", TAUGHT["client"])
    page.click(".datetimeshortcuts a", "Aujourd")
    page.pick("#id_livraison", TAUGHT["livraison"])
    page.fill("#id_ligne_set-0-article", TAUGHT["article"])
    desk.key("Tab")
    desk.type(TAUGHT["quantite"])
    page.click("[name=_save]")
    page.shows("avec succès")


def saved(desk: Desk) -> list[dict]:
    return query(
        desk.folder / "ventes.db",
        """select reference, nom client, livraison, article, cast(quantite as text) quantite
        from ventes_commande c join ventes_client k on k.id = client_id left join ventes_ligne on commande_id = c.id order by c.id""",
    )
