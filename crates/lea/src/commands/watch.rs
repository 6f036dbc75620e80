//! `lea watch`

use super::desk::InDesk;
use super::open_vault;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use lea_app::watch;
use lea_core::{Code, Error, Result, msg};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr(
    "Let Léa watch you work, find your routines and offer each next step",
    "Laisser Léa vous observer, trouver vos routines et proposer l'étape suivante",
))]
#[command(override_usage = tr(
    "lea watch --window <TITLE>...\n       lea watch --stop",
    "lea watch --window <TITRE>...\n              lea watch --stop",
))]
#[command(after_help = examples(tr(
    "lea watch --window Billing\nlea watch --window Orders --window Billing\nlea watch --stop",
    "lea watch --window Facturation\nlea watch --window Commandes --window Facturation\nlea watch --stop",
)))]
pub struct Watch {
    #[arg(long, short, num_args = 1.., required_unless_present = "stop", value_name = tr("TITLE", "TITRE"))]
    #[arg(help = tr(
        "A window to watch: part of its title, or its number in `lea windows`",
        "Une fenêtre à observer : une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    window: Vec<String>,

    #[arg(long, conflicts_with = "window", help = tr(
        "End the watching in progress, as Ctrl+C or the badge's Stop does",
        "Terminer l'observation en cours, comme Ctrl+C ou le bouton Arrêter du badge",
    ))]
    stop: bool,
    #[command(flatten)]
    place: InDesk,
}

impl Watch {
    pub fn execute(self, out: &Output) -> Result<()> {
        if self.stop {
            if !watch::end(&lea_store::home()?)? {
                return Err(Error::bad_input(
                    Code::NotWatching,
                    msg!("Léa is not watching.", "Léa n'observe pas."),
                    msg!("Start with `lea watch --window TITLE`.", "Commencez par `lea watch --window TITRE`."),
                ));
            }
            out.say(&msg!("Léa is no longer watching.", "Léa n'observe plus."));
            out.answer(json!({"status": "ended"}));
            return Ok(());
        }
        let watched = watch::watch(
            Printer::new(out).in_desk(self.place.desk).ended_by_hangups().app(&open_vault()?),
            &self.window,
        )?;
        out.say(&msg!("Léa stopped watching.", "Léa a cessé d'observer."));
        out.answer(json!({"status": "ended", "steps": watched.steps, "found": watched.found}));
        Ok(())
    }
}
