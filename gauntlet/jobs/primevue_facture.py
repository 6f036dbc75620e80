"""PrimeVue (French): enter a supplier's invoice, with a name that completes, a date, an amount in euros, a list and a
tick, then confirm it in a dialog."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Factures fournisseurs"]
LOOPS = True
KEYS = ("fournisseur", "numero", "date", "montant", "compte")
TAUGHT = dict(zip(KEYS, ("Blanchisserie du Centre", "F25-0318", "11/03/2025", "842,60", "Linge"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Papeterie Léger", "2025/771", "02/04/2025", "96,15", "Fournitures de bureau"),
        ("Ascenseurs Mercier", "AM-40562", "28/03/2025", "1730,00", "Entretien et réparations"),
        ("Primeurs de Loire", "PL1187", "15/04/2025", "415,38", "Alimentation"),
    )
]
PAGE = """<!doctype html><html lang="fr"><title>Factures fournisseurs</title><link rel="stylesheet" href="/primeicons/primeicons.css">
<style>body {margin: 0; font-family: sans-serif; background: var(--p-surface-100); color: var(--p-text-color)} main {max-width: 900px; margin: 24px auto}
.grille {display: grid; grid-template-columns: 1fr 1fr; gap: 18px 24px} .champ {display: grid; gap: 6px} .ligne {display: flex; gap: 10px; align-items: center}</style>
<body><div id="app"><p-toolbar><template #start><b>Résidence des Acacias · Comptabilité</b></template></p-toolbar><p-toast></p-toast><p-confirm></p-confirm>
<main><p-card v-if="!fiche"><template #title><div class="ligne" style="justify-content: space-between">Factures fournisseurs
<p-button id="saisir" icon="pi pi-plus" label="Saisir une facture" @click="fiche = {fait: false}"></p-button></div></template>
<template #content><p-table :value="lignes" striped-rows><template #empty>Aucune facture ce mois-ci.</template>
<p-column v-for="(titre, cle) in colonnes" :field="cle" :header="titre"></p-column></p-table></template></p-card>
<p-card v-else><template #title>Nouvelle facture</template><template #content><form class="grille" autocomplete="off" @submit.prevent="valider">
<div class="champ"><label for="fournisseur">Fournisseur</label><p-complete input-id="fournisseur" v-model="fiche.fournisseur" :suggestions="trouves"
  @complete="chercher" force-selection dropdown fluid></p-complete></div>
<div class="champ"><label for="numero">N° de facture</label><p-text id="numero" v-model="fiche.numero"></p-text></div>
<div class="champ"><label for="date">Date de facture</label><p-date input-id="date" v-model="fiche.date" show-icon :show-on-focus="false" fluid></p-date></div>
<div class="champ"><label for="montant">Montant TTC</label><p-number input-id="montant" v-model="fiche.montant" mode="currency" currency="EUR" locale="fr-FR" fluid></p-number></div>
<div class="champ"><label>Compte de charges</label><p-select class="compte" v-model="fiche.compte" :options="comptes" placeholder="Choisir un compte"></p-select></div><div></div>
<div class="ligne"><p-tick input-id="fait" v-model="fiche.fait" binary></p-tick><label for="fait">Service fait</label></div>
<div class="ligne" style="justify-content: end"><p-button label="Annuler" severity="secondary" @click="fiche = null"></p-button>
<p-button type="submit" icon="pi pi-check" label="Enregistrer"></p-button></div></form></template></p-card></main></div>
<script src="/vue/dist/vue.global.prod.js"></script><script src="/primevue/umd/primevue.min.js"></script><script src="/@primevue/themes/umd/aura.min.js"></script><script>
const fournisseurs = ['Ascenseurs Mercier', 'Blanchisserie Bellevue', 'Blanchisserie du Centre', 'Boucherie Tessier', 'Énergies de Touraine',
  'Papeterie Léger', 'Papeterie Moderne', 'Pharmacie du Centre', 'Primeurs de Loire'];
const app = Vue.createApp({
  data: () => ({fiche: null, lignes: [], trouves: [],
    comptes: ['Alimentation', 'Énergie', 'Entretien et réparations', 'Fournitures de bureau', 'Linge'],
    colonnes: {date: 'Date', fournisseur: 'Fournisseur', numero: 'N°', compte: 'Compte', montant: 'TTC (€)'}}),
  mounted() { this.charger(); },
  methods: {
    async charger() { this.lignes = await (await fetch('/records')).json(); },
    chercher({query}) { this.trouves = fournisseurs.filter(nom => nom.toLowerCase().includes(query.toLowerCase())); },
    valider() {
      if (!Object.keys(this.colonnes).every(cle => this.fiche[cle]) || !(this.fiche.date instanceof Date))
        return this.$toast.add({severity: 'error', summary: 'Tous les champs sont obligatoires', life: 4000});
      const fiche = {...this.fiche, date: this.fiche.date.toLocaleDateString('fr-FR'), montant: this.fiche.montant.toFixed(2).replace('.', ',')};
      this.$confirm.require({header: 'Confirmation', icon: 'pi pi-question-circle', message: `Comptabiliser la facture ${fiche.numero} de ${fiche.montant} € ?`,
        acceptLabel: 'Oui', rejectLabel: 'Non', rejectProps: {severity: 'secondary'}, accept: async () => {
          const piece = await (await fetch('/', {method: 'POST', body: JSON.stringify(fiche)})).json();
          this.fiche = null; this.charger(); this.$toast.add({severity: 'success', summary: `Pièce ${piece} comptabilisée`, life: 3000});
        }});
    }}});
app.use(PrimeVue.Config, {theme: {preset: PrimeVue.Themes.Aura}, locale: {dateFormat: 'dd/mm/yy', firstDayOfWeek: 1,
  dayNamesMin: 'Di Lu Ma Me Je Ve Sa'.split(' '), emptySearchMessage: 'Aucun résultat',
  monthNames: 'Janvier Février Mars Avril Mai Juin Juillet Août Septembre Octobre Novembre Décembre'.split(' ')}});
app.use(PrimeVue.ToastService).use(PrimeVue.ConfirmationService);
for (const [balise, nom] of Object.entries({toolbar: 'Toolbar', toast: 'Toast', confirm: 'ConfirmDialog', card: 'Card', button: 'Button', table: 'DataTable',
  column: 'Column', complete: 'AutoComplete', text: 'InputText', date: 'DatePicker', number: 'InputNumber', select: 'Select', tick: 'Checkbox'}))
  app.component('p-' + balise, PrimeVue[nom]);
app.mount('#app');
</script>"""


def prepare() -> None:
    npm("web-primevue", "vue@3.5.13", "primevue@4.2.5", "@primevue/themes@4.2.5", "primeicons@7.0.0")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-primevue", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.until("document.querySelector('.p-datatable')")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("#saisir")
    page.fill("#fournisseur", TAUGHT["fournisseur"][:6])
    page.click(".p-autocomplete-option", TAUGHT["fournisseur"])
    for key in ("numero", "date", "montant"):
        page.fill(f"#{key}", TAUGHT[key])
    page.click(".compte")
    page.click(".p-select-option", TAUGHT["compte"])
    page.click("#fait")
    page.click("[type=submit]")
    page.click(".p-confirmdialog button", "Oui")
    page.shows("comptabilisée")


def stored(values: dict) -> dict:
    return values | {"fait": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
