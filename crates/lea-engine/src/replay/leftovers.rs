//! Taking back what an unfinished row left in the form, so that no text is added twice or to another record.

use super::aim::{Aim, target_of};
use super::door::Input;
use super::entry::CARET_BLINK;
use super::halt::{self, Attempt, Halt};
use super::pace::CAREFUL;
use super::stage::{Stage, patience};
use crate::perception::field_text::{FieldText, tail};
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::text::{edits, fold, one_line};
use lea_core::{Appended, Checkpoint, Chord, Code, Key, Step, msg};
use lea_desktop::WindowId;
use std::time::Duration;

/// How many of a field's last characters are compared.
const ENDING: usize = 60;
/// An application may still be saving the row, and about to empty its form.
const AT_REST: Duration = Duration::from_millis(500);
const MOST_WINDOWS: usize = 6;

impl Stage<'_> {
    /// The current step is about to add to a text that reads as `earlier`.
    pub fn begin_appending(&mut self, earlier: String) {
        let (task, step) = (self.task.name.clone(), self.step + 1);
        self.headway.appended.retain(|other| !other.text.is_empty());
        self.headway.appended.push(Appended { task, step, earlier, text: String::new() });
    }

    pub fn will_have_appended(&mut self, text: &str) {
        let is_own = |last: &&mut Appended| last.step == self.step + 1 && last.task == self.task.name;
        self.headway.appended.last_mut().filter(is_own).into_iter().for_each(|last| last.text = text.to_owned());
    }

    pub fn text_before_caret(&self, field: &Aim) -> String {
        let now = self.snapshot.get(field.capture.id()).unwrap_or(&field.capture);
        let is_hint = field.found.control.as_ref().is_some_and(|field| field.states.pale);
        if is_hint { String::new() } else { FieldText::read(&self.perception, now, field.found.bounds).text() }
    }

    pub fn lines_of(&self, capture: &WindowCapture) -> Vec<String> {
        self.perception.view(capture).lines.iter().map(|line| self.without_secrets(&line.text)).collect()
    }

    /// Closes the lists and menus that are open and, with `dialogs`, the dialogs that the task works in.
    pub fn close_what_is_open(&mut self, dialogs: bool) -> Attempt<()> {
        self.settle(AT_REST)?;
        for _ in 0..MOST_WINDOWS {
            let is_taught = |capture: &&WindowCapture| dialogs && self.acts_in(capture.title());
            let open = self.snapshot.parts(WindowKind::Popup).next().or(self
                .snapshot
                .parts(WindowKind::Dialog)
                .next()
                .filter(is_taught));
            let Some((window, part)) = open.map(|capture| (capture.id(), capture.tracked.part)) else { break };
            if part == WindowKind::Dialog && !self.has_keyboard(window) {
                self.desktop.activate(window)?;
            }
            self.close_popup(window)?;
            self.settle(CAREFUL.aftermath)?;
            if self.snapshot.get(window).is_some() {
                break;
            }
        }
        Ok(())
    }

    /// `step` is the one that added it, in a run that went as far as `headway`.
    pub fn take_back(&mut self, step: &Step, appended: &Appended, headway: &Checkpoint) -> Attempt<()> {
        if appended.text.trim().is_empty() || !self.comes(step, |stage| stage.has_target(step))? {
            return Ok(());
        } else if step.target.is_none() {
            return self.take_back_free_typing(step, appended, headway);
        }
        let (field, end) = (self.aim_at_target(step)?, Chord::plain(Key::End));
        let (window, bounds, is_multiline) = (field.capture.id(), field.found.bounds, target_of(step)?.multiline);
        // A saved record's field may have been locked.
        if !self.click_into(&field, false)? {
            return Ok(());
        }
        self.send(window, Input::Key(if is_multiline { end.ctrl() } else { end }))?;
        self.desktop.wait_input_idle(window)?;
        self.settle(AT_REST)?;
        let left = |stage: &Stage| {
            let content = FieldText::read(&stage.perception, stage.snapshot.get(window)?, bounds);
            let is_scrolled = content.is_full(field.found.text_height) || content.line_texts().len() > 1;
            characters_left(appended, &content.text(), is_scrolled)
        };
        self.erase(step, window, appended, left)
    }

    /// With no field, the text is looked for in the lines that have changed since it was typed.
    fn take_back_free_typing(&mut self, step: &Step, appended: &Appended, headway: &Checkpoint) -> Attempt<()> {
        let window = self.take_keyboard(step)?.id();
        let is_at_caret =
            headway.appended.last() == Some(appended) && (headway.step == appended.step || headway.committed);
        let on_its_own = Appended { earlier: String::new(), ..appended.clone() };
        let left = |stage: &Stage| {
            let (mut lines, mut earlier) =
                (stage.lines_of(stage.snapshot.get(window)?), Vec::from_iter(appended.earlier.lines()));
            // Once Enter is pressed, another line follows it.
            lines.drain(..if headway.committed { lines.len().saturating_sub(1) } else { 0 });
            lines.retain(|line| earlier.iter().position(|old| old == line).map(|at| earlier.remove(at)).is_none());
            let counts =
                lines.iter().map(|line| characters_left(&on_its_own, line, true)).collect::<Option<Vec<_>>>()?;
            Some(counts.into_iter().max().unwrap_or(0))
        };
        // A task that starts with a click finds its place again, and a sheet's cells are then typed over.
        match left(self) {
            _ if is_at_caret => self.erase(step, window, appended, left),
            count if count == Some(0) || headway.committed || self.task.steps[0].target.is_some() => Ok(()),
            _ => Err(cannot_take_back(appended)),
        }
    }

    /// `left` tells up to which of its characters the text can be seen.
    fn erase(
        &mut self,
        step: &Step,
        window: WindowId,
        appended: &Appended,
        left: impl Fn(&Stage) -> Option<usize>,
    ) -> Attempt<()> {
        let backspace = Input::Key(Chord::plain(Key::Backspace));
        let mut count = self.wait_for(CARET_BLINK, &left)?.ok_or_else(|| cannot_take_back(appended))?;
        if count == 0 {
            return Ok(());
        }
        // Blanks at the end cannot be seen. They go one by one, until a letter does.
        for _ in appended.text.chars().skip(count).take_while(|sign| sign.is_whitespace()) {
            self.send(window, backspace)?;
            self.desktop.wait_input_idle(window)?;
            if self.wait_for(CARET_BLINK, |stage| left(stage).filter(|now| *now < count))?.is_some() {
                count -= 1;
                break;
            }
        }
        (0..count).try_for_each(|_| self.send(window, backspace).map(drop))?;
        self.desktop.wait_input_idle(window)?;
        let is_gone = |stage: &Stage| left(stage).filter(|count| *count == 0);
        self.wait_for(patience(step), is_gone)?.ok_or_else(|| cannot_take_back(appended))?;
        let text = one_line(appended.text.trim());
        self.observer.remark(&msg!(
            "Léa took back « {text} », which an unfinished row had left in the form.",
            "Léa a retiré « {text} », qu'une ligne inachevée avait laissé dans le formulaire."
        ));
        Ok(())
    }
}

/// How many characters of the added text end a field that reads as `shown`. `None` when that cannot be told.
fn characters_left(Appended { earlier, text, .. }: &Appended, shown: &str, is_scrolled: bool) -> Option<usize> {
    let (earlier, shown) = (squeezed(earlier), squeezed(shown));
    let length = |text: &str| text.chars().count();
    let (mut expected, mut fits) = (earlier.clone(), Vec::new());
    let visible = (1..).zip(text.chars()).filter(|(_, sign)| !sign.is_whitespace());
    for (count, added) in
        [(0, String::new())].into_iter().chain(visible.map(|(count, sign)| (count, squeezed(&sign.to_string()))))
    {
        expected += &added;
        let (wanted, seen) = (tail(&expected, ENDING), tail(&shown, ENDING));
        // A field that scrolls hides the start. One that held nothing may follow a prompt.
        let compared = if is_scrolled { length(wanted).min(length(seen)) } else { ENDING };
        let cost = edits(tail(wanted, compared), tail(seen, compared));
        if compared > 0 && cost <= length(tail(wanted, compared)) / 8 && tail(wanted, 1) == tail(seen, 1) {
            fits.push((cost, count));
        }
    }
    fits.sort_unstable();
    let start: String = squeezed(text).chars().take(8).collect();
    match fits[..] {
        [(best, _), (second, _), ..] if best == second => None,
        [(_, count), ..] => Some(count),
        [] => (shown.matches(&start).count() <= earlier.matches(&start).count()).then_some(0),
    }
}

/// Without what a reading may lose or change: blanks, case, accents, and the shapes that look alike.
fn squeezed(text: &str) -> String {
    let alike = |sign| match sign {
        'l' | '|' | '1' => 'i',
        '0' => 'o',
        other => other,
    };
    fold(text).chars().filter(|sign| *sign != ' ').map(alike).collect()
}

fn cannot_take_back(Appended { step, text, .. }: &Appended) -> Halt {
    let text = one_line(text.trim());
    halt::refuse(
        Code::Leftover,
        msg!(
            "An unfinished row added « {text} » at step {step}, and Léa cannot tell how much of it is still there.",
            "Une ligne inachevée a ajouté « {text} » à l'étape {step}, et Léa ne peut pas dire ce qu'il en reste."
        ),
        msg!(
            "Remove it by hand, or open the form afresh, then run the same command.",
            "Retirez-le à la main, ou rouvrez le formulaire, puis relancez la même commande."
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn appended(earlier: &str, text: &str) -> Appended {
        Appended { task: String::new(), step: 1, earlier: earlier.into(), text: text.into() }
    }

    #[test]
    fn wherever_the_typing_was_cut_that_is_found() {
        let (mut random, words) = (fastrand::Rng::with_seed(3), ["Reçu", "1111", "aa", "a", "3 €.", "Call", "back."]);
        for _ in 0..500 {
            let mut phrase = |most: usize| -> String {
                (0..random.usize(..most)).map(|_| format!(" {}", words[random.usize(..words.len())])).collect()
            };
            let (earlier, text) = (phrase(4), phrase(5) + " end");
            let typed: String = text.chars().take(random.usize(..=text.chars().count())).collect();
            let left = characters_left(&appended(&earlier, &text), &format!("{earlier}{typed}"), false);
            assert_eq!(left, Some(typed.trim_end().chars().count()), "{earlier}|{typed}");
        }
    }

    #[test]
    fn another_records_text_is_left_and_a_doubt_is_told() {
        let added = appended("Called on Monday.", " Call back.");
        assert_eq!(characters_left(&added, "Call", false), Some(0));
        assert_eq!(characters_left(&added, "Allergic to penicillin.", false), Some(0));
        assert_eq!(characters_left(&added, "Called on Monday. Call back. And more", false), None);
        assert_eq!(characters_left(&appended("", "abababababab"), "ababab", true), None);
    }
}
