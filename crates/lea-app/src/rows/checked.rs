//! Checking a whole data file against its task and its journal, before anything is sent.

use super::BatchOptions;
use super::tally::Tally;
use crate::Values;
use crate::run::RunOptions;
use lea_core::text::{composed, one_line, same_name, single_spaced};
use lea_core::{Advice, Code, Error, Message, Remedy, Result, Row, Task, msg};
use lea_desktop::Desktop;

use lea_engine::{Binding, PreparedTask};
use lea_sheets::{Header, ReadOptions, column_letters};
use lea_store::{Batch, RowKey, RowSpool, Vault};
use std::collections::{BTreeMap, BTreeSet};

pub struct CheckedFile {
    pub header: Header,
    pub binding: Binding,
    pub spool: RowSpool,
    pub batch: Batch,
    /// Whether `batch` has a journal yet.
    pub is_journalled: bool,
    /// The one that starting afresh gives up.
    pub replaced: Option<Batch>,
    pub remarks: Vec<Advice>,
    /// The rows that earlier commands have settled, and that this one leaves alone.
    pub skipped: Tally,
    /// In a dry run, those of them that the journal knows by an older spelling.
    pub respelt: BTreeSet<u64>,
    /// The columns that tell rows apart.
    identity: Vec<usize>,
    /// Each character that a keyboard may lack, with the first line and column that hold it.
    rare: BTreeMap<char, (u64, usize)>,
}

impl CheckedFile {
    /// With `updates_journal`, the journal learns where its rows are now.
    pub fn read(
        vault: &Vault,
        prepared: &PreparedTask,
        (run, options): (&RunOptions, &BatchOptions),
        name: &str,
        updates_journal: bool,
    ) -> Result<Self> {
        let source = &options.data;
        let wanted = ReadOptions {
            is_column: &|header| Binding::example(prepared, header).is_some(),
            sheet: options.sheet.as_deref(),
            locale: &crate::locale::region(),
            example: &|header| Binding::example(prepared, header).filter(|value| !value.is_empty()),
        };
        let start = |header: &Header| Self::start((run, options), header, name, prepared, vault);
        let (mut file, remarks) = lea_sheets::read(source, &wanted, start, |file, row| file.add(row.line, row.cells))?;
        file.remarks.extend(remarks.into_iter().map(Advice::from));
        (file.batch.file, file.batch.total) = (source.name(), file.spool.count());
        if let Some([first, second]) = file.spool.close()?.filter(|_| file.batch.has_key) {
            let key = one_line(&file.batch.columns[0]);
            return Err(bad_key(msg!(
                "Lines {first} and {second} have the same « {key} ».",
                "Les lignes {first} et {second} ont le même « {key} »."
            )));
        }
        if file.is_journalled {
            super::history::reconcile(&mut file, vault, updates_journal)?;
        } else if !options.again {
            super::history::warn_of_copy(&mut file, vault)?;
        }
        Ok(file)
    }

    pub fn due(&self) -> u64 {
        self.spool.count() - self.skipped.total()
    }

    pub fn check_typable(&self, desktop: &dyn Desktop) -> Result<()> {
        let check = |(sign, (line, column)): (&char, &(u64, usize))| {
            desktop.check_typable(&sign.to_string()).map_err(|error| in_cell(*line, *column, error))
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
        let row = if self.is_journalled { vault.batch_row(&self.batch, key)? } else { None };
        Ok(row.unwrap_or_default().left_alone())
    }

    /// Each (header, cell) of a row, secrets aside.
    pub fn open_cells(&self, cells: &[String]) -> Values {
        self.open_columns().map(|(at, name)| (name.clone(), cells[at].clone())).collect()
    }

    /// Each named column that holds no secret.
    pub fn open_columns(&self) -> impl Iterator<Item = (usize, &String)> {
        let is_secret = |column: usize| self.binding.secret_columns().contains(&column);
        self.header.names.iter().enumerate().filter(move |(column, name)| !name.is_empty() && !is_secret(*column))
    }

    fn start(
        (run, options): (&RunOptions, &BatchOptions),
        header: &Header,
        name: &str,
        prepared: &PreparedTask,
        vault: &Vault,
    ) -> Result<Self> {
        let given: Vec<&str> = run.values.iter().map(|(name, _)| name.as_str()).collect();
        let binding = Binding::of(prepared, &given, &header.names, &|column| {
            format!("{}{}", column_letters(column), header.line)
        })?;
        let mut remarks = header.remarks.clone();
        let (earlier, replaced) = match vault.batch(&prepared.task.name, name)? {
            // The same command goes on where it was, even when that command says to start afresh.
            Some(batch) if options.again && batch.is_repeating => {
                let remark = msg!(
                    "An earlier fresh start is not finished, and goes on.",
                    "Un nouveau départ précédent n'est pas fini, et reprend."
                );
                remarks.push(remark.and(Remedy::ForgetBatch { task: batch.task.clone(), batch: batch.name.clone() }));
                (Some(batch), None)
            }
            batch if options.again => (None, batch),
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
        let (header, spool, (skipped, respelt, rare)) = (header.clone(), RowSpool::new(vault)?, Default::default());
        Ok(Self { header, binding, spool, batch, is_journalled, replaced, remarks, skipped, respelt, identity, rare })
    }

    fn add(&mut self, line: u64, mut cells: Vec<String>) -> Result<()> {
        self.binding.take(&mut cells).map_err(|(column, error)| in_cell(line, column, error))?;
        for (_, column) in self.binding.open_feeds() {
            for sign in cells[column].chars().filter(|sign| !sign.is_ascii()) {
                self.rare.entry(sign).or_insert((line, column));
            }
        }
        let identity: Vec<String> = self.identity.iter().map(|column| plain(&cells[*column])).collect();
        if self.batch.has_key && identity[0].is_empty() {
            let error = bad_key(msg!("The row's key is empty.", "La clé de la ligne est vide."));
            return Err(in_cell(line, self.identity[0], error));
        }
        self.spool.add(line, &identity, &cells)
    }
}

fn plain(cell: &str) -> String {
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

fn in_cell(line: u64, column: usize, error: Error) -> Error {
    let (column, cause) = (column_letters(column), &error.cause);
    Error { cause: msg!("Line {line}, column {column}: {cause}", "Ligne {line}, colonne {column} : {cause}"), ..error }
}

fn bad_key(cause: Message) -> Error {
    Error::bad_input(Code::BadKey, cause, Remedy::ChooseKey)
}
