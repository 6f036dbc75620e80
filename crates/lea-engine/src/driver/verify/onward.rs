//! An input that only leads somewhere has worked when it has led there, whatever texts came and went on the way.

use super::{Expectation, has_moved, shows_line};
use crate::driver::controls::row::busy_text;
use crate::driver::form::Presence;
use crate::driver::{Driver, controls};
use crate::perception::diff::{Change, Text};
use crate::perception::snapshot::Snapshot;
use lea_core::binding::{is_bound, loosened, repeats};
use lea_core::text::speaks_of_refusal;
use lea_core::{Action, Effect, Pattern};
use std::time::Duration;

/// How long the windows must be still: when the next control has come, and when it was there all along.
const ARRIVED: Duration = Duration::from_millis(200);
const UNCHALLENGED: Duration = Duration::from_millis(1200);

#[derive(Default)]
pub(super) struct Onward {
    was_there: Option<bool>,
}

impl Onward {
    pub fn has_come(&mut self, driver: &Driver, expected: &Expectation, before: &Snapshot, changes: &[Change]) -> bool {
        if has_answered_again(driver, expected, changes) {
            return true;
        }
        let Some(next) = expected.next.as_ref().filter(|_| driver.still_for() >= ARRIVED) else { return false };
        // A heading's other words may have been the taught record's, as its name beside its number is.
        let has_come_reworded = |text: &Pattern| {
            let says_it =
                |line: &Text| !line.is_data && repeats(&loosened(text, false), &line.text, &expected.identities);
            let shown = || {
                changes.iter().filter_map(|change| if let Change::Appeared(line) = change { Some(line) } else { None })
            };
            next.shows.contains(text) && shown().any(|line| says_it(line) && !speaks_of_refusal(&line.text))
        };
        // These tell which record has come, and nothing stands in for them.
        let names_record = |effect: &Effect| match effect {
            Effect::Appeared { text } => is_bound(text, &expected.identities) && !has_come_reworded(text),
            Effect::Opened { title } => is_bound(title, &expected.identities),
            _ => matches!(effect, Effect::Filled { .. }),
        };
        let is_refusal = |change: &Change| matches!(change, Change::Appeared(line) if !line.is_data && speaks_of_refusal(&line.text));
        let picks_by_value = matches!(next.action, Action::ChooseRow { .. });
        if (expected.effects.iter().any(names_record) && !picks_by_value) || driver.dialogs.notice().is_some() {
            return false;
        }
        let is_there = |snapshot: &Snapshot| {
            let (Ok(control), windows) = (controls::of(next), snapshot.at(&next.window)) else { return false };
            windows.into_iter().any(|own| next.locator.is_none() || control.is_there(driver, next, own))
        };
        if !is_there(driver.snapshot()) {
            return false;
        } else if !*self.was_there.get_or_insert_with(|| is_there(before)) {
            return true;
        }
        // What answered the values of the demonstration must answer these: a search that finds nothing may be silent.
        let is_question = driver.form.entries().iter().any(|entry| entry.presence != Presence::Committed)
            && expected.effects.iter().any(|effect| matches!(effect, Effect::Appeared { .. } | Effect::Filled { .. }));
        (picks_by_value || !(expected.commits || is_question))
            && !expected.effects.is_empty()
            && driver.still_for() >= UNCHALLENGED
            && (!changes.is_empty() || has_moved(driver, before) || picks_by_value)
            && !changes.iter().any(is_refusal)
    }
}

/// A search is made from the results of the last one, so « 1 result » stays while what is around it is replaced.
fn has_answered_again(driver: &Driver, expected: &Expectation, changes: &[Change]) -> bool {
    let still_shows = |effect: &Effect| {
        matches!(effect, Effect::Appeared { text } if text.parameters().next().is_none()
            && text.letters() >= 3
            && shows_line(driver, |line| text.matches_reading(line, &[])))
    };
    let has_gone = changes.iter().any(|own| matches!(own, Change::Vanished(line) if !line.is_data));
    let has_rows = changes.iter().any(|own| matches!(own, Change::Appeared(line) if line.is_data));
    let is_refusal =
        |own: &Change| matches!(own, Change::Appeared(line) if !line.is_data && speaks_of_refusal(&line.text));
    expected.is_search
        && driver.still_for() >= UNCHALLENGED
        && (has_gone || has_rows)
        && !changes.iter().any(is_refusal)
        && expected.effects.iter().any(still_shows)
        && busy_text(driver).is_none()
}
