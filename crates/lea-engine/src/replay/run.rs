//! What one run of a task did.

use super::location_cache::{ShownControl, Targets};
use super::trial::Trial;
use crate::driver::{StepError, error};
use lea_core::{
    Checkpoint, Code, Effect, Error, Image, Leftovers, LocationCache, Message, Step, StepReport, StepStatus, StopPoint,
    Target, Task, UndoLog, msg,
};

/// The codes of the stops that one row's values or record can cause, so that the next row may fare better.
const ABOUT_ROW: [Code; 12] = [
    Code::BadFormula,
    Code::CheckFailed,
    Code::BadValue,
    Code::Contradicted,
    Code::DialogReturns,
    Code::Disabled,
    Code::EffectNotSeen,
    Code::NotRead,
    Code::SecretNotTaken,
    Code::UnexpectedDialog,
    Code::WrongRecord,
    Code::WrongValue,
];

#[derive(Default)]
pub struct Run {
    /// Those of a task that it ran come before the step that ran it.
    pub steps: Vec<StepReport>,
    pub stop: Option<Stop>,
    /// Why a check of its task left the record out.
    pub skipped: Option<Message>,
    /// Each (parameter, value) that it took from the screen.
    pub read: Vec<(String, String)>,
    pub checkpoint: Checkpoint,
    /// Unless it stopped in a task that it runs, or could not see the windows.
    pub stop_point: Option<StopPoint>,
    /// For a trial: how it ended.
    pub trial: Option<Trial>,
    /// What it left in the form, if it stopped.
    pub leftovers: Leftovers,
    pub updates: Vec<TaskUpdates>,
    /// Its last actions, if it sent any input.
    pub undo_log: Option<UndoLog>,
    /// The numbers of the steps that sent input, each with whether it may have saved.
    sent: Vec<(usize, bool)>,
    saving: Saving,
    pub(super) picture: Option<Image>,
}

/// What is known of the saving of the values that were entered.
#[derive(Default)]
struct Saving {
    has_values: bool,
    /// Some were entered since a step last showed a save.
    is_pending: bool,
    /// How many steps may have saved them, and did not say no.
    count: usize,
    /// One has, with nothing to show for it then or since.
    is_unconfirmed: bool,
}

pub struct Stop {
    /// Counted from 1.
    pub step: usize,
    pub error: Error,
    /// What the run may already have changed.
    pub changed: Message,
    pub picture: Option<Image>,
}

/// What a run has to keep for one task.
pub struct TaskUpdates {
    pub task: String,
    /// By [`Task::memory_key`].
    pub memories: Vec<(String, LocationCache)>,
    shown: Vec<ShownControl>,
}

impl Stop {
    pub fn is_about_row(&self) -> bool {
        Self::blames_row(self.error.code)
    }

    pub fn blames_row(code: Code) -> bool {
        error::is_lost(code) || ABOUT_ROW.contains(&code)
    }

    /// What the step was to act on could not be told on the screen.
    pub fn is_lost(code: Code) -> bool {
        error::is_lost(code)
    }

    pub fn was_taken_over(&self) -> bool {
        self.error.code == Code::TakenOver
    }
}

impl TaskUpdates {
    pub(super) fn of(task: &Task, targets: &mut Targets, error: Option<&StepError>) -> Self {
        // A wrong value or an error message may come of a click on the wrong control.
        let went_wrong = error.is_some_and(|error| matches!(error.code(), Code::WrongValue | Code::Contradicted));
        let shown = if went_wrong { Vec::new() } else { targets.shown() };
        Self { task: task.name.clone(), memories: targets.take_changed(), shown }
    }

    /// `task` with the appearances that a person showed, if there are any.
    pub fn corrected(&self, task: &Task) -> Option<Task> {
        let mut corrected = (!self.shown.is_empty()).then(|| task.clone())?;
        for ShownControl { step, look, replaces } in &self.shown {
            let target = corrected.steps.iter_mut().chain(&mut corrected.reset).nth(*step)?.target.as_mut()?;
            if *replaces { *target = target.replaced_by(look.clone()) } else { target.add_appearance(look.clone()) }
        }
        Some(corrected)
    }
}

impl Run {
    /// It takes up a record that an earlier run began.
    pub(super) fn resumed(checkpoint: Checkpoint, is_unconfirmed: bool) -> Self {
        Self {
            checkpoint,
            saving: Saving { has_values: true, is_pending: true, count: 0, is_unconfirmed },
            ..Self::default()
        }
    }

    pub(super) fn stop_with(&mut self, StepError { status, error, .. }: StepError) {
        // An error may come just after the last step was judged.
        self.steps
            .last_mut()
            .filter(|last| last.number == self.checkpoint.step)
            .into_iter()
            .for_each(|last| last.mark = status);
        self.stop = Some(Stop {
            step: self.checkpoint.step,
            error,
            changed: self.what_changed(),
            picture: self.picture.take(),
        });
    }

    /// The application itself said no, and no step can have saved.
    pub fn was_declined(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.error.code == Code::Contradicted)
            && self.saving.count == 0
            && self.steps.last().is_some_and(|last| last.mark == StepStatus::Failed)
    }

    /// Its save was sent, and the demonstration had shown no way to tell whether that works.
    pub fn is_unconfirmed(&self) -> bool {
        self.saving.is_unconfirmed
    }

    /// Step `number`, or `step` of a task that it runs, has sent input. A login saves nothing of the record.
    pub(super) fn note_sent(
        &mut self,
        number: usize,
        (step, may_save): (&Step, bool),
        mark: StepStatus,
        is_login: bool,
    ) {
        self.sent.push((number, may_save));
        let saving = &mut self.saving;
        let is_on_a_row = step.target.as_ref().is_some_and(Target::is_record);
        let is_value = (step.action.parameter().is_some() || is_on_a_row) && !is_login;
        (saving.has_values, saving.is_pending) = (saving.has_values || is_value, saving.is_pending || is_value);

        if !may_save || is_login || !saving.has_values || mark == StepStatus::Failed {
            return;
        }
        let is_titled = step.effects.iter().any(|effect| matches!(effect, Effect::Retitled { .. }));
        match mark {
            StepStatus::Unverified => saving.is_unconfirmed |= saving.is_pending,
            // The Enter that added a tag may have saved, but Save itself has now been seen to work.
            _ if step.has_saved() || is_titled || step.is_named_save() => {
                (saving.is_unconfirmed, saving.is_pending) = (false, false)
            }
            _ => {}
        }
        saving.count += 1;
    }

    /// No further step is to be done, though none has failed.
    pub(super) fn has_ended(&self) -> bool {
        self.skipped.is_some() || self.trial.as_ref().is_some_and(|trial| trial.outline.is_some())
    }

    pub fn has_sent(&self) -> bool {
        !self.sent.is_empty()
    }

    pub(super) fn is_untouched(&self) -> bool {
        self.steps.iter().all(|step| step.mark == StepStatus::Skipped)
    }

    fn what_changed(&self) -> Message {
        let committing = self.sent.iter().filter(|(_, commits)| *commits).map(|(number, _)| *number);
        let committing: Vec<String> =
            std::collections::BTreeSet::from_iter(committing).iter().map(usize::to_string).collect();
        let numbers = committing.join(", ");
        match committing.len() {
            0 if self.checkpoint.committed => {
                msg!("The application may have saved something.", "L'application a pu enregistrer quelque chose.")
            }
            _ if self.sent.is_empty() => msg!("Nothing was changed.", "Rien n'a été modifié."),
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
}
