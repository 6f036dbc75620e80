//! Takes a value from the screen.

use super::undo_log::History;
use crate::driver::actionability::restore;
use crate::driver::controls::scroll::bring_into_view;
use crate::driver::{Command, Driver, Outcome, StepError, StepResult, Timing, error};
use crate::perception::snapshot::Snapshot;
use crate::prepared::value_finder::{Seen, ValueFinder};
use crate::prepared::values::Values;
use lea_core::text::one_line;
use lea_core::{Action, Code, Remedy, Step, StepStatus, Task, msg};
use lea_vision::{Found, Miss};
use std::time::Duration;

/// How long after an input a value that has not changed may still be the old one, unless the step has a `timeout`.
const MAY_CHANGE: Duration = Duration::from_secs(1);

pub(super) struct ValueReader<'r> {
    pub values: &'r Values,
    /// The windows as the run began.
    pub opening: &'r Snapshot,
}

impl ValueReader<'_> {
    pub fn read(&self, driver: &mut Driver, task: &Task, step: &Step, command: &Command, history: &History) -> Outcome {
        let name = step.action.parameter().unwrap_or_default();
        let example = task.parameter(name).and_then(|own| own.value.as_deref()).unwrap_or_default();
        // Nothing is sent that a dialog could disturb.
        driver.gate.forbid_restart();
        bring_into_view(driver, command)?;
        restore(driver, &step.place)?;
        self.wait_for_news(driver, step, command, history, is_serial(example))?;
        let mut last = Err(Miss::Absent);
        let value = driver.wait_for(command.timeout, |driver| {
            last = self.span(driver, driver.snapshot(), step, command);
            last.as_ref().ok().and_then(|(capture, span)| span.certain(&capture.image, example))
        })?;
        let (capture, span) = last.map_err(|miss| not_found(name, miss))?;
        if step.target.is_none() {
            driver.gate.note_sighting(&capture, &Found::text(span.bounds(), driver.view(&capture).text_height));
        }
        let shown = driver.redactor.text(span.text());
        let value = value.filter(|_| shown == span.text()).ok_or_else(|| doubtful(name, &shown, example))?;
        self.values.give_read(name, &value);
        Ok(StepStatus::Verified)
    }

    pub fn span(&self, driver: &Driver, snapshot: &Snapshot, step: &Step, command: &Command) -> Seen {
        let locate = &|capture: &_, _: &_| command.locate(driver, capture);
        ValueFinder { perception: driver.perception(), values: self.values, opening: self.opening, locate }
            .span(snapshot, step)
    }

    /// A total may follow its figures a moment late, and may then be what it was. The number of a record that has just
    /// been saved, which `is_serial`, never is.
    fn wait_for_news(
        &self,
        driver: &mut Driver,
        step: &Step,
        command: &Command,
        history: &History,
        is_serial: bool,
    ) -> StepResult<()> {
        if let Some((sent, before)) = driver.gate.last_input().cloned() {
            let text = |driver: &Driver, snapshot: &Snapshot| {
                Some(self.span(driver, snapshot, step, command).ok()?.1.text().to_owned())
            };
            let old = text(driver, &before);
            let is_left_over =
                matches!(step.action, Action::Read { changes: true, .. }) && old == text(driver, self.opening);
            let must_change = is_left_over && history.has_commit() && is_serial;
            let limit = match step.timeout {
                _ if !is_left_over && !history.ends_in(&step.place) => Duration::ZERO,
                None if !must_change => MAY_CHANGE,
                _ => command.timeout,
            };
            let is_new = |driver: &Driver| (text(driver, driver.snapshot()) != old).then_some(());
            let has_changed = driver.wait_for(limit.saturating_sub(driver.desktop.since(sent)), is_new)?.is_some();
            if let Some(old) = old.filter(|_| must_change && !has_changed) {
                return Err(left_over(step.action.parameter().unwrap_or_default(), &driver.redactor.text(&old)));
            }
        }
        driver.settle(Timing::SAFE.aftermath)
    }
}

/// A whole number or a code, and no amount, date or time.
fn is_serial(example: &str) -> bool {
    example.ends_with(|sign: char| sign.is_ascii_digit()) && !example.contains([',', '.', ':', '/', ' '])
}

fn not_found(name: &str, miss: Miss) -> StepError {
    let name = one_line(name);
    let missed = error::missed(&msg!("the value « {name} »", "la valeur « {name} »"), miss);
    let cause = match miss {
        Miss::Unreadable => msg!(
            "« {name} » is too small to read, or not wholly in sight on one line.",
            "« {name} » est trop petit pour être lu, ou ne tient pas en entier sur une ligne."
        ),
        _ => missed.error.cause.clone(),
    };
    // Under its own code, since no click can show a value.
    lea_core::Error { code: Code::NotRead, cause, ..missed.error }.into()
}

fn left_over(name: &str, shown: &str) -> StepError {
    let (name, shown) = (one_line(name), one_line(shown));
    error::refuse(
        Code::NotRead,
        msg!(
            "« {name} » still reads « {shown} », as it did before this run.",
            "« {name} » vaut toujours « {shown} », comme avant cette exécution."
        ),
        msg!(
            "If it can be the same twice, say so on the step.",
            "Si elle peut être deux fois la même, indiquez-le sur l'étape."
        )
        .and(Remedy::EditTask),
    )
}

fn doubtful(name: &str, shown: &str, example: &str) -> StepError {
    let [name, shown, example] = [name, shown, example].map(one_line);
    error::refuse(
        Code::NotRead,
        msg!(
            "« {name} » looks like « {shown} », but that is hard to read or unlike the taught « {example} », and Léa does not guess.",
            "« {name} » ressemble à « {shown} », mais c'est peu lisible ou loin de l'exemple « {example} », et Léa ne devine pas."
        ),
        msg!(
            "Look at the value in the application. A larger font helps if it is hard to read.",
            "Regardez la valeur dans l'application. Une police plus grande aide si elle est peu lisible."
        ),
    )
}
