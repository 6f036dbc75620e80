//! The rules for the rows under a header, whatever the file's form.

use crate::header::used_columns;
use crate::limits::{self, MAX_ROWS};
use crate::line::{CellError, Line, is_filled, place, trimmed};
use crate::{Header, Part, ReadOptions, Row, Sink, error};
use lea_core::text::{composed, fold};
use lea_core::{Message, Result, msg};

const TOTALS: [&str; 9] =
    ["total", "totals", "totaux", "total general", "total ht", "total ttc", "grand total", "subtotal", "sous-total"];

pub struct Table<'a> {
    sink: Sink<'a>,
    names: Vec<String>,
    used: Vec<bool>,
    header_line: u64,
    /// Of the rows handed on.
    last_line: Option<u64>,
    rows: u64,
    hidden: Tally,
    repeated_headers: Tally,
    /// The first value to the right of the last named column.
    margin: Option<(u64, usize)>,
    /// The first row, if it has no letter or digit outside brackets.
    units: Option<u64>,
    totals: Tally,
    /// Whether the last row is headed "Total" and has an empty cell.
    ends_with_total: bool,
}

/// How many rows something happened to, and the first of them.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    first: u64,
}

impl Tally {
    fn add(&mut self, line: u64) {
        *self = Self { count: self.count + 1, first: if self.count == 0 { line } else { self.first } };
    }
}

impl<'a> Table<'a> {
    pub fn start(header: Header, options: &ReadOptions, sink: Sink<'a>) -> Result<Self> {
        let (names, header_line) = (header.names.clone(), header.line);
        sink(Part::Header(header))?;
        Ok(Self {
            sink,
            used: used_columns(&names, options),
            names,
            header_line,
            last_line: None,
            rows: 0,
            hidden: Tally::default(),
            repeated_headers: Tally::default(),
            margin: None,
            units: None,
            totals: Tally::default(),
            ends_with_total: false,
        })
    }

    pub fn is_used(&self, column: usize) -> bool {
        self.used.get(column) == Some(&true)
    }

    pub fn push(&mut self, mut line: Line) -> Result<()> {
        if line.is_blank() {
            return Ok(());
        }
        self.rows += 1;
        if self.rows > MAX_ROWS {
            return Err(limits::too_many_rows());
        }
        if line.is_hidden {
            self.hidden.add(line.number);
            return Ok(());
        }
        self.check_cells(&line)?;
        if let Some(column) = (self.names.len()..line.cells.len()).find(|column| is_filled(&line.cells[*column])) {
            self.margin.get_or_insert((line.number, column));
        }
        line.cells.resize(self.names.len(), String::new());
        if line.cells.iter().zip(&self.names).all(|(cell, name)| trimmed(cell) == name) {
            self.repeated_headers.add(line.number);
        } else if line.filled().next().is_some() {
            if self.last_line.is_none() && line.filled().all(is_unit_or_rule) {
                self.units = Some(line.number);
            }
            line.cells.iter_mut().for_each(make_typable);
            self.last_line = Some(line.number);
            let may_be_total = line.filled().next().is_some_and(is_total);
            if may_be_total {
                self.totals.add(line.number);
            }
            self.ends_with_total = may_be_total && self.has_gap(&line);
            (self.sink)(Part::Row(Row { line: line.number, cells: line.cells }))?;
        }
        Ok(())
    }

    fn check_cells(&self, line: &Line) -> Result<()> {
        if let Some((column, cell_error)) = line.cell_errors.iter().find(|(column, _)| self.is_used(*column)) {
            return Err(cell_error.to_error(line.number, *column, line.cells.get(*column).map_or("", String::as_str)));
        }
        for (column, cell) in line.cells.iter().enumerate() {
            if limits::is_too_long(cell) {
                return Err(limits::cell_too_long(line.number, column));
            }
            if self.is_used(column) && !cell.is_ascii() && cell.contains('\u{fffd}') {
                return Err(CellError::BrokenCharacter.to_error(line.number, column, cell));
            }
        }
        Ok(())
    }

    fn has_gap(&self, line: &Line) -> bool {
        line.cells.iter().zip(&self.names).any(|(cell, name)| !name.is_empty() && !is_filled(cell))
    }

    pub fn finish(self) -> Result<Vec<Message>> {
        let last = match self.last_line {
            Some(last) => last,
            None if self.hidden.count > 0 => return Err(error::all_rows_hidden()),
            None => return Err(error::no_rows(self.header_line)),
        };
        let mut remarks = Vec::new();
        remarks.extend(self.units.map(|line| {
            msg!(
                "Row {line} may belong to the header; it is taken as a row to enter.",
                "La ligne {line} fait peut-être partie de l'en-tête ; elle est prise comme une ligne à saisir."
            )
        }));
        if self.ends_with_total {
            return Err(error::total_row(last));
        }
        // Total is also a company's name.
        if let Tally { count: count @ 1.., first } = self.totals {
            remarks.push(msg!(
                "Rows that may be totals are taken as rows to enter: {count}, starting with row {first}.",
                "Des lignes qui sont peut-être des totaux sont à saisir comme les autres : {count}, à commencer par la ligne {first}."
            ));
        }
        if let Tally { count: count @ 1.., first } = self.hidden {
            remarks.push(msg!(
                "Hidden or filtered rows are left out: {count}, starting with row {first}.",
                "Les lignes masquées ou filtrées sont ignorées : {count}, à commencer par la ligne {first}."
            ));
        }
        if let Tally { count: count @ 1.., first } = self.repeated_headers {
            remarks.push(msg!(
                "Rows that repeat the header are left out: {count}, starting with row {first}.",
                "Les lignes qui répètent l'en-tête sont ignorées : {count}, à commencer par la ligne {first}."
            ));
        }
        remarks.extend(self.margin.map(|(line, column)| place(line, column)).map(|place| {
            msg!(
                "Values to the right of the last named column are left out, starting with {place}.",
                "Les valeurs à droite de la dernière colonne nommée sont ignorées, à commencer par {place}."
            )
        }));
        Ok(remarks)
    }
}

/// Texts that look the same become the same, spelt as a keyboard would.
fn make_typable(cell: &mut String) {
    cell.truncate(cell.trim_end_matches(['\0', '\u{1a}']).len());
    if !cell.is_ascii() && cell.contains(|letter| letter == '\u{a0}' || letter >= '\u{300}') {
        *cell = composed(cell).replace(['\u{a0}', '\u{202f}'], " ");
    }
}

fn is_unit_or_rule(cell: &str) -> bool {
    !cell.contains(char::is_alphanumeric) || (cell.starts_with(['(', '[']) && cell.ends_with([')', ']']))
}

fn is_total(cell: &str) -> bool {
    // Folding every row's first cell would be slow.
    let may_be = cell.len() < 20 && cell.as_bytes().windows(4).any(|part| part.eq_ignore_ascii_case(b"tota"));
    may_be && TOTALS.contains(&fold(cell.trim_end_matches(':')).as_str())
}
