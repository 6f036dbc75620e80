//! The rows of a data file, set aside once it is checked: memory stays flat, and saving the file again during a long
//! batch changes nothing. They lie in a nameless temporary database, sealed with a key that dies with the process.

use crate::cipher::Key;
use crate::{Batch, RowKey, Vault, files};
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, Row, msg};
use rusqlite::{Connection, OptionalExtension};

const SCHEMA: &str = "
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = FILE;
    BEGIN;
    CREATE TABLE rows (line INTEGER PRIMARY KEY, hash BLOB NOT NULL, sealed BLOB NOT NULL);";
const RANKS: &str = "
    CREATE TABLE ranks (hash BLOB, twins INTEGER, line INTEGER, PRIMARY KEY (hash, twins)) WITHOUT ROWID;
    INSERT INTO ranks SELECT hash, row_number() OVER (PARTITION BY hash ORDER BY line) - 1, line FROM rows;
    CREATE INDEX twins ON ranks (line) WHERE twins > 0;";
const CONTEXT: &[u8] = b"roster";

pub struct RowSpool {
    scratch: Connection,
    sealing: Key,
    hashing: Key,
    count: u64,
}

/// A row of the file.
pub struct SpooledRow {
    pub line: u64,
    pub key: RowKey,
    pub cells: Vec<String>,
}

impl SpooledRow {
    /// No earlier row has its identity.
    pub fn is_first(&self) -> bool {
        self.key.1 == 0
    }
}

impl RowSpool {
    pub fn new(vault: &Vault) -> Result<Self> {
        let scratch = Connection::open("").map_err(no_room)?;
        scratch.execute_batch(SCHEMA).map_err(no_room)?;
        let hashing = Key(vault.keys.borrow().lookup.hash(b"rows"));
        Ok(Self { scratch, sealing: Key::random()?, hashing, count: 0 })
    }

    /// Lines come in rising order. Rows with the same `identity` are twins.
    pub fn add(&mut self, line: u64, identity: &[String], cells: &[String]) -> Result<()> {
        let [identity, cells] = [identity, cells].map(|texts| serde_json::to_vec(texts).map_err(Error::internal));
        let (hash, sealed) = (self.hashing.hash(&identity?), self.sealing.seal(CONTEXT, &cells?)?);
        let mut insert = self.scratch.prepare_cached("INSERT INTO rows VALUES (?, ?, ?)").map_err(no_room)?;
        self.count += insert.execute((line as i64, &hash[..16], sealed)).map_err(no_room)? as u64;
        Ok(())
    }

    /// Ends the adding. Gives the lines of two twins, if there are any.
    pub fn close(&mut self) -> Result<Option<[u64; 2]>> {
        self.scratch.execute_batch(RANKS).map_err(no_room)?;
        let query = "SELECT first.line, second.line FROM ranks AS second JOIN ranks AS first USING (hash)
            WHERE second.twins > 0 AND first.twins = 0 ORDER BY second.line LIMIT 1";
        let twins = self.scratch.query_row(query, [], |row| <(i64, i64)>::try_from(row)).optional();
        Ok(twins.map_err(no_room)?.map(|(first, second)| [first as u64, second as u64]))
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// In the order of the file.
    pub fn rows(&self) -> impl Iterator<Item = Result<SpooledRow>> + '_ {
        let mut last = 0;
        std::iter::from_fn(move || {
            self.after(last).transpose().inspect(|row| last = row.as_ref().map_or(i64::MAX as u64, |row| row.line))
        })
    }

    /// Gives `visit` each journalled row of `batch`, with the line that it is on now, and the one that it was on.
    /// With `keeps`, the journal learns the new lines.
    pub fn reconcile(
        &self,
        vault: &Vault,
        batch: &Batch,
        keeps: bool,
        mut visit: impl FnMut(RowKey, &Row, Option<u64>),
    ) -> Result<()> {
        let mut reconcile = || {
            vault.each_row(batch, |key, written| {
                let row = Row { line: self.line_of(key)?, ..written.clone().left_alone() };
                visit(key, &row, written.line);
                if keeps && row != written { vault.put_row(batch, key, &row) } else { Ok(()) }
            })
        };
        // The batch keeps its date, which tells the one that used the form last.
        if keeps {
            vault.database.transaction(|| reconcile().and_then(|()| vault.rewrite_batch(batch).map(drop)))
        } else {
            reconcile()
        }
    }

    /// The row after this one that has the same identity.
    pub fn next_twin(&self, row: &SpooledRow) -> Result<Option<SpooledRow>> {
        self.line_of(RowKey(row.key.0, row.key.1 + 1))?.map_or(Ok(None), |line| self.after(line - 1))
    }

    fn line_of(&self, RowKey(hash, twins): RowKey) -> Result<Option<u64>> {
        let query = self.scratch.prepare_cached("SELECT line FROM ranks WHERE hash = ? AND twins = ?");
        let line = query.and_then(|mut query| query.query_row((hash, twins), |row| row.get::<_, i64>(0)).optional());
        Ok(line.map_err(no_room)?.map(|line| line as u64))
    }

    /// The first row past `line`.
    pub fn after(&self, line: u64) -> Result<Option<SpooledRow>> {
        let query = "SELECT line, hash, (SELECT twins FROM ranks WHERE twins > 0 AND ranks.line = rows.line), sealed
            FROM rows WHERE line > ? ORDER BY line LIMIT 1";
        let read = |row: &rusqlite::Row| <(i64, [u8; 16], Option<u32>, Vec<u8>)>::try_from(row);
        let found =
            self.scratch.prepare_cached(query).and_then(|mut query| query.query_row([line as i64], read).optional());
        let Some((line, hash, twins, sealed)) = found.map_err(no_room)? else { return Ok(None) };
        let cells = self.sealing.open(CONTEXT, &sealed).and_then(|plain| serde_json::from_slice(&plain).ok());
        let cells = cells.ok_or_else(|| Error::internal("a row that was set aside has changed"))?;
        Ok(Some(SpooledRow { line: line as u64, key: RowKey(hash, twins.unwrap_or(0)), cells }))
    }
}

fn no_room(error: rusqlite::Error) -> Error {
    let detail = one_line(&error.to_string());
    let cause = msg!(
        "The rows could not be set aside in the temporary folder ({detail}).",
        "Les lignes n'ont pas pu être mises de côté dans le dossier temporaire ({detail})."
    );
    Error::bad_input(Code::DiskFull, cause, files::free_some_space())
}
