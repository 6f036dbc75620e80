//! Waits for the effects that a click or a key is known to have, and for anything that says otherwise.

mod late;
mod onward;
mod seen;
mod stale;

use super::{Command, Driver, StepError, StepResult, Timing, error, identity, review};
use crate::perception::diff::{Change, between, changed_rects, is_as_at, is_progress, tells_time};
use crate::perception::snapshot::Snapshot;
pub(crate) use late::{LATE_REFUSAL, await_refusal, watch_for_late_error};
use lea_core::binding::{is_bound, repeats};
use lea_core::text::{admits_saving, failure_words, fold, match_key, speaks_of_error};
use lea_core::{Code, Effect, Image, Pattern, Rect, StepStatus, msg};
use lea_vision::{background, colour_distance};
pub(crate) use seen::seen_since_input;
use stale::Proof;
pub(crate) use stale::shows_line;
use std::time::{Duration, Instant};

/// An error message that stays this long is the answer, and no passing state.
const LASTING: Duration = Duration::from_millis(2000);
/// With no effect to wait for, the application is given this long to react.
const BLIND_PAUSE: Duration = Duration::from_millis(250);
/// How often a window is read while only a spinner turns in it. That may be a counter, and the very answer.
const SPINNING: Duration = Duration::from_millis(200);

/// How far the line that ends a column stands from its ground.
const EDGE: u8 = 20;

/// Each (name, value).
type Values = [(String, String)];

pub(crate) struct Expectation<'e> {
    pub effects: &'e [Effect],
    /// What may stand in their patterns' holes.
    pub echoes: Vec<(String, String)>,
    /// The values that were entered or read, whose words are data wherever they show.
    pub values: Vec<(String, String)>,
    /// Those that a pattern's holes must hold, since the record is known by them.
    pub identities: Vec<(String, String)>,
    pub commits: bool,
    /// What comes next, if the input was only to lead there.
    pub next: Option<Command>,
    /// It saves nothing, and a branch or a check then looks whether the list has a value.
    pub is_search: bool,
    /// An earlier save has had no answer, which may come at any time.
    pub is_owed: bool,
    /// What the same question brought up last time. Asked it again, the application changes nothing.
    pub last_answer: Option<Vec<String>>,
    /// The longest that a save, or this step in earlier runs, has taken to be confirmed.
    pub slowest_answer: Option<Duration>,
    pub timeout: Duration,
}

pub(crate) struct Verdict {
    pub status: StepStatus,
    /// Unless the screen only stayed as a success would leave it.
    pub answer: Option<Answer>,
    /// The windows when its effect first showed.
    pub confirmed: Snapshot,
    /// When its texts last changed.
    pub stands_since: Instant,
}

pub(crate) struct Answer {
    pub took: Duration,
    pub texts: Vec<String>,
}

/// Judges what followed an input that was sent on `before`.
pub(crate) fn effects(driver: &mut Driver, expected: &Expectation, before: &Snapshot) -> StepResult<Verdict> {
    let (desktop, Expectation { effects, echoes, .. }) = (driver.desktop, expected);
    let (sent, start, is_fast) = (desktop.now(), driver.clock(), driver.timing == Timing::FAST);
    let (mut previous, mut seen, mut changes, mut reworded) =
        (before.clone(), vec![false; effects.len()], Vec::new(), sent);
    let (mut confirmed, mut onward) = (None, onward::Onward::default());
    let (mut is_new, mut proof, mut objection, mut objected_since) = (true, Proof::None, None, None);
    loop {
        if is_new {
            let (captured, since_input) = (desktop.now(), changes_since(driver, before));
            // Comparing with the last state too catches a message that vanished and came back.
            let lately = if previous.is_same(before) { Vec::new() } else { changes_since(driver, &previous) };
            for (effect, seen) in effects.iter().zip(&mut seen) {
                let is_it =
                    |change: &Change| fulfils(change, effect, echoes) && is_own(driver, expected, change, effect);
                let is_in = |changes: &[Change]| changes.iter().any(is_it);
                *seen |= is_in(&since_input)
                    || (matches!(effect, Effect::Appeared { .. }) && is_in(&lately))
                    || (*effect == Effect::Moved {} && has_moved(driver, before));
                // A button may also be grey only while its save is under way.
                if let Effect::MarkCleared { bounds } = effect {
                    *seen = has_cleared(driver, before, *bounds);
                }
            }
            proof = stale::weigh(driver, expected, &seen, &since_input);
            if proof == Proof::Plain && !effects.is_empty() {
                confirmed.get_or_insert_with(|| driver.snapshot().clone());
            }
            objection = find_objection(driver, expected, &since_input, proof == Proof::Plain && !effects.is_empty())
                .map(|error| if may_have_saved(driver, expected, &seen) { error::in_doubt(error) } else { error })
                .or_else(|| other_record(driver, expected, &seen, &since_input));
            objected_since = objection.as_ref().and(objected_since.or(Some(desktop.now())));
            tracing::trace!(?seen, ?proof, objects = objection.is_some(), changes = since_input.len(), "looked");
            previous = driver.snapshot().clone();
            if changes != since_input {
                (changes, reworded) = (since_input, captured);
            }
        }
        let elapsed = driver.clock() - start;
        let has_led_on = (proof != Proof::Plain || effects.is_empty())
            && objection.is_none()
            && onward.has_come(driver, expected, before, &changes);
        let is_done =
            proof == Proof::Plain || has_led_on || (proof == Proof::Old && elapsed >= stale::waiting_time(expected));
        // While most of the effects are yet to come, a page is still loading.
        let is_begun = proof == Proof::Plain && seen.iter().filter(|seen| **seen).count() * 2 < seen.len();
        let aftermath = if is_begun { Timing::SAFE.aftermath } else { driver.timing.aftermath };
        let (is_late, quiet) = (elapsed >= expected.timeout, if effects.is_empty() { BLIND_PAUSE } else { aftermath });
        // Once the answer is there, a button that is still fading is no reason to wait.
        let is_answered = is_done && (is_fast || (proof == Proof::Plain && !effects.is_empty()));
        let calm = if is_answered && !effects.contains(&Effect::Moved {}) {
            desktop.since(reworded)
        } else {
            driver.still_for()
        };
        let has_settled = calm >= quiet || (is_done && elapsed >= quiet * 8);
        let is_awaited = !(is_late || (is_done && (has_settled || !is_begun)));
        let spinning = if is_awaited { SPINNING } else { Duration::ZERO };
        is_new = driver.look_past_spinner(Duration::ZERO, spinning)?;
        if is_new && !is_late && !has_settled {
            continue;
        } else if is_late || (has_settled && objected_since.is_some_and(|since| desktop.since(since) >= LASTING)) {
            if let Some(error) = objection {
                return Err(error);
            } else if !is_done {
                let news = stale::news(driver, expected, &changes, 2);
                return Err(error::effects_unseen(effects, news.as_deref().or(driver.dialogs.notice())));
            }
        }
        if is_done && objection.is_none() && (has_settled || is_late) {
            let is_named = |(effect, seen): (&Effect, &bool)| {
                *seen && effect.pattern().is_some_and(|pattern| is_bound(pattern, &expected.identities))
            };
            let is_slow = reworded.saturating_duration_since(sent) > stale::waiting_time(expected);
            if expected.is_owed && is_slow && !effects.iter().zip(&seen).any(is_named) {
                return Err(whose_answer());
            }
            let answer = || Answer {
                took: reworded.saturating_duration_since(sent),
                texts: answer_in(driver, expected, &changes),
            };
            let status = if effects.is_empty() && !has_led_on { StepStatus::Unverified } else { StepStatus::Verified };
            let stands_since = if confirmed.is_some() { reworded } else { desktop.now() };
            let confirmed = confirmed.unwrap_or_else(|| driver.snapshot().clone());
            return Ok(Verdict { status, answer: (proof == Proof::Plain).then(answer), confirmed, stands_since });
        }
        is_new |= driver.look_past_spinner(driver.timing.between_looks, spinning)?;
    }
}

pub(crate) fn changes_since(driver: &Driver, before: &Snapshot) -> Vec<Change> {
    between(driver.perception(), before, driver.snapshot(), driver.form.touched())
}

fn answer_in(driver: &Driver, expected: &Expectation, changes: &[Change]) -> Vec<String> {
    let text = |change: &Change| match change {
        Change::Appeared(line) => Some(driver.redactor.text(&line.text)),
        Change::Filled { text, .. } => Some(driver.redactor.text(text)),
        _ => None,
    };
    changes.iter().filter(|change| expected.is_met_by(change)).filter_map(text).collect()
}

fn has_moved(driver: &Driver, before: &Snapshot) -> bool {
    let mut pairs = driver.snapshot().0.iter().filter_map(|now| Some((before.get(now.id())?, now)));
    pairs.any(|(old, now)| changed_rects(old, now).iter().any(|area| area.area() > 150))
}

/// Whether a mark like the one taught at `taught` has gone since `before`. It may have stood since before the run.
fn has_cleared(driver: &Driver, before: &Snapshot, taught: Rect) -> bool {
    driver.snapshot().0.iter().any(|now| {
        let Some((then, first)) = before.get(now.id()).zip(driver.screen.opening().get(now.id())) else { return false };
        changed_rects(then, now).into_iter().any(|area| {
            let is_alike = (area.width - taught.width).abs() <= 4 && (area.height - taught.height).abs() <= 4;
            is_alike && (is_as_at(first, now, area) || (area.iou(taught) > 0.6 && is_as_at(first, then, area)))
        })
    })
}

/// Whether `change`, which fits `effect`, is about this run's record. A table's cells may run into each other.
fn is_own(driver: &Driver, expected: &Expectation, change: &Change, effect: &Effect) -> bool {
    let values = &expected.identities;
    // Only its start shows. With room after it, that is all that the application has kept.
    if let (Change::Appeared(line), Effect::Appeared { text }) = (change, effect)
        && !text.matches_reading(&line.text, &expected.echoes)
    {
        return driver.snapshot().get(line.window).is_some_and(|own| is_cut_off(&own.image, &line.text, line.bounds));
    }
    match (change, effect.pattern().filter(|pattern| is_bound(pattern, values))) {
        (Change::Appeared(line), Some(pattern)) if !line.is_data || pattern.letters() >= 3 => {
            let capture = driver.snapshot().get(line.window);
            capture.is_some_and(|own| identity::is_own(driver, own, (&line.text, line.bounds), pattern, values))
        }
        (Change::Opened(title) | Change::Retitled { to: title, .. }, Some(pattern)) => repeats(pattern, title, values),
        _ => true,
    }
}

/// Whether a cell's text ends in an ellipsis, or runs into the edge of its column.
fn is_cut_off(image: &Image, text: &str, bounds: Rect) -> bool {
    let (ground, after) = (background(image, bounds.grown(1)), Rect { x: bounds.right() + 1, width: 3, ..bounds });
    is_progress(text) || image.rows(after).all(|row| row.iter().any(|pixel| colour_distance(*pixel, ground) > EDGE))
}

/// A taught message or title that has come with another record's value, and not with this run's.
fn other_record(driver: &Driver, expected: &Expectation, seen: &[bool], changes: &[Change]) -> Option<StepError> {
    // As on a browser's tab, whose last letter may be half drawn.
    let is_cut_title = |text: &str| {
        let mut start = match_key(text);
        start.pop();
        driver.snapshot().0.iter().any(|own| start.len() > 12 && match_key(own.title()).starts_with(&start))
    };
    expected.effects.iter().zip(seen).filter(|(_, seen)| !**seen).find_map(|(effect, _)| {
        let pattern = effect.pattern().filter(|pattern| pattern.letters() >= 3)?;
        let shown =
            changes.iter().filter(|change| fulfils(change, effect, &expected.echoes)).find_map(
                |change| match change {
                    Change::Appeared(line) if !line.is_data && !is_cut_title(&line.text) => Some(&line.text),
                    Change::Opened(title) | Change::Retitled { to: title, .. } => Some(title),
                    _ => None,
                },
            )?;
        let error =
            error::wrong_record(&pattern.filled(&expected.identities).to_string(), Some(&driver.redactor.text(shown)));
        Some(if expected.commits { error::in_doubt(error) } else { error })
    })
}

/// An error beside the signs of a save, or after a save that gives none, may be about something else.
fn may_have_saved(driver: &Driver, expected: &Expectation, seen: &[bool]) -> bool {
    let is_sign = |(effect, seen): (&Effect, &bool)| match effect {
        // A field that is greyed out looks as if it showed a hint.
        Effect::Emptied { .. } => *seen && !review::all_hold(driver),
        Effect::Vanished { .. } | Effect::Opened { .. } | Effect::MenuClosed {} => false,
        _ => *seen,
    };
    expected.commits && (expected.effects.is_empty() || expected.effects.iter().zip(seen).any(is_sign))
}

fn whose_answer() -> StepError {
    let cause = msg!(
        "A confirmation came late, and may be that of an earlier row, which had none.",
        "Une confirmation est venue tard, et peut être celle d'une ligne précédente, qui n'en a pas eu."
    );
    error::in_doubt(error::refuse(Code::EffectNotSeen, cause, error::check_first()))
}

/// An error message that is not among the expected effects.
fn find_objection(
    driver: &Driver,
    expected: &Expectation,
    changes: &[Change],
    is_confirmed: bool,
) -> Option<StepError> {
    // A notice of failure may be about something else, but only the action's own effect shows that.
    if let Some(notice) = driver.dialogs.notice().filter(|notice| !is_confirmed && !failure_words(notice).is_empty()) {
        return Some(error::contradicted(notice));
    }
    changes.iter().find_map(|change| {
        let text = match change {
            Change::Appeared(line) if !line.is_data && !expected.is_met_by(change) => &line.text,
            Change::Filled { text, .. } => text,
            _ => return None,
        };
        let other_words = expected.without_values(text, 4);
        // Beside the expected confirmation, a mere "not" is likelier to be somebody's data.
        let objects =
            if is_confirmed { speaks_of_error(&other_words) } else { !failure_words(&other_words).is_empty() };
        let error = || error::contradicted(&driver.redactor.text(text));
        objects.then(|| if admits_saving(&other_words) { error::in_doubt(error()) } else { error() })
    })
}

impl Expectation<'_> {
    pub fn is_met_by(&self, change: &Change) -> bool {
        self.effects.iter().any(|effect| fulfils(change, effect, &self.echoes))
    }

    /// `text`, folded, less the values that are at least `shortest` bytes long.
    fn without_values(&self, text: &str, shortest: usize) -> String {
        let values = self.values.iter().map(|(_, value)| fold(value)).filter(|value| value.len() >= shortest);
        values.fold(fold(text), |text, value| text.replace(&value, " "))
    }
}

fn fulfils(change: &Change, effect: &Effect, values: &Values) -> bool {
    let reads = |pattern: &Pattern, line: &str| {
        let is_bare_number = pattern.letters() < 3 && pattern.parameters().next().is_none();
        pattern.matches_reading(line, values) && !(is_bare_number && tells_time(line))
    };
    match (change, effect) {
        (Change::Appeared(line), Effect::Appeared { text })
            if line.is_data && text.starts_in_cell(&line.text, values) =>
        {
            true
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_text_with_room_after_it_is_not_cut_off() {
        let (mut image, text) = (Image::filled(200, 40, [255; 3]), Rect::new(10, 12, 80, 12));
        image.fill(Rect::new(120, 0, 1, 40), [120; 3]);
        assert!(!is_cut_off(&image, "Blanchisserie", text) && is_cut_off(&image, "Blanchisserie…", text));
        assert!(is_cut_off(&image, "Blanchisserie, con", Rect { width: 109, ..text }));
    }
}
