//! Keys that are not typing: shortcuts, Enter, arrows.

use super::{Control, Performed, paste, text_field};
use crate::demonstration::editing::is_editing;
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown};
use crate::driver::actionability::{PLAIN_CLICK, click_target, take_keyboard};
use crate::driver::{Command, Driver, Focus, Input, InputKind, StepResult, Timing, error, form};
use lea_core::{Action, Chord, Key, Role};
use std::time::Duration;

/// Many fields validate their text a moment after the last key, and ignore an Enter that comes sooner.
const AFTER_TYPING: Duration = Duration::from_millis(350);

pub(super) struct Keys;

impl Control for Keys {
    fn takes(&self, action: &Action, _: Option<Role>) -> bool {
        matches!(action, Action::Key { .. })
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let recording = demo.recording;
        recording.kind(start)?.chords().first()?;
        let key = recording.skip(start, GestureKind::is_tab);
        let next = recording.gestures.get(key).filter(|next| next.window == recording.gestures[start].window);
        let end = match next.map(|next| &next.kind).filter(|kind| !kind.chords().is_empty()) {
            // Typing that follows Tabs is another control's.
            Some(GestureKind::Text(text)) if key > start && text != " " => key,
            Some(kind @ GestureKind::Key(_)) if is_editing(kind) || kind.is_arrow() => {
                recording.skip(key, |next| next == kind)
            }
            Some(_) => key + 1,
            None => key,
        };
        let (frame, capture) = recording.aimed(start)?;
        // Keys go to an open menu, whichever window has the focus.
        let snapshot = recording.frames()[frame].snapshot();
        let capture = snapshot.popup().filter(|_| demo.keyboard.is_none()).unwrap_or(&capture);
        let pressed: Vec<Chord> = recording.gestures[start..end].iter().flat_map(|key| key.kind.chords()).collect();
        let Chord { modifiers, key: first } = pressed[0];
        let is_shortcut = modifiers.ctrl || modifiers.alt || matches!(first, Key::Function(_));
        let keyboard = demo.keyboard.filter(|keyboard| keyboard.tabs.is_empty() || !is_shortcut);
        let keys = keyboard.iter().flat_map(|keyboard| keyboard.tabs.clone()).chain(pressed).collect();
        let shown = Shown::new(Action::Key { keys }, capture, keyboard.map(|keyboard| keyboard.field.clone()));
        Some(Recognition::of(shown.judged_by(end - 1..end), end))
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let Action::Key { keys } = &command.action else { return Err(error::target_missing()) };
        let depends_on_focus =
            keys.first().is_some_and(|first| matches!(first.key, Key::Tab | Key::Space | Key::Delete | Key::Backspace));
        match (command.target().ok(), driver.form.focus()) {
            // One that was picked from the screen is seen to take the keyboard, and nothing was just typed in it.
            (Some(_), _) if command.element().is_some() => {
                text_field::focus(driver, command)?;
                driver.form.set_focus(Focus::AsLeft);
            }
            (Some(field), Focus::In(now)) if **now == *field => {}
            (Some(_), _) => drop(click_target(driver, command, InputKind::Final, PLAIN_CLICK)?),
            (None, Focus::Unknown) if depends_on_focus => return Err(error::keyboard_unknown()),
            (None, _) => {}
        }
        if driver.form.is_in_a_field() && keys.iter().any(|chord| !is_letter_shortcut(chord)) {
            driver.settle(AFTER_TYPING)?;
        } else {
            form::await_input(driver);
        }
        let window = take_keyboard(driver, command)?.id();
        let copied = command.pastes.then(|| paste::await_copy(driver, command)).transpose()?;
        let mut before = driver.snapshot().clone();
        for (index, chord) in keys.iter().enumerate() {
            if index > 0 {
                // Only what the last key does is its effect.
                driver.settle(Timing::SAFE.quiet)?;
                before = driver.snapshot().clone();
            }
            driver.send(window, Input::Key(*chord))?;
        }
        match copied {
            Some(text) => paste::read_back(driver, command, &before, &text).map(Performed::Done),
            None => Ok(Performed::Sent(before)),
        }
    }
}

/// Such as Ctrl+S, which is the window's business and not the field's.
fn is_letter_shortcut(chord: &Chord) -> bool {
    chord.modifiers.ctrl && matches!(chord.key, Key::Character(_))
}
