//! Typing in a spreadsheet's cell, which replaces what it held and may be completed from the cells above.

use super::text_field::CARET_BLINK;
use crate::demonstration::DemoContext;
use crate::driver::{Command, Driver, Input, InputKind, StepResult, Timing, error};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Chord, Key, Rect};
use lea_vision::{Line, ParsedScreen, background, colour_distance};
use std::ops::Range;

/// How far the active cell's frame and its handle reach into it, in pixels.
const FRAME: i32 = 5;
const INK: u8 = 90;

/// In a cell that the typing has replaced, Delete takes back a completion, and does nothing if there is none. Says
/// whether the text went to such a cell.
pub(super) fn erase_completion(driver: &mut Driver, command: &Command, before: &WindowCapture) -> StepResult<bool> {
    let earlier = driver.view(before);
    if earlier.cells.is_empty() || command.value.contains(char::is_control) {
        return Ok(false);
    }
    driver.await_reading(before.id())?;
    driver.settle_from_now(Timing::SAFE.aftermath)?;
    let Some(now) = driver.snapshot().get(before.id()) else { return Ok(false) };
    let (areas, later) = (changed_cells(&earlier, before, now), driver.view(now));
    let has_stayed = |old: &Line| areas.iter().any(|area| area.overlaps(old.bounds)) && is_kept(old, &later);
    if areas.is_empty() || earlier.lines.iter().any(has_stayed) {
        return Ok(false);
    }
    driver.send(before.id(), Input::Key(Chord::plain(Key::Delete)))?;
    driver.await_reading(before.id())?;
    driver.settle_from_now(Timing::SAFE.aftermath).map(|()| true)
}

/// Types one character, to see which cell has the keyboard, and cancels that if the cell was filled. Gives its length.
pub(super) fn probe(driver: &mut Driver, command: &Command, before: &WindowCapture) -> StepResult<usize> {
    let first = &command.value[..command.value.chars().next().map_or(0, char::len_utf8)];
    if driver.send(before.id(), Input::Text(first))? < first.chars().count() {
        return Err(error::lost_keyboard());
    }
    let old = |driver: &Driver| overwritten(driver.perception(), before, driver.snapshot().get(before.id())?);
    if !first.is_empty() && driver.wait_for(CARET_BLINK, old)?.is_some() {
        driver.settle(driver.timing.quiet)?;
    }
    if let Some(old) = old(driver).filter(|old| !old.is_empty()) {
        driver.send_as(InputKind::Cleanup, before.id(), Input::Key(Chord::plain(Key::Escape)))?;
        driver.supervisor.will_have_appended("");
        return Err(error::cell_is_filled(&driver.redactor.text(&old)));
    }
    Ok(first.len())
}

/// What the cell that took `keys` held. `None` if they went to no cell.
pub(super) fn typed_over(demo: &DemoContext, keys: &Range<usize>) -> Option<String> {
    let (_, before) = demo.recording.aimed(keys.start)?;
    let frames = demo.recording.before(keys.start) + 1..=demo.recording.after(keys.end - 1);
    let mut later = frames.filter_map(|frame| demo.recording.capture(frame, before.id()));
    later.find_map(|now| overwritten(demo.perception, &before, &now))
}

/// What the cells that changed between two pictures held. `None` if no cell did.
fn overwritten(perception: &PerceptionCache, before: &WindowCapture, now: &WindowCapture) -> Option<String> {
    let (view, later) = (perception.view(before), perception.view(now));
    let areas = changed_cells(&view, before, now);
    let is_gone =
        |old: &&Line| areas.iter().any(|area| area.overlaps(old.bounds)) && !old.is_drawing() && !is_kept(old, &later);
    let old: Vec<&str> = view.lines.iter().filter(is_gone).map(|line| line.text.as_str()).collect();
    // Spelling marks keep a word from being read.
    let is_unread = old.is_empty() && areas.iter().any(|area| has_lost_ink(before, now, area.grown(-FRAME)));
    (!areas.is_empty()).then(|| if is_unread { "…".to_owned() } else { old.join(" ") })
}

fn has_lost_ink(before: &WindowCapture, now: &WindowCapture, area: Rect) -> bool {
    if area.is_empty() || before.image.bounds() != now.image.bounds() {
        return false;
    }
    let [then, later] = [before, now].map(|own| background(&own.image, area));
    let pairs = before.image.rows(area).flatten().zip(now.image.rows(area).flatten());
    pairs.filter(|(old, new)| colour_distance(**old, then) > INK && colour_distance(**new, later) < INK).count() >= 6
}

/// `view` is that of `before`.
fn changed_cells(view: &ParsedScreen, before: &WindowCapture, now: &WindowCapture) -> Vec<Rect> {
    changed_rects(before, now).into_iter().filter(|area| view.is_in_grid(*area) && view.is_one_line(*area)).collect()
}

fn is_kept(old: &Line, now: &ParsedScreen) -> bool {
    now.lines.iter().any(|new| new.bounds.overlaps(old.bounds) && match_key(&new.text).contains(&match_key(&old.text)))
}
