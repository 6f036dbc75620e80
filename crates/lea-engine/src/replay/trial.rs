//! A run that ends before its first commit, shows what it would press, and takes back its entries.
use super::interpreter::Interpreter;
use super::undo;
use crate::driver::actionability::find_target;
use crate::driver::controls::scroll;
use crate::driver::{Command, StepResult, review};
use lea_core::{Action, Code, Effect, Error, Image, Message, Rect, Step, UndoOp, msg};

#[derive(Default)]
pub struct Trial {
    /// The step that it ended before, unless it stopped or no step may save.
    pub outline: Option<Outline>,
    pub taken_back: usize,
    /// The entries that are still in the application.
    pub left: Vec<Message>,
}

pub struct Outline {
    /// Counted from 1.
    pub step: usize,
    pub words: Message,
    /// The windows, and the step's control on that picture.
    pub picture: Option<Image>,
    pub found: Option<Rect>,
}

pub(super) fn ends_at(step: &Step, command: &Command) -> bool {
    (step.commits && !command.opens_form) || step.is_hazardous() || matches!(step.action, Action::Extract { .. })
}

/// What the gate answers to any other input that may save, such as a rule's answer to a dialog.
pub(super) fn refusal() -> Error {
    Error::stopped(
        Code::TrialOver,
        msg!(
            "The next input could save, so the trial ends here.",
            "La prochaine action pourrait enregistrer : l'essai s'arrête ici."
        ),
        msg!("Run the task to go further.", "Lancez la tâche pour aller plus loin."),
    )
}

/// Does all that comes before `command`'s input.
pub(super) fn outline(
    Interpreter { driver, reporter, .. }: &mut Interpreter,
    command: &Command,
) -> StepResult<Outline> {
    review::before_commit(driver, None)?;
    let is_plain =
        command.locator.is_some() && !matches!(command.action, Action::Extract { .. } | Action::ChooseRow { .. });
    let control = is_plain
        .then(|| scroll::bring_into_view(driver, command).and_then(|()| find_target(driver, command)))
        .transpose()?;
    let (words, on_screen) = (command.words_as_done(driver), control.map(|own| own.capture.placed(own.found.bounds)));
    let found = on_screen.zip(driver.snapshot().extent()).map(|(own, all)| own.moved(-all.origin()));
    let outline = Outline { step: reporter.checkpoint().step, words, picture: driver.picture(), found };
    reporter.observer().outline(&outline.words, on_screen);
    Ok(outline)
}

/// The latest first, as far back as the last click that led to another screen.
pub(super) fn take_back(interpreter: &mut Interpreter, trial: &mut Trial) {
    let mut is_in_reach = interpreter.driver.check_stop().is_ok() && !interpreter.driver.user.is_taken_over();
    for (index, command, opposite) in interpreter.history.take_all(&interpreter.driver).into_iter().rev() {
        interpreter.reporter.move_to(index, index + 1);
        let words = &command.words;
        let done = Command { words: msg!("Undo: {words}", "Annuler : {words}"), shows: Vec::new(), ..command.clone() };
        interpreter.driver.form.forget_entries();
        let is_undone = match &opposite {
            UndoOp::Restore(earlier) => {
                is_in_reach && undo::reverse(&mut interpreter.driver, &done, Some(earlier)).is_ok()
            }
            UndoOp::Erase => is_in_reach && undo::reverse(&mut interpreter.driver, &done, None).is_ok(),
            _ if command.action.fills_in() => false,
            _ => {
                let effects = &interpreter.commands.task.steps[index].effects;
                let fills = effects.iter().any(|own| matches!(own, Effect::Filled { .. }));
                // One that fills a field, as a Today link does, stays on the form.
                if !fills {
                    is_in_reach &= effects.is_empty() || matches!(command.action, Action::Key { .. });
                    continue;
                }
                false
            }
        };
        if is_undone {
            let step = interpreter.commands.task.steps[index].id;
            interpreter.reporter.checkpoint().appended.retain(|own| own.step != step);
            trial.taken_back += 1;
        } else {
            trial.left.insert(0, command.words);
        }
    }
}
