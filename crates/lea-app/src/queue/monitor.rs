//! Following the queue over time, for a page that keeps itself up to date.

use lea_core::{Code, Error, Fleet, Resolution, Result, msg};
use lea_fleet::{Queue, RowSelection};
use lea_store::Vault;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// A page waits no longer for a server, which may take a minute to be known as down.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// It keeps the queue open, so that each look reads only the rows that have changed.
#[derive(Default)]
pub struct QueueMonitor {
    connection: Connection,
    /// The look that an earlier page did not wait for.
    pending: Mutex<Option<Receiver<Result<Fleet>>>>,
}

#[derive(Clone, Default)]
struct Connection(Arc<Mutex<Option<Queue>>>);

impl QueueMonitor {
    /// `None` when no queue is configured.
    pub fn fleet(&self, home: &Path) -> Result<Option<Fleet>> {
        if !super::is_configured() {
            return Ok(None);
        }
        let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        let look = pending.take().unwrap_or_else(|| self.look(home));
        match look.recv_timeout(LONGEST_WAIT) {
            Ok(fleet) => fleet.map(Some),
            Err(RecvTimeoutError::Disconnected) => Err(Error::internal("the look at the queue failed")),
            Err(RecvTimeoutError::Timeout) => {
                *pending = Some(look);
                let cause =
                    msg!("The queue's server does not answer yet.", "Le serveur de la file ne répond pas encore.");
                Err(Error::stopped(
                    Code::QueueUnreachable,
                    cause,
                    msg!(
                        "This page keeps trying. If it lasts, check that the server is running.",
                        "Cette page continue d'essayer. Si cela dure, vérifiez que le serveur fonctionne."
                    ),
                ))
            }
        }
    }

    /// Says whether the queue was halted.
    pub fn resume(&self, vault: &Vault) -> Result<bool> {
        self.connection.with_queue(|queue| super::resume(queue, vault))
    }

    /// A row, by its batch, its id and the revision that was shown. Says whether it still was so.
    pub fn settle(&self, batch: &str, (row, revision): (&str, u64), resolution: Resolution) -> Result<bool> {
        self.connection.with_queue(|queue| {
            let Some(batch) = queue.batches()?.into_iter().find(|own| own.id == batch) else { return Ok(false) };
            Ok(queue.settle(&batch, &RowSelection::AsSeen(row, revision), resolution)? > 0)
        })
    }

    fn look(&self, home: &Path) -> Receiver<Result<Fleet>> {
        let (connection, home, (sender, answer)) = (self.connection.clone(), home.to_owned(), channel());
        let look = move |queue: &Queue| {
            Ok(Fleet { halt: queue.halt(&Vault::open(&home)?)?, ..queue.fleet(&queue.batches()?)? })
        };
        thread::spawn(move || sender.send(connection.with_queue(look)).is_ok());
        answer
    }
}

impl Connection {
    fn with_queue<T>(&self, work: impl FnOnce(&Queue) -> Result<T>) -> Result<T> {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let queue = held.take().map_or_else(super::open, Ok)?;
        let outcome = work(held.insert(queue));
        held.take_if(|_| outcome.as_ref().is_err_and(|error| error.code == Code::QueueReplaced));
        outcome
    }
}
