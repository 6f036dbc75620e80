//! Where the value of a `read` step stands on the screen.

use crate::perception::cache::PerceptionCache;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::{Snapshot, WindowCapture};
use crate::perception::text_span::{TextSpan, beside, distance, with_ones};
use crate::prepared::values::Values;
use lea_core::text::match_key;
use lea_core::{Action, Rect, Side, Step, Target};
use lea_vision::{Found, Line, Miss, ParsedScreen, pick_exact, same_row};

/// In text heights. A label and its value are read as two lines when the blank between them is wide.
const WIDEST_BLANK: i32 = 3;

pub(crate) type Seen = Result<(WindowCapture, TextSpan), Miss>;

pub(crate) struct ValueFinder<'a> {
    pub perception: &'a PerceptionCache,
    pub values: &'a Values,
    /// The windows as the run began.
    pub opening: &'a Snapshot,
    pub locate: &'a dyn Fn(&WindowCapture, &Target) -> Result<Found, Miss>,
}

impl ValueFinder<'_> {
    pub fn span(&self, snapshot: &Snapshot, step: &Step) -> Seen {
        let seen =
            snapshot.at(&step.place).into_iter().map(|capture| Ok((capture.clone(), self.span_on(capture, step)?)));
        seen.min_by_key(|seen: &Seen| matches!(seen, Err(Miss::Absent))).unwrap_or(Err(Miss::Absent))
    }

    fn span_on(&self, capture: &WindowCapture, step: &Step) -> Result<TextSpan, Miss> {
        let Action::Read { parameter, pattern, .. } = &step.action else { return Err(Miss::Absent) };
        let lines = match &step.target {
            Some(target) => vec![self.line_of(capture, step, target)?],
            None => lines_and_pairs(&self.perception.view(capture)),
        };
        let lines: Vec<Line> = lines.iter().map(|line| with_ones(line, &capture.image)).collect();
        let Some(pattern) = pattern else { return lines.first().map(TextSpan::whole).ok_or(Miss::Absent) };
        let values = [self.values.shown(), self.values.read()].concat();
        let fitting = |pattern: &lea_core::Pattern| {
            let capture = |line: &Line| {
                Some(TextSpan { span: pattern.capture(&line.text, parameter, &values)?, line: line.clone() })
            };
            let mut all: Vec<TextSpan> = lines.iter().filter_map(capture).collect();
            // A pair counts only where neither of its lines fits alone.
            let alone: Vec<Rect> = all.iter().map(|own| own.line.bounds).collect();
            all.retain(|own| !alone.iter().any(|part| *part != own.line.bounds && own.line.bounds.encloses(*part)));
            all
        };
        // A field may have rewritten a value, so the line need not show this run's own. One that does comes first.
        let mut all =
            Some(fitting(&pattern.filled(&values))).filter(|all| !all.is_empty()).unwrap_or_else(|| fitting(pattern));
        all.dedup_by(|a, b| a.text() == b.text());
        // A log keeps the messages of earlier runs.
        if let Some(opening) = self.opening.get(capture.id()).filter(|_| all.len() > 1) {
            let (old, count) = (self.perception.view(opening), all.len());
            let old: Vec<String> =
                lines_and_pairs(&old).iter().map(|line| with_ones(line, &opening.image).text).collect();
            all.retain(|own| !old.contains(&own.line.text));
            all.first().ok_or(Miss::Ambiguous(count))?;
        }
        only(all)
    }

    /// The line that `target` holds, covers or names.
    fn line_of(&self, capture: &WindowCapture, step: &Step, target: &Target) -> Result<Line, Miss> {
        let Action::Read { side, reach, row, .. } = &step.action else { return Err(Miss::Absent) };
        let (found, view) = ((self.locate)(capture, target)?, self.perception.view(capture));
        if let Some(row) = row {
            let key = self.values.get(row).unwrap_or_default();
            let under: Vec<&Line> = view.lines.iter().filter(|line| is_cell_under(&view, found.bounds, line)).collect();
            let key = pick_exact(&capture.image, &view, &under, &key)?.bounds;
            let is_in_column =
                |line: &&Line| match view.header_of(line.bounds).filter(|_| !view.is_in_grid(line.bounds)) {
                    Some(header) => match_key(header) == match_key(&target.text),
                    None => distance(found.bounds, Side::Below, line.bounds).is_some(),
                };
            only(under.into_iter().filter(|line| same_row(line.bounds, key)).filter(is_in_column).cloned().collect())
        } else if let Some(side) = side {
            let is_near = |(_, gap): &(&Line, i32)| {
                reach.is_none_or(|reach| i64::from(*gap) <= i64::from(reach) * i64::from(view.text_height))
            };
            beside(&view, found.bounds, *side).filter(is_near).map(|(line, _)| line.clone()).ok_or(Miss::Absent)
        } else if target.role.is_value_box() {
            let content = FieldText::read(self.perception, capture, found.bounds);
            let miss = if content.is_empty() { Miss::Absent } else { Miss::Unreadable };
            content.whole_line(view.text_height).cloned().ok_or(miss)
        } else {
            let is_there = |line: &&Line| line.bounds.overlaps(found.bounds) && same_row(line.bounds, found.bounds);
            only(view.lines.iter().filter(is_there).cloned().collect())
        }
    }
}

fn is_cell_under(view: &ParsedScreen, header: Rect, line: &Line) -> bool {
    line.bounds.y >= header.bottom() && view.holder_of(line.bounds).is_none_or(|field| !view.is_one_line(field.bounds))
}

fn lines_and_pairs(view: &ParsedScreen) -> Vec<Line> {
    let pair = |line: &Line| {
        let (next, _) =
            beside(view, line.bounds, Side::Right).filter(|(_, gap)| *gap <= view.text_height * WIDEST_BLANK)?;
        Line::of([&line.words[..], &next.words].concat(), line.confidence.min(next.confidence))
    };
    view.lines.iter().cloned().chain(view.lines.iter().filter_map(pair)).collect()
}

fn only<T>(mut all: Vec<T>) -> Result<T, Miss> {
    if all.len() > 1 { Err(Miss::Ambiguous(all.len())) } else { all.pop().ok_or(Miss::Absent) }
}
