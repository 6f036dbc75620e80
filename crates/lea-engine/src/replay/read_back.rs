//! Checks that a field shows what was typed: piece by piece, and again before a commit.

use super::aim::target_of;
use super::entry::{CARET_BLINK, OVERLAP, Typing};
use super::halt::{self, Attempt, Halt};
use super::stage::Stage;
use crate::perception::field_text::{FieldText, tail};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Action, Format, Rect, Step};
use lea_vision::Extent;
use std::time::Instant;

/// A value that must still show when the form is committed.
#[derive(Clone)]
pub(crate) struct Entered {
    pub step: Step,
    pub value: String,
    /// Where the field was when it was filled.
    pub bounds: Rect,
}

impl Stage<'_> {
    /// Skipping needs more proof than checking: the free reading must agree, and nothing may be out of sight.
    pub fn already_holds(&self, typing: &Typing) -> bool {
        let content = FieldText::read(&self.perception, &typing.field.capture, typing.field.found.bounds);
        let is_hint = typing.field.found.control.as_ref().is_some_and(|field| field.states.pale);
        match (typing.appends, typing.value.is_empty()) {
            (true, is_empty) => is_empty,
            (false, true) => content.is_empty(),
            (false, false) => {
                !typing.is_secret
                    && !is_hint
                    && typing.one_line
                    && !content.is_full(typing.text_height)
                    && typing.value.trim() == typing.value
                    && !has_lookalikes(typing.value)
                    && typing.format.accepts(typing.value, &content.text())
            }
        }
    }

    /// Whether the field shows `so_far`, of which the last `fresh` characters were typed since `before`.
    pub fn shows_progress(
        &self,
        typing: &Typing,
        so_far: &str,
        fresh: usize,
        before: &WindowCapture,
        earlier: &[String],
    ) -> bool {
        let Some(now) = self.snapshot.get(before.id()) else { return false };
        let shows_in = |bounds: Rect| {
            let content = FieldText::read(&self.perception, now, bounds);
            let (count, is_full) = (so_far.chars().count(), content.is_full(typing.text_height));
            if typing.is_secret || (self.cue.is_some() && content.hides(so_far)) {
                self.cue.iter().for_each(|cue| cue.saw_bullets.set(true));
                return content
                    .bullets()
                    .is_some_and(|bullets| bullets == count || (bullets < count && bullets > 4 && is_full));
            } else if so_far.trim().is_empty() {
                let is_hint =
                    self.perception.view(now).control_at(bounds.centre()).is_some_and(|field| field.states.pale);
                return typing.appends || content.is_empty() || is_hint;
            }
            // A unit or a floating label stays in the field whatever it holds; it is told from old text by standing apart.
            let fixtures: Vec<String> =
                earlier.iter().filter(|_| typing.one_line && content.line_texts().len() > 1).cloned().collect();
            let ends_right = || {
                let has_changed =
                    content.has_new_ink(before, now, typing.text_height) || tail(so_far, fresh).trim().is_empty();
                has_changed
                    && typing
                        .format
                        .renderings(so_far)
                        .iter()
                        .any(|text| content.shows(tail(text, fresh + OVERLAP), Extent::Tail, &[]))
            };
            let may_overflow =
                typing.appends || (count > fresh && (!typing.one_line || is_full || count > typing.piece() * 2));
            (!typing.appends && content.shows_as(so_far, typing.format, &fixtures))
                || (may_overflow && ends_right())
                || typing.is_completed(&content, so_far)
        };
        // A field may grow, or be pushed down by a message.
        let bounds = typing.field.found.bounds;
        let moved = || {
            self.locate(now, typing.step.target.as_ref()?)
                .ok()
                .map(|found| found.bounds)
                .filter(|now| now.iou(bounds) < 0.9)
        };
        shows_in(bounds) || moved().is_some_and(shows_in)
    }

    pub fn mismatch(&mut self, typing: &Typing, so_far: &str, what: &lea_core::Message) -> Halt {
        let window = typing.field.capture.id();
        if typing.is_secret {
            return halt::secret_not_taken(what);
        }
        let shown = self
            .snapshot
            .get(window)
            .map(|now| FieldText::read(&self.perception, now, typing.field.found.bounds).text())
            .unwrap_or_default();
        halt::wrong_value(what, &self.without_secrets(tail(&shown, 200)), tail(so_far, 200))
    }

    /// Leaving a field, or filling another, may round a value or wipe it. So they are all read again before a commit.
    pub fn recheck_entries(&mut self) -> Attempt<()> {
        if let Some(digested) = self.digested {
            std::thread::sleep(digested.saturating_duration_since(Instant::now()));
        }
        self.settle(self.tempo.quiet)?;
        self.entered.append(&mut self.rechecked);
        self.rechecked = std::mem::take(&mut self.entered);
        for Entered { step, value, bounds } in self.rechecked.clone() {
            let (target, Action::Set { format, .. }) = (target_of(&step)?, &step.action) else { continue };
            let mut shown = String::new();
            let is_intact = |stage: &Stage| {
                let Some(Ok(field)) = stage.glance(&step.place, &|stage, capture| stage.locate(capture, target)) else {
                    return Some(());
                };
                let content = FieldText::read(&stage.perception, &field.capture, field.found.bounds);
                shown = content.text();
                // A wide value shows only its start or end. Text that is not the value's own may be a hint or a unit.
                let size = field.found.text_height;
                let is_cut = (content.is_full(size) || target.multiline) && match_key(&shown).len() < match_key(&value).len()
                    // A rounded amount is shorter too.
                    && *format != Format::Number;
                let is_tidied = content.format_of(&value).is_some_and(|rule| !matches!(rule, Format::Mask(_)));
                (value.trim().is_empty()
                    || is_cut
                    || is_tidied
                    || content.shows_as(&value, format, &[])
                    || content.shows(&value, Extent::Within, &[])
                    // In a compressed picture, only a part of its frame may be seen this time.
                    || (bounds != field.found.bounds && bounds.overlaps(field.found.bounds) && FieldText::read(&stage.perception, &field.capture, bounds).shows_as(&value, format, &[])))
                .then_some(())
            };
            if self.wait_for(CARET_BLINK, is_intact)?.is_none() {
                return Err(halt::wrong_value(&target.in_words(), &self.without_secrets(&shown), &value));
            }
        }
        Ok(())
    }
}

/// Another text could look exactly like `value`, so seeing it proves nothing and it is typed again.
fn has_lookalikes(value: &str) -> bool {
    let is_code = |word: &str| word.contains(char::is_alphabetic) && word.contains(|sign: char| sign.is_ascii_digit());
    value.contains(['l', 'I', '|'])
        || value.split_whitespace().any(|word| is_code(word) && word.contains(['O', '0', '1']))
}
