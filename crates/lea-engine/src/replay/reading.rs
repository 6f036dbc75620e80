//! Taking a value from the screen.

use super::halt::{self, Halt, Outcome};
use super::pace::CAREFUL;
use super::stage::{Stage, patience};
use crate::perception::snapshot::Snapshot;
use crate::prepared::value_finder::{Seen, ValueFinder};
use lea_core::text::one_line;
use lea_core::{Action, Code, Remedy, Step, StepStatus, msg};
use lea_vision::{Found, Miss};
use std::time::Duration;

/// How long after an input a value that has not changed may still be the old one, unless the step has a `timeout`.
const MAY_CHANGE: Duration = Duration::from_secs(1);

impl Stage<'_> {
    pub fn read(&mut self, step: &Step) -> Outcome {
        let name = step.action.parameter().unwrap_or_default();
        let example = self.task.parameter(name).and_then(|own| own.value.as_deref()).unwrap_or_default();
        self.restore(&step.place)?;
        self.wait_for_news(step, name, example)?;
        let mut last = Err(Miss::Absent);
        let value = self.wait_for(patience(step), |stage| {
            last = stage.span(&stage.snapshot, step);
            last.as_ref().ok().and_then(|(capture, span)| span.certain(&capture.image, example))
        })?;
        let (capture, span) = last.map_err(|miss| not_found(name, miss))?;
        if step.target.is_none() {
            self.note_sighting(&capture, &Found::text(span.bounds(), self.perception.view(&capture).text_height));
        }
        let shown = self.without_secrets(span.text());
        let value = value.filter(|_| shown == span.text()).ok_or_else(|| doubtful(name, &shown, example))?;
        self.values.give_read(name, &value);
        Ok(StepStatus::Verified)
    }

    pub fn has_value(&self, step: &Step) -> bool {
        !matches!(self.span(&self.snapshot, step), Err(Miss::Absent | Miss::Elsewhere))
    }

    /// A total may follow its figures a moment late, and may then be what it was. The number of a record that has just
    /// been saved never is.
    fn wait_for_news(&mut self, step: &Step, name: &str, example: &str) -> Result<(), Halt> {
        if let Some((sent, before)) = self.last_input.clone() {
            let text = |stage: &Self, snapshot: &Snapshot| {
                stage.span(snapshot, step).ok().map(|(_, own)| own.text().to_owned())
            };
            let old = text(self, &before);
            let is_left_over =
                matches!(step.action, Action::Read { changes: true, .. }) && old == text(self, &self.opening);
            let was_saved = self.done.iter().any(|(sent, _)| self.task.steps[*sent].commits);
            let must_change = is_left_over && was_saved && is_serial(example);
            let limit = match step.timeout {
                _ if !is_left_over && !self.was_worked_in(step) => Duration::ZERO,
                None if !must_change => MAY_CHANGE,
                _ => patience(step),
            };
            let is_new = |stage: &Self| (text(stage, &stage.snapshot) != old).then_some(());
            if let (None, Some(old), true) =
                (self.wait_for(limit.saturating_sub(sent.elapsed()), is_new)?, &old, must_change)
            {
                return Err(left_over(name, &self.without_secrets(old)));
            }
        }
        self.settle(CAREFUL.aftermath)
    }

    fn was_worked_in(&self, step: &Step) -> bool {
        self.done.last().is_some_and(|(last, _)| self.task.steps[*last].place.window == step.place.window)
    }

    fn span(&self, snapshot: &Snapshot, step: &Step) -> Seen {
        let locate = &|capture: &_, target: &_| self.locate(capture, target);
        ValueFinder { perception: &self.perception, values: self.values, opening: &self.opening, locate }
            .span(snapshot, step)
    }
}

/// A whole number or a code, and no amount, date or time.
fn is_serial(example: &str) -> bool {
    example.ends_with(|sign: char| sign.is_ascii_digit()) && !example.contains([',', '.', ':', '/', ' '])
}

fn not_found(name: &str, miss: Miss) -> Halt {
    let name = one_line(name);
    let Halt { mark, error } = halt::missed(&msg!("the value « {name} »", "la valeur « {name} »"), miss);
    let cause = match miss {
        Miss::Unreadable => msg!(
            "« {name} » is too small to read, or not wholly in sight on one line.",
            "« {name} » est trop petit pour être lu, ou ne tient pas en entier sur une ligne."
        ),
        _ => error.cause,
    };
    // Under its own code, since no click can show a value.
    Halt { mark, error: lea_core::Error { code: Code::NotRead, cause, ..error } }
}

fn left_over(name: &str, shown: &str) -> Halt {
    let (name, shown) = (one_line(name), one_line(shown));
    halt::refuse(
        Code::NotRead,
        msg!(
            "« {name} » still reads « {shown} », as it did before this run.",
            "« {name} » vaut toujours « {shown} », comme avant cette exécution."
        ),
        msg!(
            "If it can be the same twice, remove `changes` from the step.",
            "Si elle peut être deux fois la même, retirez `changes` de l'étape."
        )
        .and(Remedy::EditTask),
    )
}

fn doubtful(name: &str, shown: &str, example: &str) -> Halt {
    let [name, shown, example] = [name, shown, example].map(one_line);
    halt::refuse(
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
