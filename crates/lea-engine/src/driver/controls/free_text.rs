//! Typing that goes to no field, as in a terminal or a spreadsheet's cell.

use super::{Control, Performed, Reread, cell, dropdown, place};
use crate::demonstration::editing::is_editing;
use crate::demonstration::typed_text::{self, Outcome};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown};
use crate::driver::actionability::take_keyboard;
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Focus, Input, Secrecy, StepResult, error};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::{FieldText, typed_before_cursor};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{match_key, one_line, similarity};
use lea_core::{Action, Format, ParameterKind, Rect, Role, StepStatus, msg};
use lea_desktop::WindowId;
use lea_vision::{Extent, Line, count_bullets, same_row};
use std::ops::Range;
use std::time::Duration;

pub(super) struct FreeText;

impl Control for FreeText {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        action.format().is_some() && role.is_none()
    }

    /// Typing that never shows may be a password. Left to the rule for single keys, it would be spelt out.
    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        // Keys that select or erase what was there are steps of their own.
        matches!(demo.recording.kind(start)?, GestureKind::Text(_)).then_some(())?;
        let keys = start..demo.recording.skip(start, is_editing);
        (!begins_with_command(demo, &keys)).then_some(())?;
        let value = Some(demo.recording.editing(&keys).text()).filter(|value| !value.trim().is_empty())?;
        let ((_, capture), echo) = (demo.recording.aimed(start)?, typed_text::echo(demo, &keys));
        let may_be_shortcut = value.chars().count() <= 2
            && (echo.is_none() || demo.recording.has_popup_before(start) || has_redrawn(demo, &keys, &capture));
        if may_be_shortcut || dropdown::changed_list(demo, &keys).is_some() {
            return None;
        }
        let (kind, format) = match echo {
            Some(Outcome::Alone(format)) => (ParameterKind::Text, format),
            Some(Outcome::Bullets) => (ParameterKind::Secret, Format::AsTyped),
            Some(_) => (ParameterKind::Text, Format::AsTyped),
            None => (ParameterKind::Secret, Format::Unchecked),
        };
        let beside = place::name(demo, &keys, &capture);
        let label = beside.clone().or_else(|| prompt(demo, &keys, &capture, &value)).unwrap_or_default();
        let action = Action::Type { parameter: String::new(), format, new_line: false };
        let empty_cell = cell::typed_over(demo, &keys).is_some_and(|old| old.is_empty());
        let holder = typed_text::before_cursor(demo, &keys).map(|(area, _)| area);
        let holder = holder
            .or_else(|| echo_line(demo, &keys, &capture, &value).filter(|_| demo.view(&capture).cells.is_empty()));
        let shown = Shown { holder, empty_cell, beside, ..Shown::new(action, &capture, None) };
        Some(Recognition::of(shown.with_value(kind, &[&label], &value), keys.end))
    }

    /// Types where the keyboard is, and looks for the text wherever the window changed.
    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        if *driver.form.focus() == Focus::Unknown {
            return Err(error::keyboard_unknown());
        }
        let (value, before) = (&command.value, take_keyboard(driver, command)?);
        if command.secrecy.get() == Secrecy::Plain {
            let lines: Vec<String> =
                driver.view(&before).lines.iter().map(|line| driver.redactor.text(&line.text)).collect();
            driver.supervisor.begin_appending(lines.join("\n"));
            driver.supervisor.will_have_appended(value);
        }
        let typed = if command.empty_cell { cell::probe(driver, command, &before)? } else { 0 };
        if driver.send(before.id(), Input::Text(&value[typed..]))? < value[typed..].chars().count() {
            driver.look(Duration::ZERO)?;
            return Err(error::lost_keyboard());
        } else if command.action.format() == Some(&Format::Unchecked) || value.trim().is_empty() {
            return driver.settle(driver.timing.quiet).map(|()| Performed::Done(StepStatus::Unverified));
        }
        let is_cell = cell::erase_completion(driver, command, &before)?;
        let earlier = driver.view(&before).lines.clone();
        let level = |area: Rect| -> Vec<String> {
            earlier.iter().filter(|old| same_row(old.bounds, area)).map(|old| old.text.clone()).collect()
        };
        let echo = |driver: &Driver| {
            let lines = changed_lines(driver, &before)?;
            let is_completed = lines.iter().any(|line| goes_on(command, line, &level(line.bounds)));
            echo_among(driver, command, before.id(), &lines).filter(|_| !is_completed)
        };
        let echo = |driver: &Driver| at_cursor(driver, command, &before).or_else(|| echo(driver));
        let shown = one_line(if command.secrecy.get() == Secrecy::Plain { value } else { "•••" });
        let unseen = || error::unseen(&msg!("« {shown} » appears alone", "« {shown} » apparaît seul"));
        let bounds = driver.wait_for(command.timeout, echo)?.ok_or_else(unseen)?;
        place::check(driver, command, &before, bounds, is_cell)?;
        // A cell's completion is highlighted and hard to read, so the blank after the text is watched instead.
        let entry = match is_cell {
            true => {
                Entry::new(driver, command, before.id(), Rect { x: bounds.right() + 6, width: bounds.height, ..bounds })
            }
            false => Entry::new(driver, command, before.id(), bounds).always_read(),
        };
        driver.form.remember(Entry { earlier: level(bounds), ..entry });
        Ok(Performed::Done(StepStatus::Verified))
    }

    /// A completion may come late, and the next key would accept it.
    fn recheck(&self, driver: &Driver, entry: &Entry, _: bool) -> Reread {
        let Entry { command, window, bounds, earlier, .. } = entry;
        let Some(view) = driver.snapshot().get(*window).map(|now| driver.view(now)) else { return Reread::Missing };
        if entry.has_changed_beyond_caret(driver) {
            return Reread::Differs(format!("{}…", command.value));
        }
        let completed = view.lines.iter().find(|line| line.bounds.overlaps(*bounds) && goes_on(command, line, earlier));
        completed.map_or(Reread::Holds(*bounds), |line| Reread::Differs(line.text.clone()))
    }
}

/// On a text-mode screen, one key may bring up the prompt at which the rest is typed.
fn begins_with_command(demo: &DemoContext, keys: &Range<usize>) -> bool {
    let shows = |keys: Range<usize>| {
        let typed = demo.recording.editing(&keys).text();
        typed_text::before_cursor(demo, &keys).is_some_and(|(area, now)| {
            let shown = FieldText::read(demo.perception, &now, area);
            shown.hides(&typed) || similarity(&shown.text(), &typed) >= 0.8
        })
    };
    let has_drawn_more = || {
        let (_, before) = demo.recording.aimed(keys.start)?;
        let after = demo.recording.capture(demo.recording.after(keys.start), before.id())?;
        let drawn = changed_rects(&before, &after).into_iter().reduce(Rect::union)?;
        let size = demo.view(&before).text_height;
        Some(drawn.width > size * 4 || drawn.height > size * 3)
    };
    keys.len() > 2 && has_drawn_more() == Some(true) && shows(keys.start + 1..keys.end) && !shows(keys.clone())
}

/// A letter that was a command changes far more than its own place. In a grid, a formula bar follows it.
fn has_redrawn(demo: &DemoContext, keys: &Range<usize>, before: &WindowCapture) -> bool {
    let (view, after) = (demo.view(before), demo.recording.capture(demo.recording.after(keys.end - 1), before.id()));
    let changes = after.as_ref().map(|after| changed_rects(before, after)).unwrap_or_default();
    let is_alone = |line: &Line| {
        changes.iter().any(|area| area.overlaps(line.bounds))
            && match_key(line.text.trim_end_matches('|')) == match_key(&demo.recording.editing(keys).text())
    };
    view.cells.is_empty()
        && !after.is_some_and(|after| demo.view(&after).lines.iter().any(is_alone))
        && typed_text::before_cursor(demo, keys).is_none()
        && changes.iter().any(|area| area.width > view.text_height * 8)
}

/// Where the value shows whole, just before a block cursor.
fn at_cursor(driver: &Driver, command: &Command, before: &WindowCapture) -> Option<Rect> {
    let now = driver.snapshot().get(before.id())?;
    let area = typed_before_cursor(before, now, driver.view(before).text_height)?;
    let shown = FieldText::read(driver.perception(), now, area);
    let is_it = match command.is_secret() {
        true => shown.bullets() == Some(command.value.chars().count()),
        false => shown.shows_as(&command.value, command.action.format()?, &[]),
    };
    is_it.then_some(area)
}

fn changed_lines(driver: &Driver, before: &WindowCapture) -> Option<Vec<Line>> {
    let now = driver.snapshot().get(before.id())?;
    let (areas, view) = (changed_rects(before, now), driver.view(now));
    Some(view.lines.iter().filter(|line| areas.iter().any(|area| area.overlaps(line.bounds))).cloned().collect())
}

/// Whether `line` has the value, then more that was not on its row `earlier`. A cursor may be read as a letter.
fn goes_on(command: &Command, line: &Line, earlier: &[String]) -> bool {
    let (shown, value) = (match_key(&line.text), match_key(&command.value));
    let rest =
        shown.rsplit_once(&value).map(|(_, rest)| rest).filter(|rest| value.len() >= 4 && rest.chars().count() >= 3);
    let is_new = |rest: &str| {
        let words = rest.trim_matches(|sign: char| !sign.is_alphanumeric());
        !words.is_empty() && !match_key(&earlier.concat()).contains(words.strip_prefix('i').unwrap_or(words))
    };
    !command.is_secret() && rest.is_some_and(is_new)
}

/// Where the value shows among the lines that `changed`. A cell comes before its copy in a formula bar.
fn echo_among(driver: &Driver, command: &Command, window: WindowId, changed: &[Line]) -> Option<Rect> {
    let now = driver.snapshot().get(window)?;
    if command.is_secret() {
        let bullets = |line: &Line| line.words.last().and_then(|word| count_bullets(&word.text));
        return changed
            .iter()
            .find(|line| bullets(line) == Some(command.value.chars().count()))
            .map(|line| line.bounds);
    }
    let texts = command.action.format()?.renderings(&command.value);
    let shows = |area: &Rect| {
        let shows = |text: &str, extent| {
            driver.perception().control_parser().reader.shows(&now.image, area.grown(2), text, extent)
        };
        texts.iter().any(|text| shows(text, Extent::Tail) || shows(text, Extent::Within))
    };
    // A long value wraps, and wide spaces part a line.
    let whole = changed.iter().map(|line| line.bounds).reduce(Rect::union)?;
    changed.iter().rev().map(|line| line.bounds).chain([whole]).find(shows)
}

/// The line in which `keys` showed.
fn echo_line(demo: &DemoContext, keys: &Range<usize>, before: &WindowCapture, value: &str) -> Option<Rect> {
    let after = demo.recording.capture(demo.recording.after(keys.end - 1), before.id())?;
    let (view, changes) = (demo.view(&after), changed_rects(before, &after));
    let is_echo = |line: &&Line| {
        view.holder_of(line.bounds).is_none_or(|field| !view.is_one_line(field.bounds) || view.is_in_grid(field.bounds))
            && changes.iter().any(|area| area.overlaps(line.bounds))
            && (match_key(&line.text).ends_with(&match_key(value)) || similarity(&line.text, value) > 0.7)
    };
    view.lines.iter().rfind(is_echo).map(|line| line.bounds)
}

/// The text to the left of where typing showed, or on the line above: a terminal's prompt, or the label in a sheet.
fn prompt(demo: &DemoContext, keys: &Range<usize>, before: &WindowCapture, value: &str) -> Option<String> {
    let earlier = demo.view(before);
    let prompts =
        || earlier.lines.iter().filter(|line| line.text.chars().filter(|sign| sign.is_alphabetic()).count() >= 2);
    let prompt = match echo_line(demo, keys, before, value) {
        Some(echo) => {
            let is_above = |line: &&Line| {
                (0..=earlier.text_height).contains(&(echo.y - line.bounds.bottom())) && earlier.cells.is_empty()
            };
            let begun = || prompts().filter(|line| line.bounds.x <= echo.x + 2);
            let left = begun().filter(|line| same_row(line.bounds, echo)).max_by_key(|line| line.bounds.x);
            // The label of a tall field stands at its middle.
            let is_near = |line: &&Line| {
                line.bounds.right() < echo.x
                    && (line.bounds.centre().y - echo.centre().y).abs() <= earlier.text_height * 2
            };
            left.or_else(|| begun().find(is_above)).or_else(|| begun().filter(is_near).max_by_key(|line| line.bounds.x))
        }
        None => prompts().max_by_key(|line| line.bounds.y).filter(|last| last.text.ends_with(':')),
    };
    // What follows in brackets says how to write the answer.
    let name = prompt?.text.split(['(', '[']).find(|part| !part.trim().is_empty())?.trim().to_owned();
    Some(name).filter(|text| demo.values.iter().all(|(_, value)| similarity(value, text) < 0.8))
}
