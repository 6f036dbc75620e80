//! Looking through a list that scrolls, since the wanted row or its double may be out of view.

use crate::driver::actionability::uncover;
use crate::driver::{Driver, Input, StepResult, Timing, error};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Message, Point, Rect, Target};
use lea_desktop::WindowId;
use lea_vision::{Column, Miss};
use std::time::Duration;
use twox_hash::XxHash3_64;

const MOST_PAGES: usize = 500;
/// How long a wheel that moves nothing is waited for, once its program has read it.
const PROBE_PATIENCE: Duration = Duration::from_millis(300);
/// Longer, since taking a pause for the end would leave rows unseen.
const END_PATIENCE: Duration = Duration::from_millis(700);
const REMOTE_PATIENCE: Duration = Duration::from_millis(1500);
/// How long a list must keep still once it has skipped rows: on a busy machine, it pauses in mid-glide.
const LONG_QUIET: Duration = Duration::from_millis(400);
const MOST_NOTCHES: i32 = 20;
pub(crate) const UP: i32 = 1;
pub(crate) const DOWN: i32 = -1;

/// What a list shows at one moment.
#[derive(Clone, Default)]
pub(super) struct ListPage {
    /// Each row's middle and its texts.
    rows: Vec<(i32, String)>,
    /// The cells that may show the wanted value.
    pub matches: Vec<Rect>,
    /// Whether one of them can be chosen.
    is_readable: bool,
    /// A cell in its middle, where the wheel turns.
    pub middle: Option<Rect>,
    pub is_plainly_whole: bool,
}

pub(super) struct ListScan<'t> {
    window: WindowId,
    target: &'t Target,
    value: &'t str,
    page: ListPage,
    has_scrolled: bool,
    /// How far a notch moves the rows, in pixels, once that has been seen.
    notch: i32,
    /// How far up the last match lies from the middle of the page, after a count.
    match_above: i32,
    step: ScrollStep,
}

/// How boldly the wheel is turned.
struct ScrollStep {
    quiet: Duration,
    most_notches: i32,
    /// The largest turn after which two pages shared no row, so that some may have gone by unseen.
    gap: Option<i32>,
}

impl ScrollStep {
    pub const FAST: Self = Self { quiet: Timing::SAFE.quiet, most_notches: MOST_NOTCHES, gap: None };

    /// Takes more care after a gap, and says whether another pass could see more.
    pub fn shorten(&mut self) -> bool {
        match self.gap.take() {
            Some(_) if self.quiet < LONG_QUIET => self.quiet = LONG_QUIET,
            Some(notches @ 2..) => self.most_notches = notches / 2,
            _ => return false,
        }
        true
    }
}

impl ListPage {
    /// `earlier` is a cell by which its column was known before.
    pub fn read(driver: &Driver, capture: &WindowCapture, target: &Target, value: &str, earlier: Option<Rect>) -> Self {
        let view = driver.view(capture);
        let column = Column::find(&capture.image, &view, target, earlier).outside(super::typed_in(driver, capture));
        let matches = column.showing(value);
        // In a list with no header, a cell of another column may pass for an item.
        let mut usual: Vec<Rect> = column.cells.iter().map(|cell| cell.bounds).collect();
        let fellows = |own: &Rect| {
            column.cells.iter().filter(|cell| cell.bounds.overlaps(Rect { y: cell.bounds.y, ..*own })).count()
        };
        let most = usual.iter().map(fellows).max().unwrap_or(0);
        usual.retain(|own| fellows(own) * 2 > most);
        Self {
            rows: column.rows(),
            is_readable: !matches.is_empty() && column.pick(value, &target.text).is_ok(),
            matches,
            middle: usual.get(usual.len() / 2).copied(),
            is_plainly_whole: column.is_plainly_whole(),
        }
    }

    pub fn hash(&self) -> u64 {
        let mut texts: Vec<&str> = self.rows.iter().map(|(_, text)| text.as_str()).collect();
        texts.sort_unstable();
        XxHash3_64::oneshot(texts.join("\n").as_bytes())
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    fn height(&self) -> i32 {
        self.rows.first().zip(self.rows.last()).map_or(0, |(first, last)| last.0 - first.0)
    }

    /// How far the rows moved down since `earlier`. `None` when the two share no row.
    pub fn shift_since(&self, earlier: &ListPage) -> Option<i32> {
        let only = |page: &ListPage, key: &str| {
            let mut same = page.rows.iter().filter(|(_, text)| first_cell(text) == key);
            same.next().filter(|_| same.next().is_none()).map(|(y, _)| *y)
        };
        let keys = self.rows.iter().map(|(_, text)| first_cell(text));
        let mut shifts: Vec<i32> = keys.filter_map(|key| Some(only(self, key)? - only(earlier, key)?)).collect();
        // A pinned row, or a text under the list, stays whatever the others do.
        let is_still = shifts.len() * 2 > self.rows.len() || self.rows == earlier.rows;
        shifts.retain(|shift| shift.abs() > 1);
        shifts.sort_unstable();
        let shift = shifts.get(shifts.len() / 2).copied();
        shift.map_or(is_still.then_some(0), |shift| self.follows(earlier, shift).then_some(shift))
    }

    /// Whether most rows that `shift` says were in `earlier` were. Else it was measured on a row and its double.
    fn follows(&self, earlier: &ListPage, shift: i32) -> bool {
        let pairs = self.rows.iter().filter_map(|(y, new)| {
            earlier
                .rows
                .iter()
                .find(|(old, _)| (y - shift - old).abs() <= 4)
                .map(|(_, old)| first_cell(old) == first_cell(new))
        });
        let (same, all) = pairs.fold((0, 0), |(same, all), is_same| (same + usize::from(is_same), all + 1));
        same * 2 > all || (same >= 1 && all - same <= 1 && self.rows.len() > 6)
    }

    fn has_rows_beyond(&self, earlier: &ListPage) -> bool {
        self.rows.iter().any(|(_, new)| !earlier.rows.iter().any(|(_, old)| first_cell(old) == first_cell(new)))
    }
}

fn first_cell(row: &str) -> &str {
    row.split(' ').next().unwrap_or_default()
}

impl<'t> ListScan<'t> {
    pub fn new(window: WindowId, target: &'t Target, value: &'t str, page: ListPage) -> Self {
        Self { window, target, value, page, has_scrolled: false, notch: 0, match_above: 0, step: ScrollStep::FAST }
    }

    pub fn page(&self) -> &ListPage {
        &self.page
    }

    pub fn has_scrolled(&self) -> bool {
        self.has_scrolled
    }

    /// Leaves the one row that shows the value in view, if there is one. Unless it `is_unique`, that takes counting.
    pub fn scroll_to_row(&mut self, driver: &mut Driver, is_unique: bool, what: &Message) -> StepResult<()> {
        let mut ways: &[i32] = match if is_unique { None } else { Some(self.count_rows(driver)?) } {
            None => &[DOWN, UP],
            Some(1) if self.has_scrolled => self.go_back(driver).map(|()| &[UP, DOWN])?,
            Some(0 | 1) => &[],
            Some(count) => return Err(error::missed(what, Miss::Ambiguous(count))),
        };
        loop {
            ways.iter().try_for_each(|way| self.page_through(driver, *way, &mut |page, _| page.is_readable))?;
            if self.page.is_readable || !self.step.shorten() {
                return Ok(());
            }
            ways = &[DOWN, UP];
        }
    }

    /// Goes most of the way back to the row that was counted, without reading the pages between.
    fn go_back(&mut self, driver: &mut Driver) -> StepResult<()> {
        let notches = self.match_above.checked_div(self.notch).unwrap_or(0);
        if notches > 0
            && !self.page.is_readable
            && let Some(page) = self.turn(driver, UP * notches)?
        {
            self.page = ListPage { middle: page.middle.or(self.page.middle), ..page };
        }
        Ok(())
    }

    /// How many rows of the whole list may show the value. It stops counting at two.
    fn count_rows(&mut self, driver: &mut Driver) -> StepResult<usize> {
        self.page_through(driver, UP, &mut |_, _| false)?;
        self.step.gap = None;
        // Where each match lies in the list, and how far the list has gone by.
        let (mut places, mut middle) = (Vec::<i32>::new(), 0);
        self.page_through(driver, DOWN, &mut |page, scrolled| {
            for cell in &page.matches {
                let place = cell.centre().y + scrolled;
                if places.iter().all(|known| (known - place).abs() > cell.height) {
                    places.push(place);
                }
            }
            middle = page.middle.map_or(middle, |cell| cell.centre().y + scrolled);
            places.len() > 1
        })?;
        self.match_above = places.last().map_or(0, |place| middle - place);
        if self.step.shorten() {
            return self.count_rows(driver);
        } else if !self.has_scrolled {
            // Should the program answer late after all, this puts the list back where it was seen.
            self.send_wheel(driver, UP)?;
        }
        Ok(places.len())
    }

    /// Scrolls one `way` until `is_done` with a page and the pixels scrolled so far, or until the list ends.
    fn page_through(
        &mut self,
        driver: &mut Driver,
        way: i32,
        is_done: &mut dyn FnMut(&ListPage, i32) -> bool,
    ) -> StepResult<()> {
        let (mut notches, mut scrolled, mut barren, mut overlaps) = (1, 0, 0, true);
        for _ in 0..MOST_PAGES {
            if is_done(&self.page, scrolled) {
                return Ok(());
            }
            let Some(next) = self.turn(driver, way * notches)? else { return Ok(()) };
            self.has_scrolled = true;
            if next.middle.is_none() {
                // It was the page that scrolled, and the whole list went with it.
                self.send_wheel(driver, -way * notches)?;
                driver.settle(PROBE_PATIENCE)?;
                let now = driver.snapshot().get(self.window);
                self.page = now
                    .map(|now| ListPage::read(driver, now, self.target, self.value, self.page.middle))
                    .unwrap_or_default();
                return Ok(());
            }
            // Pages that did not overlap before still do not: what they share is a row and its double.
            let shift =
                next.shift_since(&self.page).map(i32::abs).filter(|shift| overlaps || *shift < self.page.height());
            overlaps = shift.is_some();
            tracing::trace!(notches, ?shift, rows = next.row_count(), "turned");
            if let Some(shift) = shift {
                self.notch = self.notch.max(shift / notches);
            }
            if !overlaps {
                self.step.gap = self.step.gap.max(Some(notches));
            }
            let pitch = self.page.height() / (self.page.rows.len() as i32 - 1).max(1);
            barren = if next.has_rows_beyond(&self.page) { 0 } else { barren + shift.unwrap_or(0) };
            scrolled += shift.unwrap_or(self.page.height() * 2 + 100);
            // Successive pages overlap, so that each row shows whole in one of them.
            let room = self.page.height().min(next.height()) - pitch;
            let most = (notches * 8).min(self.step.most_notches);
            notches = shift.map_or(1, |shift| (room * notches / shift.max(1)).clamp(1, most));
            self.page = next;
            // The page goes on scrolling, but the list has ended. A repeated row is not taken for that.
            if barren > pitch * 4 {
                is_done(&self.page, scrolled);
                return Ok(());
            }
        }
        Err(error::endless_list(MOST_PAGES))
    }

    /// The page after a turn of the wheel, if the rows moved.
    fn turn(&mut self, driver: &mut Driver, notches: i32) -> StepResult<Option<ListPage>> {
        let Some(mut before) = driver.snapshot().get(self.window).cloned() else { return Ok(None) };
        self.send_wheel(driver, notches)?;
        driver.await_reading(self.window)?;
        let patience = match self.has_scrolled {
            _ if before.tracked.window.is_remote() => REMOTE_PATIENCE,
            true => END_PATIENCE,
            false => PROBE_PATIENCE,
        };
        let (start, mut short) = (driver.desktop.now(), None);
        loop {
            let stirs = |driver: &Driver| {
                (!changed_rects(&before, driver.snapshot().get(self.window)?).is_empty()).then_some(())
            };
            let is_late = driver.desktop.since(start) >= patience;
            if driver.wait_for(patience.saturating_sub(driver.desktop.since(start)), stirs)?.is_none() {
                return Ok(short);
            }
            // The rows that were missing come in one go, and the list has long stopped gliding.
            if let Some(page) = short.as_ref().and_then(|short| self.completed(driver, short)) {
                return Ok(Some(page));
            }
            driver.settle_from_now(self.step.quiet)?;
            let Some(now) = driver.snapshot().get(self.window).cloned() else { return Ok(None) };
            let page = ListPage::read(driver, &now, self.target, self.value, self.page.middle);
            if page.shift_since(&self.page) != Some(0) {
                // Some lists draw the rows that come into view a moment later.
                if page.row_count() + 1 >= self.page.row_count() || is_late {
                    return Ok(Some(page));
                }
                short = Some(page);
            } else if is_late {
                return Ok(None);
            }
            before = now;
        }
    }

    /// The list as it shows now, if that is `short` with all its rows.
    fn completed(&self, driver: &Driver, short: &ListPage) -> Option<ListPage> {
        let now = driver.snapshot().get(self.window).filter(|_| self.step.quiet < LONG_QUIET)?;
        let page = ListPage::read(driver, now, self.target, self.value, self.page.middle);
        let is_in_place = !short.rows.is_empty() && short.rows.iter().all(|row| page.rows.contains(row));
        (is_in_place && page.row_count() >= self.page.row_count()).then_some(page)
    }

    fn send_wheel(&mut self, driver: &mut Driver, notches: i32) -> StepResult<()> {
        let capture = driver.snapshot().get(self.window);
        let Some(at) = capture.zip(self.page.middle).map(|(capture, cell)| capture.on_screen(cell.centre())) else {
            return Ok(());
        };
        uncover(driver, self.window, at)?;
        driver.send(self.window, Input::Scroll { at, notches: Point::new(0, notches) }).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shift_between_two_pages_is_found_whatever_repeats_in_the_list() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut texts: Vec<String> = (0..60).map(|row| format!("r{row} ")).collect();
            texts[random.usize(..60)] = texts[random.usize(..60)].clone();
            let page = |scrolled: i32| {
                let rows = (0..).zip(&texts).map(|(row, text)| (row * 20 - scrolled, text.clone()));
                ListPage { rows: rows.filter(|(y, _)| (0..300).contains(y)).collect(), ..ListPage::default() }
            };
            let (from, by) = (random.i32(200..700), random.i32(-10..=10) * 19);
            assert_eq!(page(from + by).shift_since(&page(from)), Some(-by));
        }
    }

    #[test]
    fn a_list_that_always_skips_is_gone_through_until_one_slow_notch_has_been_tried() {
        let (mut step, mut turns) = (ScrollStep::FAST, Vec::new());
        assert!(!step.shorten());
        while turns.is_empty() || step.shorten() {
            step.gap = Some(step.most_notches);
            turns.push(step.most_notches);
        }
        assert_eq!((turns, step.quiet), (vec![20, 20, 10, 5, 2, 1], LONG_QUIET));
    }

    #[test]
    fn a_row_and_its_double_are_no_overlap() {
        let page = |texts: [&str; 5]| ListPage {
            rows: (0..).step_by(20).zip(texts.map(String::from)).collect(),
            ..ListPage::default()
        };
        assert_eq!(page(["b", "f", "g", "h", "i"]).shift_since(&page(["a", "b", "c", "d", "e"])), None);
    }
}
