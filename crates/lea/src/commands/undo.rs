//! `lea undo`

use super::open_vault;
use super::run::Progress;
use crate::brake::Brake;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::signals::EndRequest;
use crate::warden::{Warden, log_or_warn, log_stop_key};
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, LocationCache, Result, UndoLog, msg};
use lea_engine::{Brake as _, Services};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr(
    "Take back the last three actions: a field's text, a tick, a selection",
    "Annuler les trois dernières actions : le texte d'un champ, une coche, un choix",
))]
#[command(after_help = examples("lea undo\nlea undo 1"))]
pub struct Undo {
    #[arg(value_name = "1-3", value_parser = clap::value_parser!(u8).range(1..=UndoLog::MOST as i64))]
    #[arg(help = tr("Only this many, from 1 to 3", "Seulement ce nombre, de 1 à 3"))]
    count: Option<u8>,
}

impl Undo {
    pub fn execute(self, out: &Output) -> Result<()> {
        let brake = Brake::new(EndRequest::listen()?);
        brake.check()?;
        let vault = open_vault()?;
        let mut deeds = vault.undo_log()?.ok_or_else(nothing_to_undo)?;
        let (desktop, catalogue) = (lea_desktop::open()?, lea_store::catalogue(&lea_store::home()?)?);
        let (warden, recall) = (Warden::new(&vault, false), |_: &str, _: &str| LocationCache::default());
        let setup = Services {
            desktop: &*desktop,
            recall: &recall,
            catalogue: &catalogue,
            warden: &warden,
            models: &(),
            brake: brake.clone(),
        };
        let (task, before) = (deeds.task.name.clone(), deeds.deeds.len());
        vault
            .log_unsynced(&Entry::new(Event::Run, msg!("An undo began.", "Une annulation a commencé.")).about(&task))?;

        let count = self.count.map_or(UndoLog::MOST, usize::from);
        let outcome = lea_engine::undo(&setup, &mut deeds, count, &mut Progress::new(out, brake.clone(), false));
        let undone = before - deeds.deeds.len();
        vault.save_undo_log(&deeds).unwrap_or_else(|error| out.warn(&error.cause));
        log_stop_key(&vault, &brake, out);
        let text = msg!("Actions undone: {undone}.", "Actions annulées : {undone}.");
        let entry = outcome.as_ref().map_or_else(Entry::refusal, |()| Entry::new(Event::Run, text.clone()));
        log_or_warn(&vault, &entry.about(&task), out);
        outcome?;
        out.say(&text);
        out.answer(json!({"status": "done", "name": task, "undone": undone}));
        Ok(())
    }
}

fn nothing_to_undo() -> Error {
    Error::stopped(
        Code::NothingToUndo,
        msg!("There is nothing that Léa can undo.", "Il n'y a rien que Léa puisse annuler."),
        msg!(
            "She keeps only the last three actions of the last run. `lea log show` lists the others.",
            "Elle ne garde que les trois dernières actions de la dernière exécution. `lea log show` liste les autres."
        ),
    )
}
