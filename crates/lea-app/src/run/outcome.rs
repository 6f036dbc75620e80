//! A finished run, and saving it. Input has been sent by now, so trouble in saving it is only ever a warning: a
//! failure would invite a second run, and a second invoice.

use super::observer::{Evidence, RunObserver};
use crate::{App, Values};
use lea_core::audit::{Entry, Event};
use lea_core::{Error, ErrorKind, Message, Method, Remedy, Result, StepReport, StopPoint, Task, msg};
use lea_engine::{PreparedTask, Run, Stop, Trial};
use lea_store::{Pictures, RunDetails, RunRecord, RunRow, RunStatus, RunStep, RunStop, Vault, files};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct RunOutcome {
    pub task: String,
    /// Whether the `verify` command passed, if one ran.
    pub verified: Option<bool>,
    /// Among the vault's runs, once it is saved.
    pub number: Option<u32>,
    /// Whether the vault has a picture of its stop.
    pub has_picture: bool,
    pub picture_file: Option<PathBuf>,
    pub(crate) run: Run,
    /// Without secrets.
    pub(crate) values: Values,
    pub(crate) row: Option<RunRow>,
    pub(crate) milliseconds: u64,
    /// It went on after a person had changed the task for it.
    pub(crate) is_repaired: bool,
    is_repairable: bool,
    started: i64,
    evidence: Evidence,
}

impl RunOutcome {
    /// Those of a task that it ran come before the step that ran it.
    pub fn steps(&self) -> &[StepReport] {
        &self.run.steps
    }

    pub fn own_steps(&self) -> impl Iterator<Item = &StepReport> {
        self.run.steps.iter().filter(|step| step.within.is_none())
    }

    /// What it took from the screen.
    pub fn read(&self) -> &[(String, String)] {
        &self.run.read
    }

    /// Its save was sent, and neither the screen nor a `verify` command confirmed it.
    pub fn is_unconfirmed(&self) -> bool {
        self.run.is_unconfirmed() && self.verified.is_none()
    }

    /// Why a check of its task left the record out.
    pub fn skipped(&self) -> Option<&Message> {
        self.run.skipped.as_ref()
    }

    pub fn trial(&self) -> Option<&Trial> {
        self.run.trial.as_ref()
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.run.stop.as_ref()
    }

    /// Why it stopped, with the step, what may already have changed, and where to see what Léa saw.
    pub fn error(&self) -> Option<Error> {
        let mut error = explained(self.stop()?);
        error.next.remedies.extend(
            self.number.filter(|_| self.is_repairable).map(|run| Remedy::Repair { task: self.task.clone(), run }),
        );
        error.next.remedies.extend(match &self.picture_file {
            Some(path) => Some(Remedy::SeePictureFile { path: files::shown(path) }),
            None => self.number.filter(|_| self.has_picture).map(|run| Remedy::SeePicture { run }),
        });
        Some(error)
    }

    /// It ended before it could have saved, or added text to a field.
    pub fn left_no_trace(&self) -> bool {
        !self.run.checkpoint.committed && self.run.checkpoint.appended.is_empty()
    }

    pub(crate) fn begin(task: &str, values: Values) -> Self {
        Self { task: task.to_owned(), values, started: lea_store::now() / 1000, ..Self::default() }
    }

    pub(crate) fn take_evidence(&mut self, observer: RunObserver) {
        self.evidence = observer.into_evidence();
    }

    /// `prepared` takes the corrections, for the rows to come.
    pub(crate) fn save(&mut self, app: App, prepared: &mut PreparedTask, picture_file: Option<&Path>) {
        let Evidence { mut pictures, remarks } = std::mem::take(&mut self.evidence);
        let (vault, stop) = (app.vault, self.run.stop.as_ref());
        let seen = stop.and_then(|stop| Some((stop.step, lea_vision::encode_png(stop.picture.as_ref()?))));
        self.picture_file = picture_file.zip(seen.as_ref()).and_then(|(path, (_, png))| {
            files::write(path, png).map(|()| path.to_owned()).map_err(|error| app.warn(error.cause)).ok()
        });
        pictures.extend(seen.filter(|_| vault.settings().pictures != Pictures::None));
        let warn = |Error { cause, .. }: Error| {
            app.warn(msg!(
                "this run will be missing from the list of runs. {cause}",
                "cette exécution manquera dans la liste des exécutions. {cause}"
            ));
        };
        // A stop holds for the task as this run's corrections have left it.
        self.save_updates(app, prepared);
        let details = RunDetails { stop_point: self.stop_point(vault, &prepared.task), ..self.details(remarks) };
        self.is_repairable = details.stop_point.is_some();
        self.number = vault.add_run(&self.task, &self.record(), &details, &pictures).map_err(warn).ok();
        self.has_picture = self.number.is_some() && stop.is_some_and(|stop| pictures.contains_key(&stop.step));
        let text = match stop.map(|stop| stop.step) {
            Some(step) => msg!("The run stopped at step {step}.", "L'exécution s'est arrêtée à l'étape {step}."),
            None if self.skipped().is_some() => msg!("The record was skipped.", "La fiche a été passée."),
            None => msg!("The run is done.", "L'exécution est terminée."),
        };
        app.log_or_warn(&Entry { run: self.number, ..Entry::new(Event::Run, text).about(&self.task) });
    }

    /// Saves only what the run learnt, and what would undo it.
    pub(crate) fn save_updates(&self, app: App, prepared: &mut PreparedTask) {
        if let Err(Error { cause, .. }) = self.write_updates(app, prepared) {
            app.warn(msg!(
                "what this run learnt was not kept. {cause}",
                "ce que cette exécution a appris n'est pas conservé. {cause}"
            ));
        }
    }

    fn write_updates(&self, app: App, prepared: &mut PreparedTask) -> Result<()> {
        // A batch takes back its own entries, and an undo would leave its journal wrong.
        if let Some(log) = self.run.undo_log.as_ref().filter(|_| self.row.is_none()) {
            app.vault.save_undo_log(log)?;
        }
        for updates in &self.run.updates {
            app.vault.remember(&updates.task, &updates.memories)?;
            let old = prepared.named(&updates.task).map(|prepared| &prepared.task);
            let Some((old, new)) = old.and_then(|old| Some((old, updates.corrected(old)?))) else { continue };
            crate::repair::save(app, old, &new)?;
            prepared.correct(&new);
        }
        Ok(())
    }

    /// With the version that it holds for, if showing something could mend this stop.
    fn stop_point(&self, vault: &Vault, task: &Task) -> Option<(u32, StopPoint)> {
        let point =
            self.run.stop_point.clone().filter(|point| {
                self.stop().is_some_and(|stop| crate::repair::may_mend(task, point, stop.error.code))
            })?;
        (vault.task(&task.name).ok()?.0 == *task).then_some((vault.last_version(&task.name).ok()?.number, point))
    }

    fn record(&self) -> RunRecord {
        let stop = self.run.stop.as_ref();
        let count = |fits: fn(&StepReport) -> bool| self.run.steps.iter().filter(|step| fits(step)).count() as u32;
        RunRecord {
            started: self.started,
            status: match stop.map(|stop| stop.error.kind) {
                None => RunStatus::Done,
                Some(ErrorKind::Internal) => RunStatus::Failed,
                Some(ErrorKind::Interrupted) => RunStatus::Interrupted,
                Some(ErrorKind::Stopped | ErrorKind::BadInput) => RunStatus::Stopped,
            },
            marks: self.own_steps().map(|step| step.mark).collect(),
            stop: stop.map(|Stop { step, error, .. }| RunStop {
                step: *step,
                code: error.code.to_string(),
                cause: error.cause.clone(),
            }),
            milliseconds: Some(self.milliseconds),
            corrections: count(|step| step.method == Some(Method::Correction)) + u32::from(self.is_repaired),
            healed: count(|step| step.healed.is_some()),
            row: self.row.clone(),
        }
    }

    fn details(&self, remarks: Vec<(usize, Message)>) -> RunDetails {
        let step = |report: &StepReport| {
            let StepReport { number, within, words, mark, milliseconds, timeline, method, found, healed, .. } =
                report.clone();
            RunStep { number, within, words, mark, milliseconds, timeline, method, found, healed: healed.is_some() }
        };
        let (changed, next) =
            self.run.stop.as_ref().map(|stop| (stop.changed.clone(), stop.error.next.text.clone())).unzip();
        let remedies = self.run.stop.iter().flat_map(|stop| stop.error.next.remedies.clone()).collect();
        let (values, read, steps) =
            (self.values.clone(), self.run.read.clone(), self.run.steps.iter().map(step).collect());
        RunDetails { values, read, steps, remarks, changed, next, remedies, stop_point: None }
    }
}

/// The stop's error, with its step and what may already have changed.
pub(crate) fn explained(Stop { step, error, changed, .. }: &Stop) -> Error {
    let cause = &error.cause;
    Error {
        // Bad input promises that nothing was sent.
        kind: if error.kind == ErrorKind::BadInput { ErrorKind::Stopped } else { error.kind },
        cause: msg!("Stopped at step {step}. {cause}\n{changed}", "Arrêt à l'étape {step}. {cause}\n{changed}"),
        ..error.clone()
    }
}
