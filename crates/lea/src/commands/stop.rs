//! `lea stop` and `lea resume`

use super::log_or_warn;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::audit::{Entry, Event};
use lea_core::{Message, Result, msg};
use lea_store::{Lockout, Vault};
use serde_json::json;
use std::path::Path;

#[derive(clap::Args)]
#[command(about = tr(
    "Halt every Léa now, and for two minutes, as Ctrl+Alt+Shift+Esc does",
    "Arrêter toutes les Léa, tout de suite et pour deux minutes, comme Ctrl+Alt+Maj+Échap",
))]
#[command(after_help = examples("lea stop"))]
pub struct Stop {}

#[derive(clap::Args)]
#[command(about = tr("Let Léa act again after a stop", "Laisser Léa agir de nouveau après un arrêt"))]
#[command(after_help = examples("lea resume"))]
pub struct Resume {}

impl Stop {
    pub fn execute(self, out: &Output) -> Result<()> {
        let logged =
            lea_app::stop_everyone(&lea_store::home()?, msg!("`lea stop` was given.", "`lea stop` a été lancé."))?;
        out.say(&msg!(
            "Stopped. Léa sends nothing for two minutes, or until `lea resume`.",
            "Arrêt. Léa n'envoie rien pendant deux minutes, ou jusqu'à `lea resume`."
        ));
        logged.unwrap_or_else(|error| out.warn(&error.cause));
        out.answer(json!({"stopped": true, "seconds": Lockout::LENGTH.as_secs()}));
        Ok(())
    }
}

impl Resume {
    pub fn execute(self, out: &Output) -> Result<()> {
        let home = lea_store::home()?;
        let was_stopped = Lockout::of(&home).age().is_some();
        Lockout::of(&home).end()?;
        if was_stopped {
            out.say(&msg!(
                "Léa may act again. A run that was stopped does not go on by itself.",
                "Léa peut de nouveau agir. Une exécution arrêtée ne reprend pas toute seule."
            ));
            log(&home, Event::Resume, msg!("The stop was lifted.", "L'arrêt a été levé."), out);
        } else {
            out.say(&msg!("Léa was not stopped.", "Léa n'était pas arrêtée."));
        }
        out.answer(json!({"stopped": false, "was_stopped": was_stopped}));
        Ok(())
    }
}

/// It works with a vault that does not open.
fn log(home: &Path, event: Event, text: Message, out: &Output) {
    match Vault::open(home) {
        Ok(vault) => log_or_warn(&vault, &Entry::new(event, text), out),
        Err(error) => out.warn(&error.cause),
    }
}
