//! The audit log. Each entry is sealed, and its HMAC covers the one before, so none can change, move or go unnoticed.
//! A sealed head names the last entry, and a small file beside the database names a recent one.

mod erase;
mod search;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use erase::task_erased;
pub use search::LogFilter;
pub use verify::{Fault, FaultKind, LogCheck};

use crate::cipher::Key;
use crate::{Vault, files, master_key, now};
use lea_core::audit::{Entry, Event};
use lea_core::{Error, Result, msg};
use rusqlite::{OptionalExtension, Params};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub(crate) const ANCHOR: &str = "log.anchor";
const ENTRY_CONTEXT: &[u8] = b"log entry";
const PICTURE_CONTEXT: &[u8] = b"log picture";
const HEAD_CONTEXT: &[u8] = b"log head";

/// Asked of the system, since a variable is anyone's to set.
static USER: LazyLock<String> = LazyLock::new(|| whoami::username().unwrap_or_default());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Logged {
    /// Counted from 1, and never reused.
    pub number: i64,
    /// Milliseconds since 1970, in UTC.
    pub time: i64,
    pub user: String,
    pub has_picture: bool,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Link {
    number: i64,
    mac: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Head {
    last: Link,
    /// The last entry that expired, from which the chain goes on.
    expired: Link,
    /// The entry written just after the head was found missing: what came before it may have been cut.
    lost: Option<i64>,
    pub(crate) key_born: i64,
}

struct Row {
    number: i64,
    key: i64,
    mac: Vec<u8>,
    sealed: Vec<u8>,
    picture: Option<Vec<u8>>,
}

impl Vault {
    /// Returns once the entry is on the disk. `picture` is a PNG file.
    pub fn log(&self, entry: &Entry, picture: Option<&[u8]>) -> Result<()> {
        self.database.transaction(|| self.append(entry, picture, now()))?;
        self.anchor();
        Ok(())
    }

    /// The same, without waiting for the disk: the entry survives a kill, but perhaps not a power cut.
    pub fn log_unsynced(&self, entry: &Entry) -> Result<()> {
        self.database.unsynced_transaction(|| self.append(entry, None, now()))
    }

    /// Gives `visit` each entry, oldest or newest first, until it says to stop. `None` is one that does not open.
    pub fn read_log(&self, newest_first: bool, visit: impl FnMut(Option<Logged>) -> Result<bool>) -> Result<()> {
        if newest_first {
            self.walk_log("< ? ORDER BY number DESC", i64::MAX, visit)
        } else {
            self.walk_log("> ? ORDER BY number", 0, visit)
        }
    }

    fn walk_log(
        &self,
        order: &str,
        mut last: i64,
        mut visit: impl FnMut(Option<Logged>) -> Result<bool>,
    ) -> Result<()> {
        self.database.snapshot(|| {
            while let Some(row) = self.row_where("NULL", &format!("number {order}"), [last])? {
                last = row.number;
                if !visit(self.open_entry(&row)?)? {
                    break;
                }
            }
            Ok(())
        })
    }

    pub fn logged_picture(&self, number: i64) -> Result<Option<Vec<u8>>> {
        let Some(Row { key, picture: Some(sealed), .. }) = self.row_where("picture", "number = ?", [number])? else {
            return Ok(None);
        };
        let picture = self.key(key)?.and_then(|key| key.open(PICTURE_CONTEXT, &sealed));
        picture.map(Some).ok_or_else(|| self.database.damaged())
    }

    pub(crate) fn start_log(&self, now: i64) -> Result<()> {
        self.write_head(&Head { key_born: now, ..Head::default() })
    }

    /// Part of a transaction.
    pub(crate) fn note(&self, event: Event, task: &str, text: lea_core::Message) -> Result<()> {
        self.append(&Entry::new(event, text).about(task), None, now())
    }

    /// Part of a transaction.
    pub(crate) fn append(&self, entry: &Entry, picture: Option<&[u8]>, time: i64) -> Result<()> {
        let stored = self.row_where("NULL", "1 ORDER BY number DESC", [])?.map(|row| row.link()).unwrap_or_default();
        let mut head =
            self.head()?.unwrap_or(Head { lost: Some(stored.number + 1), key_born: time, ..Head::default() });
        // An older head that was put back must not make Léa overwrite what followed it.
        if stored.number > head.last.number {
            (head.lost, head.last) = (head.lost.or(Some(stored.number + 1)), stored);
        }
        let (number, (key_id, key)) = (head.last.number + 1, self.newest_key()?);
        let user = user();
        let logged = Logged { number, time, user, has_picture: picture.is_some(), entry: entry.clone() };
        let sealed = key.seal(ENTRY_CONTEXT, &serde_json::to_vec(&logged).map_err(Error::internal)?)?;
        let picture = picture.map(|png| key.seal(PICTURE_CONTEXT, png)).transpose()?;
        let mut row = Row { number, key: key_id, mac: Vec::new(), sealed, picture };
        row.mac = row.mac_after(&head.last, &key);
        let values = (number, key_id, &row.mac, &row.sealed, &row.picture);
        self.database.sql(|sql| sql.prepare("INSERT INTO log VALUES (?, ?, ?, ?, ?)")?.execute(values))?;
        self.write_head(&Head { last: row.link(), ..head })
    }

    pub(crate) fn has_entries_before(&self, time: i64) -> Result<bool> {
        let Some(head) = self.head()? else { return Ok(false) };
        Ok(self.expirable_after(&head.expired, time)?.is_some())
    }

    /// Part of a transaction. It stops at a flaw, which would otherwise go with the entries.
    pub(crate) fn expire_entries(&self, before: i64, now: i64) -> Result<()> {
        let Some(Head { expired: start, .. }) = self.head()? else { return Ok(()) };
        let mut end = start.clone();
        while let Some(link) = self.expirable_after(&end, before)? {
            end = link;
        }
        let (first, last) = (start.number + 1, end.number);
        if first > last {
            return Ok(());
        }
        self.database.sql(|sql| sql.execute("DELETE FROM log WHERE number BETWEEN ? AND ?", (first, last)))?;
        self.change_head(|head| head.expired = end)?;
        let text = msg!("Entries {first} to {last} expired.", "Les entrées {first} à {last} ont expiré.");
        self.append(&Entry::new(Event::Vault, text), None, now)
    }

    fn expirable_after(&self, previous: &Link, before: i64) -> Result<Option<Link>> {
        let Some(row) = self.row_where("picture", "number = ?", [previous.number + 1])? else { return Ok(None) };
        let is_old = self.open_entry(&row)?.is_some_and(|logged| logged.time < before);
        Ok((is_old && self.follows(&row, previous)?).then(|| row.link()))
    }

    fn follows(&self, row: &Row, previous: &Link) -> Result<bool> {
        Ok(self.key(row.key)?.is_some_and(|key| row.mac == row.mac_after(previous, &key))
            || self.was_erased_after(row, previous)?)
    }

    fn open_entry(&self, row: &Row) -> Result<Option<Logged>> {
        let plain = self.key(row.key)?.and_then(|key| key.open(ENTRY_CONTEXT, &row.sealed));
        Ok(plain.and_then(|plain| serde_json::from_slice(&plain).ok()))
    }

    /// `picture` is that column's name, or NULL to leave it unread.
    fn row_where(&self, picture: &str, condition: &str, parameters: impl Params) -> Result<Option<Row>> {
        let read = |row: &rusqlite::Row| {
            let (number, key, mac, sealed, picture) = row.try_into()?;
            Ok(Row { number, key, mac, sealed, picture })
        };
        let query = format!("SELECT number, key, mac, sealed, {picture} FROM log WHERE {condition} LIMIT 1");
        self.database.sql(|sql| sql.prepare(&query)?.query_row(parameters, read).optional())
    }

    pub(crate) fn head(&self) -> Result<Option<Head>> {
        let query = "SELECT key, sealed FROM log_head";
        let row: Option<(i64, Vec<u8>)> =
            self.database.sql(|sql| sql.prepare(query)?.query_row([], |row| row.try_into()).optional())?;
        let Some((key, sealed)) = row else { return Ok(None) };
        let plain = self.key(key)?.and_then(|key| key.open(HEAD_CONTEXT, &sealed));
        Ok(plain.and_then(|plain| serde_json::from_slice(&plain).ok()))
    }

    pub(crate) fn change_head(&self, change: impl FnOnce(&mut Head)) -> Result<()> {
        let mut head = self.head()?.ok_or_else(|| self.database.damaged())?;
        change(&mut head);
        self.write_head(&head)
    }

    fn write_head(&self, head: &Head) -> Result<()> {
        let (key_id, key) = self.newest_key()?;
        let sealed = key.seal(HEAD_CONTEXT, &serde_json::to_vec(head).map_err(Error::internal)?)?;
        let query = "INSERT OR REPLACE INTO log_head VALUES (1, ?, ?)";
        self.database.sql(|sql| sql.prepare(query)?.execute((key_id, sealed)).map(drop))
    }

    /// Notes the last entry outside the database, which shows if an older copy of that is put back. An anchor that
    /// already shows so is kept.
    fn anchor(&self) {
        let anchor = self.read_anchor();
        let Ok(Some(head)) = self.head() else { return };
        if anchor.is_none_or(|anchor| self.holds(&anchor, &head) == Ok(true)) {
            let line = format!("{} {}\n", head.last.number, master_key::hex(&head.last.mac));
            let _ = files::write(&self.home.join(ANCHOR), line.as_bytes());
        }
    }

    fn read_anchor(&self) -> Option<(i64, String)> {
        let line = String::from_utf8(files::read(&self.home.join(ANCHOR), 1 << 20).ok()?).ok()?;
        line.trim().split_once(' ').and_then(|(number, mac)| Some((number.parse().ok()?, mac.to_owned())))
    }

    fn holds(&self, (number, mac): &(i64, String), head: &Head) -> Result<bool> {
        let row = self.row_where("NULL", "number = ?", [number])?;
        Ok(*number <= head.expired.number || row.is_some_and(|row| master_key::hex(&row.mac) == *mac))
    }
}

pub(crate) fn user() -> String {
    USER.clone()
}

impl Row {
    fn link(&self) -> Link {
        Link { number: self.number, mac: self.mac.clone() }
    }

    fn mac_after(&self, previous: &Link, key: &Key) -> Vec<u8> {
        let sizes = [self.number, previous.mac.len() as i64, self.sealed.len() as i64].map(i64::to_be_bytes);
        let message = [sizes.as_flattened(), &previous.mac, &self.sealed, self.picture.as_deref().unwrap_or_default()];
        Key(key.hash(b"log chain")).hash(&message.concat()).to_vec()
    }
}
