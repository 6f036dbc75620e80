//! A person who repairs a task may press its Save more than once. This tells the press that counts.

use super::repeats::shared;
use super::splice::is_same_step;
use lea_core::text::failure_words;
use lea_core::{Effect, Step, StopPoint};

/// Whether `step` showed what tells that the task's step `save` has worked.
pub(super) fn confirms(save: &Step, step: &Step) -> bool {
    step.has_confirmation() || !shared(&save.effects, &step.effects).is_empty()
}

/// Removes each press of `save` that the application turned down, and what took its refusal away.
pub(super) fn drop_refused(save: &Step, stop: &StopPoint, shown: &mut Vec<Step>) {
    let is_on_form = |step: &Step| step.place == save.place && (step.action.fills_in() || is_same_step(save, step));
    let is_refusal = |effect: &Effect| {
        // What Léa's own press got, which did not save.
        let is_repeated = !save.effects.is_empty() && !shared(&stop.seen, std::slice::from_ref(effect)).is_empty();
        is_repeated || effect.pattern().is_some_and(|text| !failure_words(&text.to_string()).is_empty())
    };
    let mut at = 0;
    while at < shown.len() {
        let end = at + 1 + shown[at + 1..].iter().take_while(|step| !is_on_form(step)).count();
        let is_refused =
            is_same_step(save, &shown[at]) && end < shown.len() && shown[at].effects.iter().any(is_refusal);
        if is_refused && !shown[at..end].iter().any(|step| confirms(save, step)) {
            let has_dialog = |step: &&Step| step.place != save.place || stop.dialog.is_some();
            let dismissing = shown[at + 1..end].iter().take_while(has_dialog).count();
            shown.drain(at..=at + dismissing);
        } else {
            at += 1;
        }
    }
}
