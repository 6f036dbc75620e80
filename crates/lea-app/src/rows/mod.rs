//! A file's rows, each entered once, as `docs/batches.md` describes.

mod asking;
mod checked;
mod columns;
mod earlier;
mod file;
mod fingerprint;
mod history;
mod journal_row;
mod misses;
mod pace;
mod plan;
mod questions;
mod records;
mod resemblance;
mod results;
mod runner;
mod tally;

pub(crate) use asking::read_asking;
pub(crate) use checked::{CheckedFile, Purpose, Reading, batch_name};
pub use columns::{ColumnChoice, Columns, columns};
pub(crate) use journal_row::{JournalRow, enter_one};
pub use journal_row::{correct, enter_corrected};
pub use pace::BatchProgress;
pub use plan::{Plan, Preview, PreviewRow, Source};
pub use results::{check_results_file, journal_as_table, write_journal, write_rows};
pub(crate) use runner::{EndedRow, NextRow, RowRunner, RowSource};
use std::ops::Range;
pub use tally::Tally;

use crate::run::{self, RunOptions, RunSession};
use crate::{App, Attendance, Event, Values, queue};
use file::FileRows;
use lea_core::{Advice, Code, Error, ErrorKind, FileIs, Remedy, Result, RowStatus, msg};
use lea_engine::PreparedTask;
use lea_fleet::Queue;
use lea_store::{Batch, Vault};
use std::path::PathBuf;

#[derive(Clone)]
pub struct BatchOptions {
    pub data: lea_sheets::Source,
    pub sheet: Option<String>,
    /// The name that the rows are remembered under, in the place of the file's.
    pub batch: Option<String>,
    /// The column that tells rows apart, in the place of their values.
    pub key: Option<String>,
    /// Each (parameter, header) that a person paired, though their names differ.
    pub columns: Values,
    /// The answer, should the file resemble an earlier one.
    pub file_is: Option<FileIs>,
    /// Start afresh, and enter again the rows that are done.
    pub again: bool,
    /// Pass over a row that is refused.
    pub keep_going: bool,
    pub results_file: Option<PathBuf>,
}

pub struct BatchOutcome {
    pub task: String,
    pub batch: String,
    pub entered: u64,
    pub skipped: u64,
    /// Of the whole file.
    pub tally: Tally,
    /// If it was written.
    pub results_file: Option<PathBuf>,
    /// Why it stopped short, or that rows are left for a person.
    pub error: Option<Error>,
}

impl BatchOptions {
    pub fn of(data: lea_sheets::Source) -> Self {
        let (sheet, batch, key, columns, file_is) = Default::default();
        Self { data, sheet, batch, key, columns, file_is, again: false, keep_going: false, results_file: None }
    }
}

/// After an `Err`, no row was started. A later stop is in the outcome.
pub fn enter(app: App, run: &RunOptions, options: &BatchOptions) -> Result<BatchOutcome> {
    let (_span, vault) = (tracing::info_span!("batch", task = run.task).entered(), app.vault);
    let mut prepared = run::load_to_act(app, run)?;
    let name = check_options(options)?;
    let lock = vault.lock_batch(&prepared.task.name, &name)?;
    let ((queue, unreachable), run, options) = (shared_queue(), &mut run.clone(), &mut options.clone());
    let reading = Reading { vault, queue: queue.as_ref(), name: &name, purpose: Purpose::Enter };
    let mut file = read_asking(app, &reading, &mut prepared, (run, options))?;
    file.remarks.extend(unreachable);
    drop(queue);
    let plan = plan(&file, &mut prepared)?;
    if !options.columns.is_empty() {
        columns::remember(app, &file, &mut prepared);
    }
    tracing::info!(total = plan.total, due = plan.due, "file checked");
    app.show(Event::Planned(&plan));

    // Nobody stays beside a batch that was told to pass over what it cannot do.
    let attendance = if options.keep_going { Attendance::Nobody } else { app.frontend.attendance() };
    let (started, stop) = match file.due() {
        0 => Default::default(),
        _ => RunSession::open(app, run, attendance, prepared.clone(), |session, task| {
            file.check_typable(session.desktop(), &task.prepared.task)?;
            let mut rows = FileRows::new(app, session.desktop(), (run, options), &mut file, &lock)?;
            let ended = RowRunner { app, session, task }.run(&mut rows);
            rows.close(ended)
        })?,
    };

    let tally = file.skipped.clone().completed(&started, file.spool.count());
    let written =
        options.results_file.iter().try_for_each(|path| results::write_results(path, &file, &prepared, vault));
    let unwritten = written.err().map(|error| {
        app.warn(error.cause.clone());
        Error { kind: ErrorKind::Stopped, ..error.with_next(Remedy::RunAgainForResults) }
    });
    Ok(BatchOutcome {
        task: plan.task,
        batch: plan.batch,
        entered: started.of(RowStatus::Done),
        skipped: file.skipped.total(),
        results_file: options.results_file.clone().filter(|_| unwritten.is_none()),
        error: stop.or(unwritten).or_else(|| tally.needs_a_person().then(|| rows_left(&file.batch, &tally))),
        tally,
    })
}

/// Checks the whole file, and neither sends nor stores anything. `shown` counts among the rows that would be entered.
pub fn preview(vault: &Vault, run: &RunOptions, options: &BatchOptions, shown: Range<usize>) -> Result<Preview> {
    let mut prepared = run::load_with_values(vault, run)?;
    let (name, (queue, unreachable)) = (&check_options(options)?, shared_queue());
    let reading = Reading { vault, queue: queue.as_ref(), name, purpose: Purpose::Preview };
    let mut file = CheckedFile::read(&reading, &prepared, (run, options))?;
    file.remarks.extend(unreachable);
    Ok(Preview { plan: plan(&file, &mut prepared)?, rows: plan::due_rows(&file, &mut prepared, vault, shown)? })
}

/// The queue that this computer is set up for, where others may have pushed the same rows, or why it cannot be read.
fn shared_queue() -> (Option<Queue>, Option<Advice>) {
    match queue::is_configured().then(queue::open).transpose() {
        Ok(queue) => (queue, None),
        Err(Error { cause, .. }) => {
            let remark = msg!(
                "The file is not compared with rows that other computers have queued. {cause}",
                "Le fichier n'est pas comparé aux lignes que d'autres postes ont mises en file. {cause}"
            );
            (None, Some(remark.into()))
        }
    }
}

/// Gives the batch's name.
fn check_options(options: &BatchOptions) -> Result<String> {
    options.results_file.iter().try_for_each(|path| check_results_file(path, Some(&options.data)))?;
    batch_name(options)
}

fn plan(file: &CheckedFile, prepared: &mut PreparedTask) -> Result<Plan> {
    // A parameter with a column needs neither a taught value nor a stored secret.
    if let Some(first) = file.spool.rows().next() {
        prepared.give(&file.binding.values(&first?.cells))?;
    }
    prepared.check()?;
    prepared.varying = file.binding.names().map(str::to_owned).collect();
    Ok(Plan::of(file, prepared))
}

fn rows_left(batch: &Batch, tally: &Tally) -> Error {
    let (refused, uncertain) = (tally.of(RowStatus::Refused), tally.of(RowStatus::Uncertain));
    let cause = msg!(
        "Some rows need a person. Refused: {refused}. Uncertain: {uncertain}.",
        "Des lignes demandent une personne. Refusées : {refused}. Incertaines : {uncertain}."
    );
    Error::stopped(Code::RowsLeft, cause, Remedy::SettleRows { task: batch.task.clone(), batch: batch.name.clone() })
}
