"""Form.io (French): ask for an access badge in a wizard of two pages, with a masked telephone number, a list, a date,
radio buttons and a tick."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Badges"]
KEYS = ("nom", "telephone", "service", "fin", "contrat", "motif")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Mathilde Renaud", "0612447890", "Pharmacie", "30/06/2027", "Stagiaire", "Stage de cinquième année."),
        (
            "Loïc d'Estienne",
            "0798120345",
            "Services techniques",
            "15/09/2027",
            "Prestataire",
            "Entretien des ascenseurs ; accès à la toiture et au sous-sol.",
        ),
        ("Zoé N'Guyen", "0655019273", "Urgences", "31/12/2027", "Contractuel", "Renfort d'été"),
        (
            "Anne-Sophie Lefèvre-Caron",
            "0320884512",
            "Imagerie",
            "02/04/2028",
            "Stagiaire",
            "Élève manipulatrice, 2e année.",
        ),
    )
]
PAGE = """<!doctype html><html lang="fr"><title>Badges d'accès</title><link rel="stylesheet" href="/bootstrap/dist/css/bootstrap.min.css">
<link rel="stylesheet" href="/formiojs/dist/formio.full.min.css"><script src="/formiojs/dist/formio.full.min.js"></script>
<body><nav class="navbar navbar-dark bg-dark"><span class="navbar-brand">Sécurité et accès</span></nav><main class="container my-4" style="max-width: 800px"><h3>Demande de badge</h3><div id="fiche"></div></main><script>
const champ = (type, key, label, plus) => ({type, key, label, input: true, validate: {required: true}, autocomplete: 'off', ...plus});
const valeurs = (...textes) => textes.map(label => ({label, value: label}));
Formio.createForm(document.getElementById('fiche'), {display: 'wizard', components: [
  {type: 'panel', key: 'porteur', title: 'Porteur', components: [champ('textfield', 'nom', 'Prénom et nom'), champ('phoneNumber', 'telephone', 'Téléphone', {inputMask: '99 99 99 99 99'}),
    champ('select', 'service', "Service d'accueil", {widget: 'choicesjs', data: {values: valeurs('Administration', 'Bloc opératoire', 'Imagerie', 'Pharmacie', 'Services techniques', 'Urgences')}})]},
  {type: 'panel', key: 'acces', title: 'Accès', components: [champ('radio', 'contrat', 'Statut', {values: valeurs('Contractuel', 'Prestataire', 'Stagiaire')}),
    champ('textfield', 'fin', 'Fin de validité', {placeholder: 'jj/mm/aaaa'}), champ('textarea', 'motif', 'Motif'), champ('checkbox', 'parking', 'Accès au parking', {validate: {}})]}]},
  {language: 'fr', i18n: {fr: {next: 'Suivant', previous: 'Précédent', cancel: 'Annuler', submit: 'Envoyer la demande', required: '{{field}} est obligatoire', 'Type to search': 'Rechercher'}}}
).then(form => form.on('submit', async ({data}) => {
  const numero = await (await fetch('/', {method: 'POST', body: JSON.stringify(data)})).text();
  document.querySelector('main').innerHTML = `<div class="alert alert-success">La demande ${numero} est transmise au poste de sécurité.</div><a href="/">Nouvelle demande</a>`;
}));
</script>"""


def prepare() -> None:
    npm("web-formio", "formiojs@4.21.7", "bootstrap@4.6.2")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-formio", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Suivant")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("[name='data[nom]']", TAUGHT["nom"])
    desk.key("Tab")
    desk.type(TAUGHT["telephone"])
    page.click(".choices")
    page.click(".choices__item--choice", TAUGHT["service"])
    page.click("button", "Suivant")
    page.click("label.form-check-label span", TAUGHT["contrat"])
    page.fill("[name='data[fin]']", TAUGHT["fin"])
    page.fill("textarea", TAUGHT["motif"])
    page.click("[type=checkbox]")
    page.click("button", "Envoyer")
    page.shows("transmise")


def stored(values: dict) -> dict:
    number = values["telephone"]
    return values | {"telephone": " ".join(number[n : n + 2] for n in range(0, 10, 2)), "parking": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
