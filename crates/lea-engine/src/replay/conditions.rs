//! Whether a step is done or left out.

use super::reading::ValueReader;
use crate::driver::actionability::restore;
use crate::driver::{Command, Driver, StepResult, Timing, error, listed};
use crate::prepared::values::Values;
use lea_core::text::match_key;
use lea_core::{Action, Role, Step};
use lea_vision::{Column, Line, Miss};
use std::time::Duration;

/// How long what the last input may bring up is waited for, unless the step has a `timeout`.
pub(super) const MAY_COME: Duration = Duration::from_secs(1);
/// The same for a search's result. Taking it for absent too soon would enter a record twice.
const MAY_BE_FOUND: Duration = Duration::from_secs(3);

/// `follows_input` when an earlier step has sent some.
pub(super) fn meets_screen(driver: &mut Driver, step: &Step, values: &Values, follows_input: bool) -> StepResult<bool> {
    for (name, is_wanted) in [(&step.condition.if_listed, true), (&step.condition.unless_listed, false)] {
        let Some(name) = name else { continue };
        let value = values.get(name).ok_or_else(|| error::not_read(name))?;
        let limit = step.timeout.map_or(MAY_BE_FOUND, |seconds| Duration::from_secs(seconds.into()));
        if listed::has(driver, &step.place, &value, if follows_input { limit } else { Duration::ZERO })? != is_wanted {
            return Ok(false);
        }
    }
    for (text, is_wanted) in [(&step.condition.if_text, true), (&step.condition.unless_text, false)] {
        let Some(text) = text.as_deref().map(|text| values.fill(text)) else { continue };
        let shows = |driver: &Driver| {
            let mut own = driver.snapshot().0.iter().filter(|capture| capture.tracked.number == step.place.window);
            own.any(|capture| has_words(&driver.view(capture).lines, &text))
        };
        if comes(driver, step, follows_input, shows)? != is_wanted {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What cannot be told from its twins, or cannot be read, is there: the step then stops as any other would.
pub(super) fn has_target(driver: &Driver, reader: &ValueReader, step: &Step, command: &Command) -> bool {
    let is_there = |miss: Option<Miss>| !matches!(miss, Some(Miss::Absent | Miss::Elsewhere));
    if matches!(step.action, Action::Read { .. }) {
        return is_there(reader.span(driver, driver.snapshot(), step, command).err());
    }
    driver.snapshot().at(&step.place).into_iter().any(|capture| match &step.target {
        Some(row) if row.role == Role::Row => {
            Column::find(&capture.image, &driver.view(capture), row, None).header.is_some()
        }
        Some(_) => is_there(command.locate(driver, capture).err()),
        None => true,
    })
}

pub(super) fn comes(
    driver: &mut Driver,
    step: &Step,
    follows_input: bool,
    holds: impl Fn(&Driver) -> bool,
) -> StepResult<bool> {
    restore(driver, &step.place)?;
    driver.settle(Timing::SAFE.aftermath)?;
    let usual = if follows_input { MAY_COME } else { Duration::ZERO };
    let limit = step.timeout.map_or(usual, |seconds| Duration::from_secs(seconds.into()));
    Ok(driver.wait_for(limit, |driver| holds(driver).then_some(()))?.is_some())
}

/// Whole words only, so that « valid » is not found in « invalid », nor « 12 » in « 12,50 ». They may wrap.
fn has_words(lines: &[Line], text: &str) -> bool {
    let bare = |word: &str| match_key(word.trim_matches(|sign: char| ".,;:!?()«»\"".contains(sign)));
    let words: Vec<String> = lines.iter().flat_map(|line| line.text.split_whitespace()).map(bare).collect();
    let wanted: String = text.split_whitespace().map(bare).collect();
    let starts_at = |start: usize| {
        let mut rest = wanted.as_str();
        let mut left = words[start..].iter().map_while(|word| rest.strip_prefix(word).inspect(|left| rest = left));
        left.any(str::is_empty)
    };
    !wanted.is_empty() && (0..words.len()).any(starts_at)
}
