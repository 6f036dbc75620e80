//! Typing in the cell of a ruled grid, taken for typing in a field that its column's header names.

use crate::demonstration::editing::is_editing;
use crate::demonstration::{DemoContext, GestureKind, Keyboard, Recognition, Shown, targets, typed_text};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::FieldText;
use lea_core::text::similarity;
use lea_core::{Action, Format, ParameterKind, Point, Rect};
use lea_vision::{enclosure, learn_cell};

pub(crate) fn recognise(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let (recording, (first, clicked)) = (demo.recording, typed_text::reach(demo, start)?);
    matches!(recording.kind(first)?, GestureKind::Text(_)).then_some(())?;
    let keys = first..recording.skip(first, is_editing);
    let ((_, untouched), (_, before), value) =
        (recording.aimed(start)?, recording.aimed(first)?, recording.editing(&keys).text());
    let (after, view) =
        (recording.capture(recording.after(keys.end - 1), before.id())?, targets::steady_view(demo, &untouched, None));
    // While it is edited, it shows a caret and maybe the button of a list.
    let left = recording.kind(keys.end).and_then(|_| recording.capture(recording.after(keys.end), before.id()));
    let shows_it = |cell: &Rect| {
        let mut readings = [&after].into_iter().chain(&left).map(|own| FieldText::read(demo.perception, own, *cell));
        readings.any(|own| own.shows_as(&value, &Format::AsTyped, &[]) || similarity(&own.text(), &value) >= 0.75)
    };
    let changed = changed_rects(&before, &after).into_iter().filter(|area| view.is_one_line(*area)).map(Rect::centre);
    let points: Vec<Point> = clicked.into_iter().chain(changed).collect();
    let cell = points.into_iter().filter_map(|at| enclosure(&untouched.image, at, view.text_height)).find(shows_it)?;
    let target = learn_cell(&untouched.image, &view, cell)?;
    let action = Action::Set { parameter: String::new(), format: Format::AsTyped, stays: true };
    let shown = Shown { holder: Some(cell), ..Shown::new(action, &untouched, Some(target.clone())) };
    let shown = shown.with_value(ParameterKind::Text, &[&target.label], &value);
    Some(Recognition::of(shown, keys.end).leaving(Some(Keyboard::in_field(target, before.id()))))
}
