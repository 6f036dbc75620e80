//! Waits for a step's taught effects, and for anything that says otherwise.

use super::halt::{self, Attempt, Halt, Outcome};
use super::pace::{BRISK, CAREFUL};
use super::proof::Proof;
use super::stage::{Stage, patience};
use crate::perception::diff::{Change, between, changed_rects, tells_time};
use crate::perception::snapshot::Snapshot;
use lea_core::text::{failure_words, fold, match_key, speaks_of_error};
use lea_core::{Effect, Pattern, Step, StepStatus};
use lea_desktop::Pace;
use std::time::{Duration, Instant};

/// An error message that stays this long is the answer, and no passing state.
const LASTING: Duration = Duration::from_millis(2000);
/// With no effect to wait for, the application is given this long to react.
const BLIND_PAUSE: Duration = Duration::from_millis(250);

pub(super) type Values = [(String, String)];

impl Stage<'_> {
    /// Judges what followed an input that was sent on `before`.
    pub fn verify(&mut self, step: &Step, before: &Snapshot) -> Outcome {
        let (values, sent) = (self.values.echoes(), Instant::now());
        let (start, mut previous) = (self.clock(), before.clone());
        let (mut seen, mut objected_since) = (vec![false; step.effects.len()], None);
        let (mut is_new, mut proof, mut objection) = (true, Proof::None, None);
        let (is_brisk, mut changes, mut reworded) = (self.tempo.pace == Pace::Brisk, Vec::new(), Instant::now());
        loop {
            if is_new {
                let captured = Instant::now();
                // Comparing with the last state too catches a message that vanished and came back.
                let since_input = between(&self.perception, before, &self.snapshot, &self.typed);
                let lately = if previous.is_same(before) {
                    Vec::new()
                } else {
                    between(&self.perception, &previous, &self.snapshot, &self.typed)
                };
                for (effect, seen) in step.effects.iter().zip(&mut seen) {
                    let comes_back = matches!(effect, Effect::Appeared { .. })
                        && lately.iter().any(|change| fulfils(change, effect, &values));
                    *seen |= comes_back
                        || since_input.iter().any(|change| fulfils(change, effect, &values))
                        || (*effect == Effect::Moved {} && self.has_moved(before));
                }
                proof = self.proof(step, &seen, &since_input, &values);
                objection =
                    self.objection(step, &since_input, &values, proof == Proof::Plain && !step.effects.is_empty());
                objected_since = objection.as_ref().and(objected_since.or(Some(Instant::now())));
                previous = self.snapshot.clone();
                if changes != since_input {
                    (changes, reworded) = (since_input, captured);
                }
            }
            let is_done =
                proof == Proof::Plain || (proof == Proof::Old && self.clock() - start >= self.answer_limit(step));
            let quiet = if step.effects.is_empty() { BLIND_PAUSE } else { self.tempo.aftermath };
            let is_late = self.clock() - start >= patience(step);
            // On a known screen, a button that is still fading is no reason to wait.
            let calm_since =
                if is_brisk && is_done && !step.effects.contains(&Effect::Moved {}) { reworded } else { self.stirred };
            let has_settled = calm_since.elapsed() >= quiet || (is_done && self.clock() - start >= quiet * 8);
            is_new = self.look(Duration::ZERO)?;
            if is_new && !is_late && !has_settled {
                continue;
            } else if is_late || (has_settled && objected_since.is_some_and(|since| since.elapsed() >= LASTING)) {
                match objection {
                    Some(halt) => return Err(halt),
                    None if !is_done => {
                        return Err(halt::effects_unseen(
                            &step.effects,
                            self.news(&changes).or(self.lookout.notice.clone()).as_deref(),
                        ));
                    }
                    None => {}
                }
            }
            if is_done && objection.is_none() && (has_settled || is_late) {
                if proof == Proof::Plain {
                    self.note_answer(step, &changes, reworded.saturating_duration_since(sent));
                }
                self.lingering = is_brisk.then(|| before.clone());
                return Ok(if step.effects.is_empty() { StepStatus::Unverified } else { StepStatus::Verified });
            }
            is_new |= if is_done {
                self.look(self.tempo.between_looks)?
            } else {
                self.await_answer(self.tempo.between_looks)?
            };
        }
    }

    /// No step follows the last one to notice a late error, so a brisk run ends by watching a little longer.
    pub fn linger(&mut self, last: &Step) -> Attempt<()> {
        let (Some(before), judged) = (self.lingering.take(), self.snapshot.clone()) else { return Ok(()) };
        self.tempo = &CAREFUL;
        std::thread::sleep(CAREFUL.aftermath - BRISK.aftermath);
        self.look(Duration::ZERO)?;
        let objects = || {
            let changes = between(&self.perception, &before, &self.snapshot, &self.typed);
            self.objection(last, &changes, &self.values.echoes(), true).is_some()
        };
        if !self.snapshot.is_same(&judged) && objects() { self.verify(last, &before).map(drop) } else { Ok(()) }
    }

    fn has_moved(&self, before: &Snapshot) -> bool {
        self.snapshot.0.iter().any(|now| {
            before.get(now.id()).is_some_and(|old| changed_rects(old, now).iter().any(|area| area.area() > 150))
        })
    }

    /// An error message that the demonstration did not show.
    fn objection(&self, step: &Step, changes: &[Change], values: &Values, is_confirmed: bool) -> Option<Halt> {
        // A notice of failure may be about something else, but only the step's own effect shows that.
        if let Some(notice) =
            self.lookout.notice.as_ref().filter(|notice| !is_confirmed && !failure_words(notice).is_empty())
        {
            return Some(halt::contradicted(notice));
        }
        changes.iter().find_map(|change| {
            let text = match change {
                Change::Appeared(line)
                    if !line.is_data && !step.effects.iter().any(|effect| fulfils(change, effect, values)) =>
                {
                    &line.text
                }
                Change::Filled { text, .. } => text,
                _ => return None,
            };
            let own = self.values.shown().into_iter().map(|(_, value)| fold(&value)).filter(|value| value.len() > 3);
            let other_words = own.fold(fold(text), |text, value| text.replace(&value, " "));
            // Beside the taught confirmation, a mere "not" is likelier to be somebody's data.
            let objects =
                if is_confirmed { speaks_of_error(&other_words) } else { !failure_words(&other_words).is_empty() };
            objects.then(|| halt::contradicted(&self.without_secrets(text)))
        })
    }
}

pub(super) fn fulfils(change: &Change, effect: &Effect, values: &Values) -> bool {
    let reads = |pattern: &Pattern, line: &str| {
        let is_bare_number = pattern.letters() < 3 && pattern.parameters().next().is_none();
        pattern.matches_reading(line, values) && !(is_bare_number && tells_time(line))
    };
    match (change, effect) {
        (Change::Appeared(line), Effect::Appeared { text }) | (Change::Vanished(line), Effect::Vanished { text }) => {
            reads(text, &line.text)
        }
        (Change::Emptied(field), Effect::Emptied { label })
        | (Change::Filled { label: field, .. }, Effect::Filled { label }) => match_key(field) == match_key(label),
        (Change::Opened(window), Effect::Opened { title }) | (Change::Closed(window), Effect::Closed { title }) => {
            title.matches(window)
        }
        (Change::Retitled { from, to }, Effect::Retitled { title }) => {
            title.matches(to) && to.replace('*', "").trim() != from.trim()
        }
        (Change::MenuOpened, Effect::MenuOpened {}) | (Change::MenuClosed, Effect::MenuClosed {}) => true,
        _ => false,
    }
}
