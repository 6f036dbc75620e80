//! One page of a table, from its first row to its last.

use super::join::{self, Join};
use super::sideways::{self, LEFT, Strip};
use super::{unsure_join, wheel};
use crate::driver::actionability::restore;
use crate::driver::controls::row::{DOWN, UP, busy_text};
use crate::driver::{Driver, StepError, StepResult, Timing, USUAL_TIMEOUT, error};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::one_line;
use lea_core::{Code, Point, Rect, Role, WindowRef, msg};
use lea_desktop::WindowId;
use lea_vision::{CellText, DataRow, DataTable, without_spelling_marks};
use std::ops::{ControlFlow, Range};
use std::time::Duration;

/// The last rows of a screen wait for the next: one may be half hidden, and one a total that stays in place.
const HELD_BACK: usize = 2;
/// How long more rows are waited for at the end of a list that has scrolled.
const LATE_ROWS: Duration = Duration::from_millis(2500);
const BRIEFLY: Duration = Duration::from_millis(400);
/// In notches: how far a page is scrolled in search of a table.
const FARTHEST: usize = 60;

/// Told of each row. It may break off with that row in view.
pub(crate) type Visitor<'v> = &'v mut dyn FnMut(&Driver, &[CellText]) -> ControlFlow<()>;

/// Which table is meant.
#[derive(Clone)]
pub(crate) struct Sought {
    pub place: WindowRef,
    /// That of one of its columns. Without one, the largest table is meant.
    pub title: Option<String>,
    pub timeout: Duration,
}

pub(crate) struct List {
    sought: Sought,
    pub(super) window: WindowId,
    /// As it shows now, from its left end.
    pub(super) table: DataTable,
    strips: Vec<Strip>,
    /// The rows that begin above this have been visited.
    visited: i32,
    /// How many pixels a notch scrolls.
    notch: Option<i32>,
    pub(super) row_count: usize,
}

impl List {
    /// Waits for the table, wherever it is scrolled to. It turns the wheel only if the table does not show.
    pub fn open(driver: &mut Driver, sought: &Sought) -> StepResult<Self> {
        restore(driver, &sought.place)?;
        driver.settle(Timing::SAFE.aftermath)?;
        let look = |driver: &Driver| {
            driver.snapshot().at(&sought.place).into_iter().find_map(|own| Some((own.id(), find(driver, own, sought)?)))
        };
        let mut found = driver.wait_for(sought.timeout / 4, look)?;
        if let Some(window) =
            driver.snapshot().at(&sought.place).first().map(|own| own.id()).filter(|_| found.is_none())
        {
            found = seek(driver, window, sought, None)?.map(|table| (window, table));
        }
        let found = if found.is_some() { found } else { driver.wait_for(sought.timeout, look)? };
        let (window, table) = found.ok_or_else(|| no_table(sought))?;
        let strips = vec![Strip { notches: 0, columns: (0..table.titles().len()).collect(), table: table.clone() }];
        Ok(Self { sought: sought.clone(), window, table, strips, visited: i32::MIN, notch: None, row_count: 0 })
    }

    pub fn titles(&self) -> Vec<String> {
        self.strips
            .iter()
            .flat_map(|strip| strip.columns.iter().map(|own| strip.table.titles()[*own].to_owned()))
            .collect()
    }

    /// Goes to the top left of the table, and finds all its columns.
    pub fn rewind(&mut self, driver: &mut Driver) -> StepResult<()> {
        let area = self.table.bounds();
        wheel::to_end(driver, self.window, area, LEFT)?;
        self.table = seek(driver, self.window, &self.sought, Some(area))?.ok_or_else(|| no_table(&self.sought))?;
        self.strips = sideways::strips(driver, self.window, &self.table)?;
        (self.table, self.visited, self.row_count) = (self.look(driver)?, i32::MIN, 0);
        Ok(())
    }

    /// The page has been turned. Its columns must be those of the page before.
    pub(super) fn begin_page(&mut self, driver: &mut Driver, was_by_key: bool) -> StepResult<()> {
        let (old, now) = (keys(&self.table), self.look(driver)?);
        let new = keys(&now);
        match join::of(&old, &new, None) {
            // More rows were added, or the last screen overlaps the one before.
            Join::Moved(shift) if shift >= 0 => (self.table, self.visited) = (now, self.visited.saturating_sub(shift)),
            // The wheel has already gone through the list, and the key only pushes its last row to the top.
            _ if was_by_key
                && self.notch.is_some()
                && new.len() == 1
                && old.last().is_some_and(|row| row.1 == new[0].1) =>
            {
                (self.visited, self.table) = (now.bounds().bottom(), now);
            }
            Join::Unsure if was_by_key => return Err(unsure_join()),
            _ if was_by_key && old.last().map(|row| &row.1) == new.first().map(|row| &row.1) => {
                return Err(unsure_join());
            }
            _ if was_by_key => (self.table, self.visited, self.row_count) = (now, i32::MIN, 0),
            _ => {
                let area = if now.rows.is_empty() { self.table.bounds() } else { now.bounds() };
                wheel::to_end(driver, self.window, area, Point::new(0, UP))?;
                for _ in 0..FARTHEST {
                    self.table = self.look(driver)?;
                    if !self.table.rows.is_empty() || !wheel::turn(driver, self.window, area, Point::new(0, DOWN))? {
                        break;
                    }
                }
                if self.strips.len() > 1 {
                    let count = self.titles().len();
                    self.strips = sideways::strips(driver, self.window, &self.table)?;
                    (self.titles().len() == count).then_some(()).ok_or_else(unsure_join)?;
                }
                (self.visited, self.row_count) = (i32::MIN, 0);
            }
        }
        Ok(())
    }

    /// Visits the rows that show whole, and turns no wheel.
    pub fn glance(&mut self, driver: &mut Driver, visit: Visitor) -> StepResult<ControlFlow<()>> {
        let (capture, count) = (legible(&wheel::capture(driver, self.window)?), self.table.rows.len());
        let is_near_edge = |row: &DataRow| capture.image.height() - row.bounds.bottom() < row.bounds.height * 2;
        let last = count - usize::from(self.table.rows.last().is_some_and(is_near_edge));
        self.visit(driver, usize::from(self.table.header.is_none()).min(last)..last, visit)
    }

    /// Visits each row, down to the last. `may_load_more` when nothing says that the list comes in pages.
    pub fn scan(&mut self, driver: &mut Driver, may_load_more: bool, visit: Visitor) -> StepResult<ControlFlow<()>> {
        let (mut has_scrolled, mut is_over, mut barren) = (false, false, 0);
        loop {
            let first = self.table.rows.partition_point(|row| row.bounds.y < self.visited.saturating_sub(2));
            let end = self.table.rows.len().saturating_sub(if is_over { 0 } else { HELD_BACK }).max(first);
            if let Some(last) = self.table.rows[first..end].last() {
                (self.visited, self.row_count) = (last.bounds.bottom(), self.row_count + end - first);
                if self.visit(driver, first..end, visit)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if is_over {
                return Ok(ControlFlow::Continue(()));
            }
            // What scrolls by once the rows have ended is the rest of the page.
            barren = if end > first { 0 } else { barren + 1 };
            if barren <= 2 && self.advance(driver)? {
                has_scrolled = true;
            } else {
                let patience = if has_scrolled && may_load_more { LATE_ROWS } else { Duration::ZERO };
                (is_over, barren) = (!self.await_rows(driver, patience)?, 0);
            }
        }
    }

    pub(super) fn look(&self, driver: &Driver) -> StepResult<DataTable> {
        let capture = legible(&wheel::capture(driver, self.window)?);
        Ok(self.table.again(&capture.image, &driver.view(&capture)))
    }

    fn visit(&mut self, driver: &mut Driver, rows: Range<usize>, visit: Visitor) -> StepResult<ControlFlow<()>> {
        let (rows, area) = (&self.table.rows[rows], self.table.bounds());
        let (mut all, mut notches) = (vec![Vec::new(); rows.len()], 0);
        for strip in &self.strips {
            if strip.notches > notches {
                wheel::turn(driver, self.window, area, Point::new(strip.notches - notches, 0))?;
                notches = strip.notches;
            }
            // A busy program pauses in mid-glide.
            let in_place = |driver: &Driver| {
                let capture = legible(driver.snapshot().get(self.window)?);
                let table = if notches == 0 {
                    self.table.clone()
                } else {
                    strip.table.again(&capture.image, &driver.view(&capture))
                };
                let level = |row: &DataRow| {
                    table
                        .rows
                        .iter()
                        .find(|own| own.bounds.y < row.bounds.bottom() && row.bounds.y < own.bounds.bottom())
                        .cloned()
                };
                let is_there = |own: &usize| (table.title_bounds(*own).x - strip.table.title_bounds(*own).x).abs() <= 3;
                (notches == 0 || strip.columns.iter().all(is_there)).then_some(())?;
                Some((rows.iter().map(level).collect::<Option<Vec<_>>>()?, capture))
            };
            let (own, capture) = match notches {
                0 => in_place(driver),
                _ => driver.wait_for(LATE_ROWS, in_place)?,
            }
            .ok_or_else(unsure_join)?;
            let view = driver.view(&capture);
            for (own, cells) in own.iter().zip(&mut all) {
                cells.extend(strip.columns.iter().map(|column| own.read(*column, &capture.image, &view)));
            }
        }
        if notches > 0 {
            wheel::turn(driver, self.window, area, Point::new(-notches - 2, 0))?;
            let is_back = |driver: &Driver| {
                (join::of(&keys(&self.table), &keys(&self.look(driver).ok()?), Some(0)) == Join::Moved(0)).then_some(())
            };
            driver.wait_for(LATE_ROWS, is_back)?.ok_or_else(unsure_join)?;
        }
        Ok(all.iter().try_for_each(|cells| visit(driver, cells)))
    }

    /// Scrolls down by less than a screen, and says whether the rows moved.
    fn advance(&mut self, driver: &mut Driver) -> StepResult<bool> {
        let (old, area) = (keys(&self.table), self.table.bounds());
        let room = old.first().zip(old.iter().nth_back(HELD_BACK + 2)).map_or(0, |(first, kept)| kept.0 - first.0);
        let mut notches = self.notch.map_or(1, |notch| (room / notch).clamp(1, wheel::MOST_NOTCHES));
        // A turn that ran into the list's end is undone by too much, so the next may only come back to these rows.
        let mut has_gone_back = false;
        loop {
            if old.is_empty() || !wheel::turn(driver, self.window, area, Point::new(0, DOWN * notches))? {
                // Nothing would seem to move in a long run of equal rows.
                return if old.len() > 8 && old.iter().all(|row| row.1 == old[0].1) {
                    Err(unsure_join())
                } else {
                    Ok(false)
                };
            }
            let expected = self.notch.map(|notch| notch * notches);
            // Some lists draw the rows that come into view a moment later, and a busy one pauses in mid-glide.
            let mut last = (self.table.clone(), Join::Apart);
            let is_whole = |driver: &Driver| {
                let now = self.look(driver).ok()?;
                last = (now.clone(), join::of(&old, &keys(&now), expected));
                let is_as_expected = matches!(last.1, Join::Moved(shift) if expected.is_some_and(|own| (own - shift).abs() <= notches + 2));
                (is_as_expected && now.bounds().bottom() + area.height / 4 >= area.bottom()).then_some(())
            };
            driver.wait_for(BRIEFLY, is_whole)?;
            tracing::debug!(notches, join = ?last.1, rows = last.0.rows.len(), "scrolled");
            match last {
                (_, Join::Moved(..=0)) if has_gone_back => notches = 1,
                (now, Join::Moved(shift)) if self.keeps_unvisited(&now, shift) => {
                    self.notch = self.notch.max(Some(shift / notches).filter(|notch| *notch > 0));
                    (self.table, self.visited) = (now, self.visited.saturating_sub(shift));
                    return Ok(shift > 0);
                }
                (now, _) => {
                    wheel::turn(driver, self.window, area, Point::new(0, UP * notches))?;
                    if notches == 1 {
                        // The last rows have only gone out of view, with none after them.
                        let were_few = old.len() <= HELD_BACK * 3;
                        let has_ended = were_few && now.rows.len() < HELD_BACK && self.return_to(driver, &old)?;
                        return if has_ended { Ok(false) } else { Err(unsure_join()) };
                    }
                    (notches, has_gone_back) = (notches / 2, true);
                }
            }
        }
    }

    /// Whether the rows of `old` show again, and so can be visited.
    fn return_to(&mut self, driver: &Driver, old: &join::Rows) -> StepResult<bool> {
        let now = self.look(driver)?;
        let Join::Moved(shift) = join::of(old, &keys(&now), None) else { return Ok(false) };
        let has_all = now.rows.last().zip(old.last()).is_some_and(|(now, old)| now.bounds.y + 3 >= old.0 - shift);
        (self.table, self.visited) = (now, self.visited.saturating_sub(shift));
        Ok(has_all)
    }

    /// The first row that has not been visited still shows whole in `now`.
    fn keeps_unvisited(&self, now: &DataTable, shift: i32) -> bool {
        let next = self.table.rows.iter().find(|row| row.bounds.y >= self.visited.saturating_sub(2));
        next.is_none_or(|next| now.rows.iter().any(|row| (row.bounds.y + shift - next.bounds.y).abs() <= 4))
    }

    /// Says whether more came.
    fn await_rows(&mut self, driver: &mut Driver, patience: Duration) -> StepResult<bool> {
        let (old, start) = (keys(&self.table), driver.clock());
        let changes = |driver: &Driver| self.look(driver).ok().filter(|now| keys(now) != old).map(drop);
        let is_idle = |driver: &Driver| busy_text(driver).is_none().then_some(());
        driver.wait_for(patience, changes)?;
        driver.wait_for(USUAL_TIMEOUT, is_idle)?.ok_or_else(still_loading)?;
        driver.settle(Timing::SAFE.aftermath)?;
        let now = self.look(driver)?;
        let shift = match join::of(&old, &keys(&now), Some(0)) {
            Join::Moved(shift) => shift,
            _ if old.is_empty() => 0,
            _ => return Err(unsure_join()),
        };
        let has_more = now.rows.last().is_some_and(|row| old.last().is_none_or(|old| row.bounds.y + shift > old.0 + 4));
        (self.table, self.visited) = (now, self.visited.saturating_sub(shift));
        // Rows that were added out of view show only in that the list scrolls further.
        let count = self.table.rows.last().map(|row| row.bounds.y.saturating_sub(self.visited));
        let has_waited = driver.clock() - start > BRIEFLY;
        Ok(has_more
            || (has_waited
                && self.advance(driver)?
                && self.table.rows.last().map(|row| row.bounds.y.saturating_sub(self.visited))
                    > count.map(|own| own.saturating_add(4))))
    }
}

pub(super) fn keys(table: &DataTable) -> Vec<(i32, String)> {
    table.rows.iter().map(|row| (row.bounds.y, row.key())).collect()
}

fn find(driver: &Driver, capture: &WindowCapture, sought: &Sought) -> Option<DataTable> {
    let capture = legible(capture);
    DataTable::find(&capture.image, &driver.view(&capture), sought.title.as_deref(), None)
}

pub(super) fn legible(capture: &WindowCapture) -> WindowCapture {
    without_spelling_marks(&capture.image)
        .map_or(capture.clone(), |image| WindowCapture::new(capture.tracked.clone(), image))
}

/// Scrolls to the top, over `area` if the table was seen there, then down until its header and some rows show.
fn seek(driver: &mut Driver, window: WindowId, sought: &Sought, area: Option<Rect>) -> StepResult<Option<DataTable>> {
    let capture = wheel::capture(driver, window)?;
    let rows = driver
        .view(&capture)
        .controls
        .iter()
        .filter(|own| own.role == Role::Row)
        .map(|own| own.bounds)
        .reduce(Rect::union);
    let area = area.or(rows).unwrap_or(capture.image.bounds());
    wheel::to_end(driver, window, area, Point::new(0, UP))?;
    for _ in 0..FARTHEST {
        let capture = wheel::capture(driver, window)?;
        let table = find(driver, &capture, sought);
        let has_room = |own: &DataTable| own.rows.len() > 4 || own.bounds().bottom() < capture.image.height() * 3 / 4;
        if table.as_ref().is_some_and(has_room) || !wheel::turn(driver, window, area, Point::new(0, DOWN))? {
            return Ok(table);
        }
    }
    Ok(None)
}

fn no_table(sought: &Sought) -> StepError {
    let cause = match sought.title.as_deref().map(one_line) {
        Some(title) => msg!(
            "Léa sees no table with a column « {title} ».",
            "Léa ne voit pas de tableau avec une colonne « {title} »."
        ),
        None => msg!(
            "Léa sees no table of two columns or more in that window.",
            "Léa ne voit pas de tableau d'au moins deux colonnes dans cette fenêtre."
        ),
    };
    error::refuse(
        Code::NoTable,
        cause,
        msg!("Bring the table into view, and try again.", "Affichez le tableau, et réessayez."),
    )
}

fn still_loading() -> StepError {
    let cause = msg!("The list is still loading.", "La liste se charge encore.");
    error::refuse(Code::Moving, cause, msg!("Let it finish, and try again.", "Laissez-la finir, et réessayez."))
}
