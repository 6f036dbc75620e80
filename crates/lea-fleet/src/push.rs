//! Putting a file's rows in the queue. A row is named after what identifies it, so it is only ever created once.

use crate::link::Link;
use crate::records::{Batch, Bundle, Entry, Ticket};
use crate::{Queue, streams};
use futures_util::future::try_join_all;
use lea_core::text::fold;
use lea_core::{Code, Result, Row, RowStatus};
use std::collections::HashMap;
use std::time::Duration;

/// How many rows are on their way at once.
pub(crate) const ROUND: usize = 250;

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
        let id = self.link.name(&("batch", fold(task), fold(name)))?;
        let stored = self.runtime.block_on(self.link.read::<Batch>(&self.link.wire.names.batch(&id)))?;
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
        let (link, names, earlier) = (&*self.link, &self.link.wire.names, self.batch(&batch.task, &batch.name)?);
        (batch.id, batch.version) = (link.name(&("batch", fold(&batch.task), fold(&batch.name)))?, link.name(bundle)?);
        let lease = Duration::from_secs(earlier.as_ref().map_or(batch.lease_seconds, |own| own.lease_seconds));
        let dispenser = self.runtime.block_on(streams::dispenser(&link.wire, &batch.id, lease))?;
        batch.lease_seconds = dispenser.cached_info().config.ack_wait.as_secs();
        batch.created = earlier.as_ref().map_or_else(lea_store::now, |own| own.created);
        let keep = |is_whole: bool| {
            self.runtime.block_on(link.write(&names.batch(&batch.id), None, &Batch { is_whole, ..batch.clone() }))
        };
        self.runtime.block_on(link.write(&names.bundle(&batch.version), None, bundle))?;
        keep(false)?;
        let (mut twins, mut pushed) = (HashMap::<String, u32>::new(), Pushed::default());
        let may_lack_tickets = earlier.is_none_or(|own| !own.is_whole);
        let known: HashMap<String, (u64, Entry)> = self.with_ledger(&batch.id, |ledger| {
            ledger.rows.iter().map(|(id, own)| (id.clone(), (own.revision, own.entry.clone()))).collect()
        })?;
        loop {
            let mut round = Vec::new();
            for new in rows.by_ref().take(ROUND) {
                let NewRow { identity, row, cells } = new?;
                let rank = twins.entry(link.name(&identity)?).and_modify(|rank| *rank += 1).or_default();
                round.push((
                    link.name(&(&batch.id, identity, *rank))?,
                    Entry { row, cells, version: batch.version.clone(), ..Entry::default() },
                ));
            }
            if round.is_empty() {
                return keep(true).map(|_| pushed);
            }
            self.runtime.block_on(async {
                let fates =
                    try_join_all(round.iter().map(|(id, new)| place(link, &batch.id, id, new, known.get(id)))).await?;
                let is_owed = |(id, new): &(String, Entry), fate: &Fate| match known.get(id) {
                    Some((_, old)) => may_lack_tickets && old.row.status == RowStatus::Pending,
                    None => new.is_open() && (*fate == Fate::Added || may_lack_tickets),
                };
                let owed = round.iter().zip(&fates).filter(|(own, fate)| is_owed(own, fate));
                try_join_all(owed.map(|((id, _), _)| ticket(link, &batch.id, id, 0))).await?;
                let count = |fate: Fate| fates.iter().filter(|own| **own == fate).count() as u64;
                pushed.added += count(Fate::Added);
                pushed.updated += count(Fate::Updated);
                pushed.known += count(Fate::Updated) + count(Fate::Known);
                progress(pushed.added + pushed.known)
            })?;
        }
    }
}

#[derive(PartialEq)]
enum Fate {
    Added,
    Known,
    Updated,
}

async fn place(link: &Link, batch: &str, id: &str, new: &Entry, old: Option<&(u64, Entry)>) -> Result<Fate> {
    let subject = link.wire.names.row(batch, id);
    let Some((revision, old)) = old else {
        return Ok(link.write(&subject, Some(0), new).await?.map_or(Fate::Known, |_| Fate::Added));
    };
    let may_change =
        (old.row.is_due() && old.row.status != RowStatus::Running) || old.row.error_code() == Some(Code::Altered);
    let row = Row { line: new.row.line, values: new.row.values.clone(), ..old.row.clone() };
    let updated = Entry { row, cells: new.cells.clone(), version: new.version.clone(), ..old.clone() };
    if !may_change || (&old.row.values, &old.version) == (&new.row.values, &new.version) {
        return Ok(Fate::Known);
    }
    Ok(link.write(&subject, Some(*revision), &updated).await?.map_or(Fate::Known, |_| Fate::Updated))
}

pub(crate) async fn ticket(link: &Link, batch: &str, row: &str, after: u64) -> Result<()> {
    link.write(&link.wire.names.tickets(batch), None, &Ticket { row: row.to_owned(), after }).await.map(drop)
}
