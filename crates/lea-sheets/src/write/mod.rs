//! Result files, in which no cell is ever a formula.

mod xlsx;

use crate::formula;
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, msg};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Csv,
    Xlsx,
    JsonLines,
}

impl FileFormat {
    pub fn of(path: &Path) -> Result<FileFormat> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" | "tsv" => Ok(Self::Csv),
            "xlsx" => Ok(Self::Xlsx),
            "jsonl" => Ok(Self::JsonLines),
            _ => {
                let path = one_line(&path.display().to_string());
                Err(Error::bad_input(
                    Code::UnknownResultForm,
                    msg!(
                        "Léa cannot write results as {path}.",
                        "Léa ne peut pas écrire de résultats sous le nom {path}."
                    ),
                    msg!(
                        "End the name with .xlsx, .csv, .tsv or .jsonl.",
                        "Terminez le nom par .xlsx, .csv, .tsv ou .jsonl."
                    ),
                ))
            }
        }
    }
}

type Rows<'a> = &'a mut dyn Iterator<Item = Result<Vec<String>>>;

/// Streams `rows` out under `header`. Every cell is text.
pub fn write(
    form: FileFormat,
    to: impl Write + Seek + Send,
    header: &[String],
    mut rows: impl Iterator<Item = Result<Vec<String>>>,
) -> Result<()> {
    let mut to = BufWriter::new(to);
    match form {
        FileFormat::Csv => csv(&mut to, header, &mut rows),
        FileFormat::Xlsx => xlsx::write(&mut to, header, &mut rows),
        FileFormat::JsonLines => json_lines(&mut to, header, &mut rows),
    }?;
    to.flush().map_err(cannot_write)
}

/// UTF-16 with tabs is the one text form that Excel cuts into columns whatever its language.
fn csv(to: &mut dyn Write, header: &[String], rows: Rows) -> Result<()> {
    to.write_all(&[0xff, 0xfe]).map_err(cannot_write)?;
    for row in std::iter::once(Ok(header.to_vec())).chain(rows) {
        let line = row?.into_iter().map(csv_cell).collect::<Vec<_>>().join("\t") + "\r\n";
        let bytes: Vec<u8> = line.encode_utf16().flat_map(u16::to_le_bytes).collect();
        to.write_all(&bytes).map_err(cannot_write)?;
    }
    Ok(())
}

fn csv_cell(mut cell: String) -> String {
    // Spreadsheets drop this character, which could hide the start of a formula.
    cell.retain(|letter| letter != '\0');
    if formula::needs_guard(&cell) {
        cell.insert(0, '\'');
    }
    // LibreOffice also cuts at commas and semicolons unless told not to.
    if cell.contains(['\t', '\r', '\n', '"', ',', ';']) || cell.trim().len() < cell.len() {
        return format!("\"{}\"", cell.replace('"', "\"\""));
    }
    cell
}

fn json_lines(to: &mut dyn Write, header: &[String], rows: Rows) -> Result<()> {
    let quoted = |text: &String| serde_json::Value::from(text.as_str()).to_string();
    let keys: Vec<String> = header.iter().map(quoted).collect();
    for row in rows {
        let entries: Vec<String> =
            keys.iter().zip(&row?).map(|(key, cell)| format!("{key}:{}", quoted(cell))).collect();
        writeln!(to, "{{{}}}", entries.join(",")).map_err(cannot_write)?;
    }
    Ok(())
}

fn cannot_write(error: impl Into<io::Error>) -> Error {
    let error = error.into();
    if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) {
        return Error::bad_input(
            Code::DiskFull,
            msg!(
                "Cannot write the results: the disk is full.",
                "Impossible d'écrire les résultats : le disque est plein."
            ),
            msg!("Free some space and try again.", "Libérez de la place et réessayez."),
        );
    }
    Error::bad_input(
        Code::CannotWrite,
        msg!("Cannot write the results: {error}.", "Impossible d'écrire les résultats : {error}."),
        msg!("Try again in another folder.", "Réessayez dans un autre dossier."),
    )
}
