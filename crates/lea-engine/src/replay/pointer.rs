//! Clicks, drags and keys: one input, then its effects.

use super::door::Input;
use super::halt::{self, Outcome};
use super::pace::CAREFUL;
use super::stage::{Keyboard, Stage, patience};
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Button, Chord, Key, Modifiers, Step, Target, WindowRef};
use std::time::Duration;

/// Many fields validate their text a moment after the last key, and ignore an Enter that comes sooner.
const AFTER_TYPING: Duration = Duration::from_millis(350);

impl Stage<'_> {
    pub fn click(&mut self, step: &Step) -> Outcome {
        let (button, count, held) = match step.action {
            Action::Click { ctrl, shift } => (Button::Left, 1, Modifiers { ctrl, shift, ..Modifiers::NONE }),
            Action::DoubleClick {} => (Button::Left, 2, Modifiers::NONE),
            Action::RightClick {} => (Button::Right, 1, Modifiers::NONE),
            _ => (Button::Middle, 1, Modifiers::NONE),
        };
        let (_, before) = self.click_target(step, button, count, held)?;
        self.verify(step, &before)
    }

    pub fn drag(&mut self, step: &Step, to: &Target, to_place: &WindowRef) -> Outcome {
        let finder = |stage: &Stage, capture: &WindowCapture| stage.locate(capture, to);
        self.find(to_place, patience(step), &to.in_words(), &finder)?;
        let from = self.aim_at_target(step)?;
        let to = self.find(to_place, patience(step), &to.in_words(), &finder)?;
        let before = self.snapshot.clone();
        self.send(from.capture.id(), Input::Drag { from: from.on_screen(), to: to.on_screen() })?;
        self.verify(step, &before)
    }

    pub fn press(&mut self, step: &Step, keys: &[Chord]) -> Outcome {
        let depends_on_focus =
            keys.first().is_some_and(|first| matches!(first.key, Key::Tab | Key::Space | Key::Delete | Key::Backspace));
        match &step.target {
            Some(field) if self.keyboard != Keyboard::In(Box::new(field.clone())) => {
                let aim = self.aim_at_target(step)?;
                self.send(aim.capture.id(), Input::click(aim.on_screen()))?;
            }
            None if depends_on_focus && self.keyboard == Keyboard::Unknown => return Err(halt::keyboard_unknown()),
            _ => {}
        }
        if matches!(self.keyboard, Keyboard::In(_)) {
            self.settle(AFTER_TYPING)?;
        }
        let window = self.take_keyboard(step)?.id();
        let mut before = self.snapshot.clone();
        for (index, chord) in keys.iter().enumerate() {
            if index > 0 {
                // Only what the last key does is its effect.
                self.settle(CAREFUL.quiet)?;
                before = self.snapshot.clone();
            }
            self.send(window, Input::Key(*chord))?;
        }
        self.verify(step, &before)
    }
}
