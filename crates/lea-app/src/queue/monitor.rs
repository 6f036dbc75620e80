//! Following the queue over time, for a page that keeps itself up to date.

use lea_core::{Fleet, Resolution, Result};
use lea_fleet::{Queue, RowSelection};
use std::sync::{Mutex, PoisonError};

/// It keeps the queue open, so that each look reads only the rows that have changed.
#[derive(Default)]
pub struct QueueMonitor(Mutex<Option<Queue>>);

impl QueueMonitor {
    /// `None` when no queue is configured.
    pub fn fleet(&self) -> Result<Option<Fleet>> {
        super::is_configured().then(|| self.with_queue(|queue| queue.fleet(&queue.batches()?))).transpose()
    }

    /// A row, by its batch, its id and the revision that was shown. Says whether it still was so.
    pub fn settle(&self, batch: &str, (row, revision): (&str, u64), resolution: Resolution) -> Result<bool> {
        self.with_queue(|queue| {
            let Some(batch) = queue.batches()?.into_iter().find(|own| own.id == batch) else { return Ok(false) };
            Ok(queue.settle(&batch, &RowSelection::AsSeen(row, revision), resolution)? > 0)
        })
    }

    fn with_queue<T>(&self, work: impl FnOnce(&Queue) -> Result<T>) -> Result<T> {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let queue = held.take().map_or_else(super::open, Ok)?;
        work(held.insert(queue))
    }
}
