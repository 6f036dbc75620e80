//! Typing that no field took.

use super::Compiler;
use super::typed_text::Outcome;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::text::{match_key, similarity};
use lea_core::{Action, Format, ParameterKind, Step, Target};
use std::ops::Range;

impl Compiler<'_> {
    /// Typing that no field took goes where the keyboard is. If it never shows, it may be a password.
    pub(super) fn free_typing(&mut self, keys: Range<usize>) -> Option<usize> {
        let (frame, capture) = self.recording.aimed(keys.start)?;
        let (value, echo) = (self.editing(&keys).text(), self.echo(&keys));
        let in_menu = self.recording.frames()[frame].tracked_windows().any(|tracked| tracked.part == WindowKind::Popup);
        if (value.chars().count() <= 2 && (echo.is_none() || in_menu)) || self.changed_list(&keys).is_some() {
            return None;
        }
        let (kind, format) = match echo {
            Some(Outcome::Alone(format)) => (ParameterKind::Text, format),
            Some(Outcome::Bullets) => (ParameterKind::Secret, Format::AsTyped),
            Some(_) => (ParameterKind::Text, Format::AsTyped),
            None => (ParameterKind::Secret, Format::Unchecked),
        };
        let label = self.prompt(&keys, &capture, &value).unwrap_or_default();
        let parameter = self.draft.parameters.add(&[&label], kind, &value);
        self.draft.steps.push(Step::new(
            Action::Type { parameter, format, new_line: false },
            self.place(&capture.tracked),
            None::<Target>,
        ));
        self.draft.keyboard = None;
        Some(keys.end)
    }

    /// The text to the left of where typing showed: a terminal's prompt, or the label in a sheet.
    fn prompt(&self, keys: &Range<usize>, before: &WindowCapture, value: &str) -> Option<String> {
        let after = self.recording.capture(self.recording.after(keys.end - 1), before.id())?;
        let (view, earlier) = (self.perception.view(&after), self.perception.view(before));
        let is_echo = |line: &&lea_vision::Line| {
            view.holder_of(line.bounds)
                .is_none_or(|field| !view.is_one_line(field.bounds) || view.is_in_grid(field.bounds))
                && (match_key(&line.text).ends_with(&match_key(value)) || similarity(&line.text, value) > 0.7)
        };
        let prompts =
            earlier.lines.iter().filter(|line| line.text.chars().filter(|sign| sign.is_alphabetic()).count() >= 2);
        match view.lines.iter().rfind(is_echo) {
            Some(echo) => prompts
                .filter(|line| lea_vision::same_row(line.bounds, echo.bounds) && line.bounds.x <= echo.bounds.x + 2)
                .max_by_key(|line| line.bounds.x),
            None => prompts.max_by_key(|line| line.bounds.y).filter(|last| last.text.ends_with(':')),
        }
        .map(|line| line.text.clone())
        .filter(|text| self.draft.parameters.values().iter().all(|(_, value)| similarity(value, text) < 0.8))
    }
}
