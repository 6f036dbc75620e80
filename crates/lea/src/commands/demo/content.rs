//! What the demo's page says, and the two invoices entered in it.

use crate::locale::tr;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invoice {
    pub client: String,
    pub item: String,
    pub amount: String,
    pub paid: bool,
}

impl Invoice {
    pub fn taught() -> Self {
        Self {
            client: tr("Corner Bakery", "Boulangerie du coin").into(),
            item: tr("Flour, ten bags", "Farine, dix sacs").into(),
            amount: tr("85.00", "85,00").into(),
            paid: true,
        }
    }

    pub fn replayed() -> Self {
        Self {
            client: "Crêperie Éloïse & Fils".into(),
            item: tr("Café tables #4 @ 90 € (-15%)", "Tables à café #4 @ 90 € (-15%)").into(),
            amount: tr("1,234.50", "1 234,50").into(),
            paid: true,
        }
    }

    /// The text fields, as (id in the page, value).
    pub fn fields(&self) -> [(&'static str, &str); 3] {
        [("client", &self.client), ("item", &self.item), ("amount", &self.amount)]
    }

    /// What `--set` would be given: each field's label, with its value.
    pub fn settings(&self) -> Vec<(String, String)> {
        let label = |id| words().into_iter().find(|(name, _)| *name == id).map_or(id, |(_, label)| label);
        self.fields().map(|(id, value)| (label(id).to_owned(), value.to_owned())).into()
    }
}

pub fn title() -> &'static str {
    tr("Practice invoices", "Factures d'essai")
}

/// The text for each `{{name}}` of the page.
pub fn words() -> [(&'static str, &'static str); 8] {
    [
        ("language", tr("en", "fr")),
        ("title", title()),
        ("heading", tr("New invoice", "Nouvelle facture")),
        ("client", "Client"),
        ("item", tr("Item", "Article")),
        ("amount", tr("Amount", "Montant")),
        ("paid", tr("Already paid", "Déjà payée")),
        ("save", tr("Save", "Enregistrer")),
    ]
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Teaching,
    Replaying,
    Checked,
}

impl Phase {
    /// The page's banner: its style, and its text.
    pub fn banner(self) -> (&'static str, &'static str) {
        match self {
            Phase::Teaching => {
                ("person", tr("A scripted person shows the task once", "Une personne simulée montre la tâche"))
            }
            Phase::Replaying => {
                ("lea", tr("Léa does it again, with new values", "Léa la refait, avec d'autres valeurs"))
            }
            Phase::Checked => {
                ("checked", tr("The server received both invoices", "Le serveur a reçu les deux factures"))
            }
        }
    }
}
