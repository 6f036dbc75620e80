"""Vuetify 2 (French): book a call-out in underlined fields, two to a line. The client is typed in part, then
clicked."""

import json

import _form
from _web import CACHE, Desk, Page, npm, url

PACKAGES = ["chromium"]
WINDOWS = ["Interventions"]
LOOPS = True
KEYS = ("client", "contact", "telephone", "objet", "priorite")
TAUGHT = dict(zip(KEYS, ("Garage Martin", "Paul Rivière", "0241550187", "Fuite au compresseur", "Haute"), strict=True))
RUNS = [
    dict(zip(KEYS, row, strict=True))
    for row in (
        ("Hôtel du Parc", "Inès Caron", "0241550342", "Chaudière en panne", "Haute"),
        ("Boulangerie Roux", "Marc Roux", "0241550926", "Entretien du four", "Basse"),
        ("Garage Le Martinet", "Léon Faure", "0241550415", "Portail bloqué", "Normale"),
        ("Pharmacie Vidal", "Sara Meunier", "0241550770", "Climatisation", "Normale"),
    )
]
CLIENTS = [
    "Boulangerie Roux",
    "Boulangerie Rouxel",
    "Garage Le Martinet",
    "Garage Martin",
    "Garage Martin et Fils",
    "Grand Hôtel du Parc",
    "Grande Pharmacie Vidal",
    "Hôtel du Parc",
    "Hôtel du Port",
    "Pharmacie Vidal",
    "Pharmacie Vidalenc",
    "Transports Martineau",
]
PAGE = """<!doctype html><html lang="fr"><title>Interventions</title><link rel="stylesheet" href="/@fontsource/roboto/latin-400.css">
<link rel="stylesheet" href="/@fontsource/roboto/latin-500.css"><link rel="stylesheet" href="/@mdi/font/css/materialdesignicons.min.css">
<link rel="stylesheet" href="/vuetify/dist/vuetify.min.css"><div id="app"><v-app>
<v-app-bar app color="primary" dark><v-toolbar-title>Interventions</v-toolbar-title></v-app-bar>
<v-main><v-card max-width="760" class="mx-auto mt-8"><v-card-title>Nouvelle intervention</v-card-title>
<v-card-text><v-form ref="form" autocomplete="off">
<v-autocomplete id="client" label="Client" v-model="fiche.client" :items="clients" :rules="requis" no-data-text="Aucun client"></v-autocomplete>
<v-row><v-col><v-text-field id="contact" label="Personne à contacter" v-model="fiche.contact" :rules="requis"></v-text-field></v-col>
<v-col><v-text-field label="Téléphone" v-model="fiche.telephone" :rules="requis"></v-text-field></v-col></v-row>
<v-text-field id="objet" label="Objet" v-model="fiche.objet" :rules="requis" counter="60"></v-text-field>
<v-row><v-col><v-select class="priorite" label="Priorité" v-model="fiche.priorite" :items="['Basse', 'Normale', 'Haute']" :rules="requis"></v-select></v-col>
<v-col><v-checkbox label="Sous contrat" v-model="fiche.contrat"></v-checkbox></v-col></v-row></v-form></v-card-text>
<v-card-actions><v-spacer></v-spacer><v-btn text @click="$refs.form.reset()">Annuler</v-btn>
<v-btn id="enregistrer" color="primary" @click="enregistrer">Enregistrer</v-btn></v-card-actions></v-card>
<v-snackbar v-model="avis">Intervention n° {{ numero }} enregistrée</v-snackbar></v-main></v-app></div>
<script src="/vue/dist/vue.min.js"></script><script src="/vuetify/dist/vuetify.min.js"></script><script>
new Vue({el: '#app', vuetify: new Vuetify(),
  data: {fiche: {}, avis: false, numero: 0, clients: CLIENTS.map((text, n) => ({text, value: n + 1})), requis: [one => !!one || 'Champ obligatoire']},
  methods: {async enregistrer() {
    if (!this.$refs.form.validate()) return;
    this.numero = await (await fetch('/', {method: 'POST', body: JSON.stringify(this.fiche)})).json();
    this.avis = true; this.$refs.form.reset();
  }}});
</script>""".replace("CLIENTS", json.dumps(CLIENTS))


def prepare() -> None:
    npm("web-vuetify", "vue@2.7.16", "vuetify@2.7.2", "@mdi/font@7.4.47", "@fontsource/roboto@5.1.0")


def serve(desk: Desk) -> None:
    _form.serve(desk, CACHE / "web-vuetify", PAGE)


def start(desk: Desk) -> Page:
    page = Page(desk, url(desk))
    page.until("document.querySelector('.v-input')")
    return page


def demonstrate(desk: Desk, page: Page) -> None:
    page.fill("#client", "martin")
    page.click(".v-list-item", TAUGHT["client"])
    page.fill("#contact", TAUGHT["contact"])
    desk.key("Tab")
    desk.type(TAUGHT["telephone"])
    page.fill("#objet", TAUGHT["objet"])
    page.click(".priorite .v-select__slot")
    page.click(".v-list-item", TAUGHT["priorite"])
    page.click(".v-input--checkbox .v-input--selection-controls__input")
    page.click("#enregistrer")
    page.shows("enregistrée")


def stored(values: dict) -> dict:
    return values | {"client": CLIENTS.index(values["client"]) + 1, "contrat": True}


def saved(desk: Desk) -> list[dict]:
    return _form.records(desk.folder)
