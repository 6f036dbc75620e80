//! Taking a value from the screen.

use super::halt::{self, Halt, Outcome};
use super::pace::CAREFUL;
use super::stage::{Stage, patience};
use crate::excerpt::{Excerpt, beside, distance, with_ones};
use crate::field::Content;
use crate::scene::{Scene, Surface};
use lea_core::text::{one_line, skeleton};
use lea_core::{Action, Kind, Mark, Rect, Side, Step, Target, msg};
use lea_vision::{Found, Line, Miss, View, pick_exact, same_row};
use std::time::Duration;

/// How long after an input a value that has not changed may still be the old one, unless the step has a `timeout`.
const MAY_CHANGE: Duration = Duration::from_secs(1);
/// In text heights. A label and its value are read as two lines when the blank between them is wide.
const WIDEST_BLANK: i32 = 3;

type Seen = Result<(Surface, Excerpt), Miss>;

impl Stage<'_> {
    pub fn read(&mut self, step: &Step) -> Outcome {
        let name = step.action.parameter().unwrap_or_default();
        let example = self.task.parameter(name).and_then(|own| own.value.as_deref()).unwrap_or_default();
        self.restore(&step.place)?;
        self.wait_for_news(step, name, example)?;
        let mut last = Err(Miss::Absent);
        let value = self.wait_for(patience(step), |stage| {
            last = stage.excerpt(&stage.scene, step);
            last.as_ref().ok().and_then(|(surface, excerpt)| excerpt.certain(&surface.image, example))
        })?;
        let (surface, excerpt) = last.map_err(|miss| not_found(name, miss))?;
        if step.target.is_none() {
            self.note_sighting(&surface, &Found::text(excerpt.bounds(), self.sight.view(&surface).text_height));
        }
        let shown = self.without_secrets(excerpt.text());
        let value = value.filter(|_| shown == excerpt.text()).ok_or_else(|| doubtful(name, &shown, example))?;
        self.values.give_read(name, &value);
        Ok(Mark::Seen)
    }

    pub fn has_value(&self, step: &Step) -> bool {
        !matches!(self.excerpt(&self.scene, step), Err(Miss::Absent | Miss::Elsewhere))
    }

    /// A total may follow its figures a moment late, and may then be what it was. The number of a record that has just
    /// been saved never is.
    fn wait_for_news(&mut self, step: &Step, name: &str, example: &str) -> Result<(), Halt> {
        if let Some((sent, before)) = self.last_input.clone() {
            let text =
                |stage: &Self, scene: &Scene| stage.excerpt(scene, step).ok().map(|(_, own)| own.text().to_owned());
            let old = text(self, &before);
            let is_left_over =
                matches!(step.action, Action::Read { changes: true, .. }) && old == text(self, &self.opening);
            let was_saved = self.done.iter().any(|(sent, _)| self.task.steps[*sent].commits);
            let must_change = is_left_over && was_saved && is_serial(example);
            let limit = match step.timeout {
                _ if !is_left_over && !self.was_worked_in(step) => Duration::ZERO,
                None if !must_change => MAY_CHANGE,
                _ => patience(step),
            };
            let is_new = |stage: &Self| (text(stage, &stage.scene) != old).then_some(());
            if let (None, Some(old), true) =
                (self.wait_for(limit.saturating_sub(sent.elapsed()), is_new)?, &old, must_change)
            {
                return Err(left_over(name, &self.without_secrets(old)));
            }
        }
        self.settle(CAREFUL.aftermath)
    }

    fn was_worked_in(&self, step: &Step) -> bool {
        self.done.last().is_some_and(|(last, _)| self.task.steps[*last].place.window == step.place.window)
    }

    fn excerpt(&self, scene: &Scene, step: &Step) -> Seen {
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
        let (found, view) = (self.locate(surface, target)?, self.sight.view(surface));
        if let Some(row) = row {
            let key = self.values.get(row).unwrap_or_default();
            let under: Vec<&Line> = view.lines.iter().filter(|line| is_cell_under(&view, found.bounds, line)).collect();
            let key = pick_exact(&surface.image, &view, &under, key)?.bounds;
            let is_in_column =
                |line: &&Line| match view.header_of(line.bounds).filter(|_| !view.is_in_grid(line.bounds)) {
                    Some(header) => skeleton(header) == skeleton(&target.text),
                    None => distance(found.bounds, Side::Below, line.bounds).is_some(),
                };
            only(under.into_iter().filter(|line| same_row(line.bounds, key)).filter(is_in_column).cloned().collect())
        } else if let Some(side) = side {
            let is_near = |(_, gap): &(&Line, i32)| {
                reach.is_none_or(|reach| i64::from(*gap) <= i64::from(reach) * i64::from(view.text_height))
            };
            beside(&view, found.bounds, *side).filter(is_near).map(|(line, _)| line.clone()).ok_or(Miss::Absent)
        } else if matches!(target.kind, Kind::Field | Kind::Dropdown) {
            let content = Content::read(&self.sight, surface, found.bounds);
            let miss = if content.is_empty() { Miss::Absent } else { Miss::Unreadable };
            content.whole_line(view.text_height).cloned().ok_or(miss)
        } else {
            let is_there = |line: &&Line| line.bounds.overlaps(found.bounds) && same_row(line.bounds, found.bounds);
            only(view.lines.iter().filter(is_there).cloned().collect())
        }
    }
}

/// A whole number or a code, and no amount, date or time.
fn is_serial(example: &str) -> bool {
    example.ends_with(|sign: char| sign.is_ascii_digit()) && !example.contains([',', '.', ':', '/', ' '])
}

fn is_cell_under(view: &View, header: Rect, line: &Line) -> bool {
    line.bounds.y >= header.bottom() && view.holder_of(line.bounds).is_none_or(|field| !view.is_one_line(field.bounds))
}

fn lines_and_pairs(view: &View) -> Vec<Line> {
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

fn not_found(name: &str, miss: Miss) -> Halt {
    let name = one_line(name);
    let Halt { mark, error } = halt::missed(&msg!("the value « {name} »", "la valeur « {name} »"), miss);
    let cause = match miss {
        Miss::Unreadable => msg!(
            "« {name} » is too small to read, or not wholly in sight on one line.",
            "« {name} » est trop petit pour être lu, ou ne tient pas en entier sur une ligne."
        ),
        _ => error.cause,
    };
    // Under its own code, since no click can show a value.
    Halt { mark, error: lea_core::Error { code: "not_read", cause, ..error } }
}

fn left_over(name: &str, shown: &str) -> Halt {
    let (name, shown) = (one_line(name), one_line(shown));
    halt::refuse(
        "not_read",
        msg!(
            "« {name} » still reads « {shown} », as it did before this run.",
            "« {name} » vaut toujours « {shown} », comme avant cette exécution."
        ),
        msg!(
            "If it can be the same twice, remove `changes` from the step with `lea edit`.",
            "Si elle peut être deux fois la même, retirez `changes` de l'étape avec `lea edit`."
        ),
    )
}

fn doubtful(name: &str, shown: &str, example: &str) -> Halt {
    let [name, shown, example] = [name, shown, example].map(one_line);
    halt::refuse(
        "not_read",
        msg!(
            "« {name} » looks like « {shown} », but that is hard to read or unlike the taught « {example} », and Léa does not guess.",
            "« {name} » ressemble à « {shown} », mais c'est peu lisible ou loin de l'exemple « {example} », et Léa ne devine pas."
        ),
        msg!(
            "Look at the value in the application. A larger font helps if it is hard to read.",
            "Regardez la valeur dans l'application. Une police plus grande aide si elle est peu lisible."
        ),
    )
}
