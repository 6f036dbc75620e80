//! A worker's side: taking a row, saying that it may be saved before it is, and telling how it ended.

use crate::link::{Link, Stored};
use crate::push::ticket;
use crate::records::{Batch, Bundle, Entry, Holder, Ticket, altered};
use crate::{Queue, streams};
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use lea_core::{Checkpoint, Code, Error, Result, Row, RowStatus, WorkerStatus, msg};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use tokio::task::JoinHandle;
use tokio::time::sleep;

/// A ticket that came before its row's change is put off this often, for a second each time.
const MOST_DELAYS: i64 = 30;
const NEWS: Duration = Duration::from_secs(1);

/// One worker's place at the queue. It is listed for as long as this lives.
pub struct Post<'q> {
    queue: &'q Queue,
    subject: String,
    news: Arc<Mutex<WorkerStatus>>,
    herald: JoinHandle<()>,
    dispensers: HashMap<String, PullConsumer>,
}

pub struct Claim<'q> {
    queue: &'q Queue,
    batch: String,
    id: String,
    revision: u64,
    pub entry: Entry,
    pub lease: Lease,
    ticket: Message,
    keeper: JoinHandle<()>,
}

/// It runs out here before it does on the server, and for good.
#[derive(Clone)]
pub struct Lease {
    length: Duration,
    /// When the last renewal that the server answered was sent. The second clock counts a computer's sleep too.
    renewed: Arc<Mutex<Option<(Instant, SystemTime)>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It is as its row says. If that is due, the row was at fault, and goes to the back.
    Played,
    /// The desktop was at fault before anything was sent. The row keeps its place.
    GivenBack,
    /// It was at fault later, and the row may be why. The row goes to the back, so that it cannot hold up every worker.
    Hindered,
}

impl Queue {
    pub fn bundle(&self, version: &str) -> Result<Bundle> {
        let stored = self.runtime.block_on(self.link.read(&self.link.wire.names.bundle(version)))?;
        stored
            .and_then(|stored| stored.record)
            .ok_or_else(|| altered(&msg!("A task's record", "L'enregistrement d'une tâche")))
    }

    pub fn post(&self, name: &str) -> Post<'_> {
        let subject = self.link.wire.names.worker(&format!("{:x}", fastrand::u64(..)));
        let news = Arc::new(Mutex::new(WorkerStatus { name: name.to_owned(), ..WorkerStatus::default() }));
        let (link, own, told) = (self.link.clone(), subject.clone(), news.clone());
        let herald = self.runtime.spawn(async move {
            let mut last: Option<(Instant, WorkerStatus)> = None;
            loop {
                let now = locked(&told).clone();
                if last.as_ref().is_none_or(|(time, old)| *old != now || time.elapsed() > streams::FADING / 4) {
                    let _ = link.write(&own, None, &now).await;
                    last = Some((Instant::now(), now));
                }
                sleep(NEWS).await;
            }
        });
        Post { queue: self, subject, news, herald, dispensers: HashMap::new() }
    }
}

impl<'q> Post<'q> {
    pub fn tell(&self, change: impl FnOnce(&mut WorkerStatus)) {
        change(&mut locked(&self.news));
    }

    /// `None` if no row of `batch` is free now.
    pub fn claim(&mut self, batch: &Batch) -> Result<Option<Claim<'q>>> {
        let (queue, link, length) = (self.queue, &*self.queue.link, Duration::from_secs(batch.lease_seconds));
        if !self.dispensers.contains_key(&batch.id) {
            self.dispensers
                .insert(batch.id.clone(), queue.runtime.block_on(streams::dispenser(&link.wire, &batch.id, length))?);
        }
        let (dispenser, worker) = (&self.dispensers[&batch.id], locked(&self.news).name.clone());
        queue.runtime.block_on(async {
            loop {
                let fetch = || async {
                    let asked = (Instant::now(), SystemTime::now());
                    let next = dispenser.fetch().max_messages(1).messages().await?.next().await;
                    next.transpose().map(|ticket| ticket.map(|ticket| (ticket, asked)))
                };
                let Some((ticket, asked)) = link.wire.insist(fetch).await? else { return Ok(None) };
                let Some((id, revision, entry)) = take(link, &batch.id, &ticket, &worker).await? else { continue };
                let lease = Lease { length: length * 2 / 3, renewed: Arc::new(Mutex::new(Some(asked))) };
                let keeper = tokio::spawn(keep(queue.link.clone(), ticket.clone(), lease.clone()));
                return Ok(Some(Claim { queue, batch: batch.id.clone(), id, revision, entry, lease, ticket, keeper }));
            }
        })
    }
}

impl Drop for Post<'_> {
    fn drop(&mut self) {
        self.herald.abort();
        let farewell = async {
            tokio::time::timeout(NEWS, self.queue.link.write(&self.subject, None, &None::<WorkerStatus>)).await
        };
        let _ = self.queue.runtime.block_on(farewell);
    }
}

/// Claims the ticket's row, or else disposes of the ticket.
async fn take(link: &Link, batch: &str, message: &Message, worker: &str) -> Result<Option<(String, u64, Entry)>> {
    let (number, deliveries) =
        message.info().map(|info| (info.stream_sequence, info.delivered)).map_err(Error::internal)?;
    let Some(Ticket { row: id, after }) = link.unseal(&message.subject, &message.payload) else {
        return Ok(answer(link, message, AckKind::Ack).await.and(None));
    };
    let subject = link.wire.names.row(batch, &id);
    loop {
        let Some(Stored { revision, record: Some(mut entry) }) = link.read::<Entry>(&subject).await? else { break };
        if revision <= after && deliveries <= MOST_DELAYS {
            return Ok(answer(link, message, AckKind::Nak(Some(Duration::from_secs(1)))).await.and(None));
        }
        match entry.row.status {
            RowStatus::Pending => {}
            // The server gives a ticket out again only when its holder has been silent for a whole lease.
            RowStatus::Running if entry.holder.is_some_and(|holder| holder.ticket == number) => entry.abandon(),
            _ => break,
        }
        let is_free = entry.is_open();
        if is_free {
            entry.row =
                Row { line: entry.row.line, values: entry.row.values, status: RowStatus::Running, ..Row::default() };
            (entry.worker, entry.holder) =
                (Some(worker.to_owned()), Some(Holder { claim: fastrand::u64(..), ticket: number }));
        }
        if let Some(revision) = link.write(&subject, Some(revision), &entry).await?.filter(|_| is_free) {
            return Ok(Some((id, revision, entry)));
        }
    }
    Ok(answer(link, message, AckKind::Ack).await.and(None))
}

/// An answer that is lost only makes the ticket come round again.
async fn answer(link: &Link, ticket: &Message, kind: AckKind) -> Option<()> {
    link.wire.client.request(ticket.reply.clone()?, kind.into()).await.ok().map(drop)
}

async fn keep(link: Arc<Link>, ticket: Message, lease: Lease) {
    loop {
        sleep(lease.length / 8).await;
        let sent = (Instant::now(), SystemTime::now());
        if !lease.holds() {
            return;
        } else if answer(&link, &ticket, AckKind::Progress).await.is_some() && lease.holds() {
            locked(&lease.renewed).iter_mut().for_each(|renewed| *renewed = sent);
        }
    }
}

impl Lease {
    /// Asked before every input.
    pub fn check(&self) -> Result<()> {
        if self.holds() { Ok(()) } else { Err(lost()) }
    }

    fn holds(&self) -> bool {
        let mut renewed = locked(&self.renewed);
        renewed.take_if(|(steady, wall)| steady.elapsed().max(wall.elapsed().unwrap_or_default()) > self.length);
        renewed.is_some()
    }
}

impl Claim<'_> {
    /// No input that may save is sent unless this has succeeded.
    pub fn commit(&mut self, headway: &Checkpoint) -> Result<()> {
        self.lease.check()?;
        let (link, mut entry) = (&self.queue.link, self.entry.clone());
        entry.row.headway = Checkpoint { step: headway.step, committed: true, ..Checkpoint::default() };
        let subject = link.wire.names.row(&self.batch, &self.id);
        self.revision =
            self.queue.runtime.block_on(link.write(&subject, Some(self.revision), &entry))?.ok_or_else(lost)?;
        self.entry = entry;
        self.lease.check()
    }

    /// Gives the row as it now stands in the queue, or `None` if it is another's by now. It can be tried again.
    pub fn end(&mut self, row: &Row, ending: Ending) -> Result<Option<Row>> {
        let (link, mut entry) = (&*self.queue.link, Entry { row: row.clone(), ..self.entry.clone() });
        entry.row.headway =
            Checkpoint { step: row.headway.step, committed: row.headway.committed, ..Checkpoint::default() };
        entry.strike(match ending {
            Ending::GivenBack => 0,
            Ending::Hindered => 1,
            Ending::Played => 2,
        });
        let (subject, mut revision) = (link.wire.names.row(&self.batch, &self.id), self.revision);
        self.queue.runtime.block_on(async {
            loop {
                let keeps_its_place = ending == Ending::GivenBack && revision == self.revision && self.lease.holds();
                if entry.is_open() && !keeps_its_place {
                    ticket(link, &self.batch, &self.id, revision).await?;
                }
                if link.write(&subject, Some(revision), &entry).await?.is_some() {
                    self.keeper.abort();
                    answer(
                        link,
                        &self.ticket,
                        if entry.is_open() && keeps_its_place { AckKind::Nak(None) } else { AckKind::Ack },
                    )
                    .await;
                    return Ok(Some(entry.row));
                }
                // It was given up for lost, but nobody has touched it since, and its worker knows better.
                match link.read::<Entry>(&subject).await? {
                    Some(Stored { revision: now, record: Some(own) }) if own.holder == entry.holder => revision = now,
                    _ => return Ok(None),
                }
            }
        })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.keeper.abort();
    }
}

fn lost() -> Error {
    Error::stopped(
        Code::ClaimLost,
        msg!("This worker no longer holds the row.", "Ce poste ne détient plus la ligne."),
        msg!(
            "It was cancelled, or the worker or the server was silent too long.",
            "Elle a été annulée, ou le poste ou le serveur est resté muet trop longtemps."
        ),
    )
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
