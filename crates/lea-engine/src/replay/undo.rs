//! Taking back a run's last actions, through the same steps and guards that made them.

use super::aim::target_of;
use super::door::Input;
use super::halt::{self, Attempt, Halt, Outcome};
use super::memory::Recollections;
use super::setup::{Observer, Services};
use super::stage::{Scenery, Stage, patience};
use super::vigil::Vigil;
use crate::perception::field_text::{FieldText, tail};
use crate::perception::snapshot::WindowSet;
use crate::prepared::values::Values;

use lea_core::text::{match_key, one_line};
use lea_core::{
    Action, Advice, Chord, Code, Error, Format, Key, Message, Remedy, Result, Role, Step, StepReport, StepStatus, Task,
    UndoEntry, UndoLog, UndoOp, msg,
};
use lea_desktop::Window;
use lea_vision::Extent;
use std::time::Instant;

/// How much of an added text is looked for at the end of its field.
const ENDING: usize = 8;

/// Reverses up to `count` of `deeds`, the latest first, and takes each out once that is seen to have worked.
pub fn undo(setup: &Services, deeds: &mut UndoLog, count: usize, observer: &mut dyn Observer) -> Result<()> {
    let _lock = setup.desktop.lock_input()?;
    let vigil = Vigil::start(setup.desktop, &setup.brake)?;
    for _ in 0..count {
        let Some(deed) = deeds.deeds.last() else { break };
        let (task, values) = opposite(&deeds.task, deed)?;
        let window_set = WindowSet::new(setup.desktop, windows(setup, deeds)?)?;
        let (scenery, memory) = (
            Scenery::of(&task.steps[0], window_set, Default::default(), setup.desktop)?,
            Recollections::load(&task, setup.recall),
        );
        let mut stage = Stage::new(setup, &vigil, &task, &values, scenery, memory, observer);
        stage.first_number = deed.number;
        let (start, outcome) = (Instant::now(), stage.reverse(deed));
        let (words, mark) = (&deed.words, outcome.as_ref().map_or_else(|halt| halt.mark, |mark| *mark));
        let words = match &deed.reversal {
            UndoOp::Restore(earlier) if !matches!(deed.step.action, Action::Check { .. } | Action::Uncheck { .. }) => {
                let earlier = one_line(earlier);
                msg!("Undo: {words}; back to « {earlier} »", "Annuler : {words} ; retour à « {earlier} »")
            }
            _ => msg!("Undo: {words}", "Annuler : {words}"),
        };
        let (number, action, milliseconds) = (deed.number, deed.step.action.name(), start.elapsed().as_millis() as u64);
        let unchecked = matches!(outcome, Ok(StepStatus::Unverified));
        stage.report(&StepReport {
            number,
            action,
            words,
            mark,
            unchecked,
            milliseconds,
            waited_milliseconds: 0,
            method: None,
            healed: None,
            within: None,
            found: None,
        });
        outcome.map_err(|halt| halt.error)?;
        deeds.deeds.pop();
    }
    Ok(())
}

/// A task of one step, with the value that was there before.
fn opposite(taught: &Task, deed: &UndoEntry) -> Result<(Task, Values)> {
    let (words, number) = (&deed.words, deed.number);
    let refuse = |why: Message, next: Advice| {
        let cause = msg!(
            "Léa cannot undo step {number} ({words}): {why}.",
            "Léa ne peut pas annuler l'étape {number} ({words}) : {why}."
        );
        Err(Error::stopped(Code::CannotUndo, cause, next))
    };
    let earlier = match &deed.reversal {
        UndoOp::Restore(earlier) => earlier.as_str(),
        UndoOp::Erase => "",
        UndoOp::Committed => {
            return refuse(
                msg!("it may have saved or sent something", "elle a pu enregistrer ou envoyer quelque chose"),
                msg!("Do it by hand: correct or cancel the record in the application, or tell whoever received it.", "Faites-le à la main : corrigez ou annulez la fiche dans l'application, ou prévenez le destinataire.").and(Remedy::SeeLog),
            );
        }
        UndoOp::Unknown => {
            return refuse(
                msg!(
                    "she could not be sure of what was there before, or nothing was chosen",
                    "elle n'est pas sûre de ce qu'il y avait avant, ou rien n'était choisi"
                ),
                msg!(
                    "Put it back by hand, or leave the form without saving.",
                    "Rétablissez-le à la main, ou quittez le formulaire sans enregistrer."
                )
                .into(),
            );
        }
        UndoOp::Impossible => {
            return refuse(
                msg!("it has no opposite that she knows", "elle n'en connaît pas l'inverse"),
                msg!(
                    "Use the application's own Undo or Back by hand.",
                    "Utilisez à la main la commande Annuler ou Retour de l'application."
                )
                .into(),
            );
        }
    };
    let mut step = Step { effects: Vec::new(), condition: Default::default(), ..deed.step.clone() };
    if let Action::Set { format, .. } = &mut step.action {
        // What was read had been through the field's formatting already.
        *format = if earlier.is_empty() || *format == Format::Unchecked { Format::AsTyped } else { format.clone() };
    }
    let task = Task { steps: vec![step], ..taught.clone() };
    let values = Values::only(&task, deed.step.action.parameter().unwrap_or_default(), earlier);
    Ok((task, values))
}

/// The very windows of the run, still on the same page.
fn windows(setup: &Services, deeds: &UndoLog) -> Result<Vec<Window>> {
    let (open, plain) = (setup.desktop.windows()?, |title: &str| title.replace('*', "").trim().to_owned());
    let find = |(id, title): &(u64, String)| {
        open.iter().find(|window| window.id.0 == *id && plain(&window.title) == plain(title)).cloned().ok_or_else(
            || {
                let title = one_line(title);
                Error::stopped(
                    Code::WindowGone,
                    msg!(
                        "The window « {title} » has closed, or shows something else.",
                        "La fenêtre « {title} » est fermée, ou montre autre chose."
                    ),
                    msg!("Correct it by hand.", "Corrigez à la main.").and(Remedy::SeeLog),
                )
            },
        )
    };
    deeds.windows.iter().map(find).collect()
}

impl Stage<'_> {
    fn reverse(&mut self, deed: &UndoEntry) -> Outcome {
        self.start()?;
        self.begin(0);
        let step = &self.task.steps[0];
        if step.target.as_ref().is_some_and(|target| matches!(target.role, Role::Field | Role::Dropdown)) {
            self.scroll_to_target(0)?;
            self.check_untouched(step, deed)?;
        }
        if deed.reversal == UndoOp::Erase { self.erase_deed(step, deed) } else { self.take_step(0) }
    }

    /// What the person typed since, or another record's value, is not Léa's to replace.
    fn check_untouched(&mut self, step: &Step, deed: &UndoEntry) -> Attempt<()> {
        let field = self.find_target(step)?;
        let content = FieldText::read(&self.perception, &field.capture, field.found.bounds);
        let (shown, value) = (match_key(&content.text()), match_key(&deed.value));
        let is_hers = match (&deed.step.action, &deed.reversal) {
            (Action::Select { .. }, UndoOp::Restore(earlier)) => {
                [&deed.value, earlier].iter().any(|option| self.list_shows(&field, option, true))
            }
            (Action::Set { format, .. }, UndoOp::Restore(earlier)) => {
                // She may have been stopped halfway, and a long value shows only in part.
                let part = if content.is_full(field.found.text_height) {
                    shown.get(1..shown.len().max(2) - 1).unwrap_or(&shown)
                } else {
                    "\n"
                };
                value.starts_with(&shown)
                    || value.contains(part)
                    || shown == match_key(earlier)
                    || content.shows_as(&deed.value, format, &[])
                    || (deed.value.is_empty() && content.bullets().is_some())
            }
            _ => content.shows(tail(deed.value.trim_end(), ENDING), Extent::Tail, &[]),
        };
        if is_hers { Ok(()) } else { Err(changed_since(&target_of(step)?.in_words())) }
    }

    fn erase_deed(&mut self, step: &Step, deed: &UndoEntry) -> Outcome {
        let added = &deed.value;
        let (field, target) = (self.aim_at_target(step)?, target_of(step)?);
        let (window, bounds, end) = (field.capture.id(), field.found.bounds, Chord::plain(Key::End));
        self.send(window, Input::click(field.on_screen()))?;
        self.send(window, Input::Key(if target.multiline { end.ctrl() } else { end }))?;
        self.settle(self.tempo.aftermath)?;
        self.check_untouched(step, deed)?;
        let has_own_line = matches!(step.action, Action::Type { new_line: true, .. }) && target.multiline;
        for _ in 0..added.chars().count() + usize::from(has_own_line) {
            self.send(window, Input::Key(Chord::plain(Key::Backspace)))?;
        }
        self.desktop.wait_input_idle(window)?;
        self.settle(self.tempo.aftermath)?;
        let before = FieldText::read(&self.perception, &field.capture, bounds).text();
        let is_shorter = |stage: &Stage| {
            let now = FieldText::read(&stage.perception, stage.snapshot.get(window)?, bounds).text();
            (now != before && (now.len() < before.len() || !now.ends_with(tail(added.trim_end(), ENDING))))
                .then_some(StepStatus::Verified)
        };
        self.wait_for(patience(step), is_shorter)?
            .ok_or_else(|| halt::unseen(&msg!("the added text goes", "le texte ajouté disparaît")))
    }
}

fn changed_since(what: &Message) -> Halt {
    halt::refuse(
        Code::CannotUndo,
        msg!(
            "Léa no longer sees what she entered in {what}, so she leaves it.",
            "Léa ne voit plus ce qu'elle a saisi dans {what} : elle n'y touche pas."
        ),
        msg!("Check it, and correct it by hand.", "Vérifiez-le, et corrigez-le à la main."),
    )
}
