//! Going through a batch's rows, with each one's progress in the journal before each input.

use super::plan::{Plan, rows_command};
use super::tally::Tally;
use super::{journalled, row_as_json};
use crate::commands::run::{Bar, Ending, Work, explained};
use lea_console::News;
use lea_core::{Checkpoint, Code, Error, ErrorKind, Message, Result, Row, RowStatus, StepStatus, msg};
use lea_engine::{PreparedTask, Stop};
use lea_store::{Batch, BatchLock, RowKey, RunRow, SpooledRow, Vault};
use std::cell::RefCell;
use std::time::Instant;

/// With `--keep-going`. So many failures one after another are not the rows' fault.
const MOST_IN_A_ROW: u32 = 10;

pub struct Entering<'a> {
    plan: &'a mut Plan,
    lock: &'a BatchLock,
    tally: Tally,
}

impl<'a> Entering<'a> {
    pub fn new(plan: &'a mut Plan, lock: &'a BatchLock) -> Self {
        Self { plan, lock, tally: Tally::default() }
    }

    /// Gives what became of the rows that it started, and why it stopped short. After an `Err`, it started none.
    pub fn go_through(mut self, work: &mut Work, script: &mut PreparedTask) -> Result<(Tally, Option<Error>)> {
        let mut bar = Bar::new(self.plan.due(), !work.out.is_json());
        let ended = self.enter_all(work, script, &mut bar);
        bar.erase();
        match ended {
            Err(error) if self.tally.total() == 0 => Err(error),
            Err(error) if error.kind == ErrorKind::BadInput => {
                Ok((self.tally, Some(Error { kind: ErrorKind::Stopped, ..error })))
            }
            ended => Ok((self.tally, ended.err())),
        }
    }

    fn enter_all(&mut self, work: &mut Work, script: &mut PreparedTask, bar: &mut Bar) -> Result<()> {
        let (vault, mut failures, mut last) = (work.vault, 0, 0);
        // The form may have been left by another batch of this task.
        if let Some(mut latest) = vault.batches(Some(&script.task.name))?.into_iter().next() {
            tidy(work, script, &mut latest, bar)?;
        }
        self.plan.batch.latest = None;
        while let Some(listed) = self.plan.spool.after(last)? {
            last = listed.line;
            if !journalled(self.plan, listed.key, vault)?.is_due() {
                continue;
            }
            bar.draw();
            let start = Instant::now();
            let (row, ending) = self.enter_row(work, script, &listed, bar)?;
            bar.advance(start.elapsed());
            self.tally.count(row.status);
            tell(&row, bar, work);
            let Some(stop) = &ending.run.stop else {
                failures = 0;
                continue;
            };
            failures += 1;
            if !(work.order.keep_going && is_passable(stop) && failures < MOST_IN_A_ROW) {
                return Err(self.stopped_at(&row, stop, ending.picture_hint(), failures));
            }
            tidy(work, script, &mut self.plan.batch, bar)?;
        }
        self.plan.batch.is_repeating &= self.tally.needs_a_person() || self.plan.skipped.needs_a_person();
        vault.save_batch(&mut self.plan.batch)
    }

    fn enter_row(
        &mut self,
        work: &mut Work,
        script: &mut PreparedTask,
        listed: &SpooledRow,
        bar: &Bar,
    ) -> Result<(Row, Ending)> {
        let (vault, key) = (work.vault, listed.key);
        script.give(&self.plan.mapping.values(&listed.cells))?;
        let cells: Vec<_> =
            self.plan.open_columns().map(|(at, name)| (name.clone(), listed.cells[at].clone())).collect();
        let started =
            Row { line: Some(listed.line), values: script.shown(), status: RowStatus::Running, ..Row::default() };
        let place = RunRow { batch: self.plan.batch.name.clone(), line: listed.line };

        let (this, was_committed) = (RefCell::new(self), std::cell::Cell::new(false));
        let journal = |headway: &Checkpoint| {
            // Only the first word that it may be saved must outlast a power cut.
            let must_sync = headway.committed && !was_committed.get();
            this.borrow_mut().write(vault, key, &Row { headway: headway.clone(), ..started.clone() }, must_sync)?;
            was_committed.set(headway.committed);
            Ok(())
        };
        let mut progress = work.progress();
        (progress.bar, progress.line) = (Some(bar), Some(listed.line));
        progress.journal = Some(&journal);
        let ending = work.play(script, Some(place), &mut progress)?;

        let mut row = Row { headway: ending.run.headway.clone(), read: ending.run.read.clone(), ..started.clone() };
        let ending = match &ending.run.stop {
            Some(stop) => {
                // A person who was asked for help, and then went on alone, may have saved it.
                row.headway.committed |= progress.was_paused && stop.was_taken_over();
                row.stop(&stop.error, stop.is_about_row(), stop.was_declined());
                ending
            }
            None => {
                journal(&Checkpoint { committed: true, appended: Vec::new(), ..row.headway.clone() })?;
                let ending = ending.verified(work, &cells);
                row.finish(ending.run.stop.as_ref().map(|stop| &stop.error));
                if row.reason.is_none() && saved_nothing(&ending, script) {
                    row.reason = Some(msg!(
                        "Its conditions left out every step that saves.",
                        "Ses conditions ont écarté toutes les étapes qui enregistrent."
                    ));
                }
                ending
            }
        };
        row.verified = ending.verified;
        // First the journal, so that a kill leaves as few rows uncertain as can be.
        let written = this.borrow_mut().write(vault, key, &row, false);
        let ending = ending.kept(work, script, progress);
        row.run = ending.number;
        let this = this.into_inner();
        written.and_then(|()| this.write(vault, key, &row, false)).inspect_err(|_| this.tally.count(row.status))?;
        Ok((row, ending))
    }

    /// A batch is created, and the one that it replaces erased, only when its first input is about to leave.
    fn write(&mut self, vault: &Vault, key: RowKey, row: &Row, must_sync: bool) -> Result<()> {
        let Plan { batch, replaced, is_journalled, .. } = &mut *self.plan;
        if !*is_journalled {
            replaced.iter().try_for_each(|replaced| vault.forget_batch(replaced, self.lock))?;
            *replaced = None;
            vault.save_batch(batch)?;
            *is_journalled = true;
        }
        vault.journal(batch, key, row, must_sync)
    }

    fn stopped_at(&self, row: &Row, stop: &Stop, picture_hint: Message, failures: u32) -> Error {
        let (line, command) = (row.line.unwrap_or_default(), rows_command(&self.plan.batch));
        let Error { kind, code, cause, next } = explained(stop, picture_hint);
        let run_of_failures = match failures >= MOST_IN_A_ROW {
            true => msg!("{failures} rows in a row did not go in. ", "{failures} lignes de suite n'ont pas abouti. "),
            false => Message::default(),
        };
        let sequel = match row.is_due() {
            true => msg!(
                "The same command goes on, with this row. If you finish it by hand, say so first: {command} --done {line}",
                "La même commande reprend, avec cette ligne. Si vous la terminez à la main, dites-le d'abord : {command} --done {line}"
            ),
            false => msg!(
                "The same command goes on, without this row. To settle it: {command}",
                "La même commande reprend, sans cette ligne. Pour la trancher : {command}"
            ),
        };
        let cause = msg!("{run_of_failures}Line {line}. {cause}", "{run_of_failures}Ligne {line}. {cause}");
        let next = crate::advice::in_words(&next);
        Error { kind, code, cause, next: msg!("{next}\n{sequel}", "{next}\n{sequel}").into() }
    }
}

fn saved_nothing(ending: &Ending, script: &PreparedTask) -> bool {
    let own = ending.run.steps.iter().filter(|report| report.within.is_none());
    let mut saving = own.filter(|report| script.task.steps[report.number - 1].commits).peekable();
    saving.peek().is_some() && saving.all(|report| report.mark == StepStatus::Skipped)
}

fn is_passable(stop: &Stop) -> bool {
    stop.error.kind == ErrorKind::Stopped && (stop.is_about_row() || stop.error.code == Code::NotVerified)
}

/// Brings the form back to its start, if the last row that `batch` started did not finish.
fn tidy(work: &mut Work, script: &PreparedTask, batch: &mut Batch, bar: &Bar) -> Result<()> {
    let row = batch.latest.map(|key| work.vault.batch_row(batch, key)).transpose()?.flatten();
    row.iter().for_each(|row| work.runner.follow(&row.headway));
    let Some(row) = row.filter(|row| row.status != RowStatus::Done && row.verified.is_none()) else { return Ok(()) };
    // The task may have been edited since, and its values serve only to find that row's fields.
    let mut script = script.clone();
    row.values.chunks(1).for_each(|value| drop(script.give(value)));
    let mut progress = work.progress();
    progress.bar = Some(bar);
    if row.error_code().is_none_or(|code| !Stop::blames_row(code)) {
        work.runner.await_save(&script, &row.headway, &mut progress)?;
    }
    work.runner.tidy(&script, &row.headway, &mut progress)?;
    batch.latest = None;
    work.vault.save_batch(batch)
}

fn tell(row: &Row, bar: &Bar, Work { out, .. }: &Work) {
    let (line, status, place) = (row.line.unwrap_or_default(), row.status.in_words(), bar.in_words());
    bar.erase();
    match &row.reason {
        Some(reason) => {
            let sign = match row.status {
                RowStatus::Uncertain => '?',
                RowStatus::Done => '-',
                _ => '✗',
            };
            out.say(&msg!("{sign} Line {line}, {status}: {reason}", "{sign} Ligne {line}, {status} : {reason}"));
        }
        None if !bar.is_shown() => out.say(&msg!("✓ Line {line} ({place})", "✓ Ligne {line} ({place})")),
        None => {}
    }
    out.tell(|| News::Row { row: row.clone(), seconds_left: bar.seconds_left() });
    let mut event = row_as_json(row);
    (event["position"], event["of"]) = (bar.position().0.into(), bar.position().1.into());
    event["seconds_left"] = bar.seconds_left().into();
    out.event("row", event);
}
