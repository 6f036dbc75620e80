//! Types a value into its field, in pieces that are each read back.

use super::read_back::{Piece, already_holds, mismatch};
use super::selecting::{is_bare, press, select_to_start};
use super::{CARET_BLINK, click_and_wait, click_into, is_narrow, text_of, to_end};
use crate::driver::actionability::{Resolved, aim_at_target, find_target};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, InputKind, Outcome, Secrecy, StepResult, Timing, error};
use crate::perception::diff::{changed_rects, is_as_at};
use crate::perception::field_text::{FieldText, tail};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::fold;
use lea_core::{Action, Chord, Code, Format, Key, Rect, StepStatus};
use lea_vision::Extent;
use std::time::Duration;

/// A word that cannot be read on its own is not waited for any longer.
const WORD_ECHO: Duration = Duration::from_millis(400);
/// How long the windows must be still before typing goes on after another one took the keyboard.
const RESUMING: Duration = Duration::from_millis(500);
/// Each piece is checked with the end of the one before, so that a character lost between them is noticed.
pub(super) const OVERLAP: usize = 2;

/// One entry under way.
pub(super) struct Typing<'t> {
    pub command: &'t Command,
    pub value: String,
    pub format: &'t Format,
    pub appends: bool,
    pub field: Resolved,
    pub one_line: bool,
    pub text_height: i32,
    /// The lines that the field showed before.
    pub earlier: Vec<String>,
    /// Some date fields refuse every key while all of their text is selected.
    starts_in_first_part: bool,
}

enum Typed {
    Whole,
    /// The keyboard went elsewhere after this many characters.
    Until(usize),
}

pub(super) fn write(driver: &mut Driver, command: &Command) -> Outcome {
    let (field, target) = (find_target(driver, command)?, command.target()?);
    let format = command.action.format().ok_or_else(error::target_missing)?;
    // Sent with the first word, so that a kill cannot leave an empty line behind.
    let has_own_line =
        matches!(command.action, Action::Type { new_line: true, .. }) && target.multiline && !command.value.is_empty();
    let value = if has_own_line { format!("\n{}", command.value) } else { command.value.clone() };
    let (appends, text_height) = (matches!(command.action, Action::Type { .. }), field.found.text_height);
    let earlier = text_of(driver.perception(), &field).line_texts();
    if command.empty_cell && !field.shows_hint() && earlier.iter().any(|line| line.contains(char::is_alphanumeric)) {
        return Err(error::cell_is_filled(&driver.redactor.text(&earlier.join(" "))));
    }
    driver.form.touch(field.window(), field.found.bounds);
    let mut typing = Typing {
        command,
        value,
        format,
        appends,
        field,
        one_line: !target.multiline,
        text_height,
        earlier,
        starts_in_first_part: false,
    };

    let status = if !command.must_take_focus && already_holds(driver, &typing) {
        StepStatus::AlreadyDone
    } else {
        // When another window takes the keyboard midway, the field is looked at again and finished, once.
        if let Typed::Until(sent) = typing.fill_or_correct(driver)?
            && (command.is_secret() || matches!(typing.resume(driver, sent)?, Typed::Until(_)))
        {
            return Err(error::lost_keyboard());
        }
        if command.is_secret() && *format != Format::Unchecked {
            driver.redactor.unhide_last();
        }
        driver.form.note_entered(command, &typing.field);
        if *format == Format::Unchecked { StepStatus::Unverified } else { StepStatus::Verified }
    };
    let is_readable =
        *format != Format::Unchecked && matches!(command.secrecy.get(), Secrecy::Plain | Secrecy::Unknown);
    if is_readable && !(appends && command.value.trim().is_empty()) {
        let entry = Entry::new(driver, command, typing.field.window(), typing.field.found.bounds);
        // A sign that should have come changes nothing by not coming.
        let entry = if *format == Format::Negative { entry.always_read() } else { entry };
        driver.form.remember(Entry { earlier: typing.earlier, ..entry });
    }
    Ok(status)
}

impl Typing<'_> {
    pub fn is_literal(&self) -> bool {
        !self.format.is_amount() && !self.is_segmented() && *self.format != Format::Unchecked
    }

    fn is_segmented(&self) -> bool {
        matches!(self.format, Format::Mask(_) | Format::Date | Format::DateOrder(_))
    }

    /// A browser's date field ignores End, which then scrolls the page. A triple click selects such a field whole.
    fn is_typed_over_whole(&self) -> bool {
        self.one_line && !self.appends && !self.value.is_empty() && !self.is_bare() && self.is_segmented()
    }

    fn is_bare(&self) -> bool {
        is_bare(self.command)
    }

    fn was_blank(&self) -> bool {
        let is_label = |line: &String| self.command.is_no_value(line);
        self.earlier.is_empty() || (self.is_bare() && (self.field.shows_hint() || self.earlier.iter().all(is_label)))
    }

    /// How many characters surely fit in the field together, wide ones included.
    pub fn piece(&self) -> usize {
        let bounds = self.field.found.bounds;
        if self.one_line && self.is_literal() && is_narrow(bounds, self.text_height) {
            return 1;
        }
        let across = (bounds.width * 10 / (self.text_height * 9)).max(4) - OVERLAP as i32;
        let has_lines = self.one_line || self.value.contains('\n');
        (if has_lines { across } else { across * (bounds.height / (self.text_height * 4)).clamp(1, 4) }).max(3) as usize
    }

    /// A remote desktop may drop a key, most often the first use of one that its layout lacks. Replacing a field's
    /// text again does no harm, so there it gets a second try. So does a date that may want its parts typed over.
    fn fill_or_correct(&mut self, driver: &mut Driver) -> StepResult<Typed> {
        let may_retype = self.field.capture.tracked.window.is_remote() && !self.appends;
        match self.fill(driver, 0) {
            Err(error) if error.code() == Code::WrongValue && self.is_typed_over_whole() => {
                self.starts_in_first_part = true;
                self.fill(driver, 0)
            }
            // What went beside the box would stay, and be saved with the second try.
            Err(error) if error.code() == Code::WrongValue && may_retype && !self.has_spilled(driver) => {
                self.fill(driver, 0)
            }
            filled => filled,
        }
    }

    /// Types from character `start` on.
    fn fill(&mut self, driver: &mut Driver, start: usize) -> StepResult<Typed> {
        self.field = aim_at_target(driver, self.command)?;
        self.earlier = text_of(driver.perception(), &self.field).line_texts();
        let by_clicks = self.is_typed_over_whole();
        let clicks = if by_clicks { 3 - u8::from(self.starts_in_first_part) } else { 1 };
        if let Some(ink) = text_of(driver.perception(), &self.field).ink().filter(|_| self.starts_in_first_part) {
            self.field.found.at.x = ink.x + self.text_height / 2;
        }
        // Keys that select or erase are only sent to a field that was seen to take the keyboard.
        // A form's first field often has it already, and shows that only when its caret blinks. A blank one needs no such
        // key, and its first letter is proof enough.
        let is_plain = self.was_blank() && !self.appends && !self.command.is_secret() && self.is_literal();
        let is_first = driver.timing == Timing::FAST && driver.form.touched().len() == 1;
        let patience = if is_plain && is_first { Timing::FAST.aftermath } else { CARET_BLINK };
        let mut has_keyboard = click_and_wait(driver, &self.field, InputKind::Repeatable, clicks, patience)?;
        // Suggestions that open under the last field at the instant of the click swallow it, and a page that is still
        // loading moves from under it.
        if (!has_keyboard && driver.form.touched().len() > 1) || self.has_moved(driver) {
            self.field = aim_at_target(driver, self.command)?;
            has_keyboard = click_into(driver, &self.field, InputKind::Repeatable, clicks)?;
        }
        // In a grid's current cell, End and Home would go to another cell. Typing opens its editor, in place of its text.
        let is_closed_cell = !has_keyboard && !self.appends && self.command.target()?.in_place;
        let needs_keys = !(is_closed_cell || (by_clicks && has_keyboard))
            && ((has_keyboard && (self.appends || !self.is_bare())) || !self.was_blank());
        if needs_keys && unless_keyboard_left(self.place_caret(driver, has_keyboard, start))?.is_none() {
            return Ok(Typed::Until(start));
        }
        if self.command.is_secret() {
            driver.redactor.hide((self.field.window(), self.field.found.bounds));
        }
        self.type_pieces(driver, start, self.command.is_secret() || !has_keyboard)
    }

    /// Whether something was drawn just before the box, which is then only a part of the field.
    fn has_spilled(&self, driver: &Driver) -> bool {
        let Resolved { capture, found } = &self.field;
        let before =
            Rect { x: found.bounds.x - self.text_height - 4, width: self.text_height, ..found.bounds.grown(-3) };
        driver
            .snapshot()
            .get(capture.id())
            .is_some_and(|now| !is_as_at(capture, now, before.intersection(now.image.bounds())))
    }

    fn has_moved(&self, driver: &Driver) -> bool {
        let Resolved { capture, found } = &self.field;
        let Some(now) = driver.snapshot().get(capture.id()) else { return false };
        let is_beyond = |area: &Rect| !found.bounds.grown(self.text_height).encloses(*area);
        let label = Rect { x: 0, width: found.bounds.right(), ..found.bounds.grown(self.text_height * 2) };
        changed_rects(capture, now)
            .iter()
            .any(|area| area.overlaps(label) && is_beyond(area) && area.height > self.text_height * 5)
            && self.command.locate(driver, now).is_ok_and(|own| !own.bounds.contains(found.at))
    }

    /// With `probes`, one character goes first, and the rest only if that shows as it should.
    fn type_pieces(&self, driver: &mut Driver, start: usize, probes: bool) -> StepResult<Typed> {
        let (signs, window, met) = (self.value.chars().collect::<Vec<_>>(), self.field.window(), driver.dialogs.met());
        let (mut done, is_undisturbed) =
            (start, |driver: &Driver| driver.has_keyboard(window) && driver.dialogs.met() == met);
        loop {
            let mut end = signs.len().min(done + if done == 0 && probes { 1 } else { self.piece() });
            // A field that cuts a long value short may show the right ending by chance, as with `…0000`.
            // So the last character goes alone, and must be seen to arrive.
            if end == signs.len() && end > self.piece() && end - done > 1 {
                end -= 1;
            }
            let Some(before) = driver.snapshot().get(window).cloned().filter(|_| is_undisturbed(driver)) else {
                return Ok(Typed::Until(done));
            };
            let sent = self.type_words(driver, &signs[..end], done)?;
            if sent < end - done {
                return driver.look(Duration::ZERO).map(|_| Typed::Until(done + sent));
            }
            let piece =
                Piece { typing: self, so_far: signs[..end].iter().collect(), fresh: end - done, before: &before };
            if *self.format != Format::Unchecked && !self.wait_for_echo(driver, &piece)? {
                return if is_undisturbed(driver) {
                    Err(mismatch(driver, self, &piece.so_far))
                } else {
                    Ok(Typed::Until(end))
                };
            } else if end == signs.len() {
                return Ok(Typed::Whole);
            } else if (signs[end].is_whitespace() || (done == 0 && probes)) && piece.may_be_old_text(driver) {
                self.await_word(driver, &piece, met)?;
            }
            done = end;
        }
    }

    /// Tk may leave the last letter half under the frame, and shows it whole when the caret comes back from afar.
    fn wait_for_echo(&self, driver: &mut Driver, piece: &Piece) -> StepResult<bool> {
        let is_right = |driver: &Driver| piece.shows(driver).then_some(());
        if driver.wait_for(WORD_ECHO, is_right)?.is_some() {
            return Ok(true);
        }
        let (window, bounds) = (self.field.window(), self.field.found.bounds);
        // A completion is selected, and Delete takes it back.
        let shown = driver.snapshot().get(window).map(|now| FieldText::read(driver.perception(), now, bounds).text());
        let is_completed = shown.is_some_and(|shown| {
            fold(&shown).strip_prefix(&fold(&self.value)).is_some_and(|rest| rest.contains(char::is_alphanumeric))
        });
        if is_completed && piece.so_far == self.value && self.is_literal() && !self.appends && !self.is_bare() {
            unless_keyboard_left(self.press(driver, Chord::plain(Key::Delete)))?;
        }
        let may_be_clipped = |driver: &Driver, now: &WindowCapture| {
            let content = FieldText::read(driver.perception(), now, bounds);
            // If nothing has arrived, the scrolling could pass for a letter that did.
            content.has_new_ink(piece.before, now, self.text_height)
                && content.ink().is_some_and(|ink| bounds.right() - ink.right() < self.text_height)
        };
        // A lit caret may hide all that shows of it.
        let is_clipped = |driver: &Driver| match piece.shows(driver) {
            true => Some(false),
            false => driver.snapshot().get(window).is_some_and(|now| may_be_clipped(driver, now)).then_some(true),
        };
        if self.one_line && self.is_literal() && driver.wait_for(CARET_BLINK, is_clipped)? == Some(true) {
            for key in [Key::Home, Key::End] {
                unless_keyboard_left(self.press(driver, Chord::plain(key)))?;
            }
        }
        let has_second_try = self.is_typed_over_whole() && !self.starts_in_first_part;
        Ok(driver.wait_for(if has_second_try { CARET_BLINK } else { self.command.timeout }, is_right)?.is_some())
    }

    /// Types `signs` from `start` on, and gives how many were sent. A dialog takes the keyboard before it is drawn,
    /// and a space would press its button: so each word is given the time to show in the field first.
    fn type_words(&self, driver: &mut Driver, signs: &[char], start: usize) -> StepResult<usize> {
        let (window, met, mut end) = (self.field.window(), driver.dialogs.met(), start);
        // Replacing a field's text can start again at any point, and adding to it cannot.
        let kind = if self.appends { InputKind::Final } else { InputKind::Repeatable };
        for word in signs[start..].chunk_by(|_, next| !next.is_whitespace()) {
            let Some(before) = driver.snapshot().get(window).cloned() else { break };
            if self.appends {
                driver.supervisor.will_have_appended(&String::from_iter(&signs[..end + word.len()]));
            }
            let sent =
                unless_keyboard_left(driver.send_as(kind, window, Input::Text(&String::from_iter(word))))?.unwrap_or(0);
            end += sent;
            if sent < word.len() || end == signs.len() {
                break;
            }
            let piece = Piece { typing: self, so_far: String::from_iter(&signs[..end]), fresh: sent, before: &before };
            self.await_word(driver, &piece, met)?;
            if end == sent && driver.timing == Timing::SAFE {
                driver.settle(driver.timing.aftermath)?;
            }
            if driver.dialogs.met() != met || !driver.has_keyboard(window) {
                break;
            }
        }
        Ok(end - start)
    }

    /// Waits for the last word of `piece` to show, or for a dialog beyond the `met` so far. It may do neither.
    fn await_word(&self, driver: &mut Driver, piece: &Piece, met: usize) -> StepResult<()> {
        let shows = |driver: &Driver| {
            let has_changed = !changed_rects(piece.before, driver.snapshot().get(self.field.window())?).is_empty();
            (has_changed && (!self.is_literal() || piece.shows(driver)) && !piece.may_be_old_text(driver)).then_some(())
        };
        // On a busy machine, a dialog that has swallowed the word may take much longer to show.
        if driver.wait_for(WORD_ECHO, shows)?.is_none() && !tail(&piece.so_far, piece.fresh).trim().is_empty() {
            driver.await_reading(self.field.window())?;
            driver.wait_for(CARET_BLINK, |driver| shows(driver).or((driver.dialogs.met() != met).then_some(())))?;
        }
        Ok(())
    }

    /// Puts the caret at the end and, to replace the text, selects it. Ctrl+A would not do: in Tk it means "home".
    fn place_caret(&self, driver: &mut Driver, has_keyboard: bool, start: usize) -> StepResult<()> {
        let (Resolved { capture, found }, end) = (&self.field, to_end(!self.one_line));
        // A page may take Ctrl+Home and Ctrl+End for itself, to change tabs.
        if !self.one_line && !self.appends && has_keyboard && capture.tracked.window.is_browser() {
            self.press(driver, Chord::plain(Key::Character('a')).ctrl())?;
            return if self.value.is_empty() { self.press(driver, Chord::plain(Key::Backspace)) } else { Ok(()) };
        }
        self.press(driver, end)?;
        if self.appends && has_keyboard {
            driver.settle(driver.timing.quiet)?;
            if start == 0 && !self.command.is_secret() {
                let now = driver.snapshot().get(capture.id()).unwrap_or(capture);
                let earlier =
                    (!self.field.shows_hint()).then(|| FieldText::read(driver.perception(), now, found.bounds).text());
                driver.supervisor.begin_appending(earlier.unwrap_or_default());
            }
            return Ok(());
        }
        select_to_start(driver, self.command, &self.field)?;
        let is_selected = |driver: &Driver| {
            changed_rects(capture, driver.snapshot().get(capture.id())?)
                .iter()
                .any(|area| area.overlaps(found.bounds))
                .then_some(())
        };
        if !has_keyboard && driver.wait_for(CARET_BLINK, is_selected)?.is_none() {
            return Err(error::field_is_deaf(&self.command.target()?.in_words()));
        }
        match (self.appends, self.value.is_empty()) {
            (true, _) => self.place_caret(driver, true, start),
            (false, true) => self.press(driver, Chord::plain(Key::Backspace)),
            (false, false) => Ok(()),
        }
    }

    fn resume(&mut self, driver: &mut Driver, sent: usize) -> StepResult<Typed> {
        driver.settle(RESUMING)?;
        if !self.appends {
            return self.fill(driver, 0);
        }
        // What was added must not be added twice, and the last keys may have gone to the other window.
        let field = find_target(driver, self.command)?;
        let (content, prefix) =
            (text_of(driver.perception(), &field), |count: usize| self.value.chars().take(count).collect::<String>());
        let ends_with = |count: &usize| {
            !prefix(*count).ends_with(' ') && content.shows(tail(&prefix(*count), self.piece()), Extent::Tail, &[])
        };
        match (sent.saturating_sub(3).max(3)..=sent).rev().find(ends_with) {
            // A space typed after it cannot be seen, so that point is too doubtful to go on from.
            Some(arrived) if arrived == sent || !self.value.chars().nth(arrived).is_some_and(char::is_whitespace) => {
                self.fill(driver, arrived)
            }
            _ => Ok(Typed::Until(sent)),
        }
    }

    fn press(&self, driver: &mut Driver, chord: Chord) -> StepResult<()> {
        press(driver, &self.field, chord)
    }
}

/// The keyboard may go at any instant, and so be missed first by the gate.
fn unless_keyboard_left<T>(attempt: StepResult<T>) -> StepResult<Option<T>> {
    match attempt {
        Err(error) if error.code() == Code::LostFocus => Ok(None),
        other => other.map(Some),
    }
}
