//! One action, from top to bottom.

use super::controls::{self, Performed, scroll};
use super::{Command, Driver, Outcome, StepError, Timing, dialogs, guards, identity, obstacle, review};
use crate::perception::snapshot::Snapshot;
use lea_core::{Code, StepStatus};

/// How often an action starts again after a dialog or a person came before its decisive input.
const MOST_RESTARTS: usize = 8;

/// Judges what followed a click or a key, given the windows as they were just before it.
pub(crate) type Verifier<'v> = &'v mut dyn FnMut(&mut Driver, Snapshot) -> Outcome;

/// Carries out `command`, which the driver has begun. It starts again as long as nothing has been sent that could not
/// be sent twice.
pub(crate) fn run(driver: &mut Driver, command: &Command, verify: Verifier) -> Outcome {
    let _span = tracing::debug_span!("action", action = command.action.name(), commits = command.commits).entered();
    let mut restarts = 0;
    loop {
        let outcome = attempt(driver, command, verify).map_err(|error| explain(driver, error));
        tracing::debug!(outcome = ?outcome.as_ref().map_err(StepError::code), "ended");
        match outcome {
            Ok(status) => {
                review::after(driver, command);
                let has_worked = status == StepStatus::AlreadyDone && driver.gate.was_sent();
                return Ok(if has_worked { StepStatus::Verified } else { status });
            }
            Err(error) if error.code() == Code::Disturbed && driver.gate.may_restart() && restarts < MOST_RESTARTS => {
                (restarts, driver.timing) = (restarts + 1, Timing::SAFE);
            }
            // What covers the control may have opened only after it was looked for.
            Err(error) if error.code() == Code::NotFound && driver.gate.may_restart() && restarts == 0 => {
                if !obstacle::clear(driver, command)? {
                    return Err(error);
                }
                restarts += 1;
            }
            outcome => return outcome,
        }
    }
}

fn attempt(driver: &mut Driver, command: &Command, verify: Verifier) -> Outcome {
    if command.clicked.is_none() {
        tracing::debug_span!("review").in_scope(|| review::before(driver, command))?;
        tracing::debug_span!("reach").in_scope(|| {
            obstacle::clear(driver, command)?;
            scroll::bring_into_view(driver, command)
        })?;
        tracing::debug_span!("identity").in_scope(|| identity::check(driver, command))?;
    }
    if command.copies {
        driver.desktop.blank_clipboard()?;
        driver.form.note_copying();
    }
    let saves_at_once = command.commits && command.has_effects && command.action.fills_in();
    let start = saves_at_once.then(|| driver.snapshot().clone());
    // The control waits until it can be acted on, sends its input through the gate, and reads its value back.
    let control = controls::of(command)?;
    match tracing::debug_span!("perform").in_scope(|| control.perform(driver, command))? {
        Performed::Done(StepStatus::Verified) if let Some(start) = start => verify(driver, start),
        Performed::Done(status) => Ok(status),
        Performed::Sent(before) => tracing::debug_span!("verify").in_scope(|| verify(driver, before)),
    }
}

/// The first sign of a dialog, or of a locked screen, is often that something else goes wrong.
fn explain(driver: &mut Driver, error: StepError) -> StepError {
    let error = dialogs::explain(driver, error);
    guards::explain(driver, error)
}
