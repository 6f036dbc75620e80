//! Dialogs that nobody asked for: noticing them after every capture, and dealing with them.

mod detector;
mod handler;

pub(crate) use detector::DialogDetector;
pub(super) use handler::wait_out_secure_desktop;

use super::{DialogPolicy, Driver, Focus, StepError, StepResult, refusal};
use crate::perception::dialogs::DialogForm;
use lea_core::Code;
use lea_core::audit::Response;
use std::time::Duration;

const APPEARING: Duration = Duration::from_millis(500);

/// Deals with each unexpected dialog on the screen. A command that can start again is then told to.
pub(super) fn attend(driver: &mut Driver) -> StepResult<()> {
    let rules = match driver.supervisor.dialog_policy(driver.gate.may_restart()) {
        DialogPolicy::Handle(rules) => rules,
        DialogPolicy::Stop => {
            let dialog = detector::unexpected(driver)?;
            return dialog.map_or(Ok(()), |dialog| Err(refusal::surprise(&dialog, &dialog.reading.wording.text)));
        }
        DialogPolicy::Ignore => return Ok(()),
    };
    let met = driver.dialogs.met();
    while !driver.dialogs.is_handling()
        && let Some(dialog) = detector::unexpected(driver)?
    {
        let _span = tracing::debug_span!("dialog", kind = ?dialog.reading.kind, form = ?dialog.form).entered();
        let (start, focus, timing) = (driver.desktop.now(), driver.form.focus().clone(), driver.timing);
        driver.dialogs.set_handling(true);
        let response = handler::handle(driver, &dialog, rules);
        driver.dialogs.set_handling(false);
        driver.timing = timing;
        driver.discount(start);
        // A window gives the keyboard back when it closes. A page may leave it anywhere.
        driver.form.set_focus(match (response?, dialog.form) {
            (Response::Vanished, _) => continue,
            (Response::Dismissed | Response::Answered, DialogForm::Window) => focus,
            _ => Focus::Unknown,
        });
        driver.dialogs.count_one();
    }
    if driver.dialogs.met() != met && driver.gate.may_restart() { Err(refusal::disturbed()) } else { Ok(()) }
}

/// A dialog takes the keyboard or covers a point a moment before it is drawn, and is then the true cause.
pub(super) fn explain(driver: &mut Driver, error: StepError) -> StepError {
    match error.code() {
        Code::LostFocus | Code::Covered => driver.settle_from_now(APPEARING).err().unwrap_or(error),
        _ => error,
    }
}
