//! Closes a calendar or a list that Léa's own typing has opened inside the window, over the next control.

use super::actionability::{Resolved, glance_at_target};
use super::{Command, Driver, Input, InputKind, Route, StepResult, Timing, leave};
use crate::perception::diff::changed_rects;
use lea_core::meaning::is_date;
use lea_core::{Chord, Key, Method, Rect, Role};
use std::time::Duration;

const CLOSING: Duration = Duration::from_millis(700);

/// Says whether there was anything to close.
pub(super) fn clear(driver: &mut Driver, next: &Command) -> StepResult<bool> {
    // Anything else may be meant for the panel itself.
    let is_beyond = next.action.fills_in() || next.role() == Some(Role::Button);
    let last =
        driver.form.last_typed().filter(|_| is_beyond && next.locator.is_some() && next.route == Route::Foreground);
    let Some(field) = last.filter(|_| !next.window.popup).cloned() else { return Ok(false) };
    // A calendar takes a moment to open.
    if driver.form.unleft().is_some_and(|(typed, _)| is_date(&typed.value)) {
        driver.settle_from_now(Timing::SAFE.aftermath)?;
    }
    // Without that proof, it may only be further down the page, and Escape is not tried.
    let was_in_view = next.locate(driver, &field.capture).is_ok();
    let may_be_under = next.action.fills_in() && driver.form.unleft().is_some();
    let is_in_the_way = |driver: &Driver| {
        let Some(panel) = panel(driver, &field) else { return false };
        // Its label may show, above a box that is hidden.
        let earlier = || next.locate(driver, &field.capture).ok().filter(|found| found.bounds.overlaps(panel));
        match glance_at_target(driver, next) {
            Some(now) => {
                // A tree also tells of what is covered.
                let is_unseen =
                    |then: Rect| now.found.method == Method::Accessibility || now.found.bounds.iou(then) < 0.7;
                earlier().is_some_and(|then| panel.contains(then.at) && is_unseen(then.bounds))
            }
            None if was_in_view => earlier().is_some(),
            None => may_be_under && panel.height > field.found.text_height * 8,
        }
    };
    if !is_in_the_way(driver) {
        return Ok(false);
    }
    driver.settle(Timing::SAFE.aftermath)?;
    // Escape comes last, since it may close the whole dialog.
    let (window, start) = (field.window(), driver.snapshot().clone());
    let blank = blank_beside(driver, &field).map(Input::click);
    let inputs = [Some(Input::Key(Chord::plain(Key::Tab))), blank, Some(Input::Key(Chord::plain(Key::Escape)))];
    let is_escape = |input: &Input| matches!(input, Input::Key(chord) if chord.key == Key::Escape);
    for input in inputs.into_iter().flatten().filter(|input| was_in_view || !is_escape(input)) {
        if !is_in_the_way(driver) {
            break;
        }
        driver.send_as(InputKind::Cleanup, window, input)?;
        driver.form.note_left();
        driver.wait_for(CLOSING, |driver| (!is_in_the_way(driver)).then_some(()))?;
        driver.settle(Timing::SAFE.quiet)?;
    }
    leave::stop_if_saved(driver, &start).map(|()| true)
}

/// What has been drawn against `field` since it was reached.
fn panel(driver: &Driver, Resolved { capture, found }: &Resolved) -> Option<Rect> {
    // White on white, it may show only by its texts.
    let hangs = |area: &Rect| {
        area.gap(found.bounds) <= found.text_height as f32 * 25.0
            && !found.bounds.grown(found.text_height).encloses(*area)
    };

    changed_rects(capture, driver.snapshot().get(capture.id())?).into_iter().filter(hangs).reduce(Rect::union)
}

/// A bare spot on the same ground as the field's label, so that it lies in the same dialog.
fn blank_beside(driver: &Driver, field: &Resolved) -> Option<lea_core::Point> {
    let (now, bounds) = (driver.snapshot().get(field.window())?, field.found.bounds);
    let spot = driver.view(now).blank_near(&now.image, bounds.origin())?;
    let outside = Rect { y: bounds.y - 6, height: 2, ..bounds };
    let is_same_ground = now.image.pixel(spot.x, spot.y) == lea_vision::background(&field.capture.image, outside);
    (is_same_ground && panel(driver, field).is_none_or(|panel| !panel.contains(spot))).then(|| now.on_screen(spot))
}
