//! The journal of batches: what became of each row that Léa has started.

use crate::records::{Address, Id};
use crate::{Fingerprint, Vault, files, now};
use lea_core::audit::Event;
use lea_core::text::{fold, one_line};
use lea_core::{Checkpoint, Code, Error, Remedy, Resolution, Result, Row, msg};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::time::Duration;

const BATCH: &str = "batch";
const PUSHED_BATCH: &str = "pushed_batch";
const ROW: &str = "row";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Batch {
    #[serde(skip)]
    pub task: String,
    pub name: String,
    /// The name of the file that it last ran with.
    pub file: String,
    /// The headers whose cells tell its rows apart. They never change, or its rows would pass for new ones.
    pub columns: Vec<String>,
    /// Whether that is the one column of `--key`.
    pub has_key: bool,
    /// The rows of that file. Those that are not in the journal have not been started.
    pub total: u64,
    /// When it last ran, in milliseconds since 1970.
    pub updated: i64,
    /// The row that was started last, whose text the form may still hold.
    pub latest: Option<RowKey>,
    /// It was started afresh, and has not reached the end of its file since.
    pub is_repeating: bool,
    /// Its rows' values have expired. What became of each is kept, so that none is entered twice.
    pub is_expired: bool,
    pub fingerprint: Fingerprint,
    /// When a person last said that its rows are not those of the batches before it.
    pub apart_since: i64,
    /// It only lists the rows that were pushed to a queue, where their statuses are.
    pub is_pushed: bool,
    /// A column gives a secret, so a row cannot be entered again from the journal alone.
    pub has_secrets: bool,
    #[serde(skip)]
    id: Id,
}

impl Batch {
    pub fn new(task: &str, name: &str, columns: Vec<String>, has_key: bool) -> Self {
        Self { task: task.to_owned(), name: name.to_owned(), columns, has_key, ..Self::default() }
    }

    fn kind(&self) -> &'static str {
        if self.is_pushed { PUSHED_BATCH } else { BATCH }
    }
}

/// A keyed hash of what identifies a row, and how many rows before it in the file have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RowKey(pub(crate) [u8; 16], pub(crate) u32);

/// Keeps any other Léa from running or erasing a batch. It ends with its process, however that ends.
pub struct BatchLock(#[expect(dead_code, reason = "held for its Drop")] File);

impl Vault {
    /// Those of one task or of all, the latest first.
    pub fn batches(&self, task: Option<&str>) -> Result<Vec<Batch>> {
        self.batches_of_kind(BATCH, task)
    }

    /// Those that were pushed to a queue from here.
    pub fn pushed_batches(&self, task: &str) -> Result<Vec<Batch>> {
        self.batches_of_kind(PUSHED_BATCH, Some(task))
    }

    fn batches_of_kind(&self, kind: &str, task: Option<&str>) -> Result<Vec<Batch>> {
        let (only, names) = (task.map(|name| self.task_id(name)).transpose()?, self.task_names()?);
        let mut batches = Vec::new();
        for row in self.rows(kind)?.iter().filter(|row| only.is_none() || row.parent == only) {
            let Some(task) = row.parent.and_then(|id| names.get(&id)).cloned() else { continue };
            batches.push(Batch { task, id: row.id, ..self.unseal_json(row)? });
        }
        batches.sort_by_key(|batch| std::cmp::Reverse(batch.updated));
        Ok(batches)
    }

    /// Names are compared without case or accents.
    pub fn batch(&self, task: &str, name: &str) -> Result<Option<Batch>> {
        let row = self.row(&self.batch_address(BATCH, task, name)?)?;
        row.map(|row| Ok(Batch { task: task.to_owned(), id: row.id, ..self.unseal_json(&row)? })).transpose()
    }

    /// Saves a batch that is about to run, new or not.
    pub fn save_batch(&self, batch: &mut Batch) -> Result<()> {
        self.database.transaction(|| self.put_batch(batch))
    }

    /// Saves a batch with some of its rows, all or none. One that has run before keeps its date.
    pub fn save_rows(&self, batch: &mut Batch, rows: impl IntoIterator<Item = Result<(RowKey, Row)>>) -> Result<()> {
        self.database.transaction(|| {
            if batch.updated == 0 { self.put_batch(batch) } else { self.rewrite_batch(batch).map(drop) }?;
            rows.into_iter().try_for_each(|own| own.and_then(|(key, row)| self.put_row(batch, key, &row)))
        })
    }

    /// It keeps its rows and its date, and its old name is free for another.
    pub fn rename_batch(&self, batch: &Batch, name: &str) -> Result<()> {
        let (old, renamed) = (&batch.name, Batch { name: name.to_owned(), ..batch.clone() });
        let text =
            msg!("The batch « {old} » is now named « {name} ».", "Le lot « {old} » s'appelle maintenant « {name} ».");
        self.database.transaction(|| {
            self.readdress(batch.id, &self.batch_address(batch.kind(), &batch.task, name)?)?;
            self.rewrite_batch(&renamed).and_then(|_| self.note(Event::Task, &batch.task, text))
        })
    }

    pub fn lock_batch(&self, task: &str, name: &str) -> Result<BatchLock> {
        // Whoever only asks whether it is running holds the lock for an instant.
        for _ in 0..10 {
            if let Some(lock) = self.try_lock_batch(task, name)? {
                return Ok(lock);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let name = one_line(name);
        Err(Error::stopped(
            Code::BatchRunning,
            msg!("Another Léa is running the batch « {name} ».", "Une autre Léa exécute le lot « {name} »."),
            msg!("Let it finish, or stop it first.", "Laissez-la finir, ou arrêtez-la d'abord."),
        ))
    }

    pub fn is_running(&self, batch: &Batch) -> Result<bool> {
        Ok(self.try_lock_batch(&batch.task, &batch.name)?.is_none())
    }

    /// Erases the journal: the same file would then be entered again, whole.
    pub fn forget_batch(&self, batch: &Batch, _held: &BatchLock) -> Result<()> {
        let name = &batch.name;
        let text = msg!("The journal of the batch « {name} » was erased.", "Le suivi du lot « {name} » a été effacé.");
        self.database.transaction(|| self.delete(batch.id).and_then(|()| self.note(Event::Task, &batch.task, text)))
    }

    /// As it was written: see [`Row::left_alone`].
    pub fn batch_row(&self, batch: &Batch, key: RowKey) -> Result<Option<Row>> {
        let record = self.row(&self.row_address(batch, key))?;
        record.map(|record| Ok(self.unseal_json::<(RowKey, Row)>(&record)?.1)).transpose()
    }

    /// The first one that `is_it`, as no Léa is working on it.
    pub fn find_row(&self, batch: &Batch, is_it: impl Fn(&Row) -> bool) -> Result<Option<(RowKey, Row)>> {
        let mut found = None;
        self.each_row(batch, |key, row| {
            found = found.take().or(Some((key, row.left_alone())).filter(|(_, row)| is_it(row)));
            Ok(())
        })?;
        Ok(found)
    }

    /// Gives `visit` each row that was ever started, in that order.
    pub fn batch_rows(&self, batch: &Batch, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let is_running = self.is_running(batch)?;
        self.each_row(batch, |_, row| visit(if is_running { row } else { row.left_alone() }))
    }

    /// A row that `must_sync` is on the disk when this returns. Any other survives a kill, but perhaps not a power cut.
    pub fn journal(&self, batch: &mut Batch, key: RowKey, row: &Row, must_sync: bool) -> Result<()> {
        let is_first = batch.latest.replace(key) != Some(key);
        let write = || {
            self.put_row(batch, key, row)?;
            if is_first { self.put_batch(batch) } else { Ok(()) }
        };
        if must_sync { self.database.transaction(write) } else { self.database.unsynced_transaction(write) }
    }

    /// The row that was known as `from` is now written otherwise in its file.
    pub fn move_row(&self, batch: &mut Batch, from: RowKey, to: RowKey, row: &Row) -> Result<()> {
        batch.latest = batch.latest.map(|latest| if latest == from { to } else { latest });
        self.database.unsynced_transaction(|| {
            self.id(&self.row_address(batch, from))?.into_iter().try_for_each(|id| self.delete(id))?;
            self.put_row(batch, to, row).and_then(|()| self.rewrite_batch(batch).map(drop))
        })
    }

    /// Settles rows by their lines in the file, all or none.
    pub fn settle_rows(&self, batch: &Batch, resolutions: &[(u64, Resolution)]) -> Result<()> {
        let _held = self.lock_batch(&batch.task, &batch.name)?;
        let (name, mut left) = (one_line(&batch.name), BTreeMap::from_iter(resolutions.iter().copied()));
        if let Some((line, _)) = resolutions.iter().find(|(line, resolution)| left[line] != *resolution) {
            return Err(Error::bad_input(
                Code::UnknownRow,
                msg!(
                    "Line {line} is settled in two ways. Nothing was changed.",
                    "La ligne {line} est tranchée de deux façons. Rien n'a été modifié."
                ),
                msg!("Keep one of them.", "Gardez-en une."),
            ));
        }
        self.database.transaction(|| {
            self.each_row(batch, |key, row| {
                let mut row = row.left_alone();
                let Some((line, resolution)) = row.line.and_then(|line| left.remove_entry(&line)) else {
                    return Ok(());
                };
                let was = row.status.in_words();
                row.settle(resolution);
                let now = row.status.in_words();
                self.put_row(batch, key, &row)?;
                let text = msg!(
                    "A person settled line {line} of « {name} »: it was {was}, and is {now}.",
                    "Une personne a tranché la ligne {line} de « {name} » : elle était {was}, et devient {now}."
                );
                self.note(Event::Approval, &batch.task, text)
            })?;
            let Some(line) = left.keys().next() else { return Ok(()) };
            Err(Error::bad_input(
                Code::UnknownRow,
                msg!(
                    "Léa has not started any row on line {line} of « {name} ». Nothing was changed.",
                    "Léa n'a commencé aucune ligne {line} dans « {name} ». Rien n'a été modifié."
                ),
                Remedy::ListRows,
            ))
        })
    }

    /// `before` is in milliseconds.
    pub(crate) fn expire_batches(&self, before: i64) -> Result<()> {
        [BATCH, PUSHED_BATCH].into_iter().try_for_each(|kind| self.expire_kind(kind, before))
    }

    fn expire_kind(&self, kind: &str, before: i64) -> Result<()> {
        let is_old = |batch: &Batch| !batch.is_expired && batch.updated < before;
        if !self.rows(kind)?.iter().any(|row| self.unseal_json(row).is_ok_and(|batch| is_old(&batch))) {
            return Ok(());
        }
        self.database.transaction(|| {
            for batch in self.batches_of_kind(kind, None)?.into_iter().filter(is_old) {
                self.each_row(&batch, |key, row| {
                    let Row { line, status, checkpoint, code, verified, .. } = row.left_alone();
                    let checkpoint =
                        Checkpoint { step: checkpoint.step, committed: checkpoint.committed, ..Checkpoint::default() };
                    self.put_row(&batch, key, &Row { line, status, checkpoint, code, verified, ..Row::default() })
                })?;
                self.rewrite_batch(&Batch { is_expired: true, ..batch })?;
            }
            Ok(())
        })?;
        self.database.forget_old_pages();
        Ok(())
    }

    pub(crate) fn each_row(&self, batch: &Batch, mut visit: impl FnMut(RowKey, Row) -> Result<()>) -> Result<()> {
        self.each_child(ROW, batch.id, |record| self.unseal_json(record).and_then(|(key, row)| visit(key, row)))
    }

    pub(crate) fn put_row(&self, batch: &Batch, key: RowKey, row: &Row) -> Result<()> {
        self.put_json(&self.row_address(batch, key), &(key, row)).map(drop)
    }

    fn put_batch(&self, batch: &mut Batch) -> Result<()> {
        (batch.updated, batch.is_expired) = (now(), false);
        self.rewrite_batch(batch).map(|id| batch.id = id)
    }

    pub(crate) fn rewrite_batch(&self, batch: &Batch) -> Result<Id> {
        self.put_json(&self.batch_address(batch.kind(), &batch.task, &batch.name)?, batch)
    }

    fn try_lock_batch(&self, task: &str, name: &str) -> Result<Option<BatchLock>> {
        let folder = self.home.join("locks");
        files::create_private_folder(&folder)?;
        let path = folder.join(crate::master_key::hex(&self.batch_address(BATCH, task, name)?.lookup[..8]));
        let file = files::open_private(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(BatchLock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(files::write_error(&path, &error)),
        }
    }

    fn batch_address(&self, kind: &'static str, task: &str, name: &str) -> Result<Address> {
        Ok(self.address(kind, Some(self.task_id(task)?), &fold(name)))
    }

    fn row_address(&self, batch: &Batch, RowKey(hash, twins): RowKey) -> Address {
        self.address(ROW, Some(batch.id), &format!("{} {twins}", crate::master_key::hex(&hash)))
    }
}
