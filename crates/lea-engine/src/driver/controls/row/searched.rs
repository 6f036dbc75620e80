//! A click in the row that holds a value typed earlier: "open the one that I searched for".

use super::recognise::{is_typed_in, new_highlight, row_target, shown};
use crate::demonstration::{DemoContext, GestureKind, Recognition, targets};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{fold, match_key};
use lea_core::{Action, ParameterKind, Point, Rect, Role, Target};
use lea_vision::{Column, ControlKind, Line, ParsedScreen, colour_distance, ink_colour, same_row};

/// How the captions of links, and the titles of their columns, begin.
const VERBS: [&str; 20] = [
    "action",
    "operation",
    "edit",
    "modif",
    "open",
    "ouvrir",
    "view",
    "voir",
    "show",
    "affich",
    "select",
    "choisir",
    "choose",
    "detail",
    "consult",
    "update",
    "delete",
    "suppr",
    "print",
    "imprim",
];
/// A link's colour is further than this from that of plain text.
const LINK_COLOUR: u8 = 70;

pub(super) fn opened(demo: &DemoContext, gesture: usize) -> Option<Recognition> {
    let click = demo.click(gesture).filter(|click| click.is_plain())?;
    let capture = &targets::unhovered(demo, gesture, click.at).filter(|own| !own.is_popup())?;
    let (view, point, double) = (demo.view(capture), capture.inside(click.at), click.count > 1);
    let (value, cell) = naming_cell(demo, capture, &view, point)?;
    // A link beside a row's checkbox seems to be its caption.
    let is_on_link = cell.bounds.grown(2).contains(point) && view.is_detected(ControlKind::Link, cell.bounds);
    let under = view.control_at(point).filter(|own| !(is_on_link && own.role.is_toggle()));
    let is_control = under.is_some_and(|own| own.role.is_toggle() || matches!(own.role, Role::Icon | Role::Dropdown));
    if is_control || (!double && is_typed_in(demo, gesture, capture, point)) {
        return None;
    }

    let list = under.filter(|list| list.role == Role::Field && !view.is_one_line(list.bounds));
    let mut target = row_target(demo, capture, &cell, list);
    if let Some(title) = title_of(demo, capture, &view, cell.bounds) {
        target.label = title.text.clone();
    }
    let mut highlight = new_highlight(demo, gesture, capture, &cell);
    let is_edited = matches!(demo.recording.kind(gesture + 1), Some(GestureKind::Text(_)));
    let other = view.line_at(point).filter(|line| !line.bounds.overlaps(cell.bounds));
    if let Some(line) = other {
        let title = title_of(demo, capture, &view, line.bounds).map(|title| title.text.clone());
        let is_verb = |text: &String| VERBS.iter().any(|verb| fold(text).starts_with(verb));
        let [ink, plain] = [line, &cell].map(|own| ink_colour(&capture.image, own.bounds));
        let is_link = under.is_some_and(|own| own.role == Role::Button)
            || title.iter().chain([&line.text]).any(is_verb)
            || colour_distance(ink, plain) > LINK_COLOUR
            || (title.is_none() && highlight.is_none());
        match title {
            _ if is_link && !double && !is_edited => (target.text, highlight) = (line.text.clone(), None),
            // Where the whole row lights up, any cell will do.
            Some(title) if double || is_edited || highlight.is_none() => (target.column, highlight) = (title, None),
            _ => {}
        }
    } else if let Some(title) = title_at(demo, capture, &view, cell.bounds, point).filter(|_| double || is_edited) {
        (target.column, highlight) = (title.text.clone(), None);
    } else if !cell.bounds.grown(view.text_height).contains(point) && highlight.is_none() && target.label.is_empty() {
        return None;
    }
    // Only a row that no other shares the value with is known by it.
    let finds_it = |target: &Target| {
        let column = Column::find(&capture.image, &view, target, None).outside(demo.typed_in(capture));
        column.pick(value, &target.text).is_ok_and(|found| same_row(found.bounds, cell.bounds))
    };
    let untitled = Target { label: String::new(), details: true, ..target.clone() };
    let titled = [false, true].map(|details| Target { details, ..target.clone() });
    let target = titled.into_iter().chain([untitled]).find(finds_it)?;
    let action = Action::ChooseRow { parameter: String::new(), double, highlight, unique: false };
    Some(shown(demo, gesture, capture, (action, target), (ParameterKind::Text, value)))
}

/// A value that was typed, and the words that repeat it on the row of `point`.
pub(super) fn naming_cell<'d>(
    demo: &'d DemoContext,
    capture: &WindowCapture,
    view: &ParsedScreen,
    point: Point,
) -> Option<(&'d str, Line)> {
    let is_level = |line: &&Line| (line.bounds.centre().y - point.y).abs() <= view.text_height;
    let is_result = |line: &&Line| !demo.typed_in(capture).any(|field| field.grown(2).overlaps(line.bounds));
    demo.searched.iter().rev().find_map(|value| {
        let (line, place) = view
            .lines
            .iter()
            .filter(is_level)
            .filter(is_result)
            .find_map(|line| Some((line, line.place_of(value)?)))?;
        let words = line.words.iter().filter(|word| word.bounds.overlaps(place)).cloned().collect();
        // Two close cells may be read as one line.
        let is_merged = match_key(&line.text) != match_key(value) && view.header_of(line.bounds).is_none();
        let cell = Line::of(words, line.confidence).filter(|_| is_merged && place.x <= line.bounds.x + 1);
        Some((value.as_str(), cell.unwrap_or_else(|| line.clone())))
    })
}

/// The header of the column that `point` is in, if that is another than the one of `cell`.
fn title_at<'v>(
    demo: &DemoContext,
    capture: &WindowCapture,
    view: &'v ParsedScreen,
    cell: Rect,
    point: Point,
) -> Option<&'v Line> {
    let own = title_of(demo, capture, view, cell)?;
    let row = view.lines.iter().filter(|line| same_row(line.bounds, own.bounds) && !line.is_drawing());
    let begun = row.filter(|line| line.bounds.x - view.text_height <= point.x);
    begun.max_by_key(|line| line.bounds.x).filter(|line| line.bounds != own.bounds)
}

/// The header of the column of `cell`. One row is too little to be seen as a table, and a row of filters may lie
/// between the two.
pub(super) fn title_of<'v>(
    demo: &DemoContext,
    capture: &WindowCapture,
    view: &'v ParsedScreen,
    cell: Rect,
) -> Option<&'v Line> {
    let size = view.text_height;
    let is_over = |line: &&Line| {
        line.bounds.bottom() <= cell.y
            && (line.bounds.x < cell.right() + size && cell.x < line.bounds.right() + size)
            && line.text.contains(char::is_alphabetic)
    };
    if let Some(header) = view.header_of(cell).filter(|header| !header.is_empty()) {
        return view.lines.iter().filter(is_over).rfind(|line| line.text == header);
    }
    let is_title = |line: &&Line| {
        let row = || view.lines.iter().filter(|other| same_row(other.bounds, line.bounds));
        let is_filter = |other: &Line| demo.typed_in(capture).any(|field| field.overlaps(other.bounds));
        (cell.y - line.bounds.bottom()) <= size * 9 && row().count() > 1 && !row().any(is_filter)
    };
    let offset = |line: &&Line| (line.bounds.centre().x - cell.centre().x).abs().min((line.bounds.x - cell.x).abs());
    view.lines.iter().filter(is_over).filter(is_title).min_by_key(|line| (-line.bounds.y / size, offset(line)))
}
