"""DSFR, the French state's design system: enter a grant application, in a long form with hints, a list and radio
buttons."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Guichet des aides"]
LOOPS = True
KEYS = ("nom", "prenom", "courriel", "aide", "logement", "montant")
TAUGHT = dict(zip(KEYS, ("Lefèvre", "Camille", "c.lefevre@example.org", "Chauffage", "Locataire", "450"), strict=False))
RUNS = [
    dict(zip(KEYS, row, strict=False))
    for row in (
        ("Benali", "Inès", "ines.benali@example.org", "Transport", "Propriétaire", "1200"),
        ("Le Goff", "Yann", "ylegoff@example.org", "Cantine", "Locataire", "85"),
        ("Moreau", "Hélène", "h.moreau@example.org", "Chauffage", "Hébergé", "310"),
        ("Da Silva", "Rui", "rui.ds@example.org", "Déménagement", "Locataire", "640"),
        ("Petit", "Zoé", "zoe.petit@example.org", "Transport", "Propriétaire", "99"),
    )
]
FIELD = """<div class="fr-input-group"><label class="fr-label" for="{0}">{1}<span class="fr-hint-text">{2}</span></label>
<input class="fr-input" id="{0}" name="{0}" required></div>"""
RADIO = """<div class="fr-fieldset__element"><div class="fr-radio-group"><input type="radio" id="{0}" name="logement" value="{0}" required>
<label class="fr-label" for="{0}">{0}</label></div></div>"""
PAGE = (
    f"""<!doctype html><html lang="fr"><title>Guichet des aides</title><link rel="stylesheet" href="/dist/dsfr.min.css">
<main class="fr-container fr-my-4w"><div class="fr-grid-row fr-grid-row--center"><div class="fr-col-8">
<div id="avis" class="fr-alert fr-alert--success fr-mb-3w" hidden><h3 class="fr-alert__title"></h3></div>
<h1>Nouvelle demande d’aide</h1><p>Tous les champs sont obligatoires.</p><form>
{FIELD.format("nom", "Nom", "Tel qu’il figure sur la pièce d’identité")}{FIELD.format("prenom", "Prénom", "")}
{FIELD.format("courriel", "Adresse électronique", "Format attendu : nom@example.org")}
<div class="fr-select-group"><label class="fr-label" for="aide">Type d’aide</label><select class="fr-select" id="aide" name="aide" required>
<option value="">Sélectionner une option<option>Cantine<option>Chauffage<option>Déménagement<option>Transport</select></div>
<fieldset class="fr-fieldset"><legend class="fr-fieldset__legend fr-fieldset__legend--regular">Situation de logement</legend>
{"".join(map(RADIO.format, ("Propriétaire", "Locataire", "Hébergé")))}</fieldset>
{FIELD.format("montant", "Montant demandé", "En euros, sans les centimes")}
<div class="fr-checkbox-group fr-mb-3w"><input type="checkbox" id="pieces" name="pieces">
<label class="fr-label" for="pieces">Les pièces justificatives ont été vérifiées</label></div>
<button class="fr-btn">Enregistrer la demande</button></form></div></div></main>"""
    + """<script>
const number = location.search.slice(1);
if (number) { avis.hidden = false; avis.firstChild.textContent = `La demande n° ${number} a été enregistrée`; }
document.forms[0].onsubmit = async event => {
  event.preventDefault();
  const body = JSON.stringify(Object.fromEntries(new FormData(event.target)));
  location.search = await (await fetch('/', {method: 'POST', body})).json();
};
</script>"""
)


def prepare() -> None:
    npm("web-dsfr", "@gouvfr/dsfr@1.12.1")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-dsfr/@gouvfr/dsfr", PAGE)


def start(desk: Desk) -> Page:
    return Page(desk, url(desk))


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#nom", TAUGHT["nom"])
    for key in ("prenom", "courriel"):
        desk.key("Tab")
        desk.type(TAUGHT[key])
    page.pick("#aide", TAUGHT["aide"])
    page.click(".fr-radio-group label", TAUGHT["logement"])
    page.fill("#montant", TAUGHT["montant"])
    page.click("[for=pieces]")
    page.click("button")
    page.shows("a été enregistrée")


def stored(values: dict) -> dict:
    return values | {"pieces": "on"}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
