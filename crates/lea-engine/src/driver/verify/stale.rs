//! Weighs the effects that were seen, when the screen may still show what an earlier run left.

use super::Expectation;
use crate::driver::{Driver, USUAL_TIMEOUT};
use crate::perception::diff::Change;
use lea_core::binding::repeats;
use lea_core::text::match_key;
use lea_core::{Effect, Pattern};
use std::time::Duration;

/// How long an answer may take, until one has been timed, and at the least.
const UNTIMED_ANSWER: Duration = Duration::from_secs(1);
const QUICKEST_ANSWER: Duration = Duration::from_millis(300);
/// A form that closes takes at least this many labels and captions with it.
const TEXTS_OF_A_FORM: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Proof {
    None,
    /// The screen is as a success would leave it, but was so before. A refusal may yet come.
    Old,
    Plain,
}

/// One expected change is enough. But where a confirmation is expected, fields that empty, or a window that opens or
/// closes, prove nothing without it.
pub(super) fn weigh(driver: &Driver, expected: &Expectation, seen: &[bool], changes: &[Change]) -> Proof {
    let (effects, is_text) = (expected.effects, |effect: &Effect| matches!(effect, Effect::Appeared { .. }));
    let is_decisive = |effect: &Effect| match effect {
        Effect::Appeared { .. }
        | Effect::Retitled { .. }
        | Effect::Filled { .. }
        | Effect::Moved {}
        | Effect::MarkCleared { .. } => true,
        Effect::Opened { .. } => !effects.iter().any(is_text),
        // Effects are listed by weight, so a text that comes first is a message and not just data.
        Effect::Closed { .. } => !effects.first().is_some_and(is_text),
        _ => false,
    };
    let proves = |(effect, seen): (&Effect, &bool)| *seen && (is_decisive(effect) || !effects.iter().any(is_decisive));
    if effects.is_empty() || effects.iter().zip(seen).any(proves) {
        return Proof::Plain;
    }
    let is_shown = |text: &String| shows_line(driver, |line| match_key(line) == match_key(text));
    let still_answers = || expected.last_answer.as_ref().is_some_and(|texts| texts.iter().all(is_shown));
    // The old message proves nothing. The form that cleared does, as it would have with no message.
    // One that is drawn inside its window, as all are in a remote desktop, closes only by its texts going.
    let gone = changes.iter().filter(|change| matches!(change, Change::Vanished(line) if !line.is_data)).count();
    let counts = |effect: &Effect| gone >= TEXTS_OF_A_FORM || !matches!(effect, Effect::Vanished { .. });
    let has_cleared = effects.iter().zip(seen).any(|(effect, seen)| *seen && counts(effect));
    let is_as_before = (has_cleared && still_confirms(driver, expected)) || still_answers();
    let is_unopposed = || {
        driver.dialogs.notice().is_none()
            && news(driver, expected, changes, if expected.commits { 1 } else { 3 }).is_none()
    };
    if is_as_before && is_unopposed() { Proof::Old } else { Proof::None }
}

/// How long an old proof must stand.
pub(super) fn waiting_time(expected: &Expectation) -> Duration {
    // The recorder gives a slow step a timeout of three times what it took.
    let untimed = if expected.timeout > USUAL_TIMEOUT { expected.timeout / 3 } else { UNTIMED_ANSWER };
    expected.slowest_answer.map_or(untimed, |slowest| QUICKEST_ANSWER.max(slowest * 3)).min(expected.timeout / 2)
}

/// A message of `fewest` words or more that was not there before the input. A counter that moved and a line of this
/// run's values are none.
pub(super) fn news(driver: &Driver, expected: &Expectation, changes: &[Change], fewest: usize) -> Option<String> {
    let shape = |text: &str| Pattern::learn(text, &[]);
    changes.iter().find_map(|change| {
        let Change::Appeared(line) = change else { return None };
        let own = expected.without_values(&line.text, 2);
        let words = own.split(' ').filter(|word| word.chars().filter(|sign| sign.is_alphabetic()).count() > 1).count();
        let is_update = line.replaces.as_deref().map(shape) == Some(shape(&line.text));
        // A field that clears may show its hint again.
        let is_held = driver.snapshot().get(line.window).is_some_and(|own| {
            let view = driver.view(own);
            view.holder_of(line.bounds).is_some_and(|field| field.states.pale && view.is_one_line(field.bounds))
        });
        (words >= fewest && !line.is_data && !is_update && !is_held).then(|| driver.redactor.text(&line.text))
    })
}

pub(crate) fn shows_line(driver: &Driver, fits: impl Fn(&str) -> bool) -> bool {
    let mut captures = driver.snapshot().0.iter().filter(|capture| !capture.is_popup());
    captures.any(|capture| driver.view(capture).lines.iter().any(|line| fits(&line.text)))
}

/// The confirmation shows, and would read the same for this run: it has its values, and no counter.
fn still_confirms(driver: &Driver, expected: &Expectation) -> bool {
    expected.effects.iter().any(|effect| {
        let Effect::Appeared { text } = effect else { return false };
        let filled = text.filled(&expected.values);
        shows_line(driver, |line| {
            filled.matches_reading(line, &expected.echoes)
                && !filled.counts_in(line)
                && repeats(text, line, &expected.identities)
        })
    })
}
