//! What became of each row, as a table for a spreadsheet.

use super::checked::CheckedFile;
use super::history;
use crate::Ticks;
use crate::locale::language;
use lea_core::text::same_name;
use lea_core::{Code, Error, Language, Message, Result, Row, lines, msg};
use lea_engine::PreparedTask;
use lea_sheets::{FileFormat, Source};
use lea_store::{Batch, Vault, files};
use std::path::Path;

/// Fails now, rather than after the last row.
pub fn check_results_file(path: &Path, data: Option<&Source>) -> Result<()> {
    FileFormat::of(path)?;
    if matches!(data, Some(Source::File(data)) if data.canonicalize().is_ok_and(|data| path.canonicalize().is_ok_and(|path| path == data)))
    {
        return Err(Error::bad_input(
            Code::BadFileName,
            msg!("The results would overwrite the data file.", "Les résultats écraseraient le fichier de données."),
            msg!("Give the results another name.", "Donnez un autre nom aux résultats."),
        ));
    }
    files::check_writable(path)
}

/// Every row of the file, with all its cells but secrets, and what was read for it.
pub fn write_results(path: &Path, file: &CheckedFile, prepared: &PreparedTask, vault: &Vault) -> Result<()> {
    let parameters = prepared.parameters().into_iter().map(|(_, parameter)| parameter);
    let read: Vec<String> = parameters.filter(|own| !own.is_input()).map(|own| own.name.clone()).collect();
    let own: Vec<String> = file.open_columns().map(|(_, name)| name.clone()).collect();
    let (language, ticks) = (language_of(path)?, Ticks::of(prepared));
    let rows = file.spool.rows().map(|spooled| {
        let mut spooled = spooled?;
        let mut row = Row { line: Some(spooled.line), ..file.journalled(spooled.key, vault)? };
        if history::has_changed(file, &spooled, &row) {
            let changed = msg!(
                "The file has other values now; these are the ones that were entered.",
                "Le fichier a maintenant d'autres valeurs ; voici celles qui ont été saisies."
            );
            row.reason = Some(Message::join(&row.reason.take().into_iter().chain([changed]).collect::<Vec<_>>(), " "));
        }
        for (name, column) in file.binding.open_feeds().filter(|_| !row.is_due()) {
            history::entered(&row, name).inspect(|value| spooled.cells[column] = (*value).to_owned());
        }
        for (name, column) in file.binding.open_feeds().filter(|(name, _)| ticks.has(name)) {
            spooled.cells[column] = ticks.in_words(name, &spooled.cells[column]).text(language).to_owned();
        }
        let cells = file.open_columns().map(|(column, _)| spooled.cells[column].clone());
        Ok(outcome(&row, language).into_iter().chain(cells).chain(picked(&row.read, &read)).collect())
    });
    write_table(path, &headers(&own, &read, language), rows)
}

/// The header and the rows that Léa has started, by line.
pub fn journal_as_table(vault: &Vault, batch: &Batch, language: Language) -> Result<(Vec<String>, Vec<Vec<String>>)> {
    let (mut rows, ticks) = (Vec::new(), Ticks::of_task(vault, &batch.task));
    vault.batch_rows(batch, |mut row| {
        row.values.iter_mut().for_each(|(name, value)| *value = ticks.in_words(name, value).text(language).to_owned());
        rows.push(row);
        Ok(())
    })?;
    rows.sort_by_key(|row| row.line);
    Ok(as_table(&rows, language))
}

fn as_table(rows: &[Row], language: Language) -> (Vec<String>, Vec<Vec<String>>) {
    let (mut own, mut read) = (Vec::new(), Vec::new());
    for row in rows {
        for (names, values) in [(&mut own, &row.values), (&mut read, &row.read)] {
            let new: Vec<String> =
                values.iter().map(|(name, _)| name).filter(|name| !names.contains(*name)).cloned().collect();
            names.extend(new);
        }
    }
    let cells = |row: &Row| {
        outcome(row, language).into_iter().chain(picked(&row.values, &own)).chain(picked(&row.read, &read)).collect()
    };
    (headers(&own, &read, language), rows.iter().map(cells).collect())
}

pub fn write_journal(path: &Path, vault: &Vault, batch: &Batch) -> Result<()> {
    let (header, rows) = journal_as_table(vault, batch, language_of(path)?)?;
    write_table(path, &header, rows.into_iter().map(Ok))
}

pub fn write_rows(path: &Path, rows: &[Row]) -> Result<()> {
    let (header, rows) = as_table(rows, language_of(path)?);
    write_table(path, &header, rows.into_iter().map(Ok))
}

fn write_table(path: &Path, header: &[String], rows: impl Iterator<Item = Result<Vec<String>>>) -> Result<()> {
    let form = FileFormat::of(path)?;
    files::write_with(path, |file| {
        let in_words = |cell: String| if lines::is_packed(&cell) { lines::in_words(&cell) } else { cell };
        lea_sheets::write(form, file, header, rows.map(|row| Ok(row?.into_iter().map(in_words).collect())))
    })
}

/// JSON is for programs, and always in English.
fn language_of(path: &Path) -> Result<Language> {
    Ok(if matches!(FileFormat::of(path)?, FileFormat::JsonLines) { Language::English } else { language() })
}

/// Léa's columns give way to the file's own, when they have the same name.
fn headers(own: &[String], read: &[String], language: Language) -> Vec<String> {
    let apart = |name: &str| {
        let is_taken = |name: &String| own.iter().any(|other| same_name(other, name));
        let mut names = std::iter::successors(Some(name.to_owned()), |name| Some(format!("{name} (Léa)")));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    };
    let first = [msg!("line", "ligne"), msg!("status", "statut"), msg!("reason", "motif")];
    let first = first.iter().map(|name| apart(name.text(language)));
    first.chain(own.iter().cloned()).chain(read.iter().map(|name| apart(name))).collect()
}

fn outcome(row: &Row, language: Language) -> [String; 3] {
    let line = row.line.map(|line| line.to_string()).unwrap_or_default();
    let [status, reason] = [row.status.in_words(), row.reason.clone().unwrap_or_default()];
    [line, status.text(language).to_owned(), reason.text(language).to_owned()]
}

fn picked<'a>(values: &'a [(String, String)], names: &'a [String]) -> impl Iterator<Item = String> + 'a {
    names
        .iter()
        .map(|name| values.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone()).unwrap_or_default())
}
