"""Dojo's Dijit (French): order a patient's transport in a dialog with two tabs, with a date, a time, a list, radio
buttons and a tick."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Transports sanitaires"]
KEYS = ("patient", "date", "heure", "destination", "vehicule", "consignes")
TAUGHT, *RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Lucienne Barret", "12/03/2027", "09:30", "Centre de dialyse", "Ambulance", "Fauteuil roulant, 2e étage."),
        (
            "Gérard d'Hauteville",
            "05/04/2027",
            "14:15",
            "Domicile",
            "Taxi conventionné",
            "Prévenir sa fille à l'arrivée.",
        ),
        (
            "Inès Ben Saïd",
            "23/03/2027",
            "07:45",
            "Clinique des Cèdres",
            "VSL",
            "À jeun depuis minuit ; emporter le dossier et les dernières radios.",
        ),
        ("Paul Roy", "01/06/2027", "16:00", "EHPAD Les Tilleuls", "Ambulance", "Oxygène 2 L/min"),
    )
]
PAGE = """<!doctype html><html lang="fr"><title>Transports sanitaires</title><link rel="stylesheet" href="/dijit/themes/claro/claro.css">
<style>body {font: 13px Verdana, sans-serif; margin: 16px} td, th {padding: 5px 10px; text-align: left} #liste {border-collapse: collapse; width: 900px; margin-top: 12px} #liste td, #liste th {border: 1px solid #b5bcc7}</style>
<body class="claro"><h2>Transports sanitaires</h2><div data-dojo-type="dijit/Toolbar"><button data-dojo-type="dijit/form/Button" id="nouveau" data-dojo-props="iconClass: 'dijitIconNewTask'">Nouvelle demande</button></div>
<table id="liste"><tr><th>Patient<th>Date<th>Heure<th>Destination<th>Véhicule</table><p id="etat"></p>
<div data-dojo-type="dijit/Dialog" id="boite" title="Demande de transport" style="display: none"><form data-dojo-type="dijit/form/Form" id="fiche">
<div data-dojo-type="dijit/layout/TabContainer" id="onglets" style="width: 540px; height: 250px"><div data-dojo-type="dijit/layout/ContentPane" title="Trajet"><table>
<tr><td><label for="patient">Patient :</label><td><input data-dojo-type="dijit/form/ValidationTextBox" id="patient" name="patient" required>
<tr><td><label for="date">Date :</label><td><input data-dojo-type="dijit/form/DateTextBox" id="date" required>
<tr><td><label for="heure">Heure de départ :</label><td><input data-dojo-type="dijit/form/TimeTextBox" id="heure" required>
<tr><td><label for="destination">Destination :</label><td><select data-dojo-type="dijit/form/Select" id="destination" name="destination" style="width: 15em">
<option value="Domicile">Domicile</option><option value="Centre de dialyse">Centre de dialyse</option><option value="Centre de rééducation">Centre de rééducation</option><option value="Clinique des Cèdres">Clinique des Cèdres</option><option value="EHPAD Les Tilleuls">EHPAD Les Tilleuls</option></select>
<tr><td>Véhicule :<td><input type="radio" data-dojo-type="dijit/form/RadioButton" name="vehicule" id="v1" value="VSL" checked> <label for="v1">VSL</label>
<input type="radio" data-dojo-type="dijit/form/RadioButton" name="vehicule" id="v2" value="Ambulance"> <label for="v2">Ambulance</label>
<input type="radio" data-dojo-type="dijit/form/RadioButton" name="vehicule" id="v3" value="Taxi conventionné"> <label for="v3">Taxi conventionné</label></table></div>
<div data-dojo-type="dijit/layout/ContentPane" title="Précisions"><p><input type="checkbox" data-dojo-type="dijit/form/CheckBox" id="prescription"> <label for="prescription">Prescription médicale jointe</label>
<p><label for="consignes">Consignes :</label><br><textarea data-dojo-type="dijit/form/SimpleTextarea" id="consignes" name="consignes" rows="5" cols="55"></textarea></div></div>
<div class="dijitDialogPaneActionBar"><button data-dojo-type="dijit/form/Button" type="button" id="valider">Enregistrer</button><button data-dojo-type="dijit/form/Button" type="button" id="annuler">Annuler</button></div></form></div>
<script src="/dojo/dojo.js" data-dojo-config="async: true, locale: 'fr'"></script><script>
require(['dojo/parser', 'dijit/registry'], (parser, {byId}) => parser.parse().then(async () => {
  const lister = demande => { const ligne = document.getElementById('liste').insertRow(); for (const cle of ['patient', 'date', 'heure', 'destination', 'vehicule']) ligne.insertCell().textContent = demande[cle]; };
  (await (await fetch('/records')).json()).forEach(lister);
  byId('nouveau').on('click', () => { byId('fiche').reset(); byId('boite').show(); byId('onglets').selectChild(byId('onglets').getChildren()[0]); });
  byId('annuler').on('click', () => byId('boite').hide());
  byId('valider').on('click', async () => {
    if (!byId('fiche').validate()) return;
    const demande = {...byId('fiche').get('value'), date: byId('date').get('displayedValue'), heure: byId('heure').get('displayedValue'), prescription: byId('prescription').checked};
    const numero = await (await fetch('/', {method: 'POST', body: JSON.stringify(demande)})).text();
    lister(demande); byId('boite').hide(); etat.textContent = `Demande ${numero} enregistrée.`;
  });
  etat.textContent = 'Liste à jour.';
}));
</script>"""


def prepare() -> None:
    npm("web-dijit", "dojo@1.17.3", "dijit@1.17.3")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-dijit", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.shows("Liste à jour")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("#nouveau")
    page.fill("#patient", TAUGHT["patient"])
    for key in ("date", "heure"):
        desk.key("Tab")
        desk.type(TAUGHT[key])
    desk.key("Tab")
    page.click("#destination")
    page.click(".dijitMenuItemLabel", TAUGHT["destination"])
    page.click("label", TAUGHT["vehicule"])
    page.click(".tabLabel", "Précisions")
    page.click("#prescription")
    page.fill("#consignes", TAUGHT["consignes"])
    page.click("#valider")
    page.shows("enregistrée")


def stored(values: dict) -> dict:
    return values | {"prescription": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
