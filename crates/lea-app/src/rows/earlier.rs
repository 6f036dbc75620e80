//! The task's earlier batches, from the vault or from the queue, each compared with a file.

use super::checked::CheckedFile;
use super::history::in_file;
use super::resemblance::{Comparison, FileRow, KnownRow, Weight, compare, digest};
use lea_core::text::same_name;
use lea_core::{ParameterKind, Result, Row, RowStatus};
use lea_engine::PreparedTask;
use lea_fleet::{Entry, Queue};
use lea_store::{Batch, Fingerprint, Vault};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub enum Stored<'a> {
    /// A journal, or the list of what was pushed from here.
    Vault(&'a Batch),
    Queue(&'a Queue, &'a lea_fleet::Batch),
}

pub struct Compared {
    /// Those that the same batch would not enter again, without their values unless they wait in the queue.
    pub rows: Vec<Row>,
    /// For each, whether it is in the application or on its way there, or was left out on purpose.
    pub is_taken: Vec<bool>,
    pub found: Comparison,
    /// Both this batch and the file tell rows apart by a key.
    pub has_key: bool,
    /// No row is left to enter or to settle.
    pub is_finished: bool,
}

impl Stored<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Vault(batch) => &batch.name,
            Self::Queue(_, batch) => &batch.name,
        }
    }

    /// When it last ran, or was pushed.
    pub fn updated(&self) -> i64 {
        match self {
            Self::Vault(batch) => batch.updated,
            Self::Queue(_, batch) => batch.pushed.max(batch.created),
        }
    }

    pub fn fingerprint(&self) -> &Fingerprint {
        match self {
            Self::Vault(batch) => &batch.fingerprint,
            Self::Queue(_, batch) => &batch.fingerprint,
        }
    }

    /// `is_own` if the file goes by this batch's name, and is to go on with it.
    pub fn compared(&self, vault: &Vault, (file, lines): (&CheckedFile, &[FileRow]), is_own: bool) -> Result<Compared> {
        let (mut rows, mut is_taken, mut known) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |row: &Row, line_now: Option<u64>, taken: bool| {
            let cells = file.binding.open_feeds().map(|(name, _)| Some(digest(name, in_file(row, name)?))).collect();
            known.push(KnownRow { cells, line_now, may_be_corrected: taken && row.line.is_some() });
            let values = if is_own && row.status == RowStatus::Pending { row.values.clone() } else { Vec::new() };
            rows.push(Row { line: row.line, status: row.status, values, ..Row::default() });
            is_taken.push(taken);
        };
        let is_settled = |row: &Row| matches!(row.status, RowStatus::Done | RowStatus::Dropped);
        let (has_key, is_finished) = match self {
            Self::Vault(batch) => {
                let mut settled = 0;
                file.spool.reconcile(vault, batch, false, |_, row, line| {
                    settled += u64::from(is_settled(row) && line.is_some());
                    if batch.is_pushed || !row.is_due() {
                        add(&Row { line, ..row.clone() }, row.line, row.status != RowStatus::Refused);
                    }
                })?;
                (batch.has_key, settled >= batch.total)
            }
            Self::Queue(queue, batch) => {
                let entries = queue.entries(batch)?;
                let mut lines = if is_own || batch.has_key { lines_by_identity(file, batch)? } else { HashMap::new() };
                for entry in &entries {
                    let line = lines.get_mut(&identity(file, batch, entry)).and_then(Vec::pop);
                    add(&entry.row, line, is_held_by_queue(&entry.row, is_own));
                }
                (batch.has_key, batch.is_whole && entries.iter().all(|entry| is_settled(&entry.row)))
            }
        };
        let has_key = has_key && (is_own || file.batch.has_key);
        let mut found = compare(&known, lines, has_key);
        if !has_key && (is_own || found.same.len() > found.gone.len()) {
            found.pair_the_rest(&known, lines);
        }
        Ok(Compared { rows, is_taken, found, has_key, is_finished })
    }
}

pub fn file_rows(file: &CheckedFile, prepared: &PreparedTask) -> Result<Vec<FileRow>> {
    let is_typed =
        |name| prepared.parameter(name).is_some_and(|own| matches!(own.kind, ParameterKind::Text | ParameterKind::Row));
    let feeds: Vec<_> = file.binding.open_feeds().map(|(name, column)| (name, column, is_typed(name))).collect();
    let row = |spooled: lea_store::SpooledRow| {
        let cell = |&(name, column, is_typed): &(&str, usize, bool)| {
            let cell = &spooled.cells[column];
            (digest(name, cell), if is_typed { Weight::of_typed(cell) } else { Weight::None })
        };
        FileRow { line: spooled.line, cells: feeds.iter().map(cell).collect() }
    };
    file.spool.rows().map(|spooled| spooled.map(row)).collect()
}

/// A row that a person cancelled may be entered elsewhere. One that only failed could still be queued again, so only
/// its own batch may correct it.
fn is_held_by_queue(row: &Row, is_own: bool) -> bool {
    match row.status {
        RowStatus::Dropped => row.code.is_some(),
        RowStatus::Refused => row.is_due() && !is_own,
        _ => true,
    }
}

/// The lines of twins come last to first.
fn lines_by_identity(file: &CheckedFile, batch: &lea_fleet::Batch) -> Result<HashMap<Vec<String>, Vec<u64>>> {
    let mut lines = HashMap::<_, Vec<u64>>::new();
    for spooled in file.spool.rows() {
        let spooled = spooled?;
        lines
            .entry(file.lasting_identity(&batch.columns, batch.has_key, &spooled.cells))
            .or_default()
            .push(spooled.line);
    }
    lines.retain(|identity, _| identity.len() == batch.columns.len());
    lines.values_mut().for_each(|lines| lines.reverse());
    Ok(lines)
}

fn identity(file: &CheckedFile, batch: &lea_fleet::Batch, entry: &Entry) -> Vec<String> {
    let cell = |header: &String| entry.cells.iter().find(|(own, _)| own == header || same_name(own, header));
    let cells: Vec<String> = file.header.names.iter().map(|name| cell(name).cloned().unwrap_or_default().1).collect();
    file.lasting_identity(&batch.columns, batch.has_key, &cells)
}
