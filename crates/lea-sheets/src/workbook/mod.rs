//! Data files that are workbooks: xlsx and ods.
//!
//! Their XML is read here because `calamine` gives neither hidden rows nor the text that an ods cell displays.

mod archive;
mod locale;
mod number_format;
mod ods;
mod sheets;
mod xlsx;
mod xlsx_parts;

use crate::header::Preview;
use crate::limits::{self, MAX_COLUMNS, MAX_ROW_BYTES};
use crate::line::{CellError, Line};
use crate::source::Input;
use crate::table::Table;
use crate::{ReadOptions, Sink, error};
use archive::Archive;
use lea_core::{Message, Result};
use locale::ColumnLocales;
use std::ops::RangeInclusive;

trait Workbook {
    /// Shows `visit` each sheet's name, whether it is hidden, and its first rows.
    fn preview(&mut self, locales: &mut ColumnLocales, visit: &mut dyn FnMut(String, bool, Preview)) -> Result<()>;

    fn scan(&mut self, sheet: usize, locales: &mut ColumnLocales, visit: Visit) -> Result<()>;
}

/// Answers whether it wants more.
type Visit<'a> = &'a mut dyn FnMut(ScanItem) -> Result<bool>;

enum ScanItem {
    Line(Line),
    Merge(Merge),
}

/// Cells shown as one, whose value is in the first.
struct Merge {
    rows: RangeInclusive<u64>,
    columns: RangeInclusive<usize>,
}

pub fn read(input: Input, options: &ReadOptions, sink: Sink) -> Result<Vec<Message>> {
    let mut workbook = open(Archive::new(input)?)?;
    let (sheet, candidate, remark) = sheets::choose(workbook.as_mut(), options)?;
    let mut header = candidate.header(Vec::new())?;
    header.remarks.splice(0..0, remark);
    let (header_line, names) = (header.line, header.names.clone());
    let mut locales = ColumnLocales::new(options, &names);
    let mut table = Table::start(header, options, sink)?;
    let (mut last_line, mut first_covered) = (0, None);
    workbook.scan(sheet, &mut locales, &mut |found| {
        match found {
            ScanItem::Line(line) if line.number <= header_line => {}
            ScanItem::Line(line) => {
                last_line = line.number;
                table.push(line)?;
            }
            ScanItem::Merge(merge) => {
                let used = (0..names.len()).filter(|column| table.is_used(*column));
                let covered = used.filter_map(|column| Some((merge.first_covered_row(column, header_line)?, column)));
                first_covered = covered.chain(first_covered).min();
            }
        }
        Ok(true)
    })?;
    if let Some((line, column)) = first_covered.filter(|(line, _)| *line <= last_line) {
        return Err(CellError::Merged.to_error(line, column, ""));
    }
    Ok(locales.remarks().into_iter().chain(table.finish()?).collect())
}

fn open(mut archive: Archive) -> Result<Box<dyn Workbook>> {
    if archive.has("_rels/.rels") {
        Ok(Box::new(xlsx::Xlsx::new(archive)?))
    } else if ods::is_encrypted(&mut archive)? {
        Err(error::old_or_encrypted())
    } else if archive.has("content.xml") {
        Ok(Box::new(ods::Ods(archive)))
    } else {
        Err(error::not_a_table())
    }
}

impl Merge {
    /// The first row under the header where `column` shows another cell's value.
    fn first_covered_row(&self, column: usize, header: u64) -> Option<u64> {
        let first = self.rows.start().saturating_add(u64::from(column == *self.columns.start())).max(header + 1);
        (self.columns.contains(&column) && self.rows.contains(&first)).then_some(first)
    }
}

/// A cell's text, and what is wrong with it if anything is.
type CellText = (String, Option<CellError>);

/// A row being filled. A small file can repeat a long text in every cell, so its size is counted.
#[derive(Default)]
struct RowBuilder {
    line: Line,
    bytes: usize,
}

impl RowBuilder {
    fn new(number: u64, is_hidden: bool) -> Self {
        Self { line: Line { number, is_hidden, ..Line::default() }, bytes: 0 }
    }

    fn put(&mut self, column: usize, (text, cell_error): CellText) -> Result<()> {
        if text.is_empty() && cell_error.is_none() {
            return Ok(());
        }
        self.bytes += text.len() + 1;
        if column >= MAX_COLUMNS {
            return Err(limits::too_many_columns(self.line.number));
        }
        if self.bytes > MAX_ROW_BYTES {
            return Err(limits::row_too_long(self.line.number));
        }
        if self.line.cells.len() <= column {
            self.line.cells.resize(column + 1, String::new());
        }
        self.line.cells[column] =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        self.line.cell_errors.extend(cell_error.map(|cell_error| (column, cell_error)));
        Ok(())
    }
}

/// A visitor that fills `preview`.
fn filling(preview: &mut Preview) -> impl FnMut(ScanItem) -> Result<bool> {
    |found| {
        if let ScanItem::Line(line) = found {
            preview.push(line);
        }
        Ok(!preview.is_full())
    }
}
