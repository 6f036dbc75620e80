//! One piece of a trigger's work, with nobody attending, and whether its stop is worth waiting out.

use super::folder::{self, Stamp};
use super::run_options;
use crate::App;
use crate::locale::language;
use crate::rows::{self, BatchOptions, BatchOutcome};
use crate::run;
use lea_core::{Code, Error, Message, Result, Row, RowStatus, msg};
use lea_sheets::Source;
use lea_store::{Trigger, TriggerOptions};
use std::path::{Path, PathBuf};

/// Someone else has the desktop, or the file is not yet whole.
const PASSING: [Code; 9] = [
    Code::BatchRunning,
    Code::Busy,
    Code::Disturbed,
    Code::FileChanged,
    Code::InputHeld,
    Code::Interrupted,
    Code::PersonBusy,
    Code::TakenOver,
    Code::VaultBusy,
];
/// The application is out of reach, which says nothing of the work.
const OUT_OF_REACH: [Code; 6] = [
    Code::DisplayLost,
    Code::NoWindow,
    Code::ScreenUnavailable,
    Code::SecureDesktop,
    Code::WindowGone,
    Code::WindowHidden,
];

pub(super) enum Ending {
    Done(Message),
    /// Nothing is lost by trying again.
    Postponed(Error),
    Failed(Error),
}

/// Whether it will pass with no one's help.
pub(super) fn is_passing(error: &Error) -> bool {
    PASSING.contains(&error.code)
}

pub(super) fn run_once(app: App, trigger: &Trigger) -> Ending {
    match run::run(app, &run_options(&trigger.task, &trigger.options)) {
        Err(error) if is_worth_waiting(&error) => Ending::Postponed(error),
        Err(error) => Ending::Failed(error),
        Ok(outcome) => match outcome.error() {
            // A person who took over may have finished it herself.
            Some(error) if is_worth_waiting(&error) && !outcome.run.has_sent() && outcome.left_no_trace() => {
                Ending::Postponed(error)
            }
            Some(error) => Ending::Failed(error),
            None if outcome.is_unconfirmed() => {
                Ending::Done(msg!("Sent, but not confirmed.", "Envoyé, mais non confirmé."))
            }
            None => Ending::Done(outcome.skipped().cloned().unwrap_or(msg!("Done.", "Terminé."))),
        },
    }
}

/// Enters the rows of `file` that have not gone in yet. Also says whether `results_file` was written.
pub(super) fn enter(app: App, trigger: &Trigger, file: &Path, results_file: Option<PathBuf>) -> (Ending, bool) {
    let TriggerOptions { columns, sheet, key, file_is, .. } = trigger.options.clone();
    let options = BatchOptions {
        columns,
        sheet,
        key,
        file_is,
        keep_going: true,
        results_file,
        ..BatchOptions::of(Source::File(file.to_owned()))
    };
    let run = run_options(&trigger.task, &trigger.options);
    if let Err(error) = rows::preview(app.vault, &run, &options, 0..0) {
        return (
            if is_passing(&error) && error.code != Code::FileChanged {
                Ending::Postponed(error)
            } else {
                Ending::Failed(error)
            },
            false,
        );
    }
    let outcome = match rows::enter(app, &run, &options) {
        Ok(outcome) => outcome,
        // The file is sound, so it waits for whatever else is missing.
        Err(error) => return (Ending::Postponed(error), false),
    };
    let (entered, all) = (outcome.entered, outcome.tally.in_words());
    let ending = match outcome.error.clone() {
        None => Ending::Done(msg!(
            "Entered now: {entered}. The whole file: {all}.",
            "Saisies cette fois : {entered}. Tout le fichier : {all}."
        )),
        Some(error) if is_worth_waiting(&error) => {
            doubt_row_taken_over(app, &outcome).map_or_else(Ending::Failed, |()| Ending::Postponed(error))
        }
        Some(error) => Ending::Failed(error),
    };
    (ending, outcome.results_file.is_some())
}

/// The same, for a file that was dropped. It stays where it is until its last row is dealt with, so that a kill loses
/// nothing. Also gives where it went.
pub(super) fn take_file(app: App, trigger: &Trigger, file: &Path) -> (Ending, Option<PathBuf>) {
    let (before, draft) = (Stamp::of(file), folder::results_draft(file));
    let (ending, has_results) = enter(app, trigger, file, Some(draft.clone()));
    let moved = match &ending {
        Ending::Postponed(error) => Err(error.clone()),
        _ if Stamp::of(file) != before => {
            let cause = msg!(
                "The file changed while Léa was entering it.",
                "Le fichier a changé pendant que Léa le saisissait."
            );
            Err(Error::stopped(Code::FileChanged, cause, Message::default()))
        }
        Ending::Done(_) => folder::move_aside(file, true, has_results.then_some(&draft), ""),
        Ending::Failed(error) => folder::move_aside(
            file,
            false,
            has_results.then_some(&draft),
            error.cause.then(&error.next.text).text(language()),
        ),
    };
    let _ = std::fs::remove_file(&draft);
    moved.map_or_else(|error| (Ending::Postponed(error), None), |aside| (ending, Some(aside)))
}

fn is_worth_waiting(error: &Error) -> bool {
    is_passing(error) || OUT_OF_REACH.contains(&error.code)
}

/// Nobody will be asked before the batch goes on, and the person who took over may have saved that row.
fn doubt_row_taken_over(app: App, outcome: &BatchOutcome) -> Result<()> {
    let Some(mut batch) = app.vault.batch(&outcome.task, &outcome.batch)? else { return Ok(()) };
    let is_it = |row: &Row| row.is_due() && row.error_code() == Some(Code::TakenOver) && row.checkpoint.step > 1;
    let Some((key, mut row)) = app.vault.find_row(&batch, is_it)? else { return Ok(()) };
    (row.status, row.checkpoint.committed) = (RowStatus::Uncertain, true);
    row.reason = Some(msg!(
        "A person took over while it was in the form, and may have saved it.",
        "Une personne a repris la main pendant sa saisie, et l'a peut-être enregistrée."
    ));
    app.vault.save_rows(&mut batch, [Ok((key, row))])
}
