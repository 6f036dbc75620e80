//! A row of a table or list, chosen by its text, or a button that every row repeats.

pub mod in_table;
mod recognise;
mod results;
mod scan;
mod searched;

pub(super) use recognise::{HIGHLIGHT, is_typed_in, opens_cell, tie_to_row};
pub(crate) use results::busy_text;
pub(crate) use scan::{DOWN, UP};

use super::{Control, Performed, Reread};
use crate::demonstration::{DemoContext, Recognition};
use crate::driver::actionability::{Finder, Query, Resolved, aim, dismiss_suggestions, find};
use crate::driver::error::row_in_words as in_words;
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Focus, Input, StepResult, error};
use crate::perception::cache::PerceptionCache;
use crate::perception::field_text::backdrop;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{has_words, match_key, one_line};
use lea_core::{Action, Button, Modifiers, Rect, Rgb, Role, StepStatus, Target, msg};
use lea_vision::{Column, Found, Line, Miss, Ocr, changed_areas, colour_distance, is_same_drawing, same_row};
use scan::{ListPage, ListScan};

/// Backgrounds closer than this are the same.
const SAME_COLOUR: u8 = 10;

pub(super) struct Row;

impl Control for Row {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        matches!(action, Action::ChooseRow { .. }) && !matches!(role, Some(Role::Tab | Role::Item))
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        searched::opened(demo, start).or_else(|| recognise::chosen(demo, start))
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let Action::ChooseRow { double, highlight, .. } = command.action else { return Err(error::target_missing()) };
        let (target, value) = (command.target()?, command.value.as_str());
        let (row, button, column) = (in_words(value), one_line(&target.text), reach(driver, command, target, value)?);
        let what = if button.is_empty() { row } else { msg!("« {button} » in {row}", "« {button} » dans {row}") };
        // The one cell that shows exactly the value in the taught column, or the taught button on its row.
        let search: Finder = &|driver, capture| {
            let view = driver.view(capture);
            let found = Column::find(&capture.image, &view, target, column)
                .outside(typed_in(driver, capture))
                .pick(value, &target.text);
            found.inspect(|found| driver.gate.note_sighting(capture, found))
        };
        let first = find(driver, &Query::new(command, &what, search))?;
        // A highlight that comes or goes is no reason to read the whole window again.
        let finder: Finder = &|driver, now| {
            let stays = target.text.is_empty()
                && now.tracked.window == first.capture.tracked.window
                && is_in_place(&first, now);
            // It was told from its near misses before the pointer came, which may underline it.
            let is_read_so = |line: &Line| match_key(&line.text) == match_key(value);
            let is_same = || {
                now.fingerprint == first.capture.fingerprint
                    || Ocr::confirms(&now.image, first.found.bounds.grown(3), value)
                    || driver.view(now).lines_in(first.found.bounds.grown(3)).any(is_read_so)
            };
            if stays && is_same() { Ok(first.found.clone()) } else { search(driver, now) }
        };
        let is_lit = |colour: Rgb| highlight.is_some_and(|highlight| colour_distance(colour, highlight) <= SAME_COLOUR);
        let only_selects = highlight.is_some() && !double && !command.has_effects;
        if only_selects
            && !command.must_take_focus
            && is_lit(backdrop(&first.capture, first.found.bounds))
            && stands_out(driver, &first)?
        {
            driver.form.set_focus(Focus::Unknown);
            driver.form.remember(Entry::new(driver, command, first.window(), first.found.bounds).always_read());
            return Ok(Performed::Done(StepStatus::AlreadyDone));
        }
        let row = aim(driver, &Query::new(command, &what, finder), false)?;
        let (before, hovered) = (driver.snapshot().clone(), backdrop(&row.capture, row.found.bounds));
        let click = Input::Click {
            at: row.on_screen(),
            button: Button::Left,
            count: 1 + u8::from(double),
            held: Modifiers::NONE,
        };
        driver.send(row.window(), click)?;
        if !target.column.is_empty() {
            driver.form.note_cell(row.window(), row.found.at);
        }
        if !only_selects {
            return Ok(Performed::Sent(before));
        }
        let lights_up = |driver: &Driver| {
            let now = driver.snapshot().get(row.window())?;
            if backdrop(now, row.found.bounds) == hovered && !is_lit(hovered) && is_in_place(&row, now) {
                return None;
            }
            // A highlight may make the row harder to read, but the others show whether the list moved.
            let is_unmoved = || {
                let [then, now] =
                    [&row.capture, now].map(|capture| ListPage::read(driver, capture, target, value, column));
                now.shift_since(&then) == Some(0)
            };
            let cell = finder(driver, now).ok().map(|found| found.bounds).or_else(|| {
                let stays = is_same_drawing(&row.capture.image, &now.image, row.found.bounds) || is_unmoved();
                stays.then_some(row.found.bounds)
            })?;
            // A click that takes the highlight away has toggled the row off.
            let colour = backdrop(now, cell);
            (is_lit(colour) || (colour_distance(colour, hovered) > SAME_COLOUR && !is_lit(hovered)))
                .then_some(StepStatus::Verified)
        };
        let unseen = || error::unseen(&msg!("{what} is selected", "{what} est sélectionnée"));
        let status = driver.wait_for(command.timeout, lights_up)?.ok_or_else(unseen)?;
        driver.form.remember(Entry::new(driver, command, row.window(), row.found.bounds).always_read());
        Ok(Performed::Done(status))
    }

    fn is_there(&self, driver: &Driver, command: &Command, capture: &WindowCapture) -> bool {
        let page = |column| ListPage::read(driver, capture, column, &command.value, None);
        command.target().is_ok_and(|column| !page(column).matches.is_empty())
    }

    /// A namesake may have come since, or the highlight gone to another row.
    fn recheck(&self, driver: &Driver, Entry { command, window, bounds, .. }: &Entry, _: bool) -> Reread {
        let Some((capture, target)) = driver.snapshot().get(*window).zip(command.target().ok()) else {
            return Reread::Missing;
        };
        let view = driver.view(capture);
        match Column::find(&capture.image, &view, target, Some(*bounds))
            .outside(typed_in(driver, capture))
            .pick(&command.value, &target.text)
        {
            Err(Miss::Ambiguous(count)) => Reread::Several(count),
            Err(_) => Reread::Missing,
            Ok(found) => {
                let own = Resolved { capture: capture.clone(), found };
                let lit = self.read(driver.perception(), command, &own);
                let is_it = |lit: &String| {
                    match_key(lit) == match_key(&command.value) || (target.details && has_words(lit, &command.value))
                };
                let other = lit.filter(|lit| !is_it(lit));
                other.map_or(Reread::Holds(own.found.bounds), Reread::Differs)
            }
        }
    }

    /// The one row that has the highlight.
    fn read(
        &self,
        perception: &PerceptionCache,
        command: &Command,
        Resolved { capture, found }: &Resolved,
    ) -> Option<String> {
        let Action::ChooseRow { highlight: Some(highlight), .. } = command.action else { return None };
        let view = perception.view(capture);
        let mut cells = Column::find(&capture.image, &view, command.target().ok()?, Some(found.bounds)).cells;
        cells.retain(|cell| colour_distance(backdrop(capture, cell.bounds), highlight) <= SAME_COLOUR);
        let [cell] = &cells[..] else { return None };
        Ocr::confirms(&capture.image, cell.bounds.grown(2), &cell.text).then(|| cell.text.clone())
    }
}

/// The fields of `capture` that show a value because Léa has put it there.
pub(crate) fn typed_in<'d>(driver: &'d Driver, capture: &WindowCapture) -> impl Iterator<Item = Rect> + use<'d> {
    let window = capture.id();
    let is_typed = move |own: &&Entry| own.window == window && own.command.action.format().is_some();
    let shown = driver.form.entries().iter().filter(is_typed).filter(|own| own.is_where_it_was(driver));
    shown.map(|own| own.bounds)
}

/// For an icon or a checkbox on the row that shows `value`, the list is looked through as for the row itself.
pub(super) fn reach_if_listed(driver: &mut Driver, command: &Command, column: &Target, value: &str) -> StepResult<()> {
    let has_list = |capture: &WindowCapture| ListPage::read(driver, capture, column, value, None).middle.is_some();
    if driver.snapshot().at(&command.window).into_iter().any(has_list) {
        reach(driver, command, column, value).map(drop)
    } else {
        Ok(())
    }
}

/// Leaves the list with its one row that shows `value` in view, and gives a cell by which to know its column.
fn reach(driver: &mut Driver, command: &Command, column: &Target, value: &str) -> StepResult<Option<Rect>> {
    let (what, start, mut earlier) = (&in_words(value), driver.desktop.now(), None);
    let is_unique = matches!(command.action, Action::ChooseRow { unique: true, .. });
    let locator = command.locator.as_ref().ok_or_else(error::target_missing)?;
    loop {
        let any_cell: Finder = &|driver, capture| {
            let view = driver.view(capture);
            let first = Column::find(&capture.image, &view, column, earlier).cells.first().map(|cell| cell.bounds);
            first.map(|cell| Found::text(cell, view.text_height)).ok_or(Miss::Absent)
        };
        dismiss_suggestions(driver, &command.window)?;
        let header = column.in_words();
        let sought = if column.label.is_empty() || earlier.is_some() {
            what.clone()
        } else {
            msg!("{header} with {what}", "{header} avec {what}")
        };
        let window = find(driver, &Query::new(command, &sought, any_cell))?.window();
        results::await_all(driver, command, window, (column, value), earlier)?;
        let list = driver.snapshot().get(window).cloned().ok_or_else(error::covered)?;
        let mut scan = ListScan::new(list.id(), column, value, ListPage::read(driver, &list, column, value, earlier));
        if !scan.page().is_plainly_whole && !locator.is_whole_list(scan.page().hash()) && scan.page().matches.len() < 2
        {
            scan.scroll_to_row(driver, is_unique, what)?;
        }
        locator.note_whole_list((!scan.has_scrolled() && !is_unique).then(|| scan.page().hash()));
        earlier = scan.page().middle;
        if !scan.page().matches.is_empty() {
            return Ok(earlier);
        }
        // The answer to a search may still be on its way.
        let (seen, limit) = (scan.page().hash(), command.timeout.saturating_sub(driver.desktop.since(start)));
        let changes = |driver: &Driver| {
            (ListPage::read(driver, driver.snapshot().get(list.id())?, column, value, earlier).hash() != seen)
                .then_some(())
        };
        if limit.is_zero() || driver.wait_for(limit, changes)?.is_none() {
            return Err(error::missed(what, Miss::Absent));
        }
    }
}

/// The row differs from the others of its column, and not because the pointer rests on it.
fn stands_out(driver: &Driver, Resolved { capture, found }: &Resolved) -> StepResult<bool> {
    let (view, row, pointer) = (driver.view(capture), found.bounds, capture.inside(driver.desktop.pointer()?));
    let is_peer = |line: &&Line| {
        !same_row(line.bounds, row)
            && (line.bounds.x - row.x).abs() <= view.text_height
            && line.bounds.gap(row) <= view.text_height as f32 * 6.0
    };
    let differs = |line: &Line| colour_distance(backdrop(capture, line.bounds), backdrop(capture, row)) > SAME_COLOUR;
    let is_hovered =
        capture.image.bounds().contains(pointer) && (pointer.y - row.centre().y).abs() <= view.text_height * 3 / 2;
    Ok(!is_hovered && view.lines.iter().filter(is_peer).all(differs))
}

/// Whether no more changed in the row's column than the highlights of a few rows, so that the list did not move.
fn is_in_place(Resolved { capture, found }: &Resolved, now: &WindowCapture) -> bool {
    let (column, row) = (Rect { y: 0, height: now.image.height(), ..found.bounds }, Rect { x: 0, ..found.bounds });
    let changes = changed_areas(&capture.image.crop(column), &now.image.crop(column));
    let near = changes.into_iter().filter(|area| area.gap(row) <= found.text_height as f32 * 6.0);
    near.map(|area| area.height).sum::<i32>() <= found.text_height * 7
}
