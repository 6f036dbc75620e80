//! Whether the screen is that of this run's record: a heading, a title or a confirmation that repeated a value in the
//! demonstration must repeat this run's.

use super::{Command, Driver, StepResult, error};
use crate::perception::snapshot::WindowCapture;
use lea_core::binding::{is_bound, loosened, repeats};
use lea_core::text::{edits, match_key, speaks_of_refusal};
use lea_core::{Pattern, Rect};
use lea_vision::{Extent, Line, same_row};

/// Each (name, value) by which a record is known.
pub(crate) type Identities = [(String, String)];

/// A line that is this close to the value may only have been misread.
const MISREAD: usize = 2;

enum Heading {
    Own,
    Other(String),
    Absent,
}

/// Waits for each of the command's headings. One that was seen earlier in the run may be out of view by now.
pub(super) fn check(driver: &mut Driver, command: &Command) -> StepResult<()> {
    let values = &command.identities;
    for pattern in command.shows.iter().filter(|pattern| is_bound(pattern, values)) {
        let mut other = None;
        let is_right = |driver: &Driver| match look_for(driver, pattern, values) {
            Heading::Own => Some(()),
            Heading::Absent => {
                // With no label, another record's heading cannot be told from none.
                let may_be_hidden = pattern.letters() >= 3 || driver.form.has_scrolled();
                other = None;
                (driver.form.has_shown(pattern) && may_be_hidden).then_some(())
            }
            Heading::Other(text) => other.replace(text).and(None),
        };
        if driver.wait_for(command.timeout, is_right)?.is_none() {
            let shown = other.map(|text| driver.redactor.text(&text));
            return Err(error::wrong_record(&pattern.filled(values).to_string(), shown.as_deref()));
        }
        driver.form.note_heading(pattern);
    }
    Ok(())
}

/// Whether the line at `bounds`, which reads as `text`, has this run's values in `pattern`'s holes.
pub(super) fn is_own(
    driver: &Driver,
    capture: &WindowCapture,
    (text, bounds): (&str, Rect),
    pattern: &Pattern,
    values: &Identities,
) -> bool {
    let wraps = || {
        let is_next = |line: &&Line| {
            (-2..=bounds.height).contains(&(line.bounds.y - bounds.bottom())) && line.bounds.x < bounds.right()
        };
        driver
            .view(capture)
            .lines
            .iter()
            .filter(is_next)
            .any(|next| repeats(pattern, &format!("{text} {}", next.text), values))
    };
    let was_misread = || {
        let mend = |line: String, (name, value): &(String, String)| {
            let is_near =
                |span: &std::ops::Range<usize>| edits(&match_key(&line[span.clone()]), &match_key(value)) <= MISREAD;
            let span = pattern.capture(&line, name, values).filter(is_near);
            span.map_or(line.clone(), |span| format!("{}{value}{}", &line[..span.start], &line[span.end..]))
        };
        let mended = values.iter().fold(text.to_owned(), mend);
        repeats(pattern, &mended, values)
            && driver.perception().control_parser().reader.shows(
                &capture.image,
                bounds.grown(2),
                &mended,
                Extent::Whole,
            )
    };
    repeats(pattern, text, values) || wraps() || was_misread()
}

/// The heading's other words may have been data, so where no line has them, fewer and fewer are asked for.
fn look_for(driver: &Driver, taught: &Pattern, values: &Identities) -> Heading {
    for pattern in [taught.clone(), loosened(taught, true), loosened(taught, false)] {
        let mut other = None;
        for capture in driver.snapshot().0.iter().filter(|capture| !capture.is_popup()) {
            let (view, title) = (driver.view(capture), capture.title());
            let is_typed = |line: &Line| {
                let mut fields = driver.form.touched().iter();
                fields.any(|(window, field)| *window == capture.id() && field.contains(line.bounds.centre()))
                    && view.holder_of(line.bounds).is_some()
            };
            // A search's results, or the news that it has none, repeat the value whatever record is open.
            let is_aside = |line: &Line| {
                let is_taught = || taught.letters() >= 3 && taught.fits_reading(&line.text);
                (view.header_of(line.bounds).is_some() || speaks_of_refusal(&line.text))
                    && !is_taught()
                    && !values.iter().any(|(_, value)| speaks_of_refusal(value))
            };
            let lines: Vec<&Line> = view
                .lines
                .iter()
                .filter(|line| !is_typed(line) && !is_aside(line) && pattern.fits_reading(&line.text))
                .collect();
            let is_it = |line: &&Line| is_own(driver, capture, (&line.text, line.bounds), &pattern, values);
            // Texts that ran into each other when they were taught may now stand apart.
            let with_rest = |line: &Line| {
                let is_rest = |own: &&Line| same_row(own.bounds, line.bounds) && own.bounds.x > line.bounds.x;
                let mut text = line.text.clone();
                view.lines.iter().filter(is_rest).take(2).any(|next| {
                    text = format!("{text} {}", next.text);
                    repeats(&pattern, &text, values)
                })
            };
            let mut starts = view.lines.iter().filter(|line| pattern == *taught && !is_typed(line) && !is_aside(line));
            if repeats(&pattern, title, values)
                || lines.iter().any(is_it)
                || (pattern.letters() >= 3 && starts.any(with_rest))
            {
                return Heading::Own;
            }
            let title = Some(title).filter(|title| pattern.matches(title));
            other = other.or(lines.first().map(|line| &*line.text).or(title).map(str::to_owned));
        }
        if let Some(text) = other.filter(|_| pattern.letters() >= 3) {
            return Heading::Other(text);
        }
    }
    Heading::Absent
}
