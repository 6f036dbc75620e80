//! The text that a field shows until it is typed in.

use super::{DemoContext, targets};
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Rect, Target};
use lea_vision::{Line, contrast};

/// A hint has under this share of the contrast of what is typed in its place.
const PALER: f32 = 0.88;

/// The line in `field` on `empty` that is paler than the text on `filled`, or that has only moved aside for it.
pub(crate) fn of(demo: &DemoContext, field: Rect, empty: &WindowCapture, filled: &WindowCapture) -> Option<Line> {
    let view = demo.view(empty);
    let line =
        view.lines_in(field).filter(|own| own.text.contains(char::is_alphabetic)).max_by_key(|own| own.text.len())?;
    let typed = FieldText::read(demo.perception, filled, field);
    let is_it = |own: &Line| match_key(&own.text) == match_key(&line.text);
    let firmest =
        typed.lines().iter().filter(|own| !is_it(own)).map(|own| contrast(&filled.image, own.bounds)).max()?;
    let has_floated =
        typed.lines().iter().chain(typed.asides()).any(|own| is_it(own) && own.bounds.y < line.bounds.y - 2);
    let is_pale = f32::from(contrast(&empty.image, line.bounds)) < f32::from(firmest) * PALER;
    (!line.is_drawing() && (has_floated || is_pale)).then(|| line.clone())
}

/// `target`, which was learnt on `empty`, with its hint if it has no other name.
pub(crate) fn named(demo: &DemoContext, target: Target, empty: &WindowCapture, filled: &WindowCapture) -> Target {
    let hinted = || {
        let hint = of(demo, target.bounds, empty, filled)?;
        targets::hinted_target(demo, empty, target.bounds, target.role, target.at, &hint.text)
    };
    (is_nameless(&target) && !target.multiline).then(hinted).flatten().unwrap_or(target)
}

pub(super) fn is_nameless(field: &Target) -> bool {
    field.label.is_empty() && field.text.is_empty()
}
