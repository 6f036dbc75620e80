//! Taking back the last actions of the last run.

use crate::desks::{self, Purpose};
use crate::policy::VaultPolicy;
use crate::run::ObserverOptions;
use crate::stop_switch::StopSwitch;
use crate::{App, services};
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, Message, Remedy, Result, msg};
use lea_engine::StopSignal as _;

pub struct Undone {
    pub task: String,
    pub count: usize,
}

impl Undone {
    pub fn in_words(&self) -> Message {
        let count = self.count;
        msg!("Actions undone: {count}.", "Actions annulées : {count}.")
    }
}

pub fn undo(app: App, most: usize) -> Result<Undone> {
    let (_span, vault) = (tracing::info_span!("undo", most).entered(), app.vault);
    let stop = StopSwitch::of(app, app.frontend.cancel_token()?);
    stop.check()?;
    let mut log = vault.undo_log()?.ok_or_else(nothing_to_undo)?;
    let (desktop, catalogue) =
        (&*desks::open_for_task(app, &log.task, Purpose::Work)?, lea_store::catalogue(vault.home())?);
    let policy = VaultPolicy::keeping_undo_log(vault);
    let (task, before) = (log.task.name.clone(), log.entries.len());
    vault.log_unsynced(&Entry::new(Event::Run, msg!("An undo began.", "Une annulation a commencé.")).about(&task))?;

    let mut observer = ObserverOptions::unattended(app.frontend, desktop, stop.clone()).observer();
    let outcome =
        lea_engine::undo(&services(desktop, &catalogue, &policy, stop.clone()), &mut log, most, &mut observer);
    let undone = Undone { task, count: before - log.entries.len() };
    tracing::info!(count = undone.count, "undone");
    vault.save_undo_log(&log).unwrap_or_else(|error| app.warn(error.cause));
    stop.log_stop_key(app);
    let entry = outcome.as_ref().map_or_else(Entry::refusal, |()| Entry::new(Event::Run, undone.in_words()));
    app.log_or_warn(&entry.about(&undone.task));
    outcome.map(|()| undone)
}

fn nothing_to_undo() -> Error {
    let next = msg!(
        "She keeps only the last three actions of the last run.",
        "Elle ne garde que les trois dernières actions de la dernière exécution."
    );
    let cause = msg!("There is nothing that Léa can undo.", "Il n'y a rien que Léa puisse annuler.");
    Error::stopped(Code::NothingToUndo, cause, next.and(Remedy::SeeLog))
}
