//! Data files that are workbooks: xlsx and ods.
//!
//! Their XML is read here because `calamine` gives neither hidden rows nor the text that an ods cell displays.

mod archive;
mod habits;
mod number_format;
mod ods;
mod sheets;
mod xlsx;
mod xlsx_parts;

use crate::header::Preview;
use crate::limits::{self, MAX_COLUMNS, MAX_ROW_BYTES};
use crate::line::{Flaw, Line};
use crate::source::Input;
use crate::table::Table;
use crate::{Sink, Wanted, refusal};
use archive::Archive;
use habits::Habits;
use lea_core::{Message, Result};
use std::ops::RangeInclusive;

trait Workbook {
    /// Shows `visit` each sheet's name, whether it is hidden, and its first rows.
    fn preview(&mut self, habits: &mut Habits, visit: &mut dyn FnMut(String, bool, Preview)) -> Result<()>;

    fn scan(&mut self, sheet: usize, habits: &mut Habits, visit: Visit) -> Result<()>;
}

/// Answers whether it wants more.
type Visit<'a> = &'a mut dyn FnMut(Found) -> Result<bool>;

enum Found {
    Line(Line),
    Merge(Merge),
}

/// Cells shown as one, whose value is in the first.
struct Merge {
    rows: RangeInclusive<u64>,
    columns: RangeInclusive<usize>,
}

pub fn read(input: Input, wanted: &Wanted, sink: Sink) -> Result<Vec<Message>> {
    let mut workbook = open(Archive::new(input)?)?;
    let (sheet, candidate, remarks) = sheets::choose(workbook.as_mut(), wanted)?;
    let header = candidate.header(remarks)?;
    let (header_line, names) = (header.line, header.names.clone());
    let mut habits = Habits::new(wanted, &names);
    let mut table = Table::start(header, wanted, sink)?;
    let (mut last_line, mut first_covered) = (0, None);
    workbook.scan(sheet, &mut habits, &mut |found| {
        match found {
            Found::Line(line) if line.number <= header_line => {}
            Found::Line(line) => {
                last_line = line.number;
                table.push(line)?;
            }
            Found::Merge(merge) => {
                let used = (0..names.len()).filter(|column| table.is_used(*column));
                let covered = used.filter_map(|column| Some((merge.first_covered_row(column, header_line)?, column)));
                first_covered = covered.chain(first_covered).min();
            }
        }
        Ok(true)
    })?;
    if let Some((line, column)) = first_covered.filter(|(line, _)| *line <= last_line) {
        return Err(Flaw::Merged.refusal(line, column, ""));
    }
    Ok(habits.remarks().into_iter().chain(table.finish()?).collect())
}

fn open(mut archive: Archive) -> Result<Box<dyn Workbook>> {
    if archive.has("_rels/.rels") {
        Ok(Box::new(xlsx::Xlsx::new(archive)?))
    } else if ods::is_encrypted(&mut archive)? {
        Err(refusal::old_or_encrypted())
    } else if archive.has("content.xml") {
        Ok(Box::new(ods::Ods(archive)))
    } else {
        Err(refusal::not_a_table())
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
type Shown = (String, Option<Flaw>);

/// A row being filled. A small file can repeat a long text in every cell, so its size is counted.
#[derive(Default)]
struct Draft {
    line: Line,
    bytes: usize,
}

impl Draft {
    fn new(number: u64, is_hidden: bool) -> Self {
        Self { line: Line { number, is_hidden, ..Line::default() }, bytes: 0 }
    }

    fn put(&mut self, column: usize, (text, flaw): Shown) -> Result<()> {
        if text.is_empty() && flaw.is_none() {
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
        self.line.flaws.extend(flaw.map(|flaw| (column, flaw)));
        Ok(())
    }
}

/// A visitor that fills `preview`.
fn filling(preview: &mut Preview) -> impl FnMut(Found) -> Result<bool> {
    |found| {
        if let Found::Line(line) = found {
            preview.push(line);
        }
        Ok(!preview.is_full())
    }
}
