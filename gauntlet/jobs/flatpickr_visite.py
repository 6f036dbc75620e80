"""Bootstrap 5 with flatpickr and Choices (French): call an employee to an occupational health visit, with a list that
is searched, a day picked in a calendar, a native list and a tick."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Santé au travail"]
KEYS = ("agent", "matricule", "service", "jour", "motif", "remarque")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Camille Perrot", "20417", "Radiologie", "16/03/2027", "Visite de reprise", "Retour de congé le 15 mars."),
        (
            "Noël L'Hermitte",
            "18032",
            "Blanchisserie",
            "04/03/2027",
            "Visite périodique",
            "Travaille de nuit : convoquer l'après-midi de préférence.",
        ),
        ("Aïcha Traoré", "23990", "Bloc opératoire", "25/03/2027", "Embauche", "Apporter le carnet de vaccination."),
        (
            "Jean-François Le Bègue",
            "9875",
            "Pédiatrie",
            "09/03/2027",
            "À la demande de l'agent",
            "Aménagement de poste",
        ),
    )
]
PAGE = """<!doctype html><html lang="fr"><title>Santé au travail</title><link rel="stylesheet" href="/bootstrap/dist/css/bootstrap.min.css">
<link rel="stylesheet" href="/flatpickr/dist/flatpickr.min.css"><link rel="stylesheet" href="/choices.js/public/assets/styles/choices.min.css">
<script src="/flatpickr/dist/flatpickr.min.js"></script><script src="/flatpickr/dist/l10n/fr.js"></script><script src="/choices.js/public/assets/scripts/choices.min.js"></script>
<body class="bg-body-tertiary"><nav class="navbar bg-primary px-4" data-bs-theme="dark"><span class="navbar-brand">Santé au travail</span></nav>
<main class="container my-4" style="max-width: 860px"><div class="card"><h5 class="card-header">Convocations de mars 2027</h5><div class="card-body"><form class="row g-3" autocomplete="off">
<div class="col-8"><label class="form-label" for="agent">Nom de l'agent</label><input class="form-control" id="agent" name="agent" required></div>
<div class="col-4"><label class="form-label" for="matricule">Matricule</label><input class="form-control" id="matricule" name="matricule" required></div>
<div class="col-12"><label class="form-label" for="service">Service</label><select id="service" name="service"><option value="">Choisir un service</option></select></div>
<div class="col-6"><label class="form-label" for="jour">Date de la visite</label><input class="form-control" id="jour" name="jour" placeholder="jj/mm/aaaa"></div>
<div class="col-6"><label class="form-label" for="motif">Motif</label><select class="form-select" id="motif" name="motif"><option>Visite périodique<option>Embauche<option>Visite de reprise<option>À la demande de l'agent</select></div>
<div class="col-12"><label class="form-label" for="remarque">Remarque</label><textarea class="form-control" id="remarque" name="remarque" rows="3"></textarea></div>
<div class="col-12"><div class="form-check"><input class="form-check-input" type="checkbox" id="cadre" name="cadre"><label class="form-check-label" for="cadre">Informer le cadre du service</label></div></div>
<div class="col-12"><button class="btn btn-primary">Enregistrer</button> <a class="btn btn-outline-secondary" href="/">Annuler</a></div></form></div></div></main><script>
const services = ['Accueil', 'Blanchisserie', 'Bloc opératoire', 'Cardiologie', 'Cuisine', 'Gériatrie', 'Laboratoire', 'Maternité', 'Pédiatrie', 'Pharmacie', 'Radiologie', 'Réanimation', 'Urgences'];
new Choices('#service', {choices: services.map(label => ({label, value: label})), itemSelectText: '', noResultsText: 'Aucun résultat', searchPlaceholderValue: 'Rechercher'});
flatpickr('#jour', {locale: 'fr', dateFormat: 'd/m/Y', now: new Date(2027, 2, 1)});
document.forms[0].onsubmit = async event => {
  event.preventDefault();
  const {search_terms, ...visite} = Object.fromEntries(new FormData(event.target));
  if (!visite.service || !visite.jour) return alert('Le service et la date sont obligatoires.');
  const numero = await (await fetch('/', {method: 'POST', body: JSON.stringify({...visite, cadre: !!visite.cadre})})).text();
  document.querySelector('.card-body').innerHTML = `<div class="alert alert-success">Convocation ${numero} enregistrée.</div><a class="btn btn-primary" href="/">Nouvelle convocation</a>`;
};
</script>"""


def prepare() -> None:
    npm("web-flatpickr", "bootstrap@5.3.3", "flatpickr@4.6.13", "choices.js@10.2.0")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-flatpickr", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Convocations")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#agent", TAUGHT["agent"])
    desk.key("Tab")
    desk.type(TAUGHT["matricule"])
    page.fill(".choices__inner", TAUGHT["service"])
    page.click(".choices__item--choice", TAUGHT["service"])
    page.click("#jour")
    page.click(f".flatpickr-day[aria-label='mars {int(TAUGHT['jour'][:2])}, 2027']")
    page.pick("#motif", TAUGHT["motif"])
    page.fill("#remarque", TAUGHT["remarque"])
    page.click("#cadre")
    page.click("button", "Enregistrer")
    page.shows("enregistrée")


def stored(values: dict) -> dict:
    return values | {"cadre": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
