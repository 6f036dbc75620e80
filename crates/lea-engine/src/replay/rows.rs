//! Choosing a row of a table or list by its text.

use super::aim::{Aim, target_of};
use super::door::Input;
use super::halt::{self, Attempt, Outcome};
use super::stage::{Keyboard, Stage, patience};
use super::survey::{DOWN, Stride, Survey, UP};

use crate::perception::snapshot::WindowCapture;
use lea_core::text::one_line;
use lea_core::{
    Action, Button, Message, Modifiers, Parameter, ParameterKind, Rect, Rgb, Role, Step, StepStatus, Target, msg,
};
use lea_vision::{Column, Found, Line, Miss, Ocr, background, changed_areas, colour_distance, same_row};
use std::time::Instant;

/// Backgrounds closer than this are the same.
const SAME_COLOUR: u8 = 10;

impl Stage<'_> {
    pub fn choose_row(
        &mut self,
        step: &Step,
        value: &str,
        double: bool,
        highlight: Option<Rgb>,
        must_take_focus: bool,
    ) -> Outcome {
        let target = target_of(step)?;
        let (row, button, column) = (row_in_words(value), one_line(&target.text), self.reach_row(step, target, value)?);
        let what = if button.is_empty() { row } else { msg!("« {button} » in {row}", "« {button} » dans {row}") };
        let finder = |stage: &Stage, capture: &WindowCapture| stage.locate_row(capture, target, value, column);
        let is_lit = |colour: Rgb| highlight.is_some_and(|highlight| colour_distance(colour, highlight) <= SAME_COLOUR);
        let first = self.find(&step.place, patience(step), &what, &finder)?;
        // A highlight that comes or goes is no reason to read the whole window again.
        let finder = |stage: &Stage, capture: &WindowCapture| {
            let is_same = || {
                capture.fingerprint == first.capture.fingerprint
                    || Ocr::confirms(&capture.image, first.found.bounds.grown(3), value)
            };
            let stays = target.text.is_empty()
                && capture.tracked.window == first.capture.tracked.window
                && is_in_place(&first, capture);
            if stays && is_same() { Ok(first.found.clone()) } else { finder(stage, capture) }
        };
        let only_selects = highlight.is_some() && !double && step.effects.is_empty();
        if only_selects
            && !must_take_focus
            && is_lit(backdrop(&first.capture, first.found.bounds))
            && self.stands_out(&first)?
        {
            self.keyboard = Keyboard::Unknown;
            return Ok(StepStatus::AlreadyDone);
        }
        let aim = self.aim(&step.place, patience(step), &what, false, &finder)?;
        let (before, hovered) = (self.snapshot.clone(), backdrop(&aim.capture, aim.found.bounds));
        let click = Input::Click {
            at: aim.on_screen(),
            button: Button::Left,
            count: 1 + u8::from(double),
            held: Modifiers::NONE,
        };
        self.send(aim.capture.id(), click)?;
        if !only_selects {
            return self.verify(step, &before);
        }
        let lights_up = |stage: &Stage| {
            let now = stage.snapshot.get(aim.capture.id())?;
            // A highlight may make the row harder to read, but the others show whether the list moved.
            let is_unmoved = || {
                let [then, now] = [&aim.capture, now].map(|capture| stage.sheet(capture, target, value, column));
                now.shift_since(&then) == Some(0)
            };
            if backdrop(now, aim.found.bounds) == hovered && !is_lit(hovered) && is_in_place(&aim, now) {
                return None;
            }
            let cell = finder(stage, now)
                .ok()
                .map(|found| found.bounds)
                .or_else(|| is_unmoved().then_some(aim.found.bounds))?;
            let colour = backdrop(now, cell);
            // A click that takes the highlight away has toggled the row off.
            (is_lit(colour) || (colour_distance(colour, hovered) > SAME_COLOUR && !is_lit(hovered)))
                .then_some(StepStatus::Verified)
        };
        self.wait_for(patience(step), lights_up)?
            .ok_or_else(|| halt::unseen(&msg!("{what} is selected", "{what} est sélectionnée")))
    }

    /// The row differs from the others of its column, and not because the pointer rests on it.
    fn stands_out(&self, aim: &Aim) -> Attempt<bool> {
        let (view, row) = (self.perception.view(&aim.capture), aim.found.bounds);
        let pointer = aim.capture.inside(self.desktop.pointer()?);
        let is_peer = |line: &&Line| {
            !same_row(line.bounds, row)
                && (line.bounds.x - row.x).abs() <= view.text_height
                && line.bounds.gap(row) <= view.text_height as f32 * 6.0
        };
        let differs = |line: &Line| {
            colour_distance(backdrop(&aim.capture, line.bounds), backdrop(&aim.capture, row)) > SAME_COLOUR
        };
        let is_hovered = aim.capture.image.bounds().contains(pointer)
            && (pointer.y - row.centre().y).abs() <= view.text_height * 3 / 2;
        Ok(!is_hovered && view.lines.iter().filter(is_peer).all(differs))
    }

    /// For an icon or a checkbox whose row a parameter names, the list is looked through as for the row itself.
    pub fn reach_hinted_row(&mut self, step: &Step) -> Attempt<()> {
        let Some((target, [value])) = step.target.as_ref().map(|target| (target, &target.hints.same_row_as_text[..]))
        else {
            return Ok(());
        };
        let names_it = |row: &&Parameter| row.kind == ParameterKind::Row && self.values.get(&row.name) == Some(value);
        let column = self.task.parameters.iter().find(names_it).map(|row| Target {
            label: row.name.clone(),
            ..Target::new(Role::Row, target.bounds, target.at, target.text_height)
        });
        let shows = |column: &Target| {
            self.snapshot
                .at(&step.place)
                .iter()
                .any(|capture| self.sheet(capture, column, value, None).middle.is_some())
        };
        column.filter(shows).map_or(Ok(()), |column| self.reach_row(step, &column, value).map(drop))
    }

    /// Leaves the list with its one row that shows `value` in view, and gives a cell by which to know its column.
    fn reach_row(&mut self, step: &Step, target: &Target, value: &str) -> Attempt<Option<Rect>> {
        let (what, start) = (&row_in_words(value), Instant::now());
        let is_unique = matches!(step.action, Action::ChooseRow { unique: true, .. });
        let mut earlier = None;
        loop {
            let any_cell = |stage: &Stage, capture: &WindowCapture| {
                let view = stage.perception.view(capture);
                let first = Column::find(&capture.image, &view, target, earlier).cells.first().map(|cell| cell.bounds);
                first.map(|cell| Found::text(cell, view.text_height)).ok_or(Miss::Absent)
            };
            self.dismiss_suggestions(&step.place)?;
            let sought =
                if target.label.is_empty() || earlier.is_some() { what.clone() } else { column_in_words(what, target) };
            let list = self.find(&step.place, patience(step), &sought, &any_cell)?.capture;
            let sheet = self.sheet(&list, target, value, earlier);
            let is_known = self.memory.trusted(self.step).any(|trace| trace.whole_list == Some(sheet.hash()));
            let mut snapshot_elements =
                Survey { window: list.id(), target, value, sheet, has_scrolled: false, stride: Stride::BRISK };
            if !snapshot_elements.sheet.is_plainly_whole && !is_known && snapshot_elements.sheet.matches.len() < 2 {
                self.scroll_to_row(&mut snapshot_elements, is_unique, what)?;
            }
            self.memory.whole_list =
                (!snapshot_elements.has_scrolled && !is_unique).then(|| snapshot_elements.sheet.hash());
            earlier = snapshot_elements.sheet.middle;
            if !snapshot_elements.sheet.matches.is_empty() {
                return Ok(earlier);
            }
            // The answer to a search may still be on its way.
            let (seen, limit) = (snapshot_elements.sheet.hash(), patience(step).saturating_sub(start.elapsed()));
            let changes = |stage: &Stage| {
                (stage.sheet(stage.snapshot.get(list.id())?, target, value, earlier).hash() != seen).then_some(())
            };
            if limit.is_zero() || self.wait_for(limit, changes)?.is_none() {
                return Err(halt::missed(what, Miss::Absent));
            }
        }
    }

    fn scroll_to_row(&mut self, snapshot_elements: &mut Survey, is_unique: bool, what: &Message) -> Attempt<()> {
        let mut ways: &[i32] = match if is_unique { None } else { Some(self.count_rows(snapshot_elements)?) } {
            None => &[DOWN, UP],
            Some(1) if snapshot_elements.has_scrolled => &[UP],
            Some(0 | 1) => &[],
            Some(count) => return Err(halt::missed(what, Miss::Ambiguous(count))),
        };
        loop {
            ways.iter()
                .try_for_each(|way| self.page_through(snapshot_elements, *way, &mut |sheet, _| sheet.is_readable))?;
            if snapshot_elements.sheet.is_readable || !snapshot_elements.stride.shorten() {
                return Ok(());
            }
            ways = &[DOWN, UP];
        }
    }

    /// The one cell that shows exactly `value` in the taught column or list, or the taught button on its row.
    fn locate_row(
        &self,
        capture: &WindowCapture,
        target: &Target,
        value: &str,
        earlier: Option<Rect>,
    ) -> Result<Found, Miss> {
        let found =
            Column::find(&capture.image, &self.perception.view(capture), target, earlier).pick(value, &target.text);
        found.inspect(|found| self.note_sighting(capture, found))
    }
}

/// Whether no more changed in the row's column than the highlights of a few rows, so that the list did not move.
fn is_in_place(aim: &Aim, now: &WindowCapture) -> bool {
    let column = Rect { y: 0, height: now.image.height(), ..aim.found.bounds };
    let (before, after) = (aim.capture.image.crop(column), now.image.crop(column));
    let (row, size) = (Rect { x: 0, ..aim.found.bounds }, aim.found.text_height);
    let near = changed_areas(&before, &after).into_iter().filter(|area| area.gap(row) <= size as f32 * 6.0);
    near.map(|area| area.height).sum::<i32>() <= size * 7
}

fn row_in_words(value: &str) -> Message {
    let shown = one_line(value);
    msg!("the row « {shown} »", "la ligne « {shown} »")
}

fn column_in_words(row: &Message, column: &Target) -> Message {
    let column = column.in_words();
    msg!("{column} with {row}", "{column} avec {row}")
}

pub(crate) fn backdrop(capture: &WindowCapture, cell: Rect) -> Rgb {
    background(&capture.image, cell.grown(2))
}
