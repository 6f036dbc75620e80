//! A task's last run, if it stopped where a person could mend it, and the ways in which she could.

use super::change::better_effect;
use crate::Values;
use lea_core::{Code, Error, Message, Remedy, Result, Step, StopPoint, Target, Task, msg};
use lea_engine::{Resume, Stop};
use lea_store::{Batch, RowKey, RunDetails, RunRow, StoredRun, Vault};

/// These say that a value or a record is wrong, which no change to the task should get round.
const ABOUT_DATA: [Code; 5] =
    [Code::BadFormula, Code::BadValue, Code::CheckFailed, Code::SecretNotTaken, Code::WrongRecord];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    ShowControl,
    ByHand,
    ItWorked,
    Optional,
}

pub struct Stopped {
    pub task: Task,
    pub run: StoredRun,
    /// The step that it stopped at, from 0.
    pub index: usize,
    pub cause: Message,
    pub(super) version: u32,
    pub(super) point: StopPoint,
    /// Its place in a journal, if it was a file's row.
    pub(super) row: Option<(Batch, RowKey)>,
    code: Code,
    details: RunDetails,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::ShowControl, Self::ByHand, Self::ItWorked, Self::Optional];

    /// As a form or a command line gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ShowControl => "show",
            Self::ByHand => "by-hand",
            Self::ItWorked => "worked",
            Self::Optional => "optional",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.name() == name)
    }

    pub fn in_words(self) -> Message {
        match self {
            Self::ShowControl => msg!("Show the right control", "Montrer le bon contrôle"),
            Self::ByHand => msg!("Do the missing steps", "Faire les étapes manquantes"),
            Self::ItWorked => msg!("It worked, go on", "Cela a marché, continuer"),
            Self::Optional => msg!("This step is optional", "Cette étape est facultative"),
        }
    }

    /// When it is the right one, and what then happens.
    pub fn explained(self) -> Message {
        match self {
            Self::ShowControl => msg!(
                "The button or the field has a new name or a new look. You click it, and she uses it from now on.",
                "Le bouton ou le champ a changé de nom ou d'aspect. Vous cliquez dessus, et elle s'en sert désormais."
            ),
            Self::ByHand => msg!(
                "The application asks for something new, such as a field or a confirmation. You do it while she watches, and she adds it to the task.",
                "L'application demande quelque chose de nouveau, comme un champ ou une confirmation. Vous le faites pendant qu'elle regarde, et elle l'ajoute à la tâche."
            ),
            Self::ItWorked => msg!(
                "You have looked, and the step did its work. She learns how to tell that next time.",
                "Vous avez regardé, et l'étape a bien eu lieu. Elle apprend à le reconnaître la prochaine fois."
            ),
            Self::Optional => msg!(
                "Its control is not always there. She leaves the step out whenever it is missing.",
                "Son contrôle n'est pas toujours là. Elle passe l'étape chaque fois qu'il manque."
            ),
        }
    }
}

impl Stopped {
    /// Fails, with the reason, unless the task and its record are still as its last run left them.
    pub fn of(vault: &Vault, task: &str) -> Result<Self> {
        let (task, _) = vault.task(task)?;
        let run = vault.last_run(&task.name)?.ok_or_else(nothing_stopped)?;
        let stop = run.record.stop.clone().ok_or_else(nothing_stopped)?;
        let mut details = vault.run_details(&run)?.unwrap_or_default();
        let (version, point) = details.stop_point.take().ok_or_else(|| {
            let cause = msg!(
                "Showing her something at this point would not mend this stop.",
                "Lui montrer quelque chose à cet endroit ne réglerait pas cet arrêt."
            );
            let next = msg!(
                "Correct the value or the application, or change the task.",
                "Corrigez la valeur ou l'application, ou modifiez la tâche."
            );
            Error::bad_input(Code::CannotRepair, cause, next.and(Remedy::TeachAgain))
        })?;
        let is_current = vault.last_version(&task.name)?.number == version;
        let (index, _) = task.step(point.step).filter(|_| is_current).ok_or_else(|| {
            too_late(msg!("The task has changed since it stopped.", "La tâche a changé depuis son arrêt."))
        })?;
        let row = run.record.row.as_ref().map(|row| place_of(vault, &run, row, index)).transpose()?;
        let code = stop.error_code().unwrap_or(Code::Internal);
        Ok(Self { task, run, index, cause: stop.cause, version, point, row, code, details })
    }

    pub fn step(&self) -> &Step {
        &self.task.steps[self.index]
    }

    /// The likeliest first.
    pub fn ways(&self) -> Vec<Way> {
        let (step, is_sent) = (self.step(), self.point.was_sent);
        let is_missing = !is_sent && step.target.is_some() && Stop::is_lost(self.code);
        let is_last_commit = self.task.steps[self.index + 1..].iter().all(|later| !later.commits);
        let saves = step.commits && (is_last_commit || step.is_named_save() || step.has_saved());
        let fits = |way: &Way| match way {
            Way::ShowControl => is_missing && (step.action.click().is_some() || step.action.fills_in()),
            Way::ByHand => true,
            Way::ItWorked => is_sent && self.code == Code::EffectNotSeen && !step.action.fills_in(),
            Way::Optional => {
                is_missing
                    && self.code == Code::NotFound
                    && !saves
                    && !step.condition.optional
                    && !step.action.is_flow()
            }
        };
        Way::ALL.into_iter().filter(fits).collect()
    }

    /// What "it worked" would teach her to look for.
    pub fn effect_seen(&self) -> Option<Message> {
        better_effect(self).map(|effect| effect.in_words())
    }

    pub(super) fn check(&self, number: u32, way: Way) -> Result<()> {
        if number != self.run.number {
            return Err(too_late(msg!("The task has run again since.", "La tâche a été relancée depuis.")));
        } else if self.ways().contains(&way) {
            return self.resume().check(&self.task);
        }
        let (way, others) = (
            way.in_words(),
            self.ways().iter().map(|own| own.in_words().map(|words| format!("« {words} »"))).collect::<Vec<_>>(),
        );
        let others = Message::join(&others, ", ");
        Err(Error::bad_input(
            Code::CannotRepair,
            msg!("« {way} » does not suit this stop.", "« {way} » ne convient pas à cet arrêt."),
            msg!("Choose among {others}.", "Choisissez parmi {others}."),
        ))
    }

    /// At the step that stopped.
    pub(super) fn resume(&self) -> Resume {
        Resume {
            from: self.point.clone(),
            step: self.index,
            read: self.details.read.clone(),
            asks: false,
            is_unconfirmed: false,
        }
    }

    /// Those that the run was given, secrets aside.
    pub(super) fn values(&self) -> Values {
        self.details.values.iter().filter(|(name, _)| !self.point.omitted.contains(name)).cloned().collect()
    }
}

/// Whether something that a person shows could mend a stop with this code.
pub(crate) fn may_mend(task: &Task, point: &StopPoint, code: Code) -> bool {
    let Some((_, step)) = task.step(point.step).filter(|(index, _)| *index < task.steps.len()) else { return false };
    // Which record is meant is never taken from a click.
    let lacks_record =
        Stop::is_lost(code) && (step.row_parameter().is_some() || step.target.as_ref().is_some_and(Target::is_record));
    Stop::blames_row(code) && !ABOUT_DATA.contains(&code) && !lacks_record
}

fn place_of(vault: &Vault, run: &StoredRun, row: &RunRow, index: usize) -> Result<(Batch, RowKey)> {
    let settled = || {
        too_late(msg!(
            "That row has been settled or corrected since.",
            "Cette ligne a été tranchée ou corrigée depuis."
        ))
    };
    let batch = vault.batch(&run.task, &row.batch)?.ok_or_else(settled)?;
    let (key, _) =
        vault.find_row(&batch, |own| own.run == Some(run.number) && own.code.is_some())?.ok_or_else(settled)?;
    if batch.latest != Some(key) && index > 0 {
        let cause =
            msg!("Léa has cleared that row from the form since.", "Léa a depuis retiré cette ligne du formulaire.");
        let next = msg!(
            "Enter the file again without passing over refused rows, and repair the task where she stops.",
            "Relancez le fichier sans passer les lignes refusées, et réparez la tâche là où elle s'arrête."
        );
        return Err(Error::bad_input(Code::CannotRepair, cause, next));
    }
    Ok((batch, key))
}

fn nothing_stopped() -> Error {
    let cause = msg!(
        "The last run of this task did not stop, so there is nothing to repair.",
        "La dernière exécution de cette tâche ne s'est pas arrêtée : il n'y a rien à réparer."
    );
    Error::bad_input(Code::CannotRepair, cause, msg!("Run it first.", "Lancez-la d'abord."))
}

fn too_late(cause: Message) -> Error {
    Error::bad_input(
        Code::CannotRepair,
        cause,
        msg!("Run it again, and repair it if it stops.", "Relancez-la, et réparez-la si elle s'arrête."),
    )
}
