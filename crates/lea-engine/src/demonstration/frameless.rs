//! A field is any place where typed text showed up, framed or not.

use super::typed_text::{Outcome, TypedText, frames_showing, judge};
use super::{DemoContext, GestureKind, targets};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Point, Rect, Role};
use lea_vision::{Echo, Line, ParsedScreen, Word, background, colour_distance, learn_frameless, same_row};
use std::ops::Range;

/// The place with no frame that took `keys`. The gestures from `start` led there, perhaps by a click at `clicked`.
pub(super) fn find(demo: &DemoContext, start: usize, keys: &Range<usize>, clicked: Option<Point>) -> Option<TypedText> {
    let ((_, untouched), (_, before)) = (demo.recording.aimed(start)?, demo.recording.aimed(keys.start)?);
    let (typed, earlier) = (demo.recording.editing(keys).text(), demo.view(&before));
    let came_by_tab = demo.keyboard.is_some() && demo.recording.kind(start).is_some_and(GestureKind::is_tab);
    let frames = frames_showing(demo, keys).into_iter();
    let captures: Vec<WindowCapture> = frames.filter_map(|frame| demo.recording.capture(frame, before.id())).collect();
    let field_at = |capture: &WindowCapture, view: &ParsedScreen, ink: Rect| {
        let has_frame = [view, &earlier].iter().any(|view| view.has_frame(ink) || view.is_in_grid(ink));
        let is_terminal = || captures.iter().any(|own| has_block_cursor(own, ink, view.text_height));
        if has_frame || is_terminal() {
            return None;
        }
        // A Tab may have scrolled the page.
        let taught_on = if is_in_place(&demo.view(&untouched), view) { &untouched } else { &before };
        let steady = targets::steady_view(demo, taught_on, None);
        let field = learn_frameless(&taught_on.image, &steady, &Echo { ink, view, clicked })?;
        let is_underlined = field.frameless.is_some_and(|own| own.underlined);
        // A click on the label leads to the field too.
        let label = clicked.and_then(|at| steady.line_at(at)).filter(|line| line.text == field.label);
        let is_reached = match clicked {
            Some(at) => field.bounds.grown(view.text_height).contains(at) || label.is_some(),
            None => is_underlined || came_by_tab,
        };
        if !is_reached || (!is_underlined && (is_in_text_area(&earlier, ink) || continues_a_line(&earlier, ink))) {
            return None;
        }
        let [old, new] = [&before, capture].map(|own| FieldText::read(demo.perception, own, field.bounds));
        let (score, outcome) = judge(&typed, &old, &new, false)?;
        let is_echo = matches!(outcome, Outcome::Alone(_) | Outcome::Partly | Outcome::Bullets);
        is_echo.then(|| TypedText::frameless(field, outcome, capture.clone(), score))
    };
    let mut best: Option<TypedText> = None;
    for capture in &captures {
        let (view, areas) = (demo.view(capture), changed_rects(&before, capture));
        let changed = view.lines.iter().filter(|line| areas.iter().any(|area| area.overlaps(line.bounds)));
        for found in changed.filter_map(|line| field_at(capture, &view, new_ink(line, &earlier)?)) {
            best = best.filter(|best| best.score >= found.score).or(Some(found));
        }
        if best.as_ref().is_some_and(|best| best.score >= 0.9) {
            break;
        }
    }
    best
}

/// A label that stands close is read as the start of the same line.
fn new_ink(line: &Line, earlier: &ParsedScreen) -> Option<Rect> {
    let is_old = |word: &&Word| {
        let mut words = earlier.lines.iter().flat_map(|line| &line.words);
        words.any(|old| old.bounds.iou(word.bounds) > 0.7 && match_key(&old.text) == match_key(&word.text))
    };
    line.words.iter().skip_while(is_old).map(|word| word.bounds).reduce(Rect::union)
}

fn is_in_place(earlier: &ParsedScreen, now: &ParsedScreen) -> bool {
    let has_stayed =
        |old: &&Line| now.lines.iter().any(|line| line.text == old.text && line.bounds.iou(old.bounds) > 0.7);
    earlier.lines.iter().filter(has_stayed).count() * 3 >= earlier.lines.len() * 2
}

/// As in a document, where no more than a space parts it from the words before.
fn continues_a_line(view: &ParsedScreen, ink: Rect) -> bool {
    let is_just_before = |line: Rect| (-2..=view.text_height * 2 / 3).contains(&(ink.x - line.right()));
    view.lines.iter().any(|line| same_row(line.bounds, ink) && is_just_before(line.bounds))
}

/// A panel looks the same, but holds other controls.
fn is_in_text_area(view: &ParsedScreen, ink: Rect) -> bool {
    let holds_controls = |area: Rect| {
        let mut others = view.controls.iter().filter(|own| own.role == Role::Button || own.role.takes_value());
        others.any(|own| own.bounds != area && area.encloses(own.bounds))
    };
    view.holder_of(ink).is_some_and(|area| !holds_controls(area.bounds))
}

/// In a terminal, the keys that select a field's text would mean something else.
fn has_block_cursor(capture: &WindowCapture, ink: Rect, text_height: i32) -> bool {
    let (ground, width) = (background(&capture.image, ink.grown(text_height)), text_height / 2 + 1);
    let tops = || (-2..=2).map(|offset| ink.centre().y - text_height / 2 + offset);
    let mut corners = (ink.right() - text_height..ink.right() + text_height).flat_map(|x| tops().map(move |y| (x, y)));
    corners.any(|(x, y)| {
        let cell = Rect::new(x, y, width, text_height);
        let is_ink = |pixel: &&_| colour_distance(**pixel, ground) > 60;
        capture.image.rows(cell).flatten().filter(is_ink).count() as i64 == cell.area()
    })
}
