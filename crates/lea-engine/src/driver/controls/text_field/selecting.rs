//! Selects a field's text with keys, so that typing replaces it.

use super::{CARET_BLINK, to_end};
use crate::driver::actionability::Resolved;
use crate::driver::{Command, Driver, Input, InputKind, StepResult, Timing, error};
use crate::perception::diff::changed_rects;
use lea_core::{Chord, Key};

pub(crate) fn press(driver: &mut Driver, field: &Resolved, chord: Chord) -> StepResult<()> {
    driver.send_as(InputKind::Repeatable, field.window(), Input::Key(chord)).map(drop)
}

/// Nothing shows where its field begins, so that may turn out to be the end of a line in a document.
pub(super) fn is_bare(command: &Command) -> bool {
    command.target().is_ok_and(|field| field.frameless.is_some_and(|own| !own.underlined))
}

/// The caret must be at the end. Fails if the selection spreads to the label, which typing would then erase.
pub(crate) fn select_to_start(driver: &mut Driver, command: &Command, field: &Resolved) -> StepResult<()> {
    let end = to_end(command.target()?.multiline);
    let select = Chord { key: Key::Home, ..end }.shift();
    if !is_bare(command) {
        return press(driver, field, select);
    }
    let (window, bounds) = (field.window(), field.found.bounds);
    driver.settle(Timing::SAFE.quiet)?;
    let before = driver.snapshot().get(window).unwrap_or(&field.capture).clone();
    press(driver, field, select)?;
    let selection = |driver: &Driver| {
        changed_rects(&before, driver.snapshot().get(window)?).into_iter().find(|area| area.overlaps(bounds))
    };
    driver.await_reading(window)?;
    match driver.wait_for(CARET_BLINK, selection)? {
        Some(selected) if selected.x < bounds.x - field.found.text_height => {
            Err(error::field_is_deaf(&command.target()?.in_words()))
        }
        Some(_) => Ok(()),
        // A hint cannot be selected. If the window is only slow, this drops a selection that nobody has seen.
        None => press(driver, field, end),
    }
}
