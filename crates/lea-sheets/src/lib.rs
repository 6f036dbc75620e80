//! Data files in, result files out. Every cell is text, as a spreadsheet shows it unless that hides its value.

mod error;
mod formula;
mod header;
mod limits;
mod line;
mod source;
mod table;
mod text;
mod workbook;
mod write;

pub use limits::MAX_ROWS;
pub use line::column_letters;
pub use source::Source;
pub use write::{FileFormat, write};

use lea_core::text::one_line;
use lea_core::{Advice, Error, Message, Region, Result, msg};
use source::Content;

/// What the caller looks for in a file.
pub struct ReadOptions<'a> {
    /// Whether a header cell names something that the task uses. It finds the header row, the separator and the sheet.
    pub is_column: &'a dyn Fn(&str) -> bool,
    /// Whether it has a value on each of a record's lines. A JSON line may then give them all, which come packed.
    pub is_per_line: &'a dyn Fn(&str) -> bool,
    pub sheet: Option<&'a str>,
    pub locale: &'a Region,
    /// The taught value for a header, such as `25/12/2026` or `12,50`.
    pub example: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub line: u64,
    /// Trimmed, from column A to the last named one. An unnamed column has an empty name, and a doubled name that
    /// the task does not use is followed by its column, as in `Note [E]`.
    pub names: Vec<String>,
    /// What was assumed or left out.
    pub remarks: Vec<Advice>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The row number that a spreadsheet shows, from 1.
    pub line: u64,
    /// As many as the header has names.
    pub cells: Vec<String>,
}

/// Streams the rows of `source`, and returns the state with the remarks found on the way.
///
/// Some refusals come after the last row, so act on no row until a whole pass has succeeded.
pub fn read<S>(
    source: &Source,
    options: &ReadOptions,
    start: impl FnOnce(&Header) -> Result<S>,
    mut row: impl FnMut(&mut S, Row) -> Result<()>,
) -> Result<(S, Vec<Message>)> {
    let (mut start, mut state) = (Some(start), None);
    let mut is_callers_error = false;
    let outcome = read_parts(source, options, &mut |part| {
        let outcome = match (part, start.take(), &mut state) {
            (Part::Header(header), Some(start), state) => start(&header).map(|started| *state = Some(started)),
            (Part::Row(next), None, Some(state)) => row(state, next),
            _ => Err(Error::internal("a data file must give one header, then its rows")),
        };
        is_callers_error = outcome.is_err();
        outcome
    });
    let remarks = outcome.map_err(|error| if is_callers_error { error } else { naming(source, error) })?;
    Ok((state.ok_or_else(|| naming(source, error::empty()))?, remarks))
}

/// Readers hand these to a [`Sink`], so that they are compiled once whatever the caller's state is.
enum Part {
    Header(Header),
    Row(Row),
}

type Sink<'a> = &'a mut dyn FnMut(Part) -> Result<()>;

fn read_parts(source: &Source, options: &ReadOptions, sink: Sink) -> Result<Vec<Message>> {
    let mut input = source.open()?;
    match source::content(&mut input)? {
        Content::Text => text::read(input, options, sink),
        Content::Zip => workbook::read(workbook::open_zip(input, source)?, options, Vec::new(), sink),
        Content::Compound => workbook::read(workbook::open_xls(input)?, options, Vec::new(), sink),
    }
}

fn naming(source: &Source, error: Error) -> Error {
    let (name, cause) = (one_line(&source.name()), &error.cause);
    Error { cause: msg!("{name}: {cause}", "{name} : {cause}"), ..error }
}
