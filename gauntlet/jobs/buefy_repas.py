"""Buefy (Bulma, French): order a patient's meals in two steps, with a name that completes, a room, a list, radio
buttons, a tag and a switch."""

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Commandes de repas"]
LOOPS = True
KEYS = ("patient", "chambre", "regime", "texture", "aversion")
TAUGHT = dict(zip(KEYS, ("Garnier Odette", "214", "Sans sel", "Hachée", "poisson"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Marchand René", "108", "Diabétique", "Entière", "épinards"),
        ("Da Silva Maria", "305 B", "Sans résidus", "Mixée", "lait de vache"),
        ("Garcia Émile", "12", "Enrichi", "Hachée", "champignons"),
    )
]
PAGE = """<!doctype html><html lang="fr"><title>Commandes de repas</title><link rel="stylesheet" href="/buefy/dist/buefy.min.css">
<link rel="stylesheet" href="/@mdi/font/css/materialdesignicons.min.css"><body><div id="app">
<b-navbar type="is-primary"><template #brand><b-navbar-item tag="div"><b>Clinique du Parc · Restauration</b></b-navbar-item></template></b-navbar>
<section class="section"><div class="container is-max-desktop"><template v-if="!fiche"><div class="level"><h1 class="title">Commandes de repas</h1>
<b-button id="nouvelle" type="is-primary" icon-left="plus" @click="ouvrir">Nouvelle commande</b-button></div>
<b-table :data="lignes" :columns="colonnes" striped><template #empty>Aucune commande pour demain.</template></b-table></template>
<div v-else class="box"><b-steps v-model="etape" :has-navigation="false"><b-step-item step="1" label="Identité">
<b-field label="Patient"><b-autocomplete id="patient" v-model="saisie" :data="trouves" icon="magnify" placeholder="Rechercher un nom" @select="fiche.patient = $event">
<template #empty>Aucun résultat</template></b-autocomplete></b-field>
<b-field label="Chambre"><b-input id="chambre" v-model="fiche.chambre" autocomplete="off"></b-input></b-field></b-step-item>
<b-step-item step="2" label="Menu"><b-field label="Régime"><b-select id="regime" v-model="fiche.regime"><option v-for="nom in regimes">{{ nom }}</option></b-select></b-field>
<b-field label="Texture"><b-radio v-for="nom in ['Entière', 'Hachée', 'Mixée']" :key="nom" v-model="fiche.texture" name="texture" :native-value="nom">{{ nom }}</b-radio></b-field>
<b-field label="Aversions"><b-taginput v-model="fiche.aversions" icon="label" placeholder="Ajouter un aliment"></b-taginput></b-field>
<b-field><b-switch v-model="fiche.collation">Collation l'après-midi</b-switch></b-field></b-step-item></b-steps>
<div class="buttons is-right"><b-button @click="fiche = null">Annuler</b-button><b-button v-if="etape" @click="etape = 0">Précédent</b-button>
<b-button v-if="etape" key="fin" type="is-success" @click="envoyer">Enregistrer</b-button>
<b-button v-else key="suite" type="is-primary" :disabled="!fiche.patient || !fiche.chambre" @click="etape = 1">Suivant</b-button></div></div></div></section></div>
<script src="/vue/dist/vue.min.js"></script><script src="/buefy/dist/buefy.min.js"></script><script>
const patients = ['Da Costa Paulo', 'Da Silva Maria', 'Garcia Émile', 'Garnier Louis', 'Garnier Odette', 'Marchal Yvonne', 'Marchand René', 'Vidal Simone'];
new Vue({el: '#app', data: {fiche: null, etape: 0, saisie: '', lignes: [], regimes: ['Normal', 'Diabétique', 'Enrichi', 'Sans résidus', 'Sans sel'],
    colonnes: Object.entries({patient: 'Patient', chambre: 'Chambre', regime: 'Régime', texture: 'Texture'}).map(([field, label]) => ({field, label}))},
  computed: {trouves() { return patients.filter(nom => nom.toLowerCase().includes(this.saisie.toLowerCase())); }},
  mounted() { this.charger(); },
  methods: {
    async charger() { this.lignes = await (await fetch('/records')).json(); },
    ouvrir() { this.etape = 0; this.saisie = ''; this.fiche = {patient: null, chambre: '', regime: 'Normal', texture: 'Entière', aversions: [], collation: false}; },
    async envoyer() {
      const numero = await (await fetch('/', {method: 'POST', body: JSON.stringify(this.fiche)})).json();
      this.fiche = null; this.charger(); this.$buefy.toast.open({type: 'is-success', message: `Commande ${numero} transmise à la cuisine`, duration: 4000});
    }}});
</script>"""


def prepare() -> None:
    npm("web-buefy", "vue@2.7.16", "buefy@0.9.29", "@mdi/font@7.4.47")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-buefy", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk), "--accept-lang=fr")
    page.until("document.querySelector('.b-table')")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.click("#nouvelle")
    page.fill("#patient", TAUGHT["patient"][:4])
    page.click(".dropdown-item", TAUGHT["patient"])
    page.fill("#chambre", TAUGHT["chambre"])
    page.click("button", "Suivant")
    page.pick("select", TAUGHT["regime"])
    page.click(".b-radio", TAUGHT["texture"])
    page.fill(".taginput input", TAUGHT["aversion"])
    desk.key("Return")
    page.click(".switch .check")
    page.click("button", "Enregistrer")
    page.shows("transmise")


def stored(values: dict) -> dict:
    return {key: values[key] for key in KEYS[:-1]} | {"aversions": [values["aversion"]], "collation": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
