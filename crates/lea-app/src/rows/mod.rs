//! A file's rows, each entered once, as `docs/batches.md` describes.

mod checked;
mod file;
mod history;
mod pace;
mod plan;
mod results;
mod runner;
mod tally;

pub(crate) use checked::{CheckedFile, batch_name};
pub use pace::BatchProgress;
pub use plan::{Plan, Preview, Source};
pub use results::{check_results_file, journal_as_table, write_journal, write_rows};
pub(crate) use runner::{EndedRow, NextRow, RowRunner, RowSource};
pub use tally::Tally;

use crate::run::{self, RunOptions, RunSession};
use crate::{App, Attendance, Event};
use file::FileRows;
use lea_core::{Code, Error, ErrorKind, Remedy, Result, RowStatus, msg};
use lea_engine::PreparedTask;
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
        Self { data, sheet: None, batch: None, key: None, again: false, keep_going: false, results_file: None }
    }
}

/// After an `Err`, no row was started. A later stop is in the outcome.
pub fn enter(app: App, run: &RunOptions, options: &BatchOptions) -> Result<BatchOutcome> {
    let (_span, vault) = (tracing::info_span!("batch", task = run.task).entered(), app.vault);
    let mut prepared = run::load_to_act(app, run)?;
    let name = check_options(options)?;
    let lock = vault.lock_batch(&prepared.task.name, &name)?;
    let mut file = CheckedFile::read(vault, &prepared, (run, options), &name, true)?;
    let plan = plan(&file, &mut prepared)?;
    tracing::info!(total = plan.total, due = plan.due, "file checked");
    app.show(Event::Planned(&plan));

    // Nobody stays beside a batch that was told to pass over what it cannot do.
    let attendance = if options.keep_going { Attendance::Nobody } else { app.frontend.attendance() };
    let (started, stop) = match file.due() {
        0 => Default::default(),
        _ => RunSession::open(app, run, attendance, prepared.clone(), |session, task| {
            file.check_typable(session.desktop())?;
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

/// Checks the whole file, and neither sends nor stores anything.
pub fn preview(vault: &Vault, run: &RunOptions, options: &BatchOptions) -> Result<Preview> {
    let mut prepared = run::load_with_values(vault, run)?;
    let file = CheckedFile::read(vault, &prepared, (run, options), &check_options(options)?, false)?;
    Ok(Preview { plan: plan(&file, &mut prepared)?, first_rows: plan::first_rows(&file, vault)? })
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
