//! The step loop: look, find, guard, send, verify. Looking is retried; acting never is.

pub(crate) mod aim;
mod answer;
pub(crate) mod choice;
mod correction;
pub(crate) mod cue;
mod deeds;
pub(crate) mod door;
pub(crate) mod entry;
mod free_typing;
mod guards;
pub(crate) mod halt;
mod journal;
mod lookout;
pub(crate) mod memory;
pub(crate) mod pace;
mod person;
mod pointer;
mod prepare;
pub(crate) mod read_back;
pub(crate) mod refusal;
pub(crate) mod rows;
mod scroll;
mod setup;
pub(crate) mod stage;
mod steps;
mod survey;
mod toggle;
mod tree;
mod undo;
mod verify;
pub(crate) mod vigil;

pub(crate) use guards::enters_a_value;
pub use halt::usable;
pub use memory::Recall;
pub use setup::{Brake, Observer, Setup, Warden};
pub use undo::undo;
pub(crate) use vigil::STOP_KEYS;

use crate::scene::Family;
use crate::values::Values;
use crate::windows::NamedWindow;
use halt::Halt;
use lea_core::audit::Event;
use lea_core::{Deeds, Error, Image, Mark, Memory, Message, Result, StepReport, Task, msg};
use memory::Recollections;
use prepare::{check_values, resolve};
use stage::{Scenery, Stage};
use vigil::Vigil;

pub struct Run {
    pub steps: Vec<StepReport>,
    pub stop: Option<Stop>,
    /// What is now remembered, by [`Task::memory_key`].
    pub memories: Vec<(String, Memory)>,
    /// The task with the appearances that a person showed.
    pub corrected: Option<Task>,
    /// Its last actions, if it sent any input.
    pub deeds: Option<Deeds>,
}

pub struct Stop {
    /// Counted from 1.
    pub step: usize,
    pub error: Error,
    /// What the run may already have changed.
    pub changed: Message,
    pub picture: Option<Image>,
}

/// Replays `task`. `windows` stand in for the task's own, in order. After an `Err`, nothing was sent.
pub fn run(
    setup: &Setup,
    task: &Task,
    values: &Values,
    windows: &[NamedWindow],
    observer: &mut dyn Observer,
) -> Result<Run> {
    let desktop = setup.desktop;
    setup.brake.check()?;
    let _lock = desktop.lock_input()?;
    let bound = values.fill_hints(task);
    let family = Family::new(desktop, resolve(desktop, &bound, windows, observer)?)?;
    family.at_start().iter().try_for_each(|window| setup.warden.allows(window))?;
    check_values(desktop, task, values)?;
    let vigil = Vigil::start(desktop, &setup.brake)?;
    let (scenery, memory) = (Scenery::of(task, family, desktop)?, Recollections::load(task, setup.recall));
    let mut stage = Stage::new(setup, &vigil, &bound, values, scenery, memory, observer);
    let mut steps = Vec::new();
    let stop = stage.play(&mut steps).err().map(|Halt { mark, error }| {
        stage.note(Event::Refusal, error.cause.clone(), Some(error.code));
        steps.last_mut().into_iter().for_each(|last| last.mark = mark);
        Stop {
            step: steps.len(),
            error,
            changed: what_changed(task, &steps, stage.step_was_sent),
            picture: stage.picture(),
        }
    });
    // A wrong value or an error message may come of a click on the wrong control.
    let went_wrong = stop.as_ref().is_some_and(|stop| [halt::WRONG_VALUE, "contradicted"].contains(&stop.error.code));
    let corrected = (!stage.corrections.is_empty() && !went_wrong).then(|| {
        let mut corrected = task.clone();
        for (step, played) in corrected.steps.iter_mut().zip(&bound.steps) {
            let shown = stage.corrections.iter().rev().filter(|(taught, _)| played.target.as_ref() == Some(taught));
            for (_, now) in shown {
                step.target.iter_mut().for_each(|target| target.add_appearance(now.appearances[0].clone()));
            }
        }
        corrected
    });
    Ok(Run { steps, stop, deeds: stage.deeds(), memories: stage.memory.into_changed(), corrected })
}

fn what_changed(task: &Task, reports: &[StepReport], last_was_sent: bool) -> Message {
    let is_last = |report: &StepReport| report.number == reports.len();
    let sent: Vec<&StepReport> = reports
        .iter()
        .filter(|report| if is_last(report) { last_was_sent } else { report.mark != Mark::Already })
        .collect();
    let committing: Vec<String> = sent
        .iter()
        .filter(|report| task.steps[report.number - 1].commits)
        .map(|report| report.number.to_string())
        .collect();
    let numbers = committing.join(", ");
    match committing.len() {
        _ if sent.is_empty() => msg!("Nothing was changed.", "Rien n'a été modifié."),
        0 => msg!(
            "The window may be partly filled in; no step that saves or sends was reached.",
            "La fenêtre est peut-être remplie en partie ; aucune étape qui enregistre ou envoie n'a été atteinte."
        ),
        1 => msg!(
            "Step {numbers} was sent, and may have saved or sent something.",
            "L'étape {numbers} a été exécutée, et a pu enregistrer ou envoyer quelque chose."
        ),
        _ => msg!(
            "Steps {numbers} were sent, and may have saved or sent something.",
            "Les étapes {numbers} ont été exécutées, et ont pu enregistrer ou envoyer quelque chose."
        ),
    }
}
