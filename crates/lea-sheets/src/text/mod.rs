//! Data files that are text: CSV, TSV and JSON Lines.

mod csv;
mod encoding;
mod json_lines;
mod records;

use crate::refusal::{self, cannot_read};
use crate::source::Input;
use crate::{Sink, Wanted};
use encoding::Text;
use lea_core::{Message, Result, msg};
use std::io::Read;

pub fn read(input: Input, wanted: &Wanted, sink: Sink) -> Result<Vec<Message>> {
    let mut text = Text::new(input)?;
    let mut remarks = Vec::from_iter(text.remark());
    if wanted.sheet.is_some() {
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
        Err(refusal::not_a_table())
    } else if starts_with(&["{\"", "[{", "{}", "{'"]) || has_noted_objects {
        json_lines::read(text, wanted, remarks, sink)
    } else {
        csv::read(text, wanted, remarks, sink)
    }
}
