//! Looking through a list that scrolls, since the wanted row or its double may be out of view.

use super::door::Input;
use super::halt::{self, Attempt};
use super::pace::CAREFUL;
use super::stage::Stage;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Point, Rect, Target};
use lea_desktop::WindowId;
use lea_vision::Column;
use std::time::{Duration, Instant};
use twox_hash::XxHash3_64;

pub(crate) const MOST_PAGES: usize = 500;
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
pub(crate) struct Sheet {
    /// Each row's middle and its texts.
    rows: Vec<(i32, String)>,
    /// The cells that may show the wanted value.
    pub matches: Vec<Rect>,
    /// Whether one of them can be chosen.
    pub is_readable: bool,
    /// A cell in its middle, where the wheel turns.
    pub middle: Option<Rect>,
    pub is_plainly_whole: bool,
}

pub(crate) struct Survey<'t> {
    pub window: WindowId,
    pub target: &'t Target,
    pub value: &'t str,
    pub sheet: Sheet,
    pub has_scrolled: bool,
    pub stride: Stride,
}

/// How boldly the wheel is turned.
pub(crate) struct Stride {
    quiet: Duration,
    most_notches: i32,
    /// The largest turn after which two sheets shared no row, so that some may have gone by unseen.
    gap: Option<i32>,
}

impl Stride {
    pub const BRISK: Self = Self { quiet: CAREFUL.quiet, most_notches: MOST_NOTCHES, gap: None };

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

impl Sheet {
    pub fn hash(&self) -> u64 {
        let mut texts: Vec<&str> = self.rows.iter().map(|(_, text)| text.as_str()).collect();
        texts.sort_unstable();
        XxHash3_64::oneshot(texts.join("\n").as_bytes())
    }

    fn height(&self) -> i32 {
        self.rows.first().zip(self.rows.last()).map_or(0, |(first, last)| last.0 - first.0)
    }

    /// How far the rows moved down since `earlier`. `None` when the two share no row.
    pub fn shift_since(&self, earlier: &Sheet) -> Option<i32> {
        let only = |sheet: &Sheet, key: &str| {
            let mut same = sheet.rows.iter().filter(|(_, text)| first_cell(text) == key);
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
    fn follows(&self, earlier: &Sheet, shift: i32) -> bool {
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

    fn has_rows_beyond(&self, earlier: &Sheet) -> bool {
        self.rows.iter().any(|(_, new)| !earlier.rows.iter().any(|(_, old)| first_cell(old) == first_cell(new)))
    }
}

fn first_cell(row: &str) -> &str {
    row.split(' ').next().unwrap_or_default()
}

impl Stage<'_> {
    pub fn sheet(&self, capture: &WindowCapture, target: &Target, value: &str, earlier: Option<Rect>) -> Sheet {
        let view = self.perception.view(capture);
        let column = Column::find(&capture.image, &view, target, earlier);
        let matches = column.showing(value);
        Sheet {
            rows: column.rows(),
            is_readable: !matches.is_empty() && column.pick(value, &target.text).is_ok(),
            matches,
            middle: column.cells.get(column.cells.len() / 2).map(|cell| cell.bounds),
            is_plainly_whole: column.is_plainly_whole(),
        }
    }

    /// How many rows of the whole list may show the value. It stops counting at two.
    pub fn count_rows(&mut self, snapshot_elements: &mut Survey) -> Attempt<usize> {
        self.page_through(snapshot_elements, UP, &mut |_, _| false)?;
        snapshot_elements.stride.gap = None;
        // Where each match lies in the list, and how far the list has gone by.
        let mut places: Vec<i32> = Vec::new();
        self.page_through(snapshot_elements, DOWN, &mut |sheet, scrolled| {
            for cell in &sheet.matches {
                let place = cell.centre().y + scrolled;
                if places.iter().all(|known| (known - place).abs() > cell.height) {
                    places.push(place);
                }
            }
            places.len() > 1
        })?;
        if snapshot_elements.stride.shorten() {
            return self.count_rows(snapshot_elements);
        } else if !snapshot_elements.has_scrolled {
            // Should the program answer late after all, this puts the list back where it was seen.
            self.send_wheel(snapshot_elements, UP)?;
        }
        Ok(places.len())
    }

    /// Scrolls one `way` until `is_done` with a sheet and the pixels scrolled so far, or until the list ends.
    pub fn page_through(
        &mut self,
        snapshot_elements: &mut Survey,
        way: i32,
        is_done: &mut dyn FnMut(&Sheet, i32) -> bool,
    ) -> Attempt<()> {
        let (mut notches, mut scrolled, mut barren, mut overlaps) = (1, 0, 0, true);
        for _ in 0..MOST_PAGES {
            if is_done(&snapshot_elements.sheet, scrolled) {
                return Ok(());
            }
            let Some(next) = self.turn(snapshot_elements, way * notches)? else { return Ok(()) };
            snapshot_elements.has_scrolled = true;
            if next.middle.is_none() {
                // It was the page that scrolled, and the whole list went with it.
                self.send_wheel(snapshot_elements, -way * notches)?;
                self.settle(PROBE_PATIENCE)?;
                let now = self.snapshot.get(snapshot_elements.window);
                snapshot_elements.sheet = now
                    .map(|now| {
                        self.sheet(
                            now,
                            snapshot_elements.target,
                            snapshot_elements.value,
                            snapshot_elements.sheet.middle,
                        )
                    })
                    .unwrap_or_default();
                return Ok(());
            }
            // Pages that did not overlap before still do not: what they share is a row and its double.
            let shift = next
                .shift_since(&snapshot_elements.sheet)
                .map(i32::abs)
                .filter(|shift| overlaps || *shift < snapshot_elements.sheet.height());
            overlaps = shift.is_some();
            if !overlaps {
                snapshot_elements.stride.gap = snapshot_elements.stride.gap.max(Some(notches));
            }
            let pitch = snapshot_elements.sheet.height() / (snapshot_elements.sheet.rows.len() as i32 - 1).max(1);
            barren = if next.has_rows_beyond(&snapshot_elements.sheet) { 0 } else { barren + shift.unwrap_or(0) };
            scrolled += shift.unwrap_or(snapshot_elements.sheet.height() * 2 + 100);
            // Successive sheets overlap, so that each row shows whole in one of them.
            let room = snapshot_elements.sheet.height() - pitch * 2;
            let most = (notches * 8).min(snapshot_elements.stride.most_notches);
            notches = shift.map_or(1, |shift| (room * notches / shift.max(1)).clamp(1, most));
            snapshot_elements.sheet = next;
            // The page goes on scrolling, but the list has ended. A repeated row is not taken for that.
            if barren > pitch * 4 {
                is_done(&snapshot_elements.sheet, scrolled);
                return Ok(());
            }
        }
        Err(halt::endless_list())
    }

    /// The sheet after a turn of the wheel, if the rows moved.
    fn turn(&mut self, snapshot_elements: &Survey, notches: i32) -> Attempt<Option<Sheet>> {
        let Some(mut before) = self.snapshot.get(snapshot_elements.window).cloned() else { return Ok(None) };
        self.send_wheel(snapshot_elements, notches)?;
        self.desktop.wait_input_idle(snapshot_elements.window)?;
        let patience = match snapshot_elements.has_scrolled {
            _ if before.tracked.window.is_remote() => REMOTE_PATIENCE,
            true => END_PATIENCE,
            false => PROBE_PATIENCE,
        };
        let start = Instant::now();
        loop {
            let stirs = |stage: &Stage| {
                (!changed_rects(&before, stage.snapshot.get(snapshot_elements.window)?).is_empty()).then_some(())
            };
            let is_late = start.elapsed() >= patience;
            if self.wait_for(patience.saturating_sub(start.elapsed()), stirs)?.is_none() {
                return Ok(None);
            }
            self.stirred = Instant::now();
            self.settle(snapshot_elements.stride.quiet)?;
            let Some(now) = self.snapshot.get(snapshot_elements.window).cloned() else { return Ok(None) };
            let sheet =
                self.sheet(&now, snapshot_elements.target, snapshot_elements.value, snapshot_elements.sheet.middle);
            if sheet.shift_since(&snapshot_elements.sheet) != Some(0) {
                return Ok(Some(sheet));
            } else if is_late {
                return Ok(None);
            }
            before = now;
        }
    }

    fn send_wheel(&mut self, snapshot_elements: &Survey, notches: i32) -> Attempt<()> {
        let capture = self.snapshot.get(snapshot_elements.window);
        let Some(at) =
            capture.zip(snapshot_elements.sheet.middle).map(|(capture, cell)| capture.on_screen(cell.centre()))
        else {
            return Ok(());
        };
        self.uncover(snapshot_elements.window, at)?;
        self.send(snapshot_elements.window, Input::Scroll { at, notches: Point::new(0, notches) }).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shift_between_two_sheets_is_found_whatever_repeats_in_the_list() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut texts: Vec<String> = (0..60).map(|row| format!("r{row} ")).collect();
            texts[random.usize(..60)] = texts[random.usize(..60)].clone();
            let sheet = |scrolled: i32| {
                let rows = (0..).zip(&texts).map(|(row, text)| (row * 20 - scrolled, text.clone()));
                Sheet { rows: rows.filter(|(y, _)| (0..300).contains(y)).collect(), ..Sheet::default() }
            };
            let (from, by) = (random.i32(200..700), random.i32(-10..=10) * 19);
            assert_eq!(sheet(from + by).shift_since(&sheet(from)), Some(-by));
        }
    }

    #[test]
    fn a_list_that_always_skips_is_gone_through_until_one_slow_notch_has_been_tried() {
        let (mut stride, mut turns) = (Stride::BRISK, Vec::new());
        assert!(!stride.shorten());
        while turns.is_empty() || stride.shorten() {
            stride.gap = Some(stride.most_notches);
            turns.push(stride.most_notches);
        }
        assert_eq!((turns, stride.quiet), (vec![20, 20, 10, 5, 2, 1], LONG_QUIET));
    }

    #[test]
    fn a_row_and_its_double_are_no_overlap() {
        let sheet = |texts: [&str; 5]| Sheet {
            rows: (0..).step_by(20).zip(texts.map(String::from)).collect(),
            ..Sheet::default()
        };
        assert_eq!(sheet(["b", "f", "g", "h", "i"]).shift_since(&sheet(["a", "b", "c", "d", "e"])), None);
    }
}
