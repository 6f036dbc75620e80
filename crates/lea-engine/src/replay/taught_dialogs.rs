//! Whether a dialog is one that the demonstration showed.

use crate::perception::dialogs::{Dialog, DialogForm, Reading};
use crate::prepared::values::Values;
use lea_core::{DialogKind, Effect, Step, TaughtDialog, Words};

/// The share of its words that a dialog must have in common with a taught one.
const SAME_WORDS: f32 = 0.6;

pub(super) struct Known<'k> {
    pub taught: &'k [TaughtDialog],
    pub steps: &'k [Step],
    /// That of the current step.
    pub index: usize,
    pub values: &'k Values,
}

impl Known<'_> {
    /// `is_opening` when it was there before any input.
    pub fn includes(&self, Dialog { capture, reading, form }: &Dialog, is_opening: bool) -> bool {
        let (title, is_known) = (capture.title(), || self.says_as_taught(reading) || self.is_effect(reading));
        let opens = |effect: &Effect| matches!(effect, Effect::Opened { title: taught } if taught.matches(title));
        let has_taught_title =
            || acts_in(self.steps, title) || self.steps.iter().flat_map(|step| &step.effects).any(opens);
        match form {
            DialogForm::Window if !(is_opening && is_known()) => {
                has_taught_title()
                    && (is_known()
                        || is_no_message_box(reading)
                        || (self.taught.is_empty() && acts_in(self.steps, title)))
            }
            _ => is_known(),
        }
    }

    fn says_as_taught(&self, reading: &Reading) -> bool {
        let (says, is_plain) = (Words::of(&reading.message_text()), |kind: DialogKind| kind >= DialogKind::Notice);
        self.taught.iter().any(|taught| {
            let shared = Words::of(&taught.text).shared_with(&says);
            // A form's words are mostly somebody's data.
            (taught.kind == reading.kind || (is_plain(taught.kind) && is_plain(reading.kind)))
                && (shared >= SAME_WORDS || (reading.wording.is_form && shared >= 0.25))
        })
    }

    fn is_effect(&self, reading: &Reading) -> bool {
        let Some(longest) = reading.message.iter().max_by_key(|line| line.text.len()) else { return false };
        let (values, steps) = (self.values.echoes(), &self.steps[self.index.saturating_sub(1)..=self.index]);
        let is_it = |effect: &Effect| matches!(effect, Effect::Appeared { text } if text.matches_reading(&longest.text, &values));
        steps.iter().flat_map(|step| &step.effects).any(is_it)
    }
}

/// Whether any of `steps` is done in a dialog of that title.
pub(super) fn acts_in(steps: &[Step], title: &str) -> bool {
    steps.iter().filter_map(|step| step.place.dialog.as_ref()).any(|taught| taught.matches(title))
}

/// A form or a file chooser says other things each time, and a window that is not yet drawn says nothing.
fn is_no_message_box(reading: &Reading) -> bool {
    reading.message.is_empty()
        || reading.wording.is_form
        || (reading.kind == DialogKind::Unknown && !reading.has_answer)
}
