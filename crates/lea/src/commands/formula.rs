//! `lea formula`

use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::Result;

#[derive(clap::Args)]
#[command(about = tr("Have a parameter worked out from others", "Faire calculer un paramètre à partir d'autres"))]
#[command(after_help = examples(tr(
    "lea formula invoice Due 'today() + 30'\nlea formula invoice Total '{Quantity} * {Price}'\n\
     lea formula patient Gender 'lookup({Sex}, \"F = Female; M = Male\")'",
    "lea formula facture Échéance 'today() + 30'\nlea formula facture Total '{Quantité} * {Prix}'\n\
     lea formula patient Genre 'lookup({Sexe}, \"F = Féminin; M = Masculin\")'",
)))]
pub struct Formula {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,
    #[arg(value_name = tr("LABEL", "LIBELLÉ"), help = tr("The parameter", "Le paramètre"))]
    parameter: String,
    #[arg(required_unless_present = "remove", allow_hyphen_values = true, value_name = tr("FORMULA", "FORMULE"), help = tr(
        "A {Name} that is not a parameter yet becomes one",
        "Un {Nom} qui n'est pas encore un paramètre en devient un",
    ))]
    formula: Option<String>,
    #[arg(long, conflicts_with = "formula", help = tr("Have it given again", "Le faire de nouveau donner"))]
    remove: bool,
}

impl Formula {
    pub fn execute(self, out: &Output) -> Result<()> {
        super::change_task(&self.name, out, |task| {
            lea_app::edit::set_formula(task, &self.parameter, self.formula.as_deref())
        })
    }
}
