//! Checking a whole data file against its task and its journal, before anything is sent.

use super::earlier::Stored;
use super::questions::{Decision, Questions};
use super::records::Records;
use super::tally::Tally;
use super::{BatchOptions, columns, fingerprint};
use crate::Values;
use crate::run::RunOptions;
use lea_core::text::{composed, fold, one_line, same_name, single_spaced};
use lea_core::{Action, Advice, Code, Error, FileIs, Message, Remedy, Result, Row, Step, Task, msg};
use lea_desktop::{Desktop, Viewer};

use lea_engine::{Binding, PreparedTask, ValueSource};
use lea_fleet::Queue;
use lea_sheets::{Header, column_letters};
use lea_store::{Batch, Fingerprint, RowKey, RowSpool, Vault};
use std::collections::{BTreeMap, HashMap};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only this one lets the journal learn where its rows are now.
    Enter,
    Preview,
    Push,
}

/// What a file is checked against.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub vault: &'a Vault,
    pub queue: Option<&'a Queue>,
    /// That of its batch.
    pub name: &'a str,
    pub purpose: Purpose,
}

pub struct CheckedFile {
    pub header: Header,
    pub binding: Binding,
    pub spool: RowSpool,
    pub batch: Batch,
    /// Whether `batch` has a journal yet.
    pub is_journalled: bool,
    /// The one that starting afresh gives up.
    pub replaced: Option<Batch>,
    /// The name that it is kept under, if the file is a new one.
    pub name_for_earlier: Option<String>,
    /// The same holds for the queue's batch of this name.
    pub replaces_queued: bool,
    /// Rows that wait in the queue, and that this file corrects.
    pub outdated: Vec<Row>,
    pub fingerprint: Fingerprint,
    /// What the request says of every row: its sheet, and the values that it gives, secrets aside.
    pub shared: Values,
    pub remarks: Vec<Advice>,
    /// The rows that earlier commands have settled, and that this one leaves alone.
    pub skipped: Tally,
    /// Those of them that the journal does not have yet, or has by an older spelling.
    pub unwritten: HashMap<RowKey, Row>,
    /// The columns that tell rows apart.
    identity: Vec<usize>,
    /// Each character that a keyboard may lack, with a column, and the first line where that column holds it.
    rare: BTreeMap<(usize, char), u64>,
}

impl CheckedFile {
    /// Fails with a question if the file resembles an earlier one, and `options` do not say how.
    pub fn read(reading: &Reading, prepared: &PreparedTask, request: (&RunOptions, &BatchOptions)) -> Result<Self> {
        let (vault, options, updates_journal) = (reading.vault, request.1, reading.purpose == Purpose::Enter);
        let is_new = options.file_is == Some(FileIs::New);
        let mut file = Self::parse(reading, prepared, request, is_new)?;
        if let Some(batch) = file.replaced.as_ref().filter(|_| is_new)
            && Questions::new(reading, &file, prepared, options).goes_on_with(Stored::Vault(batch))?
        {
            file = Self::parse(reading, prepared, request, false)?;
        }
        let decision = Questions::new(reading, &file, prepared, options).decide()?;
        file.follow(decision)?;
        if options.again || matches!(options.file_is, Some(FileIs::New | FileIs::Separate)) {
            file.batch.apart_since = lea_store::now();
        }
        (file.batch.total, file.batch.has_secrets) = (file.spool.count(), !file.binding.secret_columns().is_empty());
        file.batch.fingerprint = file.fingerprint.clone();
        if file.is_journalled && updates_journal {
            file.write_journal(vault)?;
        }
        file.unwritten.values().for_each(|row| file.skipped.count(row.status));
        if file.is_journalled {
            super::history::reconcile(&mut file, vault, updates_journal)?;
        }
        Ok(file)
    }

    /// Creates the journal if need be, with the rows that other batches have settled.
    pub fn write_journal(&mut self, vault: &Vault) -> Result<()> {
        vault.save_rows(&mut self.batch, self.unwritten.iter().map(|(key, row)| Ok((*key, row.clone()))))?;
        (self.is_journalled, self.unwritten) = (true, HashMap::new());
        Ok(())
    }

    fn follow(&mut self, decision: Decision) -> Result<()> {
        let Decision { settled, outdated, replaces_queued, name_for_earlier, remarks } = decision;
        (self.outdated, self.replaces_queued, self.name_for_earlier) = (outdated, replaces_queued, name_for_earlier);
        self.remarks.extend(remarks.into_iter().map(Advice::from));
        let mut corrected = settled.iter().filter(|(_, row)| row.error_code() == Some(Code::FileChanged));
        if let (count, Some((line, _))) = (corrected.clone().count(), corrected.next()) {
            let remark = msg!(
                "Corrections that are not entered, and that you must make yourself: {count}, from line {line}.",
                "Corrections non saisies, à faire vous-même : {count}, à partir de la ligne {line}."
            );
            self.remarks.push(remark.into());
        }
        for (line, row) in settled {
            let spooled = self.spool.after(line - 1)?.ok_or_else(|| Error::internal("a row is missing"))?;
            self.unwritten
                .insert(spooled.key, Row { line: Some(line), values: self.open_values(&spooled.cells), ..row });
        }
        Ok(())
    }

    /// With `is_new`, the file starts a batch even if one has its name.
    fn parse(
        reading: &Reading,
        prepared: &PreparedTask,
        (run, options): (&RunOptions, &BatchOptions),
        is_new: bool,
    ) -> Result<Self> {
        let source = &options.data;
        let start = |header: &Header| {
            let file = Self::start((run, options), header, reading, prepared, is_new)?;
            Ok((Records::begin(reading.vault, &file.binding, file.key_column())?, file))
        };
        let mut linked = prepared.has_linked_values().then(|| prepared.clone());
        let ((records, mut file), remarks) =
            columns::read(prepared, options, start, |(records, file), row| match records {
                Some(records) => records.add(&file.binding, row.line, row.cells),
                None => file.add(row.line, row.cells, linked.as_mut()),
            })?;
        if let Some(records) = records {
            records.close(&file.header.clone(), |line, cells| file.add(line, cells, linked.as_mut()))?;
        }
        file.remarks.extend(remarks.into_iter().map(Advice::from));
        file.batch.file = source.name();
        if let Some([first, second]) = file.spool.close()?.filter(|_| file.batch.has_key) {
            let key = one_line(&file.batch.columns[0]);
            return Err(bad_key(msg!(
                "Lines {first} and {second} have the same « {key} ».",
                "Les lignes {first} et {second} ont le même « {key} »."
            )));
        }
        Ok(file)
    }

    pub fn due(&self) -> u64 {
        self.spool.count() - self.skipped.total()
    }

    pub fn check_typable(&self, desktop: &dyn Desktop, task: &Task) -> Result<()> {
        let check = |((column, sign), line): (&(usize, char), &u64)| {
            let is_fed =
                |name: &String| self.binding.open_feeds().any(|(own, at)| at == *column && same_name(own, name));
            let types_it = |step: &&Step| matches!(&step.action, Action::Set { parameter, .. } | Action::Type { parameter, .. } if is_fed(parameter));
            let viewer = task.steps.iter().filter(types_it).find_map(|step| Viewer::of(&task.window_of(step)?.program));
            desktop.check_typable(&sign.to_string(), viewer).map_err(|error| in_cell(*line, *column, error))
        };
        self.rare.iter().try_for_each(check)
    }

    /// What a row is known by where its earlier spellings cannot be looked up.
    pub fn lasting_identity(&self, columns: &[String], has_key: bool, cells: &[String]) -> Vec<String> {
        let cell =
            |name: &String| self.header.names.iter().position(|own| same_name(own, name)).map(|at| plain(&cells[at]));
        columns.iter().filter_map(cell).map(|cell| if has_key { cell } else { super::history::bare(&cell) }).collect()
    }

    /// Fails unless this file's rows can be told by `columns`, as an earlier one's were.
    pub fn check_columns(&self, columns: &[String], has_key: bool, key: Option<&str>) -> Result<()> {
        identity(&Batch::new(&self.batch.task, &self.batch.name, columns.to_vec(), has_key), key, &self.header, true)
            .map(drop)
    }

    /// What is known of a row that no Léa is working on.
    pub fn journalled(&self, key: RowKey, vault: &Vault) -> Result<Row> {
        if let Some(row) = self.unwritten.get(&key) {
            return Ok(row.clone());
        }
        let row = if self.is_journalled { vault.batch_row(&self.batch, key)? } else { None };
        Ok(row.unwrap_or_default().left_alone())
    }

    /// Each (header, cell) of a row, secrets aside.
    pub fn open_cells(&self, cells: &[String]) -> Values {
        self.open_columns().map(|(at, name)| (name.clone(), cells[at].clone())).collect()
    }

    /// Each (parameter, value) of a row, secrets aside.
    pub fn open_values(&self, cells: &[String]) -> Values {
        self.binding.open_feeds().map(|(name, column)| (name.to_owned(), cells[column].clone())).collect()
    }

    pub fn key_column(&self) -> Option<usize> {
        self.identity.first().copied().filter(|_| self.batch.has_key)
    }

    /// Each named column that holds no secret.
    pub fn open_columns(&self) -> impl Iterator<Item = (usize, &String)> {
        let is_secret = |column: usize| self.binding.secret_columns().contains(&column);
        self.header.names.iter().enumerate().filter(move |(column, name)| !name.is_empty() && !is_secret(*column))
    }

    fn start(
        (run, options): (&RunOptions, &BatchOptions),
        header: &Header,
        &Reading { vault, name, .. }: &Reading,
        prepared: &PreparedTask,
        is_new: bool,
    ) -> Result<Self> {
        let given: Vec<&str> = run.values.iter().map(|(name, _)| name.as_str()).collect();
        let binding = Binding::of(
            prepared,
            (&given, &columns::chosen(prepared, options, &header.names)),
            &header.names,
            &|column| format!("{}{}", column_letters(column), header.line),
        )?;
        let mut remarks = header.remarks.clone();
        let (earlier, replaced) = match vault.batch(&prepared.task.name, name)? {
            // The same command goes on where it was, even when that command says to start afresh.
            Some(batch) if options.again && batch.is_repeating && !is_new => {
                let remark = msg!(
                    "An earlier fresh start is not finished, and goes on.",
                    "Un nouveau départ précédent n'est pas fini, et reprend."
                );
                remarks.push(remark.and(Remedy::ForgetBatch { task: batch.task.clone(), batch: batch.name.clone() }));
                (Some(batch), None)
            }
            batch if options.again || is_new => (None, batch),
            batch => (batch, None),
        };
        let fed = || binding.open_feeds().map(|(_, column)| header.names[column].clone()).collect();
        let columns = options.key.clone().map_or_else(fed, |key| vec![key]);
        let is_journalled = earlier.is_some();
        let batch = earlier.unwrap_or_else(|| {
            let mut batch = Batch::new(&prepared.task.name, name, columns, options.key.is_some());
            batch.is_repeating = options.again;
            batch
        });
        let identity = identity(&batch, options.key.as_deref(), header, is_journalled)?;
        let is_given = |(name, _): &(String, String)| binding.origins.contains(&(name.clone(), ValueSource::Given));
        // No column or parameter has an empty name.
        let sheet = (String::new(), format!("sheet {}", fold(options.sheet.as_deref().unwrap_or_default())));
        Ok(Self {
            header: header.clone(),
            shared: prepared.shown().into_iter().filter(is_given).chain([sheet]).collect(),
            binding,
            spool: RowSpool::new(vault)?,
            batch,
            is_journalled,
            replaced,
            name_for_earlier: None,
            replaces_queued: false,
            outdated: Vec::new(),
            fingerprint: fingerprint::begin(&options.data),
            remarks,
            skipped: Tally::default(),
            unwritten: HashMap::new(),
            identity,
            rare: BTreeMap::new(),
        })
    }

    /// `linked` is the task, if its values must also be checked together.
    fn add(&mut self, line: u64, mut cells: Vec<String>, linked: Option<&mut PreparedTask>) -> Result<()> {
        self.binding.take(&mut cells).map_err(|(column, error)| in_cell(line, column, error))?;
        if let Some(Err(Error { kind, code, cause, next })) =
            linked.map(|own| own.give(&self.binding.values(&cells)).and_then(|()| own.check()))
        {
            return Err(Error { kind, code, cause: msg!("Line {line}: {cause}", "Ligne {line} : {cause}"), next });
        }
        for (_, column) in self.binding.open_feeds() {
            for sign in cells[column].chars().filter(|sign| !sign.is_ascii()) {
                self.rare.entry((column, sign)).or_insert(line);
            }
        }
        let identity: Vec<String> = self.identity.iter().map(|column| plain(&cells[*column])).collect();
        if self.batch.has_key && identity[0].is_empty() {
            let error = bad_key(msg!("The row's key is empty.", "La clé de la ligne est vide."));
            return Err(in_cell(line, self.identity[0], error));
        }
        fingerprint::add_row(self, &cells);
        self.spool.add(line, &identity, &cells)
    }
}

pub(super) fn plain(cell: &str) -> String {
    single_spaced(&if cell.is_ascii() { cell.to_owned() } else { composed(cell) })
}

pub fn batch_name(options: &BatchOptions) -> Result<String> {
    let Some(name) = &options.batch else { return Ok(options.data.name()) };
    let cause = msg!(
        "A batch's name takes 1 to 100 characters, on one line.",
        "Le nom d'un lot compte 1 à 100 caractères, sur une ligne."
    );
    Task::check_name(name).map(|()| name.clone()).map_err(|error| Error { cause, ..error })
}

fn identity(batch: &Batch, key: Option<&str>, header: &Header, is_journalled: bool) -> Result<Vec<usize>> {
    let known =
        |columns: &[String]| one_line(&columns.iter().map(|name| format!("« {name} »")).collect::<Vec<_>>().join(", "));
    let position = |name: &String| header.names.iter().position(|own| !own.is_empty() && same_name(own, name));
    let is_other_key = key.is_some_and(|key| !batch.has_key || !same_name(key, &batch.columns[0]));
    match batch.columns.iter().map(position).collect::<Option<Vec<usize>>>().filter(|_| !is_other_key) {
        Some(columns) => Ok(columns),
        None if is_journalled => {
            let (name, columns) = (one_line(&batch.name), known(&batch.columns));
            Err(Error::bad_input(
                Code::OtherKey,
                msg!(
                    "The rows of the batch « {name} » are known by {columns}. With other columns, those that are done would be entered twice.",
                    "Les lignes du lot « {name} » se reconnaissent à {columns}. Avec d'autres colonnes, celles qui sont faites seraient saisies deux fois."
                ),
                Remedy::KeepKey,
            ))
        }
        None => {
            let (key, headers) = (known(&batch.columns), known(&header.names));
            Err(bad_key(msg!(
                "The file has no column {key}. Its headers are {headers}.",
                "Le fichier n'a pas de colonne {key}. Ses en-têtes sont {headers}."
            )))
        }
    }
}

pub(super) fn in_cell(line: u64, column: usize, error: Error) -> Error {
    let (column, cause) = (column_letters(column), &error.cause);
    Error { cause: msg!("Line {line}, column {column}: {cause}", "Ligne {line}, colonne {column} : {cause}"), ..error }
}

fn bad_key(cause: Message) -> Error {
    Error::bad_input(Code::BadKey, cause, Remedy::ChooseKey)
}
