//! A text field: replacing its text or adding to it, and reading it back.

mod read_back;
mod recheck;
mod recognise;
pub(super) mod selecting;
mod tree;
mod typing;

pub(crate) use recheck::read_ends;

use super::{Control, Performed, Reread};
use crate::demonstration::{DemoContext, Recognition};
use crate::driver::actionability::{PLAIN_CLICK, Resolved, aim_at_target, click_target};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, InputKind, Outcome, Route, StepResult, error};
use crate::perception::cache::PerceptionCache;
use crate::perception::field_text::{FieldText, tail};
use lea_core::text::match_key;
use lea_core::{Action, Button, Chord, Key, Modifiers, Rect, Role, StepStatus, msg};
use lea_desktop::Request;
use lea_vision::{Extent, Ocr, changed_areas};
use std::time::Duration;

/// Longer than a caret stays dark.
pub(crate) const CARET_BLINK: Duration = Duration::from_millis(1500);
/// A text that is to be typed back must have been read this surely.
const SURE: f32 = 0.9;
/// How much of an added text is looked for at the end of its field.
const ENDING: usize = 8;

pub(super) struct TextField;

impl Control for TextField {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        (action.format().is_some() && role.is_some()) || *action == Action::Focus {}
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        recognise::entry(demo, start)
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let status = match command.node() {
            _ if command.action == (Action::Focus {}) => focus(driver, command),
            Some((field, node)) => tree::write(driver, command, field, node),
            None => typing::write(driver, command),
        };
        status.map(Performed::Done)
    }

    /// Only a text that shows whole, and that no other could be taken for.
    fn read(&self, perception: &PerceptionCache, _: &Command, field: &Resolved) -> Option<String> {
        let content = text_of(perception, field);
        if content.is_empty() || field.shows_hint() {
            return Some(String::new());
        }
        let is_doubtful =
            |word: &str| word.contains(['|', '•', '\u{fffd}']) || (is_code(word) && word.contains(['O', 'I', 'l']));
        let line = content.only_line()?;
        let is_sure = line.confidence >= SURE
            && !content.is_full(field.found.text_height)
            && !line.text.split(' ').any(is_doubtful)
            && Ocr::confirms(&field.capture.image, line.bounds.grown(2), &line.text);
        is_sure.then(|| line.text.clone())
    }

    fn shows(&self, perception: &PerceptionCache, command: &Command, field: &Resolved) -> bool {
        let Action::Set { format, .. } = &command.action else { return false };
        !field.shows_hint() && format.accepts(&command.value, &text_of(perception, field).text())
    }

    fn may_show(&self, perception: &PerceptionCache, command: &Command, field: &Resolved) -> bool {
        let content = text_of(perception, field);
        let Action::Set { format, .. } = &command.action else {
            return content.shows(tail(command.value.trim_end(), ENDING), Extent::Tail, &[]);
        };
        // Typing may have been stopped halfway, and a long value shows only in part.
        let (shown, value) = (match_key(&content.text()), match_key(&command.value));
        let middle = shown.get(1..shown.len().max(2) - 1).unwrap_or(&shown);
        value.starts_with(&shown)
            || (content.is_full(field.found.text_height) && value.contains(middle))
            || content.shows_as(&command.value, format, &[])
            || (command.value.is_empty() && content.bullets().is_some())
    }

    fn recheck(&self, driver: &Driver, entry: &Entry, is_final: bool) -> Reread {
        match entry.command.node() {
            Some((field, _)) => tree::recheck(driver, entry, field),
            None => recheck::recheck(driver, entry, is_final),
        }
    }
}

/// Says whether the field was seen to take the keyboard.
pub(crate) fn click_into(driver: &mut Driver, field: &Resolved, kind: InputKind, count: u8) -> StepResult<bool> {
    click_and_wait(driver, field, kind, count, CARET_BLINK)
}

fn click_and_wait(
    driver: &mut Driver,
    field: &Resolved,
    kind: InputKind,
    count: u8,
    patience: Duration,
) -> StepResult<bool> {
    let window = field.window();
    let click = Input::Click { at: field.on_screen(), button: Button::Left, count, held: Modifiers::NONE };
    driver.send_as(kind, window, click)?;
    let stirs = |driver: &Driver| {
        let areas = changed_areas(&field.capture.image, &driver.snapshot().get(window)?.image);
        (areas.iter().any(|area| area.overlaps(field.found.bounds.grown(3))) && driver.has_keyboard(window))
            .then_some(())
    };
    Ok(driver.wait_for(patience, stirs)?.is_some())
}

/// The key that takes the caret to a field's very end. Ctrl+End would set a spinner to its maximum.
pub(crate) fn to_end(is_multiline: bool) -> Chord {
    if is_multiline { Chord::plain(Key::End).ctrl() } else { Chord::plain(Key::End) }
}

/// Takes back the text that `command` added. `None`, with nothing erased, if the field no longer ends in it.
pub(crate) fn retract(driver: &mut Driver, command: &Command) -> StepResult<Option<StepStatus>> {
    let (field, is_multiline) = (aim_at_target(driver, command)?, command.target()?.multiline);
    let (window, bounds, added) = (field.window(), field.found.bounds, &command.value);
    driver.send_as(InputKind::Repeatable, window, Input::click(field.on_screen()))?;
    driver.send_as(InputKind::Repeatable, window, Input::Key(to_end(is_multiline)))?;
    driver.settle(driver.timing.aftermath)?;
    let ready = crate::driver::actionability::find_target(driver, command)?;
    if !TextField.may_show(driver.perception(), command, &ready) {
        return Ok(None);
    }
    let has_own_line = matches!(command.action, Action::Type { new_line: true, .. }) && is_multiline;
    for _ in 0..added.chars().count() + usize::from(has_own_line) {
        driver.send(window, Input::Key(Chord::plain(Key::Backspace)))?;
    }
    driver.await_reading(window)?;
    driver.settle(driver.timing.aftermath)?;
    let before = text_of(driver.perception(), &field).text();
    let is_shorter = |driver: &Driver| {
        let now = FieldText::read(driver.perception(), driver.snapshot().get(window)?, bounds).text();
        (now != before && (now.len() < before.len() || !now.ends_with(tail(added.trim_end(), ENDING))))
            .then_some(StepStatus::Verified)
    };
    let unseen = || error::unseen(&msg!("the added text goes", "le texte ajouté disparaît"));
    driver.wait_for(command.timeout, is_shorter)?.map(Some).ok_or_else(unseen)
}

/// Puts the keyboard in the command's field, and sees that it is there.
pub(super) fn focus(driver: &mut Driver, command: &Command) -> Outcome {
    let has_come = match command.node() {
        Some((field, _)) if field.states.focused && driver.has_keyboard(field.window) => {
            return Ok(StepStatus::AlreadyDone);
        }
        Some((field, node)) => {
            if field.abilities.focus && command.route != Route::Foreground {
                driver.send(field.window, Input::Request(node, Request::Focus))?;
            } else {
                click_target(driver, command, InputKind::Final, PLAIN_CLICK)?;
            }
            driver.poll(CARET_BLINK, |driver| driver.refreshed(field).states.focused.then_some(()))?.is_some()
        }
        None => {
            let field = aim_at_target(driver, command)?;
            click_into(driver, &field, InputKind::Final, 1)?
        }
    };
    let what = command.target()?.in_words();
    if has_come {
        Ok(StepStatus::Verified)
    } else {
        Err(error::unseen(&msg!("{what} takes the keyboard", "{what} prend le clavier")))
    }
}

fn text_of<'p>(perception: &'p PerceptionCache, field: &Resolved) -> FieldText<'p> {
    FieldText::read(perception, &field.capture, field.found.bounds)
}

/// Beside an icon, such a field shows only its last three characters.
fn is_narrow(field: Rect, text_height: i32) -> bool {
    field.width < text_height * 6
}

fn is_code(word: &str) -> bool {
    word.contains(char::is_alphabetic) && word.contains(|sign: char| sign.is_ascii_digit())
}
