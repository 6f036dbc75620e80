//! Typing a value into its field.

use super::aim::{Aim, target_of};
use super::door::Input;
use super::halt::{self, Attempt, Outcome};
use super::read_back::Entered;
use super::stage::{Keyboard, Stage, patience};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::{FieldText, tail};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::single_spaced;
use lea_core::{Action, Button, Chord, Format, Key, Modifiers, Step, StepStatus};
use lea_desktop::Pace;
use lea_vision::{Extent, changed_areas};
use std::time::Duration;

/// Longer than a caret stays dark.
pub(crate) const CARET_BLINK: Duration = Duration::from_millis(1500);
/// A word that cannot be read on its own is not waited for any longer.
const WORD_ECHO: Duration = Duration::from_millis(400);
/// Each piece is checked with the end of the one before, so that a character lost between them is noticed.
pub(crate) const OVERLAP: usize = 2;

/// One entry under way.
pub(crate) struct Typing<'t> {
    pub step: &'t Step,
    pub value: &'t str,
    pub format: &'t Format,
    pub appends: bool,
    pub is_secret: bool,
    pub field: Aim,
    pub one_line: bool,
    pub text_height: i32,
}

impl Stage<'_> {
    pub fn enter(&mut self, step: &Step, value: &str, must_take_focus: bool) -> Outcome {
        let (Action::Set { parameter, format, .. } | Action::Type { parameter, format, .. }) = &step.action else {
            return Ok(StepStatus::AlreadyDone);
        };
        let field = self.find_target(step)?;

        let (appends, is_secret) = (matches!(step.action, Action::Type { .. }), self.values.is_secret(parameter));
        let (one_line, text_height) = (!target_of(step)?.multiline, field.found.text_height);
        // Sent with the first word, so that a kill cannot leave an empty line behind.
        let has_own_line = matches!(step.action, Action::Type { new_line: true, .. }) && !one_line && !value.is_empty();
        let value = &if has_own_line { format!("\n{value}") } else { value.to_owned() };
        let mut typing = Typing { step, value, format, appends, is_secret, field, one_line, text_height };

        self.typed.push((typing.field.capture.id(), typing.field.found.bounds));
        let mark = if !must_take_focus && self.already_holds(&typing) {
            StepStatus::AlreadyDone
        } else {
            // When another window takes the keyboard midway, the field is looked at again and finished, once.
            if let Some(sent) = self.fill_or_correct(&mut typing)?
                && (is_secret || self.resume(&mut typing, sent)?.is_some())
            {
                return Err(halt::lost_keyboard());
            }
            if is_secret && *format != Format::Unchecked {
                // It was seen to show only bullets.
                self.hidden.pop();
            }
            self.keyboard = Keyboard::In(Box::new(target_of(step)?.clone()));
            if *format == Format::Unchecked { StepStatus::Unverified } else { StepStatus::Verified }
        };
        if matches!(step.action, Action::Set { stays: true, .. }) && !is_secret {
            self.entered.retain(|earlier| earlier.step.target != step.target);
            self.entered.push(Entered {
                step: step.clone(),
                value: value.to_owned(),
                bounds: typing.field.found.bounds,
            });
        }
        Ok(mark)
    }

    /// A remote desktop may drop a key, most often the first use of one that its layout lacks. Replacing a
    /// field's text again does no harm, so there it gets a second try.
    fn fill_or_correct(&mut self, typing: &mut Typing) -> Attempt<Option<usize>> {
        let may_retype = typing.field.capture.tracked.window.is_remote() && !typing.appends;
        match self.fill(typing, 0) {
            Err(halt) if may_retype && halt.error.code == halt::WRONG_VALUE => self.fill(typing, 0),
            filled => filled,
        }
    }

    /// Types from character `start` on. Gives the number typed so far if the keyboard went elsewhere.
    fn fill(&mut self, typing: &mut Typing, start: usize) -> Attempt<Option<usize>> {
        let what = target_of(typing.step)?.in_words();
        typing.field = self.aim_at_target(typing.step)?;
        let (window, bounds) = (typing.field.capture.id(), typing.field.found.bounds);
        let earlier = FieldText::read(&self.perception, &typing.field.capture, bounds).line_texts();
        // A browser's date field ignores End, which then scrolls the page. A triple click selects such a field whole.
        let by_clicks = typing.one_line
            && !typing.appends
            && !typing.value.is_empty()
            && matches!(typing.format, Format::Mask(_) | Format::Date);
        // Keys that select or erase are only sent to a field that was seen to take the keyboard.
        let mut has_keyboard = self.click_into(&typing.field, by_clicks)?;
        // Suggestions that open under the last field at the instant of the click swallow it.
        if !has_keyboard && self.typed.len() > 1 {
            typing.field = self.aim_at_target(typing.step)?;
            has_keyboard = self.click_into(&typing.field, by_clicks)?;
        }
        let needs_keys = !(by_clicks && has_keyboard) && (has_keyboard || !earlier.is_empty());
        if needs_keys && unless_keyboard_left(self.prepare(typing, has_keyboard, start))?.is_none() {
            return Ok(Some(start));
        }
        if typing.is_secret {
            self.hidden.push((window, bounds));
        }

        let signs: Vec<char> = typing.value.chars().collect();
        let (mut done, met) = (start, self.lookout.met);
        loop {
            let is_probe = done == 0 && (typing.is_secret || !has_keyboard);
            let mut end = signs.len().min(done + if is_probe { 1 } else { typing.piece() });
            // A field that cuts a long value short may show the right ending by chance, as with `…0000`.
            // So the last character goes alone, and must be seen to arrive.
            if end == signs.len() && end > typing.piece() && end - done > 1 {
                end -= 1;
            }
            let before = self.snapshot.get(window).cloned();
            if !self.has_keyboard(window) || self.lookout.met != met {
                return Ok(Some(done));
            }
            let sent = self.type_words(typing, &signs[..end], done, &earlier)?;
            if sent < end - done {
                return self.look(Duration::ZERO).map(|_| Some(done + sent));
            }
            let so_far: String = signs[..end].iter().collect();
            let is_right = |stage: &Stage| {
                stage.shows_progress(typing, &so_far, end - done, before.as_ref()?, &earlier).then_some(())
            };
            if *typing.format != Format::Unchecked && !self.wait_for_echo(typing, before.as_ref(), is_right)? {
                return if self.has_keyboard(window) && self.lookout.met == met {
                    Err(self.mismatch(typing, &so_far, &what))
                } else {
                    Ok(Some(end))
                };
            }
            done = end;
            if done == signs.len() {
                return Ok(None);
            }
        }
    }

    /// Tk may leave the last letter half under the frame, and shows it whole when the caret comes back from afar.
    fn wait_for_echo(
        &mut self,
        typing: &Typing,
        before: Option<&WindowCapture>,
        is_right: impl Fn(&Stage) -> Option<()>,
    ) -> Attempt<bool> {
        if self.wait_for(WORD_ECHO, &is_right)?.is_some() {
            return Ok(true);
        }
        let (window, bounds) = (typing.field.capture.id(), typing.field.found.bounds);
        let may_be_clipped = |(before, now): (&WindowCapture, &WindowCapture)| {
            let content = FieldText::read(&self.perception, now, bounds);
            // If nothing has arrived, the scrolling could pass for a letter that did.
            content.has_new_ink(before, now, typing.text_height)
                && content.ink().is_some_and(|ink| bounds.right() - ink.right() < typing.text_height)
        };
        if typing.one_line && typing.is_literal() && before.zip(self.snapshot.get(window)).is_some_and(may_be_clipped) {
            for key in [Key::Home, Key::End] {
                unless_keyboard_left(self.send(window, Input::Key(Chord::plain(key))))?;
            }
        }
        Ok(self.wait_for(patience(typing.step), is_right)?.is_some())
    }

    /// Says whether the field was seen to take the keyboard.
    pub fn click_into(&mut self, field: &Aim, selects_all: bool) -> Attempt<bool> {
        let (window, count) = (field.capture.id(), if selects_all { 3 } else { 1 });
        self.send(window, Input::Click { at: field.on_screen(), button: Button::Left, count, held: Modifiers::NONE })?;
        let stirs = |stage: &Stage| {
            let areas = changed_areas(&field.capture.image, &stage.snapshot.get(window)?.image);
            let is_inside = areas.iter().any(|area| area.overlaps(field.found.bounds.grown(3)));
            (is_inside && stage.has_keyboard(window)).then_some(())
        };
        Ok(self.wait_for(CARET_BLINK, stirs)?.is_some())
    }

    /// Types `signs` from `start` on, and gives how many were sent. A dialog takes the keyboard before it is drawn,
    /// and a space would press its button: so each word is given the time to show in the field first.
    fn type_words(&mut self, typing: &Typing, signs: &[char], start: usize, earlier: &[String]) -> Attempt<usize> {
        let (window, met, mut end) = (typing.field.capture.id(), self.lookout.met, start);
        for word in signs[start..].chunk_by(|_, next| !next.is_whitespace()) {
            let before = self.snapshot.get(window).cloned();
            self.will_have_appended(&String::from_iter(&signs[..end + word.len()]));
            let sent = unless_keyboard_left(self.send(window, Input::Text(&String::from_iter(word))))?.unwrap_or(0);
            end += sent;
            if sent < word.len() || end == signs.len() {
                break;
            }
            let so_far = String::from_iter(&signs[..end]);
            let shows = |stage: &Stage| {
                let before = before.as_ref()?;
                let has_changed = !changed_rects(before, stage.snapshot.get(window)?).is_empty();
                (has_changed && (!typing.is_literal() || stage.shows_progress(typing, &so_far, sent, before, earlier)))
                    .then_some(())
            };
            // On a busy machine, a dialog that has swallowed the word may take much longer to show.
            if self.wait_for(WORD_ECHO, shows)?.is_none() && !word.iter().all(|sign| sign.is_whitespace()) {
                self.desktop.wait_input_idle(window)?;
                self.wait_for(CARET_BLINK, |stage| shows(stage).or((stage.lookout.met != met).then_some(())))?;
            }
            if end == sent && self.tempo.pace == Pace::Careful {
                self.settle(self.tempo.aftermath)?;
            }
            if self.lookout.met != met || !self.has_keyboard(window) {
                break;
            }
        }
        Ok(end - start)
    }

    /// Puts the caret at the end and, to replace the text, selects it. Ctrl+A would not do: in Tk it means "home".
    fn prepare(&mut self, typing: &Typing, has_keyboard: bool, start: usize) -> Attempt<()> {
        let (window, bounds) = (typing.field.capture.id(), typing.field.found.bounds);
        let (end, home) = (Chord::plain(Key::End), Chord::plain(Key::Home));
        // Ctrl+End would set a spinner to its maximum.
        let (to_end, select) = if typing.one_line { (end, home.shift()) } else { (end.ctrl(), home.ctrl().shift()) };
        self.send(window, Input::Key(to_end))?;
        if typing.appends && has_keyboard {
            self.settle(self.tempo.quiet)?;
            if start == 0 && !typing.is_secret {
                self.begin_appending(self.text_before_caret(&typing.field));
            }
            return Ok(());
        }
        self.send(window, Input::Key(select))?;
        let is_selected = |stage: &Stage| {
            changed_rects(&typing.field.capture, stage.snapshot.get(window)?)
                .iter()
                .any(|area| area.overlaps(bounds))
                .then_some(())
        };
        if !has_keyboard && self.wait_for(CARET_BLINK, is_selected)?.is_none() {
            return Err(halt::field_is_deaf(&target_of(typing.step)?.in_words()));
        }
        match (typing.appends, typing.value.is_empty()) {
            (true, _) => self.prepare(typing, true, start),
            (false, true) => self.send(window, Input::Key(Chord::plain(Key::Backspace))).map(|_| ()),
            (false, false) => Ok(()),
        }
    }

    fn resume(&mut self, typing: &mut Typing, sent: usize) -> Attempt<Option<usize>> {
        self.settle(Duration::from_millis(500))?;
        if !typing.appends {
            return self.fill(typing, 0);
        }
        // What was added must not be added twice, and the last keys may have gone to the other window.
        let field = self.find_target(typing.step)?;
        let content = FieldText::read(&self.perception, &field.capture, field.found.bounds);
        let prefix = |count: usize| typing.value.chars().take(count).collect::<String>();
        let ends_with = |count: &usize| {
            !prefix(*count).ends_with(' ') && content.shows(tail(&prefix(*count), typing.piece()), Extent::Tail, &[])
        };
        match (sent.saturating_sub(3).max(3)..=sent).rev().find(ends_with) {
            // A space typed after it cannot be seen, so that point is too doubtful to go on from.
            Some(arrived) if !typing.value.chars().nth(arrived).is_some_and(char::is_whitespace) || arrived == sent => {
                self.fill(typing, arrived)
            }
            _ => Ok(Some(sent)),
        }
    }
}

/// The keyboard may go at any instant, and so be missed first by the door.
fn unless_keyboard_left<T>(attempt: Attempt<T>) -> Attempt<Option<T>> {
    match attempt {
        Err(halt) if halt.error.code == halt::LOST_FOCUS => Ok(None),
        other => other.map(Some),
    }
}

impl Typing<'_> {
    fn is_literal(&self) -> bool {
        !matches!(self.format, Format::Mask(_) | Format::Date | Format::Number | Format::Unchecked)
    }

    /// Midway through a value, a field may suggest its ending, which the next key replaces.
    pub fn is_completed(&self, content: &FieldText, so_far: &str) -> bool {
        so_far != self.value && !self.appends && single_spaced(&content.text()).starts_with(&single_spaced(so_far))
    }

    /// How many characters surely fit in the field together, wide ones included.
    pub fn piece(&self) -> usize {
        let bounds = self.field.found.bounds;
        let across = (bounds.width * 10 / (self.text_height * 9)).max(4) - OVERLAP as i32;
        let has_lines = self.one_line || self.value.contains('\n');
        (if has_lines { across } else { across * (bounds.height / (self.text_height * 4)).clamp(1, 4) }).max(3) as usize
    }
}
