"""Webix (French): filter the patients on a file number, select the one that is left, and book a consultation in the
form beside the table, with two lists, a typed date and a tick."""

import json

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Consultations externes"]
KEYS = ("ipp", "praticien", "date", "heure", "motif")
TAUGHT = dict(zip(KEYS, ("804259", "Dr Lemoine", "17/03/2025", "10:30", "Suivi après opération"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("804111", "Dr Aubert", "25/03/2025", "09:00", "Douleur au genou gauche"),
        ("805036", "Dr Nguyen", "08/04/2025", "14:30", "Résultats du scanner"),
        ("804703", "Dr Chérif", "12/05/2025", "11:00", "Ablation du plâtre"),
    )
]
NOMS = ["BERNARD", "CARON", "DIALLO", "FAURE", "GUÉRIN", "LACROIX", "MARCHAND", "PICARD", "ROUSSEL"]
PRENOMS = ["Agnès", "Bruno", "Chloé", "Denis", "Fatou", "Gérard", "Inès"]
PATIENTS = [
    {
        "ipp": str(804000 + 37 * n),
        "nom": NOMS[n % 9],
        "prenom": PRENOMS[n % 7],
        "naissance": f"{1 + n * 11 % 28:02}/{1 + n * 5 % 12:02}/{1940 + n * 17 % 65}",
    }
    for n in range(1, 41)
]
PAGE = """<!doctype html><html lang="fr"><title>Consultations externes</title><link rel="stylesheet" href="/webix/webix.min.css">
<script src="/webix/webix.min.js"></script><body><script>
webix.i18n.setLocale('fr-FR');
const colonne = (id, titre, taille) => ({id, header: [titre, {content: 'textFilter'}], sort: 'string', ...taille});
async function enregistrer() {
  if (!$$('patients').getSelectedId()) return webix.alert('Sélectionnez un patient.');
  if (!$$('fiche').validate()) return;
  const {patient, ...fiche} = $$('fiche').getValues();
  const body = JSON.stringify({...fiche, ipp: $$('patients').getSelectedItem().ipp, date: webix.Date.dateToStr('%d/%m/%Y')(fiche.date)});
  const numero = await (await fetch('/', {method: 'POST', body})).json();
  vider(); webix.message({type: 'success', text: `Rendez-vous ${numero} enregistré`});
}
function vider() { $$('fiche').clear(); $$('patients').unselectAll(); }
webix.ready(() => webix.ui({type: 'space', rows: [
  {view: 'toolbar', css: 'webix_dark', padding: {left: 12}, elements: [{view: 'label', label: 'Secrétariat des consultations externes'}]},
  {type: 'wide', cols: [
    {view: 'datatable', id: 'patients', select: 'row', scrollX: false, data: PATIENTS,
     columns: [colonne('ipp', 'IPP', {width: 130}), colonne('nom', 'Nom', {fillspace: true}), colonne('prenom', 'Prénom', {fillspace: true}),
               colonne('naissance', 'Naissance', {width: 140})],
     on: {onAfterSelect(id) { const one = this.getItem(id); $$('fiche').setValues({patient: `${one.nom} ${one.prenom}`}, true); }}},
    {view: 'form', id: 'fiche', width: 520, elementsConfig: {labelWidth: 120}, elements: [
      {template: 'Nouveau rendez-vous', type: 'section'},
      {view: 'text', name: 'patient', label: 'Patient', readonly: true},
      {view: 'richselect', id: 'praticien', name: 'praticien', label: 'Praticien', required: true,
       options: ['Dr Aubert', 'Dr Chérif', 'Dr Lemaire', 'Dr Lemoine', 'Dr Nguyen', 'Dr Vasseur']},
      {view: 'datepicker', id: 'date', name: 'date', label: 'Date', editable: true, format: '%d/%m/%Y', required: true},
      {view: 'richselect', id: 'heure', name: 'heure', label: 'Heure', required: true,
       options: ['09:00', '09:30', '10:00', '10:30', '11:00', '14:00', '14:30', '15:00']},
      {view: 'textarea', id: 'motif', name: 'motif', label: 'Motif', height: 100},
      {view: 'checkbox', id: 'rappel', name: 'rappel', labelRight: 'Envoyer un rappel par SMS'},
      {cols: [{}, {view: 'button', value: 'Annuler', width: 120, click: vider},
              {view: 'button', value: 'Enregistrer', css: 'webix_primary', width: 140, click: enregistrer}]}, {}]}]}]}));
</script>""".replace("PATIENTS", json.dumps(PATIENTS))


def prepare() -> None:
    npm("web-webix", "webix@10.2.0")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-webix", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.until("document.querySelector('.webix_cell')")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill(".webix_ss_filter input", TAUGHT["ipp"])
    page.until("$$('patients').count() === 1")
    page.click(".webix_cell", TAUGHT["ipp"])
    page.click("[view_id=praticien] .webix_inp_static")
    page.click(".webix_list_item", TAUGHT["praticien"])
    page.fill("[view_id=date] input", TAUGHT["date"])
    desk.key("Tab")
    page.click("[view_id=heure] .webix_inp_static")
    page.click(".webix_list_item", TAUGHT["heure"])
    page.fill("[view_id=motif] textarea", TAUGHT["motif"])
    page.click("[view_id=rappel] button")
    page.click("button", "Enregistrer")
    page.shows("enregistré")


def stored(values: dict) -> dict:
    return values | {"rappel": 1}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
