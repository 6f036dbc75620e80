//! Files as people save them, through the crate's public interface.

mod csv;
mod formats;
mod html;
mod json_lines;
mod limits;
mod records;
mod results;
mod workbooks;
mod zipped;

use lea_core::text::same_name;
use lea_core::{Advice, Error, ErrorKind, Language, Message, Region, Result};
use lea_sheets::{Header, ReadOptions, Row, Source};

/// A task that uses the columns Nom, Montant, Code, Date and Durée.
#[derive(Clone, Copy)]
struct Reader {
    sheet: Option<&'static str>,
    locale: &'static str,
    example: Option<&'static str>,
}

const FRENCH: Reader = Reader { sheet: None, locale: "fr_FR", example: None };
const AMERICAN: Reader = Reader { locale: "en_US.UTF-8", ..FRENCH };

#[derive(Debug)]
struct Table {
    header: Header,
    rows: Vec<Row>,
    remarks: String,
}

impl Table {
    fn cells(&self) -> Vec<Vec<String>> {
        self.rows.iter().map(|row| row.cells.clone()).collect()
    }

    fn lines(&self) -> Vec<u64> {
        self.rows.iter().map(|row| row.line).collect()
    }
}

impl Reader {
    fn read(self, bytes: impl AsRef<[u8]>) -> Result<Table> {
        self.read_source(&upload(bytes))
    }

    fn read_source(self, source: &Source) -> Result<Table> {
        self.read_in(&Region::named(self.locale), source)
    }

    fn read_in(self, locale: &Region, source: &Source) -> Result<Table> {
        let is_column =
            |cell: &str| ["nom", "montant", "code", "date", "duree"].iter().any(|name| same_name(name, cell));
        let example = |_: &str| self.example.map(str::to_owned);
        let options = ReadOptions {
            is_per_line: &|_| false,
            is_column: &is_column,
            sheet: self.sheet,
            locale,
            example: &example,
        };
        let start = |header: &Header| Ok((header.clone(), Vec::new()));
        let ((header, rows), later) = lea_sheets::read(source, &options, start, |(header, rows), row| {
            assert_eq!(row.cells.len(), header.names.len());
            rows.push(row);
            Ok(())
        })?;
        let first = header.remarks.iter().map(|remark| remark.text.clone());
        let remarks = Message::join(&first.chain(later).collect::<Vec<_>>(), "\n").to_string();
        Ok(Table { header, rows, remarks })
    }
}

fn upload(bytes: impl AsRef<[u8]>) -> Source {
    Source::Memory { name: "data".into(), bytes: bytes.as_ref().into() }
}

#[track_caller]
fn check<const WIDTH: usize>(bytes: impl AsRef<[u8]>, expected: &[[&str; WIDTH]]) -> Table {
    let table = FRENCH.read(bytes).unwrap();
    assert_eq!(table.cells(), expected);
    table
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, code: &str, mention: &str) {
    check_error(&FRENCH.read(bytes).unwrap_err(), code, mention);
}

#[track_caller]
fn check_error(error: &Error, code: &str, mention: &str) {
    assert_eq!((error.kind, error.code.as_str()), (ErrorKind::BadInput, code), "{error}");
    assert!(error.to_string().contains(mention), "{error}");
    let Advice { text, remedies } = &error.next;
    assert!(!remedies.is_empty() || text.text(Language::English) != text.text(Language::French));
}
