//! Data files that are text: CSV, TSV and JSON Lines.

mod csv;
mod encoding;
mod json_lines;
mod records;

use crate::error::{self, cannot_read};
use crate::source::Input;
use crate::{MAX_ROWS, ReadOptions, Sink};
use encoding::Text;
use lea_core::{Message, Result, msg};
use std::io::{self, BufRead, Read};

pub fn read(input: Input, options: &ReadOptions, sink: Sink) -> Result<Vec<Message>> {
    let mut text = Text::new(input)?;
    let mut remarks = Vec::from_iter(text.remark());
    if options.sheet.is_some() {
        remarks.push(msg!(
            "This file has no sheets, so the sheet's name is not used.",
            "Ce fichier n'a pas de feuilles : le nom de la feuille ne sert pas."
        ));
    }
    let mut start = Vec::new();
    text.reader()?.take(4096).read_to_end(&mut start).map_err(cannot_read)?;
    let visible: String = String::from_utf8_lossy(&start).split_whitespace().collect::<String>().to_lowercase();
    let starts_with = |marks: &[&str]| marks.iter().any(|mark| visible.starts_with(mark));
    // Reading these as JSON Lines names the note as the fault.
    let has_noted_objects = starts_with(&["#", "//", "```"]) && start.windows(3).any(|part| part == b"\n{\"");
    // Many programs export a web page under the name of a workbook.
    if encoding::is_binary(&start) || starts_with(&["<?xml", "<!doctype", "<html", "<table", "<meta", "mime-version:"])
    {
        return Err(error::not_a_table());
    }
    let read = if starts_with(&["{\"", "[{", "{}", "{'"]) || has_noted_objects { json_lines::read } else { csv::read };
    // Too many rows are refused before the caller has worked on a million of them.
    if count_lines(text.reader()?).map_err(cannot_read)? > MAX_ROWS + 1 {
        read(&mut text, options, Vec::new(), &mut |_| Ok(()))?;
    }
    read(&mut text, options, remarks, sink)
}

fn count_lines(mut reader: impl BufRead) -> io::Result<u64> {
    let mut count = 0;
    while let block @ [_, ..] = reader.fill_buf()? {
        let length = block.len();
        count += block.iter().filter(|byte| **byte == b'\n').count() as u64;
        reader.consume(length);
    }
    Ok(count)
}
