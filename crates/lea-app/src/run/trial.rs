//! Trying a task: a run that ends before it could save, and is not kept among the runs.

use super::{RunOutcome, RunSession};
use crate::App;
use lea_core::audit::{Entry, Event};
use lea_core::{Message, Result, StepStatus, Task, msg};
use lea_engine::{PreparedTask, Trial};

pub(super) fn play(app: App, session: &mut RunSession, prepared: &PreparedTask) -> Result<RunOutcome> {
    let mut outcome =
        session.play(prepared, &msg!("A trial began.", "Un essai a commencé."), &mut session.observer())?;
    let is_elsewhere = has_left_first_screen(&outcome, &prepared.task);
    let may_reset = !prepared.task.reset.is_empty() && outcome.stop().is_none_or(|stop| stop.is_about_row());
    let is_reset = may_reset
        && session.reset_form(prepared, &outcome.run.checkpoint, false).map_err(|error| app.warn(error.cause)).is_ok();
    if is_elsewhere && !is_reset {
        app.warn(msg!(
            "the application is no longer on the task's first screen. Go back there, without saving, before the next run.",
            "l'application n'est plus au premier écran de la tâche. Revenez-y, sans enregistrer, avant la prochaine exécution."
        ));
    }
    outcome.run.stop_point = None;
    app.log_or_warn(
        &Entry::new(Event::Run, msg!("The trial has ended.", "L'essai est terminé.")).about(&prepared.task.name),
    );
    Ok(outcome)
}

/// What it would have done next, and what it has left in the application.
pub fn trial_in_words(Trial { outline, taken_back, left }: &Trial) -> Vec<Message> {
    let next = outline.iter().map(|outline| {
        let (step, words) = (outline.step, &outline.words);
        msg!(
            "Léa stopped short of step {step}, which may save: {words}",
            "Léa s'est arrêtée avant l'étape {step}, qui peut enregistrer : {words}"
        )
    });
    let left = left
        .iter()
        .map(|words| msg!("She could not take this back: {words}", "Elle n'a pas pu annuler ceci : {words}"));
    next.chain([msg!("Entries taken back: {taken_back}.", "Saisies annulées : {taken_back}.")]).chain(left).collect()
}

fn has_left_first_screen(outcome: &RunOutcome, task: &Task) -> bool {
    let done = outcome.own_steps().filter(|report| report.mark == StepStatus::Verified);
    done.filter_map(|report| task.steps.get(report.number - 1))
        .any(|step| !step.action.fills_in() && !step.effects.is_empty())
}

/// The windows as a PNG file, and the control that it would have pressed there.
pub fn outline_picture(trial: &Trial) -> Option<(Vec<u8>, Option<lea_core::Rect>)> {
    let outline = trial.outline.as_ref()?;
    Some((lea_vision::encode_png(outline.picture.as_ref()?), outline.found))
}
