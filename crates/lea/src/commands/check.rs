//! `lea check`

use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::{Action, Condition, Result};

#[derive(clap::Args)]
#[command(about = tr("Add a check of your own to a task", "Ajouter votre propre contrôle à une tâche"))]
#[command(after_help = examples(tr(
    "lea check invoice --stop-unless '{Total} = {Amount}'\nlea check client --skip-if-found Name",
    "lea check facture --stop-unless '{Total} = {Montant}'\nlea check client --skip-if-found Nom",
)))]
pub struct Check {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,
    #[command(flatten)]
    rule: Rule,
    #[arg(long, value_name = tr("STEP", "ÉTAPE"), help = tr(
        "Check before this step, instead of after the search or before the save",
        "Contrôler avant cette étape, au lieu d'après la recherche ou d'avant l'enregistrement",
    ))]
    before: Option<usize>,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Rule {
    #[arg(long, value_name = tr("FORMULA", "FORMULE"), help = tr("Stop the run unless this holds", "Arrêter l'exécution sauf si ceci est vrai"))]
    stop_unless: Option<String>,
    #[arg(long, value_name = tr("FORMULA", "FORMULE"), help = tr("Skip the row if this holds", "Passer la ligne si ceci est vrai"))]
    skip_if: Option<String>,
    #[arg(long, value_name = tr("LABEL", "LIBELLÉ"), help = tr(
        "Skip the row if the search finds this parameter's value",
        "Passer la ligne si la recherche trouve la valeur de ce paramètre",
    ))]
    skip_if_found: Option<String>,
}

impl Check {
    pub fn execute(self, out: &Output) -> Result<()> {
        let Rule { stop_unless: unless_true, skip_if: if_true, skip_if_found: if_listed } = self.rule;
        let action = if unless_true.is_some() { Action::Stop {} } else { Action::Skip {} };
        let condition = Condition { unless_true, if_true, if_listed, ..Condition::default() };
        super::change_task(&self.name, out, |task| {
            lea_app::edit::add_check(task, action, condition, self.before).map(drop)
        })
    }
}
