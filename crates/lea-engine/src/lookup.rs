//! Where the value of a `read` step stands on the screen.

use crate::excerpt::{Excerpt, beside, distance, with_ones};
use crate::field::Content;
use crate::scene::{Scene, Surface};
use crate::sight::Sight;
use crate::values::Values;
use lea_core::text::match_key;
use lea_core::{Action, Rect, Role, Side, Step, Target};
use lea_vision::{Found, Line, Miss, ParsedScreen, pick_exact, same_row};

/// In text heights. A label and its value are read as two lines when the blank between them is wide.
const WIDEST_BLANK: i32 = 3;

pub(crate) type Seen = Result<(Surface, Excerpt), Miss>;

pub(crate) struct Lookup<'a> {
    pub sight: &'a Sight,
    pub values: &'a Values,
    /// The windows as the run began.
    pub opening: &'a Scene,
    pub locate: &'a dyn Fn(&Surface, &Target) -> Result<Found, Miss>,
}

impl Lookup<'_> {
    pub fn excerpt(&self, scene: &Scene, step: &Step) -> Seen {
        let seen =
            scene.at(&step.place).into_iter().map(|surface| Ok((surface.clone(), self.excerpt_on(surface, step)?)));
        seen.min_by_key(|seen: &Seen| matches!(seen, Err(Miss::Absent))).unwrap_or(Err(Miss::Absent))
    }

    fn excerpt_on(&self, surface: &Surface, step: &Step) -> Result<Excerpt, Miss> {
        let Action::Read { parameter, pattern, .. } = &step.action else { return Err(Miss::Absent) };
        let lines = match &step.target {
            Some(target) => vec![self.line_of(surface, step, target)?],
            None => lines_and_pairs(&self.sight.view(surface)),
        };
        let lines: Vec<Line> = lines.iter().map(|line| with_ones(line, &surface.image)).collect();
        let Some(pattern) = pattern else { return lines.first().map(Excerpt::whole).ok_or(Miss::Absent) };
        let values = [self.values.shown(), self.values.read()].concat();
        let fitting = |pattern: &lea_core::Pattern| {
            let capture = |line: &Line| {
                Some(Excerpt { span: pattern.capture(&line.text, parameter, &values)?, line: line.clone() })
            };
            let mut all: Vec<Excerpt> = lines.iter().filter_map(capture).collect();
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
        if let Some(opening) = self.opening.get(surface.id()).filter(|_| all.len() > 1) {
            let (old, count) = (self.sight.view(opening), all.len());
            let old: Vec<String> =
                lines_and_pairs(&old).iter().map(|line| with_ones(line, &opening.image).text).collect();
            all.retain(|own| !old.contains(&own.line.text));
            all.first().ok_or(Miss::Ambiguous(count))?;
        }
        only(all)
    }

    /// The line that `target` holds, covers or names.
    fn line_of(&self, surface: &Surface, step: &Step, target: &Target) -> Result<Line, Miss> {
        let Action::Read { side, reach, row, .. } = &step.action else { return Err(Miss::Absent) };
        let (found, view) = ((self.locate)(surface, target)?, self.sight.view(surface));
        if let Some(row) = row {
            let key = self.values.get(row).unwrap_or_default();
            let under: Vec<&Line> = view.lines.iter().filter(|line| is_cell_under(&view, found.bounds, line)).collect();
            let key = pick_exact(&surface.image, &view, &under, key)?.bounds;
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
        } else if matches!(target.role, Role::Field | Role::Dropdown) {
            let content = Content::read(self.sight, surface, found.bounds);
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
