//! Whether a dialog is one that the demonstration showed.

use crate::perception::dialogs::{Dialog, DialogForm, Reading};
use crate::prepared::values::Values;
use lea_core::text::has_words;
use lea_core::{DialogKind, Effect, Step, TaughtDialog, Words, names_a_date};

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
        if self.says_more(reading) {
            return false;
        }
        match form {
            DialogForm::Window if !(is_opening && is_known()) => {
                has_taught_title()
                    && (is_known()
                        || is_no_message_box(reading)
                        || (self.taught.is_empty() && acts_in(self.steps, title)))
            }
            _ => is_known() || self.is_next_form(reading),
        }
    }

    /// It has the very fields that the task is about to fill in.
    fn is_next_form(&self, reading: &Reading) -> bool {
        let coming = self.steps[self.index..].iter().filter(|step| step.action.fills_in()).take(3);
        let names = coming
            .filter_map(|step| step.target.as_ref())
            .map(|own| if own.label.is_empty() { &own.text } else { &own.label });
        let shown = names.filter(|name| name.len() > 2 && has_words(&reading.wording.message, name));
        reading.wording.is_form && reading.kind == DialogKind::Unknown && shown.count() >= 2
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

    /// A taught message with a warning added is not the one that the person answered.
    fn says_more(&self, reading: &Reading) -> bool {
        let (text, values) = (reading.message_text(), self.values.echoes());
        // A form's words are mostly somebody's data, unless it asks a question.
        let is_like = |taught: &&TaughtDialog| {
            (!reading.wording.is_form || taught.text.contains('?'))
                && Words::of(&without_holes(&taught.text)).shared_with(&Words::of(&text)) >= SAME_WORDS
        };
        let mut like = self.taught.iter().filter(is_like).peekable();
        like.peek().is_some() && like.all(|taught| has_more_words(&taught.text, &text, &values))
    }

    fn is_effect(&self, reading: &Reading) -> bool {
        let Some(longest) = reading.message.iter().max_by_key(|line| line.text.len()) else { return false };
        let (values, steps) = (self.values.echoes(), &self.steps[self.index.saturating_sub(1)..=self.index]);
        let is_it = |effect: &Effect| matches!(effect, Effect::Appeared { text } if text.matches_reading(&longest.text, &values));
        steps.iter().flat_map(|step| &step.effects).any(is_it)
    }
}

/// Names may have changed, and this run's `values` and anything quoted may stand anywhere.
fn has_more_words(taught: &str, text: &str, values: &[(String, String)]) -> bool {
    let own: Vec<&str> = values.iter().map(|(_, value)| value.as_str()).collect();
    let (fixed, own, now) = (without_holes(taught), Words::of(&own.join(" ")), Words::of(text));
    // Only the start of a long dialog was kept.
    let limit =
        Some(taught.split(' ').count()).filter(|count| *count >= TaughtDialog::MOST_WORDS).unwrap_or(usize::MAX);
    let text = text.split(' ').take(limit).collect::<Vec<_>>().join(" ");
    let is_name = |word: &&str| word.starts_with(char::is_uppercase);
    let known = Words::of(&fixed);
    let is_new = |word: &&str| !known.has(word) && !own.has(word);
    // A name has any number of words, and stands in one place.
    let runs = |flags: Vec<bool>| flags.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
    let gone = runs(telling_words(&fixed).skip(1).map(|word| is_name(&word) && !now.has(word)).collect());
    telling_words(&text).any(|word| is_new(&word) && !is_name(&word))
        || runs(telling_words(&text).map(|word| is_new(&word)).collect()) > gone
}

fn without_holes(pattern: &str) -> String {
    pattern.split(['{', '}']).step_by(2).collect::<Vec<_>>().join(" ")
}

/// An icon may be read as a letter or two, and dates, codes and file names are data.
fn telling_words(text: &str) -> impl Iterator<Item = &str> {
    let unquoted = text.split(['"', '“', '”', '«', '»']).step_by(2);
    let words = unquoted
        .flat_map(|part| part.split([' ', '\'']))
        .map(|word| word.trim_matches(|sign: char| !sign.is_alphanumeric()));
    words.filter(|word| {
        word.chars().count() >= 3 && word.chars().all(|sign| sign.is_alphabetic() || sign == '-') && !names_a_date(word)
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_data_is_the_same_dialog_and_a_warning_is_not() {
        let values = [("Drug".to_owned(), "Penicillin".to_owned())];
        for (taught, text, is_more) in [
            ("Save {Drug} for DUPONT Marie?", "Save Penicillin for LE GALL Anne-Sophie?", false),
            ("Save {Drug} for this patient?", "ALLERGY to penicillin! Save Penicillin for this patient?", true),
            ("Save {Drug} for DUPONT Marie?", "Save Penicillin for ROY Paul? He is allergic.", true),
            ("Replace « notes » on {#}?", "Replace « old report » on 3 March 2026?", false),
            ("Save {Drug} for DUPONT Marie?", "SEVERE ALLERGY! Save Penicillin for ROY Paul?", true),
            ("Save {#} line?", "Save 12 lines?", false),
            ("Send this order?", "Do not send this order?", true),
        ] {
            assert_eq!(has_more_words(taught, text, &values), is_more, "{text}");
        }
    }
}
