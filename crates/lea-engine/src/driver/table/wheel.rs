//! The wheel over a table.

use crate::driver::actionability::uncover;
use crate::driver::{Driver, Input, StepResult, Timing, error};
use crate::perception::snapshot::WindowCapture;
use lea_core::{Point, Rect};
use lea_desktop::WindowId;
use std::time::Duration;

/// How long a wheel that moves nothing is waited for, once its program has read it.
const PATIENCE: Duration = Duration::from_millis(300);
const REMOTE_PATIENCE: Duration = Duration::from_millis(1500);
pub(super) const MOST_NOTCHES: i32 = 30;
/// In turns of `MOST_NOTCHES`.
const LONGEST_REWIND: usize = 2000;

pub(super) fn capture(driver: &Driver, window: WindowId) -> StepResult<WindowCapture> {
    driver.snapshot().get(window).cloned().ok_or_else(error::covered)
}

/// Turns it over `area` of the window, and says whether any text moved.
pub(super) fn turn(driver: &mut Driver, window: WindowId, area: Rect, notches: Point) -> StepResult<bool> {
    let before = capture(driver, window)?;
    let (view, area) = (driver.view(&before), area.intersection(before.image.bounds().grown(-4)));
    // Over a list or a spinner, the wheel would change a value.
    let takes_wheel = |at: &Point| {
        view.controls.iter().any(|own| {
            own.role.is_value_box()
                && view.is_one_line(own.bounds)
                && own.bounds.contains(*at)
                && !view.is_in_grid(own.bounds)
        })
    };
    let spots = [3, 5, 1, 7, 2, 6].map(|eighths| Point::new(area.x + area.width * eighths / 8, area.centre().y));
    let at = before
        .on_screen(spots.into_iter().find(|at| !takes_wheel(at)).unwrap_or(Point::new(area.x + 2, area.centre().y)));
    uncover(driver, window, at)?;
    driver.send(window, Input::Scroll { at, notches })?;
    driver.form.forget_places();
    driver.await_reading(window)?;
    let has_moved = |driver: &Driver| {
        let now = driver.snapshot().get(window).filter(|now| now.fingerprint != before.fingerprint)?;
        let places = |capture: &WindowCapture| {
            driver.view(capture).lines.iter().map(|line| (line.bounds, line.text.clone())).collect::<Vec<_>>()
        };
        // A highlight under the pointer may change how one row is read.
        let (old, new) = (places(&before), places(now));
        (old.iter().filter(|line| !new.contains(line)).count() * 5 > old.len().min(50)).then_some(())
    };
    let (start, patience) =
        (driver.clock(), if before.tracked.window.is_remote() { REMOTE_PATIENCE } else { PATIENCE });
    loop {
        // A list in mid-glide is not worth reading.
        let last = capture(driver, window)?.fingerprint;
        let stirs = |driver: &Driver| driver.snapshot().get(window).filter(|now| now.fingerprint != last).map(drop);
        let is_late = driver.clock() - start >= patience;
        if last == before.fingerprint || has_moved(driver).is_none() {
            let has_stirred = driver.wait_for(patience.saturating_sub(driver.clock() - start), stirs)?.is_some();
            if !has_stirred || is_late {
                return Ok(false);
            }
        }
        driver.settle_from_now(Timing::SAFE.quiet)?;
        if has_moved(driver).is_some() {
            return Ok(true);
        }
    }
}

/// As far as it goes one `way`. Says whether it moved at all.
pub(super) fn to_end(driver: &mut Driver, window: WindowId, area: Rect, way: Point) -> StepResult<bool> {
    for turns in 0..LONGEST_REWIND {
        if !turn(driver, window, area, Point::new(way.x * MOST_NOTCHES, way.y * MOST_NOTCHES))? {
            return Ok(turns > 0);
        }
    }
    Err(error::endless_list(LONGEST_REWIND))
}
