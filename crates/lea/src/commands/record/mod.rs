//! `lea record`

mod rescue;
mod session;
mod teaching;

use super::open_vault;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::signals::EndRequest;
use lea_core::{Result, msg};
use serde_json::json;

pub use teaching::Teaching;

#[derive(clap::Args)]
#[command(about = tr("Show Léa a task, by doing it once", "Montrer une tâche à Léa, en la faisant une fois"))]
#[command(override_usage = tr(
    "lea record <NAME> --window <TITLE>... [--replace]\n       lea record <NAME> --reset\n       lea record --finish",
    "lea record <NOM> --window <TITRE>... [--replace]\n              lea record <NOM> --reset\n              lea record --finish",
))]
#[command(after_help = examples(tr(
    "lea record invoice --window Billing\nlea record transfer --window Orders --window Billing\nlea record --finish",
    "lea record facture --window Facturation\nlea record report --window Commandes --window Facturation\n\
     lea record --finish",
)))]
pub struct Record {
    #[arg(required_unless_present = "finish", value_name = tr("NAME", "NOM"))]
    #[arg(help = tr("A name for the task", "Un nom pour la tâche"))]
    name: Option<String>,

    #[arg(long, short, num_args = 1.., required_unless_present_any = ["finish", "reset"], value_name = tr("TITLE", "TITRE"))]
    #[arg(help = tr(
        "A window to watch: part of its title, or its number in `lea windows`",
        "Une fenêtre à regarder : une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    window: Vec<String>,

    #[arg(long, help = tr("Replace a task of the same name", "Remplacer une tâche du même nom"))]
    replace: bool,

    #[arg(long, conflicts_with = "replace", help = tr(
        "Show a task how to bring its form back to its start, after a row that was refused",
        "Montrer à une tâche comment remettre son formulaire au départ, après une ligne refusée",
    ))]
    reset: bool,

    #[arg(long, conflicts_with_all = ["window", "replace", "reset"], help = tr(
        "End the recording in progress, as Ctrl+C or Ctrl+Alt+Shift+F does",
        "Terminer l'enregistrement en cours, comme Ctrl+C ou Ctrl+Alt+Maj+F",
    ))]
    finish: bool,
}

impl Record {
    pub fn execute(self, out: &Output) -> Result<()> {
        if self.finish {
            session::finish()?;
            out.say(&msg!(
                "The recording has ended, and its task is saved.",
                "L'enregistrement est fini, et sa tâche est gardée."
            ));
            out.answer(json!({"status": "saved"}));
            return Ok(());
        }
        let (name, windows) = (self.name.unwrap_or_default(), self.window);
        let listen = || EndRequest::listen().and_then(|end| end.listen_to_hangups().map(|()| end));
        Teaching { name, windows, replace: self.replace, reset: self.reset, ..Teaching::default() }.carry_out(
            &open_vault()?,
            listen,
            out,
        )
    }
}
