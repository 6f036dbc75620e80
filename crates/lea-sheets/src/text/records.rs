//! Cutting text into rows and cells.
//!
//! The `csv` crate forgives a quote that is never closed, which silently joins rows, and it hides the empty lines
//! that a spreadsheet numbers. Both matter here.

use crate::error::{self, cannot_read};
use crate::limits::{self, MAX_COLUMNS, MAX_ROW_BYTES};
use crate::line::Line;
use lea_core::Result;
use std::io::{self, BufRead};

/// Lines that end with CR, LF or both.
pub struct Lines<R> {
    reader: R,
    follows_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, follows_return: false }
    }

    /// Adds the next line to `text`, and stops early once `text` is over the limit. False at the end of the file.
    pub fn append(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        if std::mem::take(&mut self.follows_return) && self.reader.fill_buf()?.first() == Some(&b'\n') {
            self.reader.consume(1);
        }
        let before = text.len();
        while text.len() <= MAX_ROW_BYTES {
            let block = self.reader.fill_buf()?;
            let (end, length) = (block.iter().position(|byte| matches!(byte, b'\r' | b'\n')), block.len());
            text.extend_from_slice(&block[..end.unwrap_or(length)]);
            if let Some(end) = end {
                self.follows_return = block[end] == b'\r';
                self.reader.consume(end + 1);
                return Ok(true);
            }
            if length == 0 {
                break;
            }
            self.reader.consume(length);
        }
        Ok(text.len() > before)
    }
}

pub struct Records<R> {
    lines: Lines<R>,
    separator: u8,
    number: u64,
    text: Vec<u8>,
    width: usize,
}

impl<R: BufRead> Records<R> {
    pub fn new(lines: Lines<R>, separator: u8) -> Self {
        Self { lines, separator, number: 0, text: Vec::new(), width: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Line>> {
        self.text.clear();
        while self.text.is_empty() {
            if !self.lines.append(&mut self.text).map_err(cannot_read)? {
                return Ok(None);
            }
            self.number += 1;
        }
        if self.text.len() > MAX_ROW_BYTES {
            return Err(limits::row_too_long(self.number));
        }
        let (mut cells, mut start) = (Vec::with_capacity(self.width), 0);
        while start <= self.text.len() {
            if cells.len() == MAX_COLUMNS {
                return Err(limits::too_many_columns(self.number));
            }
            let (cell, end) = self.cell(start, cells.len())?;
            cells.push(cell);
            start = end + 1;
        }
        self.width = cells.len();
        Ok(Some(Line { number: self.number, cells, ..Line::default() }))
    }

    /// The cell that begins at `start`, and where it ends.
    fn cell(&mut self, start: usize, column: usize) -> Result<(String, usize)> {
        let opening = self.after_spaces(start);
        if self.text.get(opening) == Some(&b'"') {
            let closing = self.closing_quote(opening, column)?;
            let (inside, end) = (&self.text[opening + 1..closing], self.after_spaces(closing + 1));
            if self.text.get(end).is_none_or(|byte| *byte == self.separator) {
                return Ok((String::from_utf8_lossy(inside).replace("\"\"", "\""), end));
            }
            // `"Le Pin" SARL` is plain text. But a quote that ran into other cells was closed by one of theirs.
            if inside.contains(&b'\n') || inside.contains(&self.separator) {
                return Err(error::unclosed_quote(self.number, column));
            }
        }
        let end = self.find(self.separator, start).unwrap_or(self.text.len());
        Ok((String::from_utf8_lossy(&self.text[start..end]).into_owned(), end))
    }

    /// Takes in further lines until the quote closes.
    fn closing_quote(&mut self, opening: usize, column: usize) -> Result<usize> {
        let mut from = opening + 1;
        loop {
            match self.find(b'"', from) {
                Some(quote) if self.text.get(quote + 1) == Some(&b'"') => from = quote + 2,
                Some(quote) => return Ok(quote),
                None => {
                    from = self.text.len();
                    self.text.push(b'\n');
                    if !self.lines.append(&mut self.text).map_err(cannot_read)? || self.text.len() > MAX_ROW_BYTES {
                        return Err(error::unclosed_quote(self.number, column));
                    }
                }
            }
        }
    }

    fn find(&self, sought: u8, from: usize) -> Option<usize> {
        self.text[from..].iter().position(|byte| *byte == sought).map(|offset| from + offset)
    }

    fn after_spaces(&self, from: usize) -> usize {
        from + self.text[from..].iter().take_while(|byte| **byte == b' ').count()
    }
}
