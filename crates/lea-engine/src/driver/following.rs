//! A box that has been found stays that box. The pointer, the keyboard or its own value may make it look like none, and
//! a form may add another of the same name.

use super::form::Entry;
use super::{Driver, Locator};
use crate::perception::snapshot::WindowCapture;
use crate::perception::tracking::{Place, Whereabouts};
use lea_core::{Element, Rect, Role, Target};
use lea_vision::{Found, Miss, point_in};
use std::rc::Rc;

/// What was `located` on `capture` or, if that is not where the control was before, where it has gone since.
pub(super) fn settle(
    driver: &Driver,
    locator: &Rc<dyn Locator>,
    capture: &WindowCapture,
    located: Result<Found, Miss>,
) -> Result<Found, Miss> {
    let target = locator.target();
    let is_at = |bounds: Rect| located.as_ref().is_ok_and(|found| found.bounds.iou(bounds) > 0.5);
    if !target.role.is_value_box() || locator.element().is_some() {
        return located;
    }
    let is_current = driver.gate.is_about(locator);
    // A task may fill a blank twin of a field that it has filled.
    let entry = driver.form.entry_of(locator).filter(|_| !is_current && !target.in_place);
    let followed = match (driver.gate.sighting().filter(|_| is_current), entry) {
        (Some(seen), _) if !is_at(seen.found.bounds) => {
            let place = Place::of(&seen.capture, seen.found.bounds, seen.found.text_height);
            let moved = place.on(driver.perception(), capture, &target.label).and_then(Whereabouts::shown);
            moved.filter(|moved| driver.gate.was_sent() || (located.is_err() && place.is_clear(capture, *moved)))
        }
        (None, Some(entry)) if !is_at(entry.bounds) => place_of(driver, entry, capture).and_then(Whereabouts::shown),
        _ => None,
    };
    followed.filter(|moved| !is_at(*moved)).map_or(located, |moved| Ok(found_at(driver, target, capture, moved)))
}

/// Where the box in which `entry` was made is on `capture`.
pub(crate) fn place_of(driver: &Driver, entry: &Entry, capture: &WindowCapture) -> Option<Whereabouts> {
    entry.place.as_ref()?.on(driver.perception(), capture, &entry.command.target().ok()?.label)
}

/// An editor in a list widens with its text, and has no name to be found by.
pub(crate) fn widened(driver: &Driver, capture: &WindowCapture, bounds: Rect) -> Option<Rect> {
    let is_it = |own: &Rect| own.width > bounds.width && Rect { width: bounds.width, ..*own }.iou(bounds) > 0.8;
    driver.view(capture).controls.iter().map(|own| own.bounds).find(is_it)
}

fn found_at(driver: &Driver, target: &Target, capture: &WindowCapture, bounds: Rect) -> Found {
    let view = driver.view(capture);
    let mut control = Element::new(Role::Field, bounds);
    let mut texts = view.lines_in(bounds).filter(|line| !line.is_drawing()).peekable();
    control.states.pale = texts.peek().is_some() && texts.all(|line| view.looks_like_hint(&capture.image, line.bounds));
    let at = point_in(bounds, target, bounds.height as f32 / target.bounds.height as f32);
    Found { at, control: Some(control), ..Found::text(bounds, view.text_height) }
}
