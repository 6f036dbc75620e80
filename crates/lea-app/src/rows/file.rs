//! A checked file as a source of rows, with each one's progress in the vault's journal.

use super::checked::CheckedFile;
use super::misses::Misses;
use super::pace::Pace;
use super::runner::{EndedRow, NextRow, RowSource};
use super::{BatchOptions, Tally};
use crate::run::{RunOptions, RunnableTask};
use crate::{App, Event, Values};
use lea_core::{Error, ErrorKind, Message, Remedy, Result, Row, RowStatus, msg};
use lea_desktop::Desktop;
use lea_store::{Batch, BatchLock, RowKey, RunRow, SpooledRow};
use std::time::Instant;

/// With `keep_going`. So many failures one after another are not the rows' fault.
const MOST_IN_A_ROW: u32 = 10;

pub(super) struct FileRows<'f> {
    app: App<'f>,
    desktop: &'f dyn Desktop,
    options: (&'f RunOptions, &'f BatchOptions),
    file: &'f mut CheckedFile,
    lock: &'f BatchLock,
    /// The batch of this task that ran last, and so may have left the form as it is. `None` once a row has begun.
    earlier: Option<Batch>,
    last_row: Option<Row>,
    current: Option<(SpooledRow, Instant)>,
    pace: Pace,
    failures_in_a_row: u32,
    misses: Misses,
    /// The values that the last row's corrections took the place of, and that the next one needs again.
    replaced: Values,
    tally: Tally,
}

impl<'f> FileRows<'f> {
    pub fn new(
        app: App<'f>,
        desktop: &'f dyn Desktop,
        options: (&'f RunOptions, &'f BatchOptions),
        file: &'f mut CheckedFile,
        lock: &'f BatchLock,
    ) -> Result<Self> {
        let earlier = app.vault.batches(Some(&file.batch.task))?.into_iter().next();
        let last_row = earlier.as_ref().and_then(|batch| Some(app.vault.batch_row(batch, batch.latest?)));
        let (last_row, pace, tally) = (last_row.transpose()?.flatten(), Pace::new(file.due()), Tally::default());
        file.batch.latest = None;
        Ok(Self {
            app,
            desktop,
            options,
            file,
            lock,
            earlier,
            last_row,
            current: None,
            pace,
            failures_in_a_row: 0,
            misses: Misses::default(),
            replaced: Vec::new(),
            tally,
        })
    }

    /// Gives what became of the rows that were started, and why the loop stopped short. After an `Err`, none was.
    pub fn close(mut self, ended: Result<()>) -> Result<(Tally, Option<Error>)> {
        let at_fault = self.misses.close();
        let ended = ended.and(self.refuse(at_fault)).and_then(|()| {
            self.file.batch.is_repeating &= self.tally.needs_a_person() || self.file.skipped.needs_a_person();
            self.app.vault.save_batch(&mut self.file.batch)
        });
        match ended {
            Err(error) if self.tally.total() == 0 => Err(error),
            Err(error) if error.kind == ErrorKind::BadInput => {
                Ok((self.tally, Some(Error { kind: ErrorKind::Stopped, ..error })))
            }
            ended => Ok((self.tally, ended.err())),
        }
    }

    fn current(&self) -> Result<&(SpooledRow, Instant)> {
        self.current.as_ref().ok_or_else(|| Error::internal("no row has begun"))
    }

    /// A batch is created, and the one that it replaces erased or renamed, only when its first input is about to leave.
    fn write(&mut self, row: &Row, must_sync: bool) -> Result<()> {
        let (vault, key) = (self.app.vault, self.current()?.0.key);
        if !self.file.is_journalled {
            match (self.file.replaced.take(), &self.file.name_for_earlier) {
                (Some(replaced), Some(name)) => vault.rename_batch(&replaced, name)?,
                (Some(replaced), None) => vault.forget_batch(&replaced, self.lock)?,
                (None, _) => {}
            }
            self.file.write_journal(vault)?;
        }
        vault.journal(&mut self.file.batch, key, row, must_sync)
    }

    /// For rows that were left pending until it was known whose fault their stop was.
    fn refuse(&mut self, rows: Vec<(RowKey, Row)>) -> Result<()> {
        rows.iter().for_each(|_| self.tally.change(RowStatus::Pending, RowStatus::Refused));
        if rows.is_empty() { Ok(()) } else { self.app.vault.save_rows(&mut self.file.batch, rows.into_iter().map(Ok)) }
    }

    /// The journal still has the row as it was before its last input.
    fn unwritten(&self, row: &Row, error: Error) -> Error {
        let (line, status, cause) = (row.line.unwrap_or_default(), row.status.in_words(), &error.cause);
        if row.is_due() {
            return error;
        }
        let Batch { task, name: batch, .. } = self.file.batch.clone();
        Error {
            cause: msg!(
                "Line {line} is {status}, but Léa could not note that. {cause}",
                "La ligne {line} est {status}, mais Léa n'a pas pu le noter. {cause}"
            ),
            next: error.next.and(Remedy::ResumeBatch { task, batch, line, retries_row: false }),
            ..error
        }
    }

    fn stopped_at(&self, row: &Row, error: Error) -> Error {
        let (line, failures, cause) = (row.line.unwrap_or_default(), self.failures_in_a_row, &error.cause);
        let streak = match failures >= MOST_IN_A_ROW {
            true => msg!("{failures} rows in a row did not go in. ", "{failures} lignes de suite n'ont pas abouti. "),
            false => Message::default(),
        };
        let Batch { task, name: batch, .. } = self.file.batch.clone();
        Error {
            cause: msg!("{streak}Line {line}. {cause}", "{streak}Ligne {line}. {cause}"),
            next: error.next.and(Remedy::ResumeBatch { task, batch, line, retries_row: row.is_due() }),
            ..error
        }
    }
}

impl RowSource for FileRows<'_> {
    fn last_row(&mut self) -> Result<Option<Row>> {
        Ok(self.last_row.take())
    }

    fn form_was_reset(&mut self) -> Result<()> {
        let batch = self.earlier.as_mut().unwrap_or(&mut self.file.batch);
        batch.latest = None;
        self.app.vault.save_batch(batch)
    }

    fn next_row(&mut self) -> Result<Option<NextRow>> {
        self.earlier = None;
        let mut line = self.current.as_ref().map_or(0, |(spooled, _)| spooled.line);
        while let Some(spooled) = self.file.spool.after(line)? {
            line = spooled.line;
            let earlier = self.file.journalled(spooled.key, self.app.vault)?;
            if !earlier.is_due() {
                continue;
            }
            let (batch, cells) = (&self.file.batch.name, self.file.open_cells(&spooled.cells));
            let opening = msg!(
                "A run began, for line {line} of « {batch} ».",
                "Une exécution a commencé, pour la ligne {line} de « {batch} »."
            );
            self.current = Some((spooled, self.desktop.now()));
            let row = Row {
                line: Some(line),
                status: RowStatus::Running,
                values: earlier.values,
                corrected: earlier.corrected,
                ..Row::default()
            };
            return Ok(Some(NextRow { row, cells, opening }));
        }
        Ok(None)
    }

    fn load(&mut self, task: &mut RunnableTask, row: &mut Row) -> Result<()> {
        task.prepared.give(&std::mem::take(&mut self.replaced))?;
        task.prepared.give(&self.file.binding.values(&self.current()?.0.cells))?;
        self.replaced = task.prepared.shown();
        let correction =
            |(name, value): &(String, String)| Some((name.clone(), row.correction(name, value)?.to_owned()));
        let corrections: Values = self.replaced.iter().filter_map(correction).collect();
        self.replaced.retain(|(name, _)| corrections.iter().any(|(own, _)| own == name));
        row.corrected = self.replaced.clone();
        task.prepared.give(&corrections)
    }

    fn checkpoint(&mut self, row: &Row, is_first_commit: bool) -> Result<()> {
        self.write(row, is_first_commit)
    }

    fn finish(&mut self, ended: EndedRow, task: &mut RunnableTask) -> Result<()> {
        // Every cell was checked beforehand, so what keeps one row from beginning would keep them all.
        let EndedRow { mut row, outcome, obstacle, needs_reset, lacks_control } = ended;
        let (mut outcome, (run_options, batch_options)) = (outcome?, self.options);
        if lacks_control && row.status == RowStatus::Refused {
            row.status = RowStatus::Pending;
        }
        self.tally.count(row.status);
        // First the journal, so that a kill leaves as few rows uncertain as can be.
        let written = self.write(&row, false);
        outcome.row = Some(RunRow { batch: self.file.batch.name.clone(), line: row.line.unwrap_or_default() });
        outcome.save(self.app, &mut task.prepared, run_options.picture_file.as_deref());
        row.run = outcome.number;
        written.map_err(|error| self.unwritten(&row, error))?;
        self.write(&row, false)?;
        let at_fault = self.misses.add(self.current()?.0.key, &row, lacks_control);
        self.refuse(at_fault)?;
        if needs_reset {
            self.last_row = Some(row.clone());
        } else if row.status != RowStatus::Done && row.verified.is_none() {
            self.form_was_reset()?;
        }
        let progress = self.pace.advance(self.desktop.since(self.current()?.1));
        self.app.show(Event::FileRowEnded { row: &row, progress });

        let Some(error) = outcome.error() else {
            self.failures_in_a_row = 0;
            return Ok(());
        };
        self.failures_in_a_row += 1;
        let is_passable = obstacle.is_none()
            && !self.misses.blames_application(progress.done >= progress.total)
            && outcome.stop().is_some_and(|stop| stop.error.kind == ErrorKind::Stopped);
        if batch_options.keep_going && is_passable && self.failures_in_a_row < MOST_IN_A_ROW {
            return Ok(());
        }
        Err(self.stopped_at(&row, error))
    }
}
