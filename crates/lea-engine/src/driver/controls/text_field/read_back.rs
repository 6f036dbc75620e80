//! Checks that a field shows what is being typed, piece by piece.

use super::typing::{OVERLAP, Typing};
use super::{is_code, text_of};
use crate::driver::{Driver, Secrecy, StepError, error, following};
use crate::perception::field_text::{FieldText, tail};
use crate::perception::snapshot::WindowCapture;
use lea_core::Rect;
use lea_core::text::single_spaced;
use lea_vision::Extent;

const MOST_QUOTED: usize = 200;

/// A value up to the end of its latest piece.
pub(super) struct Piece<'p> {
    pub typing: &'p Typing<'p>,
    pub so_far: String,
    /// How many of its characters were typed since `before`.
    pub fresh: usize,
    pub before: &'p WindowCapture,
}

impl Piece<'_> {
    pub fn shows(&self, driver: &Driver) -> bool {
        let Some(now) = driver.snapshot().get(self.before.id()) else { return false };
        // A field may grow, or be pushed down by a message.
        let bounds = self.typing.field.found.bounds;
        let moved =
            || self.typing.command.locate(driver, now).ok().map(|found| found.bounds).filter(|now| *now != bounds);
        let is_in_place = self.typing.command.target().is_ok_and(|target| target.in_place);
        let widened = || following::widened(driver, now, bounds);
        let shows_in = |bounds: Rect| self.shows_in(driver, now, bounds);
        shows_in(bounds) || moved().is_some_and(shows_in) || (is_in_place && widened().is_some_and(shows_in))
    }

    /// The text that is being replaced may start the same way, and its selection be drawn late. Then `shows` proves
    /// nothing, though it need not be wrong: the field may have completed the piece to that very text.
    pub fn may_be_old_text(&self, driver: &Driver) -> bool {
        let Typing { appends, earlier, field, .. } = self.typing;
        let lines = |now| FieldText::read(driver.perception(), now, field.found.bounds).line_texts();
        !appends && !earlier.is_empty() && driver.snapshot().get(self.before.id()).map(lines).as_ref() == Some(earlier)
    }

    fn shows_in(&self, driver: &Driver, now: &WindowCapture, bounds: Rect) -> bool {
        let (Self { typing, so_far, fresh, before }, content) =
            (self, FieldText::read(driver.perception(), now, bounds));
        let (count, is_full, secrecy) =
            (so_far.chars().count(), content.is_full(typing.text_height), &typing.command.secrecy);
        let turns_out_masked = matches!(secrecy.get(), Secrecy::Unknown | Secrecy::Masked) && content.hides(so_far);
        if turns_out_masked {
            secrecy.set(Secrecy::Masked);
        }
        if turns_out_masked || typing.command.is_secret() {
            return content
                .bullets()
                .is_some_and(|bullets| bullets == count || (bullets < count && bullets > 4 && is_full));
        } else if so_far.trim().is_empty() {
            let is_hint = || driver.view(now).control_at(bounds.centre()).is_some_and(|field| field.states.pale);
            return typing.appends || typing.command.is_no_value(&content.text()) || is_hint();
        }
        // A unit or a floating label stays in the field whatever it holds; it is told from old text by standing apart.
        let fixtures = if typing.one_line && content.line_texts().len() > 1 { &typing.earlier[..] } else { &[] };
        let ends_right = || {
            let has_changed =
                content.has_new_ink(before, now, typing.text_height) || tail(so_far, *fresh).trim().is_empty();
            let shows_end = |text: &String| content.shows(tail(text, fresh + OVERLAP), Extent::Tail, &[]);
            has_changed && typing.format.renderings(so_far).iter().any(shows_end)
        };
        let may_overflow =
            typing.appends || (count > *fresh && (!typing.one_line || is_full || count > typing.piece() * 2));
        // Midway through a value, a field may suggest its ending, which the next key replaces.
        let is_completed =
            || *so_far != typing.value && single_spaced(&content.text()).starts_with(&single_spaced(so_far));
        (!typing.appends && (content.shows_as(so_far, typing.format, fixtures) || is_completed()))
            || (may_overflow && ends_right())
    }
}

/// Skipping needs more proof than checking: the free reading must agree, and nothing may be out of sight.
pub(super) fn already_holds(driver: &Driver, typing: &Typing) -> bool {
    let (content, value) = (text_of(driver.perception(), &typing.field), typing.value.as_str());
    match (typing.appends, value.is_empty()) {
        (true, is_empty) => is_empty,
        (false, true) => content.is_empty(),
        (false, false) => {
            !typing.command.is_secret()
                && !typing.field.shows_hint()
                && typing.one_line
                && !content.is_full(typing.text_height)
                && value.trim() == value
                && !has_lookalikes(value)
                && typing.format.accepts(value, &content.text())
                && typing.format.is_final(&content.text())
        }
    }
}

pub(super) fn mismatch(driver: &Driver, typing: &Typing, so_far: &str) -> StepError {
    let what = typing.command.target().map(|target| target.in_words()).unwrap_or_default();
    if matches!(typing.command.secrecy.get(), Secrecy::Secret | Secrecy::Masked) {
        return error::secret_not_taken(&what);
    }
    let now = driver.snapshot().get(typing.field.window());
    let shown =
        now.map(|now| FieldText::read(driver.perception(), now, typing.field.found.bounds).text()).unwrap_or_default();
    error::wrong_value(&what, &driver.redactor.text(tail(&shown, MOST_QUOTED)), tail(so_far, MOST_QUOTED))
}

/// Another text could look exactly like `value`, so seeing it proves nothing and it is typed again.
fn has_lookalikes(value: &str) -> bool {
    value.contains(['l', 'I', '|'])
        || value.split_whitespace().any(|word| is_code(word) && word.contains(['O', '0', '1']))
}
