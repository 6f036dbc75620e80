//! Whether a list on the screen has a value, as when a search has found it.

use super::actionability::restore;
use super::controls::row::{busy_text, typed_in};
use super::{Driver, StepResult, Timing, USUAL_TIMEOUT, error};
use lea_core::{Code, Rect, WindowRef, msg};
use lea_vision::{Line, Miss, enclosure, pick_exact};
use std::time::Duration;

/// It is waited for during `patience`, and for as long as the application says that it is searching.
pub(crate) fn has(driver: &mut Driver, place: &WindowRef, value: &str, patience: Duration) -> StepResult<bool> {
    restore(driver, place)?;
    driver.settle(Timing::SAFE.aftermath)?;
    let is_found =
        |driver: &Driver| matches!(look(driver, place, value), Ok(()) | Err(Miss::Ambiguous(_))).then_some(());
    if driver.wait_for(patience, is_found)?.is_some() {
        return Ok(true);
    } else if driver.wait_for(USUAL_TIMEOUT, |driver| busy_text(driver).is_none().then_some(()))?.is_none() {
        let cause = msg!("The search has not ended.", "La recherche n'est pas finie.");
        let next = msg!(
            "If it is slow, let the step wait longer.",
            "Si elle est lente, laissez l'étape attendre plus longtemps."
        );
        return Err(error::refuse(Code::Moving, cause, next));
    }
    driver.settle_from_now(Timing::SAFE.aftermath)?;
    match look(driver, place, value) {
        Err(Miss::Unreadable) => Err(error::missed(&error::row_in_words(value), Miss::Unreadable)),
        _ if driver.snapshot().at(place).is_empty() => Err(error::no_window(&error::row_in_words(value))),
        seen => Ok(seen != Err(Miss::Absent)),
    }
}

/// The box that it was typed in shows it too, and does not count.
fn look(driver: &Driver, place: &WindowRef, value: &str) -> Result<(), Miss> {
    let each = driver.snapshot().at(place).into_iter().map(|capture| {
        let (view, typed) = (driver.view(capture), Vec::from_iter(typed_in(driver, capture)));
        let is_result = |line: &&Line| {
            let is_in_a_box =
                view.holder_of(line.bounds).is_some_and(|own| view.is_one_line(own.bounds) && !own.label.is_empty());
            // It moves when a message above it goes.
            let is_as_wide = |own: Rect| {
                let mut boxes = driver.form.touched().iter().filter(|(window, _)| *window == capture.id());
                boxes.any(|(_, field)| own.iou(Rect { y: own.y, ..*field }) > 0.8)
            };
            let has_moved = enclosure(&capture.image, line.bounds.centre(), view.text_height).is_some_and(is_as_wide);
            !(has_moved || typed.iter().any(|field| field.contains(line.bounds.centre())))
                && (!is_in_a_box || view.header_of(line.bounds).is_some())
        };
        pick_exact(&capture.image, &view, &view.lines.iter().filter(is_result).collect::<Vec<_>>(), value).map(drop)
    });
    each.min_by_key(|seen| *seen == Err(Miss::Absent)).unwrap_or(Err(Miss::Absent))
}
