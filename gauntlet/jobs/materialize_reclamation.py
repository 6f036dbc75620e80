"""Materialize (French): record a complaint from a round button, in a modal form with floating labels, a list, a day
picked in a calendar, radio buttons and a tick."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Relations avec les usagers"]
KEYS = ("usager", "courriel", "theme", "jour", "canal", "resume")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        (
            "Bernard Colin",
            "b.colin@exemple.test",
            "Facturation",
            "11/03/2027",
            "Téléphone",
            "Chambre seule facturée à tort.",
        ),
        (
            "Thérèse L'Hôte",
            "therese.lhote@exemple.test",
            "Délai d'attente",
            "02/03/2027",
            "Courrier",
            "Quatre heures d'attente aux urgences, sans qu'on l'ait informée.",
        ),
        (
            "Maël Guéguen",
            "mael29@exemple.test",
            "Objet perdu",
            "23/03/2027",
            "Sur place",
            "Lunettes égarées en chambre 214",
        ),
        (
            "Yasmina El Aïdi",
            "y.elaidi@exemple.test",
            "Repas",
            "17/03/2027",
            "Téléphone",
            "Régime sans sel non respecté.",
        ),
    )
]
PAGE = """<!doctype html><html lang="fr"><title>Relations avec les usagers</title><link rel="stylesheet" href="/css/materialize.min.css"><script src="/js/materialize.min.js"></script>
<body><nav class="teal"><div class="container"><span class="brand-logo">Réclamations de mars 2027</span></div></nav>
<div class="container"><table class="striped"><thead><tr><th>Reçue le<th>Usager<th>Thème<th>Canal<tbody id="liste"></table></div>
<div class="fixed-action-btn"><a class="btn-floating btn-large red modal-trigger" href="#boite" style="font-size: 30px">+</a></div>
<form class="modal" id="boite" autocomplete="off" style="max-height: 85%"><div class="modal-content"><h5>Nouvelle réclamation</h5><div class="row">
<div class="input-field col s6"><input type="text" id="usager" name="usager" required><label for="usager">Usager</label></div>
<div class="input-field col s6"><input type="email" class="validate" id="courriel" name="courriel"><label for="courriel">Courriel</label></div>
<div class="input-field col s6"><select name="theme"><option value="" disabled selected>Choisir<option>Accueil<option>Délai d'attente<option>Facturation<option>Objet perdu<option>Repas</select><label>Thème</label></div>
<div class="input-field col s6"><input type="text" id="jour" name="jour" required><label for="jour">Reçue le</label></div>
<p class="col s12" id="canaux"></p>
<div class="input-field col s12"><textarea class="materialize-textarea" id="resume" name="resume"></textarea><label for="resume">Résumé</label></div>
<p class="col s12"><label><input type="checkbox" class="filled-in" name="accuse"><span>Envoyer un accusé de réception</span></label></div></div>
<div class="modal-footer"><a class="modal-close btn-flat">Annuler</a> <button class="btn waves-effect">Enregistrer</button></div></form><script>
canaux.innerHTML = ['Courrier', 'Téléphone', 'Sur place'].map(texte => `<label style="margin-right: 30px"><input type="radio" name="canal" value="${texte}" required><span>${texte}</span></label>`).join('');
const fenetre = M.Modal.init(boite), mois = 'janvier février mars avril mai juin juillet août septembre octobre novembre décembre'.split(' ');
M.FormSelect.init(document.querySelector('select'));
M.Datepicker.init(jour, {container: document.body, format: 'dd/mm/yyyy', firstDay: 1, defaultDate: new Date(2027, 2, 1),
  i18n: {cancel: 'Annuler', months: mois, monthsShort: mois.map(nom => nom.slice(0, 4)), weekdaysShort: 'dim lun mar mer jeu ven sam'.split(' '), weekdaysAbbrev: [...'DLMMJVS']}});
const lister = fiche => { const ligne = liste.insertRow(); for (const cle of ['jour', 'usager', 'theme', 'canal']) ligne.insertCell().textContent = fiche[cle]; };
fetch('/records').then(reponse => reponse.json()).then(fiches => fiches.forEach(lister));
boite.onsubmit = async event => {
  event.preventDefault();
  const fiche = Object.fromEntries(new FormData(boite));
  const numero = await (await fetch('/', {method: 'POST', body: JSON.stringify({...fiche, accuse: !!fiche.accuse})})).text();
  lister(fiche); fenetre.close(); boite.reset(); M.toast({html: `Réclamation ${numero} enregistrée`});
};
</script>"""


def prepare() -> None:
    npm("web-materialize", "materialize-css@1.0.0")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-materialize/materialize-css/dist", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Réclamations")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    desk.click(page.where(".btn-floating"))
    page.fill("#usager", TAUGHT["usager"])
    desk.key("Tab")
    desk.type(TAUGHT["courriel"])
    page.click("#boite input.select-dropdown")
    page.click("#boite li", TAUGHT["theme"])
    page.click("#jour")
    page.click(f".datepicker-day-button[data-day='{int(TAUGHT['jour'][:2])}']")
    page.click(".datepicker-done")
    page.click("#canaux span", TAUGHT["canal"])
    page.fill("#resume", TAUGHT["resume"])
    page.click("label span", "accusé")
    page.click(".modal-footer button.btn")
    page.shows("enregistrée")


def stored(values: dict) -> dict:
    return values | {"accuse": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
