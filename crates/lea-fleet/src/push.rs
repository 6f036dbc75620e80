//! Putting a file's rows in the queue. A row is named after what identifies it, so it is only ever created once.

use crate::connection::Connection;
use crate::records::{Batch, Bundle, Entry, Ticket};
use crate::{Queue, streams};
use futures_util::future::try_join_all;
use lea_core::text::fold;
use lea_core::{Code, Result, Row, RowStatus};
use std::collections::HashMap;
use std::time::Duration;

/// How many rows are on their way at once.
pub(crate) const ROWS_IN_FLIGHT: usize = 250;

pub struct NewRow {
    /// Rows that share it are told apart by their order.
    pub identity: Vec<String>,
    pub row: Row,
    pub cells: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pushed {
    pub added: u64,
    pub known: u64,
    /// Those of the known that had not been entered, and now have other values or another version of the task.
    pub updated: u64,
}

impl Queue {
    pub fn batch(&self, task: &str, name: &str) -> Result<Option<Batch>> {
        let id = self.connection.name(&("batch", fold(task), fold(name)))?;
        let stored =
            self.runtime.block_on(self.connection.read::<Batch>(&self.connection.transport.names.batch(&id)))?;
        Ok(stored.and_then(|stored| stored.record).map(|batch| Batch { id, ..batch }))
    }

    /// `progress` is told how many rows have gone, and may end it. A push that was cut off can be repeated.
    pub fn push(
        &self,
        mut batch: Batch,
        bundle: &Bundle,
        mut rows: impl Iterator<Item = Result<NewRow>>,
        progress: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Pushed> {
        let (connection, names, earlier) =
            (&*self.connection, &self.connection.transport.names, self.batch(&batch.task, &batch.name)?);
        (batch.id, batch.version) =
            (connection.name(&("batch", fold(&batch.task), fold(&batch.name)))?, connection.name(bundle)?);
        let lease = Duration::from_secs(earlier.as_ref().map_or(batch.lease_seconds, |own| own.lease_seconds));
        let consumer = self.runtime.block_on(streams::consumer(&connection.transport, &batch.id, lease))?;
        batch.lease_seconds = consumer.cached_info().config.ack_wait.as_secs();
        batch.created = earlier.as_ref().map_or_else(lea_store::now, |own| own.created);
        let renew_lease = |is_whole: bool| {
            self.runtime.block_on(connection.write(&names.batch(&batch.id), None, &Batch { is_whole, ..batch.clone() }))
        };
        self.runtime.block_on(connection.write(&names.bundle(&batch.version), None, bundle))?;
        renew_lease(false)?;
        let (mut twins, mut pushed) = (HashMap::<String, u32>::new(), Pushed::default());
        let may_lack_tickets = earlier.is_none_or(|own| !own.is_whole);
        let known: HashMap<String, (u64, Entry)> = self.with_reader(&batch.id, |reader| {
            reader.rows.iter().map(|(id, own)| (id.clone(), (own.revision, own.entry.clone()))).collect()
        })?;
        loop {
            let mut round = Vec::new();
            for new in rows.by_ref().take(ROWS_IN_FLIGHT) {
                let NewRow { identity, row, cells } = new?;
                let rank = twins.entry(connection.name(&identity)?).and_modify(|rank| *rank += 1).or_default();
                round.push((
                    connection.name(&(&batch.id, identity, *rank))?,
                    Entry { row, cells, version: batch.version.clone(), ..Entry::default() },
                ));
            }
            if round.is_empty() {
                return renew_lease(true).map(|_| pushed);
            }
            self.runtime.block_on(async {
                let fates =
                    try_join_all(round.iter().map(|(id, new)| place(connection, &batch.id, id, new, known.get(id))))
                        .await?;
                let is_owed = |(id, new): &(String, Entry), result: &PushResult| match known.get(id) {
                    Some((_, old)) => may_lack_tickets && old.row.status == RowStatus::Pending,
                    None => new.is_open() && (*result == PushResult::Added || may_lack_tickets),
                };
                let owed = round.iter().zip(&fates).filter(|(own, result)| is_owed(own, result));
                try_join_all(owed.map(|((id, _), _)| ticket(connection, &batch.id, id, 0))).await?;
                let count = |result: PushResult| fates.iter().filter(|own| **own == result).count() as u64;
                pushed.added += count(PushResult::Added);
                pushed.updated += count(PushResult::Updated);
                pushed.known += count(PushResult::Updated) + count(PushResult::Known);
                progress(pushed.added + pushed.known)
            })?;
        }
    }
}

#[derive(PartialEq)]
enum PushResult {
    Added,
    Known,
    Updated,
}

async fn place(
    connection: &Connection,
    batch: &str,
    id: &str,
    new: &Entry,
    old: Option<&(u64, Entry)>,
) -> Result<PushResult> {
    let subject = connection.transport.names.row(batch, id);
    let Some((revision, old)) = old else {
        return Ok(connection.write(&subject, Some(0), new).await?.map_or(PushResult::Known, |_| PushResult::Added));
    };
    let may_change =
        (old.row.is_due() && old.row.status != RowStatus::Running) || old.row.error_code() == Some(Code::Altered);
    let row = Row { line: new.row.line, values: new.row.values.clone(), ..old.row.clone() };
    let updated = Entry { row, cells: new.cells.clone(), version: new.version.clone(), ..old.clone() };
    if !may_change || (&old.row.values, &old.version) == (&new.row.values, &new.version) {
        return Ok(PushResult::Known);
    }
    Ok(connection.write(&subject, Some(*revision), &updated).await?.map_or(PushResult::Known, |_| PushResult::Updated))
}

pub(crate) async fn ticket(connection: &Connection, batch: &str, row: &str, after: u64) -> Result<()> {
    connection
        .write(&connection.transport.names.tickets(batch), None, &Ticket { row: row.to_owned(), after })
        .await
        .map(drop)
}
