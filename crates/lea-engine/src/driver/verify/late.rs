//! Watches for a refusal that comes after the confirmation, as from a server behind a form that says "saved" at once.

use super::{Expectation, Verdict, changes_since, effects, find_objection, stale};
use crate::driver::{Driver, StepError, StepResult, Timing, error};
use crate::perception::diff::{Change, Text, between, is_progress};
use crate::perception::snapshot::Snapshot;
use lea_core::text::{failure_words, speaks_of_refusal, speaks_of_saving};
use lea_core::{Code, msg};
use std::time::Duration;

/// How long a confirmation must stand.
pub(crate) const LATE_REFUSAL: Duration = Duration::from_millis(1200);

/// For a save that has just been judged. It was sent when the windows were as `before`. The refusal may be the
/// very text that showed before.
pub(crate) fn await_refusal(
    driver: &mut Driver,
    expected: &Expectation,
    before: &Snapshot,
    Verdict { confirmed: judged, stands_since, .. }: &Verdict,
) -> StepResult<()> {
    let (met, at_verdict) = (driver.dialogs.met(), between(driver.perception(), before, judged, driver.form.touched()));
    let is_confirmation = |line: &&Text| !line.is_data && !is_progress(&line.text);
    let confirmations: Vec<&Text> =
        at_verdict.iter().filter(|own| expected.is_met_by(own)).filter_map(appeared).filter(is_confirmation).collect();

    let refusal = |driver: &Driver| {
        // What follows is the person's doing.
        if driver.user.is_taken_over() {
            return Some(None);
        } else if let Some(notice) = driver.dialogs.notice().filter(|_| driver.dialogs.met() != met)
            && !failure_words(notice).is_empty()
        {
            return Some(Some(error::contradicted(notice)));
        }
        // With no confirmation to tell by, any message may be a refusal. So may one that takes its place.
        let mut changes = changes_since(driver, if expected.effects.is_empty() { before } else { judged });
        let objection = find_objection(driver, expected, &changes, true);
        // What the confirmation had covered is no news when it shows again.
        let since_input = changes_since(driver, before);
        let takes_its_place = |line: &Text| {
            confirmations.iter().any(|own| own.window == line.window && own.bounds.overlaps(line.bounds))
                && since_input.iter().filter_map(appeared).any(|new| new.text == line.text)
        };
        // Many new lines are a page that is still loading.
        let is_alone = changes.iter().filter_map(appeared).count() <= 3;
        let may_refuse = |line: &Text| {
            let is_reason = speaks_of_refusal(&expected.without_values(&line.text, 4));
            let is_good = (speaks_of_saving(&line.text) && !is_reason) || is_progress(&line.text);
            (expected.effects.is_empty() || (is_alone && (is_reason || takes_its_place(line)))) && !is_good
        };
        changes.retain(|change| !expected.is_met_by(change) && appeared(change).is_some_and(may_refuse));
        objection.or_else(|| stale::news(driver, expected, &changes, 2).map(|text| unforeseen(&text))).map(Some)
    };
    let rest = LATE_REFUSAL.saturating_sub(driver.desktop.since(*stands_since));
    driver.wait_for(rest, refusal)?.flatten().map_or(Ok(()), |error| Err(error::in_doubt(error)))
}

/// No action follows the last one to notice a late error, so one that was judged fast is watched a little longer.
pub(crate) fn watch_for_late_error(driver: &mut Driver, expected: &Expectation, before: &Snapshot) -> StepResult<()> {
    let judged = driver.snapshot().clone();
    driver.timing = Timing::SAFE;
    driver.pause(Timing::SAFE.aftermath - Timing::FAST.aftermath);
    driver.look(Duration::ZERO)?;
    let objects = || find_objection(driver, expected, &changes_since(driver, before), true).is_some();
    if !driver.snapshot().is_same(&judged) && objects() { effects(driver, expected, before).map(drop) } else { Ok(()) }
}

fn appeared(change: &Change) -> Option<&Text> {
    if let Change::Appeared(line) = change { Some(line) } else { None }
}

fn unforeseen(text: &str) -> StepError {
    let text = lea_core::text::one_line(text);
    let cause = msg!(
        "The application says « {text} », which it did not when this was taught.",
        "L'application affiche « {text} », ce qu'elle n'a pas fait à l'apprentissage."
    );
    error::refuse(Code::Contradicted, cause, error::check_first())
}
