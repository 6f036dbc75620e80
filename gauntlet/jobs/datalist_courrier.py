"""Chromium's own widgets (French): register a letter in inputs with no frame, each beside its label. The sender is
typed in part, then picked from a `<datalist>` with the arrow keys and Enter."""

import _form
from _web import Desk, Page, url

PACKAGES = ["chromium"]
WINDOWS = ["Registre du courrier"]
LOOPS = True
KEYS = ("expediteur", "objet", "reference", "service")
TAUGHT = dict(zip(KEYS, ("Cabinet Morel", "Relance de facture", "F-2291", "Comptabilité"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Mairie de Valmont", "Permis de voirie", "PV-118", "Direction"),
        ("Imprimerie Colin", "Devis des brochures", "D-7045", "Achats"),
        ("Mutuelle du Centre", "Avenant au contrat", "AV-36", "Personnel"),
        ("Cabinet Morel et Associés", "Bilan annuel", "B-2025", "Comptabilité"),
    )
]
SENDERS = [
    "Ancienne Imprimerie Colin",
    "Cabinet Moreau",
    "Cabinet Morel",
    "Cabinet Morel et Associés",
    "Imprimerie Colin",
    "Imprimerie Colinet",
    "Mairie de Valmont",
    "Mairie de Valmont-le-Bas",
    "Mutuelle du Centre",
    "Mutuelle du Centre-Ouest",
    "Union Mutuelle du Centre",
]
PAGE = (
    """<!doctype html><html lang="fr"><title>Registre du courrier</title><style>body {font: 15px Arial; margin: 40px 120px; color: #222}
p {margin: 18px 0} p > label:first-child {display: inline-block; width: 150px; color: #666} #avis {color: #1b6e2d}
input:not([type]) {font: inherit; width: 380px; border: 0; outline: 0} select, button {font: inherit}</style>
<h1>Courrier arrivé</h1><form autocomplete="off">
<p><label for="expediteur">Expéditeur :</label><input id="expediteur" name="expediteur" list="annuaire" placeholder="Rechercher" required>
<p><label for="objet">Objet :</label><input id="objet" name="objet" placeholder="Vide" required>
<p><label for="reference">Référence :</label><input id="reference" name="reference" placeholder="Vide">
<p><label for="service">Service :</label><select id="service" name="service" required><option value="">Choisir<option>Achats<option>Comptabilité<option>Direction<option>Personnel</select>
<p><input type="checkbox" id="numerise" name="numerise"> <label for="numerise">Courrier numérisé</label>
<p><button>Enregistrer</button></form><p id="avis"></p><datalist id="annuaire">"""
    + "".join(f'<option value="{name}">' for name in SENDERS)
    + """</datalist><script>
const sender = () => [...annuaire.options].findIndex(one => one.value === expediteur.value);
expediteur.oninput = () => { avis.textContent = ''; expediteur.setCustomValidity(sender() < 0 ? 'Choisissez un expéditeur de la liste.' : '') };
document.forms[0].onsubmit = async event => {
  event.preventDefault();
  const body = JSON.stringify({...Object.fromEntries(new FormData(event.target)), expediteur: sender()});
  avis.textContent = `Courrier n° ${await (await fetch('/', {method: 'POST', body})).json()} enregistré`;
  event.target.reset();
};
</script>"""
)


def serve(desk: Desk) -> None:
    _form.serve(desk, desk.folder, PAGE)


def start(desk: Desk) -> Page:
    return Page(desk, url(desk))


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#expediteur", "more")
    desk.settle(1)
    for key in ("Down", "Down", "Return"):
        desk.key(key)
    page.fill("#objet", TAUGHT["objet"])
    page.fill("#reference", TAUGHT["reference"])
    page.pick("#service", TAUGHT["service"])
    page.click("#numerise")
    page.click("button")
    page.shows("enregistré")


def stored(values: dict) -> dict:
    return values | {"expediteur": SENDERS.index(values["expediteur"]), "numerise": "on"}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
