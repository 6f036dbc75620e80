//! Typing that goes to no field, as in a terminal or a spreadsheet's cell.

use super::{Control, Performed, dropdown};
use crate::demonstration::editing::is_editing;
use crate::demonstration::typed_text::{self, Outcome};
use crate::demonstration::{DemoContext, Recognition, Shown};
use crate::driver::actionability::take_keyboard;
use crate::driver::{Command, Driver, Focus, Input, Secrecy, StepResult, error};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{match_key, one_line, similarity};
use lea_core::{Action, Format, ParameterKind, Rect, Role, StepStatus, msg};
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
        let keys = start..demo.recording.skip(start, is_editing);
        let value = Some(demo.recording.editing(&keys).text()).filter(|value| !value.trim().is_empty())?;
        let ((_, capture), echo) = (demo.recording.aimed(start)?, typed_text::echo(demo, &keys));
        let may_be_shortcut = value.chars().count() <= 2 && (echo.is_none() || demo.recording.has_popup_before(start));
        if may_be_shortcut || dropdown::changed_list(demo, &keys).is_some() {
            return None;
        }
        let (kind, format) = match echo {
            Some(Outcome::Alone(format)) => (ParameterKind::Text, format),
            Some(Outcome::Bullets) => (ParameterKind::Secret, Format::AsTyped),
            Some(_) => (ParameterKind::Text, Format::AsTyped),
            None => (ParameterKind::Secret, Format::Unchecked),
        };
        let label = prompt(demo, &keys, &capture, &value).unwrap_or_default();
        let action = Action::Type { parameter: String::new(), format, new_line: false };
        Some(Recognition::of(Shown::new(action, &capture, None).with_value(kind, &[&label], &value), keys.end))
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
        if driver.send(before.id(), Input::Text(value))? < value.chars().count() {
            driver.look(Duration::ZERO)?;
            return Err(error::lost_keyboard());
        } else if command.action.format() == Some(&Format::Unchecked) || value.trim().is_empty() {
            return driver.settle(driver.timing.quiet).map(|()| Performed::Done(StepStatus::Unverified));
        }
        let echoes = |driver: &Driver| {
            is_echoed(driver, command, &before).filter(|is| *is).map(|_| Performed::Done(StepStatus::Verified))
        };
        let shown = one_line(if command.secrecy.get() == Secrecy::Plain { value } else { "•••" });
        driver
            .wait_for(command.timeout, echoes)?
            .ok_or_else(|| error::unseen(&msg!("« {shown} » appears", "« {shown} » apparaît")))
    }
}

fn is_echoed(driver: &Driver, command: &Command, before: &WindowCapture) -> Option<bool> {
    let now = driver.snapshot().get(before.id())?;
    let (areas, view) = (changed_rects(before, now), driver.view(now));
    let changed: Vec<&Line> =
        view.lines.iter().filter(|line| areas.iter().any(|area| area.overlaps(line.bounds))).collect();
    if command.is_secret() {
        let bullets = |line: &&Line| line.words.last().and_then(|word| count_bullets(&word.text));
        return Some(changed.iter().any(|line| bullets(line) == Some(command.value.chars().count())));
    }
    let texts = command.action.format()?.renderings(&command.value);
    let shows = |area: Rect| {
        let shows = |text: &str, extent| {
            driver.perception().control_parser().reader.shows(&now.image, area.grown(2), text, extent)
        };
        texts.iter().any(|text| shows(text, Extent::Tail) || shows(text, Extent::Within))
    };
    // A long value wraps, and wide spaces part a line.
    let whole = changed.iter().map(|line| line.bounds).reduce(Rect::union)?;
    Some(changed.iter().any(|line| shows(line.bounds)) || shows(whole))
}

/// The text to the left of where typing showed: a terminal's prompt, or the label in a sheet.
fn prompt(demo: &DemoContext, keys: &Range<usize>, before: &WindowCapture, value: &str) -> Option<String> {
    let after = demo.recording.capture(demo.recording.after(keys.end - 1), before.id())?;
    let (view, earlier) = (demo.view(&after), demo.view(before));
    let is_echo = |line: &&Line| {
        view.holder_of(line.bounds).is_none_or(|field| !view.is_one_line(field.bounds) || view.is_in_grid(field.bounds))
            && (match_key(&line.text).ends_with(&match_key(value)) || similarity(&line.text, value) > 0.7)
    };
    let prompts =
        earlier.lines.iter().filter(|line| line.text.chars().filter(|sign| sign.is_alphabetic()).count() >= 2);
    let prompt = match view.lines.iter().rfind(is_echo) {
        Some(echo) => prompts
            .filter(|line| same_row(line.bounds, echo.bounds) && line.bounds.x <= echo.bounds.x + 2)
            .max_by_key(|line| line.bounds.x),
        None => prompts.max_by_key(|line| line.bounds.y).filter(|last| last.text.ends_with(':')),
    };
    prompt
        .map(|line| line.text.clone())
        .filter(|text| demo.values.iter().all(|(_, value)| similarity(value, text) < 0.8))
}
