//! One queued batch as a source of rows. The server is told before any input that may save.

use super::health::Health;
use super::version::fetch_task;
use super::worker::WorkerContext;
use crate::Event;
use crate::rows::{EndedRow, NextRow, RowSource};
use crate::run::{RunOutcome, RunnableTask};
use crate::stop_switch::StopSwitch;
use lea_core::audit::Entry;
use lea_core::text::one_line;
use lea_core::{Code, Error, ErrorKind, LocationCache, Result, Row, RowStatus, WorkerState, msg};
use lea_engine::{InputPolicy, StopSignal};
use lea_fleet::{Batch, Claim, ClaimOutcome, Lease, WorkerHandle};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Where targets were found, by task and key. A worker's vault need not know the task, so it is not kept there.
pub(super) type Memory = RefCell<HashMap<(String, String), LocationCache>>;

pub(super) struct QueueRows<'s, 'q> {
    pub worker: &'s WorkerContext<'q>,
    pub handle: &'s mut WorkerHandle<'q>,
    pub health: &'s mut Health,
    pub batch: &'s Batch,
    pub policy: &'s dyn InputPolicy,
    pub switch: &'s ClaimSwitch,
    pub memory: &'s Memory,
    /// That of the task which is loaded.
    pub version: String,
    pub claim: Option<Claim<'q>>,
}

/// The stop key halts at once, and so does a lease that has run out. A signal lets a row that may be saved end.
pub(super) struct ClaimSwitch {
    stop_key: Arc<StopSwitch>,
    signal: Arc<StopSwitch>,
    /// With whether the row may be saved.
    lease: Mutex<Option<(Lease, bool)>>,
}

impl ClaimSwitch {
    pub fn new(stop_key: Arc<StopSwitch>, signal: Arc<StopSwitch>) -> Self {
        Self { stop_key, signal, lease: Mutex::default() }
    }

    fn hold(&self, lease: Option<(Lease, bool)>) {
        *self.lease.lock().unwrap_or_else(PoisonError::into_inner) = lease;
    }
}

impl StopSignal for ClaimSwitch {
    fn check(&self) -> Result<()> {
        let held = self.lease.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if !held.as_ref().is_some_and(|(_, is_committed)| *is_committed) {
            self.signal.check()?;
        }
        self.stop_key.check().and_then(|()| held.map_or(Ok(()), |(lease, _)| lease.check()))
    }

    fn raise(&self) {
        self.stop_key.raise();
    }
}

impl QueueRows<'_, '_> {
    /// The name under which the vault knows this form. Several displays may share one vault.
    fn form(&self) -> String {
        format!("{}\n{:?}\n{}", self.worker.desktop.name(), self.worker.options.windows, self.batch.task)
    }

    /// A worker keeps no runs: a stop and its picture go to the audit log, and what was learnt lasts for the batch.
    fn keep(&self, outcome: &RunOutcome, RunnableTask { prepared, .. }: &mut RunnableTask) {
        for updates in &outcome.run.updates {
            let keyed = |(key, cache): &(String, LocationCache)| ((updates.task.clone(), key.clone()), cache.clone());
            self.memory.borrow_mut().extend(updates.memories.iter().map(keyed));
            prepared
                .named(&updates.task)
                .and_then(|old| updates.corrected(&old.task))
                .inspect(|new| prepared.correct(new));
        }
        if let Some(stop) = outcome.stop().filter(|_| outcome.verified.is_none()) {
            let entry = Entry { step: Some(stop.step), ..Entry::refusal(&stop.error).about(&outcome.task) };
            let _ = self.policy.log(&entry, stop.picture.as_ref(), false);
        }
    }
}

impl RowSource for QueueRows<'_, '_> {
    fn last_row(&mut self) -> Result<Option<Row>> {
        self.switch.check()?;
        Ok(self.worker.app.vault.unfinished_row(&self.form()))
    }

    fn form_was_reset(&mut self) -> Result<()> {
        self.worker.app.vault.save_unfinished_row(&self.batch.task, &self.form(), None)
    }

    fn next_row(&mut self) -> Result<Option<NextRow>> {
        let Some(mut claim) = self.handle.claim(self.batch)? else { return Ok(None) };
        // Not before the claim, which may have waited for a server that came back without its last records.
        if let Err(error) = self.worker.queue.check(self.worker.app.vault) {
            let row = Row { status: RowStatus::Pending, ..claim.entry.row.clone() };
            return claim.end(&row, ClaimOutcome::GivenBack).and(Err(error));
        }
        let (row, cells) = (claim.entry.row.clone(), claim.entry.cells.clone());
        let (line, batch) = (row.line.unwrap_or_default(), one_line(&self.batch.name));
        self.handle.update_status(|status| {
            (status.state, status.row, status.reason) =
                (WorkerState::Working, Some((self.batch.name.clone(), line)), None)
        });
        self.switch.hold(Some((claim.lease.clone(), false)));
        self.claim = Some(claim);
        let opening = msg!(
            "A run began, for line {line} of the queued « {batch} ».",
            "Une exécution a commencé, pour la ligne {line} de « {batch} », en file."
        );
        Ok(Some(NextRow { row, cells, opening }))
    }

    fn load(&mut self, task: &mut RunnableTask, _: &mut Row) -> Result<()> {
        let entry = &self.claim.as_ref().ok_or_else(no_claim)?.entry;
        if entry.version != self.version {
            let other = fetch_task(self.worker, &entry.version)?;
            if other.prepared.task.windows != task.prepared.task.windows {
                return Err(other_windows());
            }
            (*task, self.version) = (other, entry.version.clone());
        }
        task.prepared.give(&entry.row.values)
    }

    fn checkpoint(&mut self, row: &Row, is_first_commit: bool) -> Result<()> {
        self.worker.app.vault.save_unfinished_row(&self.batch.task, &self.form(), Some(row))?;
        if is_first_commit {
            let claim = self.claim.as_mut().ok_or_else(no_claim)?;
            // Another worker may have noticed a loss meanwhile.
            self.worker.queue.check(self.worker.app.vault)?;
            claim.commit(&row.checkpoint)?;
            claim.remember(self.worker.app.vault, false)?;
            self.switch.hold(Some((claim.lease.clone(), true)));
        }
        Ok(())
    }

    fn finish(&mut self, ended: EndedRow, task: &mut RunnableTask) -> Result<()> {
        let EndedRow { row, outcome, obstacle, needs_reset, .. } = ended;
        let (mut claim, worker) = (self.claim.take().ok_or_else(no_claim)?, self.worker);
        self.switch.hold(None);
        let _ = worker.app.vault.save_unfinished_row(&self.batch.task, &self.form(), needs_reset.then_some(&row));
        if row.status == RowStatus::Done {
            let _ = claim.remember(worker.app.vault, true);
        }
        outcome.iter().for_each(|outcome| self.keep(outcome, task));
        let has_sent = outcome.is_ok_and(|outcome| outcome.run.has_sent());
        let how = match &obstacle {
            None => ClaimOutcome::Finished,
            Some(error) if has_sent && error.kind != ErrorKind::Interrupted => ClaimOutcome::Requeued,
            Some(_) => ClaimOutcome::GivenBack,
        };
        // For as long as it takes: nobody else knows how this row ended.
        let stored = loop {
            match claim.end(&row, how) {
                Err(error) if self.switch.check().is_ok() && !worker.options.drain => worker.warn_once(error.cause),
                outcome => break outcome?,
            }
        };
        if let Some(row) = &stored {
            worker.app.show(Event::QueueRowEnded { task: &self.batch.task, batch: &self.batch.name, row });
        }
        if row.status == RowStatus::Done {
            self.handle.update_status(|status| status.done += 1);
        }
        obstacle.map_or_else(|| self.health.count_row(&row, claim.entry.is_fresh()), Err)
    }
}

fn no_claim() -> Error {
    Error::internal("no row is claimed")
}

fn other_windows() -> Error {
    Error::stopped(
        Code::BadValue,
        msg!(
            "It came with a version of the task that works in other windows.",
            "Elle est venue avec une version de la tâche qui travaille dans d'autres fenêtres."
        ),
        msg!("Push its file again.", "Renvoyez son fichier."),
    )
}
