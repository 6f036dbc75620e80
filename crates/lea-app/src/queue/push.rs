//! Checking a file as a local batch would, and queueing its rows with their task.

use super::version::bundle;
use crate::rows::{BatchOptions, CheckedFile, batch_name};
use crate::run::{self, RunOptions};
use crate::{App, Event};
use lea_core::audit::{self, Entry};
use lea_core::text::one_line;
use lea_core::{Message, ParameterKind, Remedy, Result, Row, msg};
use lea_engine::{PreparedTask, ValueSource};
use lea_fleet::{Batch, NewRow, Pushed, Queue};
use lea_store::SpooledRow;

pub struct PushOutcome {
    pub task: String,
    pub batch: String,
    pub total: u64,
    pub added: u64,
    /// The rows that the queue already had, and how many of those took the task's present version.
    pub known: u64,
    pub updated: u64,
}

impl PushOutcome {
    pub fn in_words(&self) -> Message {
        let (Self { added, known, updated, .. }, name) = (self, one_line(&self.batch));
        msg!(
            "Batch « {name} »: {added} rows queued, and {known} that the queue already had, of which {updated} were brought up to date.",
            "Lot « {name} » : {added} lignes mises en file, et {known} qui y étaient déjà, dont {updated} mises à jour."
        )
    }
}

/// `open_queue` is called only once the file is found good. A silent worker keeps its row for `lease_seconds`.
pub fn push(
    app: App,
    (run, options): (&RunOptions, &BatchOptions),
    lease_seconds: u64,
    open_queue: impl FnOnce() -> Result<Queue>,
) -> Result<PushOutcome> {
    let (_span, vault) = (tracing::info_span!("push", task = run.task).entered(), app.vault);
    let (mut prepared, name) = (run::load_with_values(vault, run)?, batch_name(options)?);
    // The rows must not be entered here meanwhile.
    let _lock = vault.lock_batch(&prepared.task.name, &name)?;
    let file = CheckedFile::read(vault, &prepared, (run, options), &name, false)?;
    file.remarks.iter().for_each(|remark| app.warn(remark.clone()));
    warn_of_what_stays(app, &file, &prepared);
    let varying = file.binding.open_feeds().map(|(name, _)| name.to_owned()).collect();
    let bundle = bundle(&prepared, varying, run::verify_command(app, run, &prepared.task)?)?;

    let (queue, task) = (open_queue()?, prepared.task.name.clone());
    let (columns, has_key) = (file.batch.columns.clone(), file.batch.has_key);
    let batch =
        queue.batch(&task, &name)?.unwrap_or(Batch { task, name, columns, has_key, lease_seconds, ..Batch::default() });
    file.check_columns(&batch.columns, batch.has_key, options.key.as_deref())?;
    let new_row = |spooled: Result<SpooledRow>| {
        let SpooledRow { line, key, cells } = spooled?;
        prepared.give(&file.binding.values(&cells))?;
        prepared.check()?;
        // What a local run has done with the same batch stays done.
        let settled = Some(file.journalled(key, vault)?).filter(|row| !row.is_due()).unwrap_or_default();
        Ok(NewRow {
            identity: file.lasting_identity(&batch.columns, batch.has_key, &cells),
            row: Row { line: Some(line), values: prepared.shown(), run: None, ..settled },
            cells: file.open_cells(&cells),
        })
    };
    let total = file.spool.count();
    let Pushed { added, known, updated } =
        queue.push(batch.clone(), &bundle, file.spool.rows().map(new_row), &mut |done| {
            app.show(Event::Pushing { done, total });
            Ok(())
        })?;
    tracing::info!(total, added, known, updated, "pushed");
    let outcome = PushOutcome { task: batch.task, batch: batch.name, total, added, known, updated };
    app.log_or_warn(&Entry::new(audit::Event::Task, outcome.in_words()).about(&outcome.task));
    Ok(outcome)
}

fn warn_of_what_stays(app: App, file: &CheckedFile, prepared: &PreparedTask) {
    let is_secret = |name: &str| prepared.parameter(name).is_some_and(|own| own.kind == ParameterKind::Secret);
    let given = file.binding.origins.iter().filter(|(name, origin)| is_secret(name) && *origin != ValueSource::Secret);
    for name in given.map(|(name, _)| one_line(name)) {
        app.warn(msg!(
            "« {name} » is a secret, and does not travel. Each worker uses its own.",
            "« {name} » est un secret, et ne voyage pas. Chaque poste utilise le sien."
        ));
    }
    let lacks_approval =
        |own: &&PreparedTask| own.task.hazardous_steps().iter().any(|step| !own.approved.contains(step));
    for own in prepared.all().into_iter().filter(lacks_approval) {
        let warning = msg!(
            "a step that pays, sends or destroys is not approved, so no worker will do it.",
            "une étape qui paie, envoie ou détruit n'est pas approuvée : aucun poste ne la fera."
        );
        app.warn(warning.and(Remedy::ApproveAndPushAgain { task: own.task.name.clone() }));
    }
}
