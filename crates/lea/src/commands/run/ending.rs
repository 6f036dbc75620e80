//! Verifying, keeping and reporting a finished run. Input has been sent by now, so trouble in keeping it is only
//! ever a warning: a failure would invite a second run, and a second invoice.

use super::progress::{Progress, as_object, step_as_json};
use super::verify::verify;
use super::work::Work;
use crate::commands::show::unchecked_remark;
use crate::output::Output;
use crate::warden::log_or_warn;
use lea_console::News;
use lea_core::audit::{Entry, Event};
use lea_core::text::same_name;
use lea_core::{Error, ErrorKind, Message, Method, Result, StepReport, msg};
use lea_engine::{Brake, PreparedTask, Run, Stop};
use lea_store::{Pictures, RunDetails, RunRecord, RunRow, RunStatus, RunStep, RunStop, Vault, files};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Default)]
pub struct Ending {
    pub task: String,
    pub run: Run,
    /// Without secrets.
    pub values: Vec<(String, String)>,
    pub row: Option<RunRow>,
    pub started: i64,
    pub milliseconds: u64,
    /// Whether the `verify` command passed, if one ran.
    pub verified: Option<bool>,
    /// In `lea runs`, once it is kept.
    pub number: Option<u32>,
    /// Where the picture of its stop is: in the vault, and in a file.
    pub is_pictured: bool,
    pub picture_file: Option<PathBuf>,
}

impl Ending {
    /// `more` is the row's other cells, by header.
    pub fn verified(self, work: &Work, more: &[(String, String)]) -> Self {
        self.verified_by(work.verify.as_deref(), &*work.brake, more)
    }

    pub fn verified_by(mut self, command: Option<&str>, brake: &dyn Brake, more: &[(String, String)]) -> Self {
        let Some(command) = command.filter(|_| self.run.stop.is_none()) else { return self };
        let mut values = [&self.values[..], &self.run.read].concat();
        let others = more.iter().filter(|(header, _)| !values.iter().any(|(name, _)| same_name(name, header)));
        values.extend(others.cloned().collect::<Vec<_>>());
        let doubt = verify(command, &as_object(&values), brake).err();
        let (step, changed) =
            (self.run.headway.step, msg!("It may have been saved.", "L'enregistrement a peut-être eu lieu."));
        self.verified = Some(doubt.is_none());
        self.run.stop = doubt.map(|error| Stop { step, error, changed, picture: None });
        self
    }

    /// `script` takes the corrections, for the rows to come.
    pub fn kept(self, work: &Work, script: &mut PreparedTask, progress: Progress) -> Self {
        Self { picture_file: work.order.picture.clone(), ..self }.kept_in(work.vault, work.out, script, progress)
    }

    pub fn kept_in(mut self, vault: &Vault, out: &Output, script: &mut PreparedTask, progress: Progress) -> Self {
        let (mut pictures, remarks) = progress.into_keepsakes();
        let stop = self.run.stop.as_ref();
        let seen = stop.and_then(|stop| Some((stop.step, lea_vision::encode_png(stop.picture.as_ref()?))));
        self.picture_file = self.picture_file.take().zip(seen.as_ref()).and_then(|(path, (_, png))| {
            files::write(&path, png).map(|()| path).inspect_err(|error| out.warn(&error.cause)).ok()
        });
        pictures.extend(seen.filter(|_| vault.settings().pictures != Pictures::None));
        let warn = |Error { cause, .. }: Error| {
            out.warn(&msg!(
                "this run will be missing from `lea runs`. {cause}",
                "cette exécution manquera dans `lea runs`. {cause}"
            ));
        };
        self.number = vault.add_run(&self.task, &self.record(), &self.details(remarks), &pictures).map_err(warn).ok();
        self.is_pictured = self.number.is_some() && stop.is_some_and(|stop| pictures.contains_key(&stop.step));
        self.keep_lessons(vault, out, script);
        let text = match stop.map(|stop| stop.step) {
            Some(step) => msg!("The run stopped at step {step}.", "L'exécution s'est arrêtée à l'étape {step}."),
            None => msg!("The run is done.", "L'exécution est terminée."),
        };
        log_or_warn(vault, &Entry::new(Event::Run, text).about(&self.task), out);
        self
    }

    pub fn report(self, Work { out, .. }: &Work) -> ExitCode {
        let numbers = |fits: fn(&StepReport) -> bool| -> Vec<usize> {
            self.own_steps().filter(|step| fits(step)).map(|step| step.number).collect()
        };
        let left_no_trace = !self.run.headway.committed && self.run.headway.appended.is_empty();
        out.tell(|| News::Ran { run: self.number, left_no_trace });
        let unchecked = numbers(|step| step.unchecked);
        let mut answer = json!({
            "status": RunStatus::Done,
            "name": self.task,
            "run": self.number,
            "steps": self.run.steps.iter().map(step_as_json).collect::<Vec<_>>(),
            "unchecked": unchecked,
            "healed": numbers(|step| step.healed.is_some()),
            "read": as_object(&self.run.read),
            "verified": self.verified,
        });
        unchecked_remark(&unchecked).inspect(|remark| out.say(remark));
        let Some(stop) = &self.run.stop else {
            out.say(&msg!("Done.", "Terminé."));
            out.answer(answer);
            return ExitCode::SUCCESS;
        };
        answer["stop"] = json!({
            "step": stop.step,
            "cause": stop.error.cause.to_string(),
            "next": crate::advice::in_words(&stop.error.next).to_string(),
            "changed": stop.changed.to_string(),
            "picture_kept": self.is_pictured,
            "picture_file": self.picture_file.as_deref().map(Path::to_string_lossy),
        });
        out.fail(&explained(stop, self.picture_hint()), answer)
    }

    pub fn picture_hint(&self) -> Message {
        match (self.picture_file.as_deref().map(files::shown), self.number.filter(|_| self.is_pictured)) {
            (Some(path), _) => msg!("\nWhat Léa saw is in {path}.", "\nCe que Léa a vu est dans {path}."),
            (None, Some(run)) => msg!(
                "\nTo see what Léa saw: lea picture {run} stop.png",
                "\nPour voir ce que Léa a vu : lea picture {run} arret.png"
            ),
            (None, None) => Message::default(),
        }
    }

    fn own_steps(&self) -> impl Iterator<Item = &StepReport> {
        self.run.steps.iter().filter(|step| step.within.is_none())
    }

    pub fn keep_lessons(&self, vault: &Vault, out: &Output, script: &mut PreparedTask) {
        if let Err(Error { cause, .. }) = self.write_lessons(vault, out, script) {
            out.warn(&msg!(
                "what this run learnt was not kept. {cause}",
                "ce que cette exécution a appris n'est pas conservé. {cause}"
            ));
        }
    }

    fn write_lessons(&self, vault: &Vault, out: &Output, script: &mut PreparedTask) -> Result<()> {
        // A batch takes back its own entries, and `lea undo` would leave its journal wrong.
        if let Some(deeds) = self.run.deeds.as_ref().filter(|_| self.row.is_none()) {
            vault.save_undo_log(deeds)?;
        }
        for learnt in &self.run.learnt {
            vault.remember(&learnt.task, &learnt.memories)?;
            let old = script.named(&learnt.task).map(|script| &script.task);
            let Some((old, new)) = old.and_then(|old| Some((old, learnt.corrected(old)?))) else { continue };
            vault.update_task(old, &new)?;
            script.correct(&new);
            out.say(&msg!(
                "The task now knows both appearances of that control. To undo that, remove the `appearances` in `lea edit`.",
                "La tâche connaît maintenant les deux aspects de ce contrôle. Pour l'annuler, retirez les `appearances` dans `lea edit`."
            ));
        }
        Ok(())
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
            corrections: count(|step| step.method == Some(Method::Correction)),
            healed: count(|step| step.healed.is_some()),
            row: self.row.clone(),
        }
    }

    fn details(&self, remarks: Vec<(usize, Message)>) -> RunDetails {
        let step = |report: &StepReport| {
            let StepReport { number, within, words, mark, milliseconds, method, found, healed, .. } = report.clone();
            RunStep { number, within, words, mark, milliseconds, method, found, healed: healed.is_some() }
        };
        let (changed, next) =
            self.run.stop.as_ref().map(|stop| (stop.changed.clone(), stop.error.next.text.clone())).unzip();
        let remedies = self.run.stop.iter().flat_map(|stop| stop.error.next.remedies.clone()).collect();
        let (values, read, steps) =
            (self.values.clone(), self.run.read.clone(), self.run.steps.iter().map(step).collect());
        RunDetails { values, read, steps, remarks, changed, next, remedies }
    }
}

/// The stop's error, with its step and what may already have changed.
pub fn explained(Stop { step, error, changed, .. }: &Stop, picture_hint: Message) -> Error {
    let Error { kind, code, cause, next } = error;
    let next = crate::advice::in_words(next);
    Error {
        // Exit code 2 promises that nothing was sent.
        kind: if *kind == ErrorKind::BadInput { ErrorKind::Stopped } else { *kind },
        code: *code,
        cause: msg!("Stopped at step {step}. {cause}\n{changed}", "Arrêt à l'étape {step}. {cause}\n{changed}"),
        next: msg!("{next}{picture_hint}", "{next}{picture_hint}").into(),
    }
}
