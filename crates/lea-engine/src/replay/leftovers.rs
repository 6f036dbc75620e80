//! Takes back the text that an unfinished row added, so that none is added twice or to another record.

use super::interpreter::Interpreter;
use crate::driver::actionability::{aim_at_target, restore, take_keyboard};
use crate::driver::controls::scroll::bring_into_view;
use crate::driver::controls::text_field::{CARET_BLINK, click_into, to_end};
use crate::driver::{Command, Driver, Input, InputKind, StepError, StepResult, Timing, error};
use crate::perception::field_text::{FieldText, tail};
use lea_core::text::{edits, fold, one_line};
use lea_core::{Appended, Checkpoint, Chord, Code, Key, msg};
use lea_desktop::WindowId;
use std::time::Duration;

/// How many of a field's last characters are compared.
const ENDING: usize = 60;
/// An application may still be saving the row, and about to empty its form.
pub(super) const AT_REST: Duration = Duration::from_millis(500);

/// Step `index` is the one that added it, in a run that went as far as `cut_off`.
pub(super) fn take_back(
    interpreter: &mut Interpreter,
    index: usize,
    appended: &Appended,
    cut_off: &Checkpoint,
) -> StepResult<()> {
    let command = interpreter.begin(index);
    interpreter.driver.gate.forbid_restart();
    interpreter.driver.timing = Timing::SAFE;
    restore(&interpreter.driver, &command.window)?;
    interpreter.driver.settle(Timing::SAFE.aftermath)?;
    if appended.text.trim().is_empty() || !interpreter.has_target(index) {
        return Ok(());
    }
    let (driver, leftover) =
        (&mut interpreter.driver, Leftover { command: &command, appended, number: index + 1, may_erase: true });
    if command.locator.is_some() {
        return leftover.erase_in_field(driver);
    }
    let is_at_caret = cut_off.appended.last() == Some(appended) && (cut_off.step == index + 1 || cut_off.committed);
    let window = take_keyboard(driver, &command)?.id();
    let left = |driver: &Driver| left_on_lines(driver, window, appended, cut_off.committed);
    // A task that starts with a click finds its place again, and a sheet's cells are then typed over.
    match left(driver) {
        _ if is_at_caret => leftover.erase(driver, window, left),
        count if count == Some(0) || cut_off.committed || interpreter.commands.task.steps[0].target.is_some() => Ok(()),
        _ => Err(leftover.cannot_take_back()),
    }
}

/// For step `index`, which is about to add to a field that an earlier run may have left text in. A person may have
/// saved that since, so it is erased only if it is about to be typed again.
pub(super) fn before_adding(
    driver: &mut Driver,
    command: &Command,
    index: usize,
    appended: &Appended,
) -> StepResult<()> {
    let may_erase = command.value.trim().starts_with(appended.text.trim());
    driver.timing = Timing::SAFE;
    bring_into_view(driver, command)?;
    Leftover { command, appended, number: index + 1, may_erase }.erase_in_field(driver)
}

struct Leftover<'l> {
    command: &'l Command,
    appended: &'l Appended,
    /// That of its step.
    number: usize,
    may_erase: bool,
}

impl Leftover<'_> {
    fn erase_in_field(&self, driver: &mut Driver) -> StepResult<()> {
        let field = aim_at_target(driver, self.command)?;
        // A saved record's field may have been locked.
        if !click_into(driver, &field, InputKind::Repeatable, 1)? {
            return Ok(());
        }
        driver.send(field.window(), Input::Key(to_end(self.command.target()?.multiline)))?;
        driver.await_reading(field.window())?;
        driver.settle(AT_REST)?;
        self.erase(driver, field.window(), |driver| {
            let content =
                FieldText::read(driver.perception(), driver.snapshot().get(field.window())?, field.found.bounds);
            let is_scrolled = content.is_full(field.found.text_height) || content.line_texts().len() > 1;
            characters_left(self.appended, &content.text(), is_scrolled)
        })
    }

    /// `left` tells up to which of its characters the text can be seen.
    fn erase(&self, driver: &mut Driver, window: WindowId, left: impl Fn(&Driver) -> Option<usize>) -> StepResult<()> {
        let backspace = Input::Key(Chord::plain(Key::Backspace));
        let mut count = driver.wait_for(CARET_BLINK, &left)?.ok_or_else(|| self.cannot_take_back())?;
        if count == 0 {
            return Ok(());
        } else if !self.may_erase {
            return Err(self.is_left());
        }
        // Blanks at the end cannot be seen. They go one by one, until a letter does.
        for _ in self.appended.text.chars().skip(count).take_while(|sign| sign.is_whitespace()) {
            driver.send(window, backspace)?;
            driver.await_reading(window)?;
            if driver.wait_for(CARET_BLINK, |driver| left(driver).filter(|now| *now < count))?.is_some() {
                count -= 1;
                break;
            }
        }
        (0..count).try_for_each(|_| driver.send(window, backspace).map(drop))?;
        driver.await_reading(window)?;
        let is_gone = |driver: &Driver| left(driver).filter(|count| *count == 0);
        driver.wait_for(self.command.timeout, is_gone)?.ok_or_else(|| self.cannot_take_back())?;
        let text = one_line(self.appended.text.trim());
        driver.supervisor.remark(&msg!(
            "Léa took back « {text} », which an unfinished row had left in the form.",
            "Léa a retiré « {text} », qu'une ligne inachevée avait laissé dans le formulaire."
        ));
        Ok(())
    }

    fn is_left(&self) -> StepError {
        let (text, step) = (one_line(self.appended.text.trim()), self.number);
        error::refuse(
            Code::Leftover,
            msg!(
                "A run that stopped added « {text} » at step {step}, and it is still there.",
                "Une exécution arrêtée a ajouté « {text} » à l'étape {step}, qui y est toujours."
            ),
            msg!(
                "Remove it and run again. If it belongs there, close the window and open it again first.",
                "Retirez-le et relancez. S'il y a sa place, fermez d'abord la fenêtre et rouvrez-la."
            ),
        )
    }

    fn cannot_take_back(&self) -> StepError {
        let (text, step) = (one_line(self.appended.text.trim()), self.number);
        error::refuse(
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
}

/// With no field, the text is looked for in the lines that have changed since it was typed.
fn left_on_lines(driver: &Driver, window: WindowId, appended: &Appended, was_entered: bool) -> Option<usize> {
    let (view, mut earlier) = (driver.view(driver.snapshot().get(window)?), Vec::from_iter(appended.earlier.lines()));
    let mut lines: Vec<String> = view.lines.iter().map(|line| driver.redactor.text(&line.text)).collect();
    // Once Enter is pressed, another line follows it.
    lines.drain(..if was_entered { lines.len().saturating_sub(1) } else { 0 });
    lines.retain(|line| earlier.iter().position(|old| old == line).map(|at| earlier.remove(at)).is_none());
    let on_its_own = Appended { earlier: String::new(), ..appended.clone() };
    let counts = lines.iter().map(|line| characters_left(&on_its_own, line, true)).collect::<Option<Vec<_>>>()?;
    Some(counts.into_iter().max().unwrap_or(0))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn appended(earlier: &str, text: &str) -> Appended {
        Appended { task: String::new(), step: Default::default(), earlier: earlier.into(), text: text.into() }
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
