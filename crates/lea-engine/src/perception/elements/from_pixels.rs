//! The elements that a picture shows.

use crate::perception::cache::PerceptionCache;
use crate::perception::field_text::{backdrop, without_shortcut};
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::text::{bare_label, same_name};
use lea_core::{Element, Rect, Role, States};
use lea_vision::{Line, ParsedScreen, background, colour_distance, same_row};
use std::collections::BTreeSet;

/// More than the stripes of a table differ by.
const HIGHLIGHT: u8 = 30;
/// Comparing more with each other would take too long.
const MOST_LINES: usize = 400;
const MOST_CELLS: usize = 5000;
const INK: u8 = 90;

pub fn of_pixels(capture: &WindowCapture, perception: &PerceptionCache) -> Vec<Element> {
    let view = &*perception.view(capture);
    let text = |role: Role, line: &Line| {
        let disabled = role == Role::Menu && view.looks_greyed(&capture.image, line.bounds);
        let may_be_listed = role == Role::Text && !line.text.ends_with(':') && view.lines.len() <= MOST_LINES;
        let selected =
            may_be_listed.then(|| is_highlighted(capture, line.bounds, view.lines.iter().map(|line| line.bounds)));
        let states = States { disabled, selected: selected.flatten(), ..States::default() };
        Element {
            states,
            ..crate::perception::elements::element_in(capture.id(), role, &line.text, capture.placed(line.bounds))
        }
    };
    let lines = view.lines.iter().filter(|line| !line.is_drawing());
    if capture.tracked.part == WindowKind::Popup {
        return lines.map(|line| text(Role::Menu, &without_shortcut(line))).collect();
    }
    // A large box with no label is a panel or a document, whose lines stand on their own.
    let is_open_ground = |control: &Element| {
        control.role == Role::Field && control.label.is_empty() && !view.is_one_line(control.bounds)
    };
    // The highlight of a list's row looks like a field or a button.
    let is_highlight = |control: &Element| {
        let free =
            view.lines.iter().map(|line| line.bounds).filter(|line| view.holder_of(*line).is_none_or(is_open_ground));
        let first = view
            .lines_in(control.bounds)
            .next()
            .filter(|_| view.is_one_line(control.bounds) && !control.label.ends_with(':'));
        matches!(control.role, Role::Field | Role::Button)
            && first.is_some_and(|own| is_highlighted(capture, own.bounds, free) == Some(true))
    };
    let is_speck =
        |icon: &Element| icon.role == Role::Icon && icon.bounds.width.max(icon.bounds.height) < view.text_height;
    let controls = view.controls.iter().filter(|control| !is_highlight(control) && !is_speck(control));
    let controls: Vec<Element> = controls.map(|control| without_doubtful_label(view, control)).collect();
    let is_taken = |line: &Line| {
        controls.iter().filter(|control| control.role != Role::Icon && !is_open_ground(control)).any(|control| {
            let is_label =
                matches!(control.role, Role::Field | Role::Dropdown) && same_name(&control.label, &line.text);
            is_label || control.extent().contains(line.bounds.centre())
        })
    };
    let holds_others = |panel: &Element| {
        view.controls.iter().any(|inner| inner.role != Role::Icon && panel.bounds.grown(-1).encloses(inner.bounds))
    };
    let controls = controls.iter().filter(|control| !(is_open_ground(control) && holds_others(control)));
    let mut elements: Vec<Element> =
        controls.map(|control| of_control(capture, view, control, is_open_ground(control))).collect();
    elements.extend(lines.filter(|line| !is_taken(line)).map(|line| text(Role::Text, line)));
    elements.extend(in_tight_cells(capture, perception, view).iter().map(|line| text(Role::Text, line)));
    elements
}

/// A toolbar's button under a menu's title looks like a field under its label, and must not answer to that name.
fn without_doubtful_label(view: &ParsedScreen, control: &Element) -> Element {
    let Element { bounds, label, .. } = control;
    let is_on_first_line = |line: &Line| line.bounds.y < view.text_height * 3 / 2 && same_name(&line.text, label);
    let is_menu_title = view.lines.iter().find(|line| is_on_first_line(line)).is_some_and(|title| {
        view.lines
            .iter()
            .filter(|other| same_row(other.bounds, title.bounds) && view.control_at(other.bounds.centre()).is_none())
            .count()
            >= 3
    });
    let is_square = matches!(control.role, Role::Field | Role::Dropdown)
        && view.is_one_line(*bounds)
        && bounds.width < bounds.height * 3 / 2;
    let is_beside = view.lines.iter().any(|line| same_row(line.bounds, *bounds) && same_name(&line.text, label));
    let is_doubtful = !label.ends_with(':') && (is_menu_title || (is_square && !is_beside));
    Element { label: if is_doubtful { String::new() } else { label.clone() }, ..control.clone() }
}

/// A text that touches its grid is lost among the lines when the whole window is read.
fn in_tight_cells(capture: &WindowCapture, perception: &PerceptionCache, view: &ParsedScreen) -> Vec<Line> {
    let columns = view.cells.iter().map(|cell| (cell.x, cell.width)).collect::<BTreeSet<_>>();
    let rows = view.cells.iter().map(|cell| (cell.y, cell.height)).collect::<BTreeSet<_>>();
    let crossings =
        rows.iter().flat_map(|(y, height)| columns.iter().map(|(x, width)| Rect::new(*x, *y, *width, *height)));
    let is_unread = |cell: &Rect| {
        let (inside, ground) = (cell.grown(-2), background(&capture.image, *cell));
        capture.image.rows(inside).flatten().any(|pixel| colour_distance(*pixel, ground) > INK)
            && !view.lines.iter().any(|line| line.bounds.overlaps(inside))
    };
    let mut lines: Vec<Line> = Vec::new();
    for cell in crossings.take(MOST_CELLS).filter(is_unread).take(MOST_LINES) {
        if !lines.iter().any(|line| line.bounds.overlaps(cell)) {
            lines.extend(
                perception
                    .control_parser()
                    .read_inside(&capture.image, cell)
                    .into_iter()
                    .filter(|line| !line.is_drawing()),
            );
        }
    }
    lines
}

fn of_control(capture: &WindowCapture, view: &ParsedScreen, control: &Element, is_open_ground: bool) -> Element {
    let Element { role: kind, label, states: States { checked, masked, pale: greyed, .. }, .. } = control;
    let text = control.text();
    let has_text = text.contains(char::is_alphanumeric);
    let (name, value) = match kind {
        Role::Field if is_open_ground || *masked => (label.as_str(), None),
        // A hint names a field that has no label.
        Role::Field if *greyed => (if label.is_empty() { text } else { label }, Some(String::new())),
        Role::Field | Role::Dropdown => (label.as_str(), Some(text.to_owned())),
        Role::Checkbox | Role::Radio if !has_text => (label.as_str(), None),
        _ => (text, None),
    };
    let states = States {
        checked: *checked,
        selected: (*kind == Role::Row).then(|| {
            let rows = view.controls.iter().filter(|row| row.role == Role::Row).map(|row| row.bounds.grown(-2));
            is_highlighted(capture, control.bounds.grown(-2), rows) == Some(true)
        }),
        disabled: *greyed && !matches!(kind, Role::Field | Role::Icon),
        masked: *masked,
        multiline: *kind == Role::Field && !view.is_one_line(control.bounds),
        ..States::default()
    };
    let has_parts = matches!(kind, Role::Row | Role::Checkbox | Role::Radio)
        || (value.is_some() && *kind == Role::Field && !greyed);
    let parts = view.lines_in(control.extent()).filter(|line| has_parts && !line.is_drawing());
    let parts: Vec<_> = parts.map(|line| (line.text.clone(), capture.placed(line.bounds))).collect();
    let element =
        crate::perception::elements::element_in(capture.id(), *kind, bare_label(name), capture.placed(control.bounds));
    let hotspot = parts.first().filter(|_| *kind == Role::Row).map(|(_, cell)| cell.centre());
    Element { value, states, parts, hotspot, ..element }
}

/// Whether `own` is unlike most of the `rows` that line up with it. `None` when too few do for it to be in a list.
fn is_highlighted(capture: &WindowCapture, own: Rect, rows: impl Iterator<Item = Rect>) -> Option<bool> {
    let is_peer =
        |other: &Rect| *other != own && (other.x - own.x).abs() <= 4 && (other.y - own.y).abs() <= own.height * 10;
    let peers: Vec<Rect> = rows.filter(is_peer).collect();
    let unlike =
        peers.iter().filter(|peer| colour_distance(backdrop(capture, **peer), backdrop(capture, own)) > HIGHLIGHT);
    // Descenders move a line's bottom, and not its top.
    let is_at = |offset: i32| peers.iter().any(|peer| (peer.y - own.y - offset).abs() <= 2);
    let mut pitches = peers.iter().map(|peer| peer.y - own.y).filter(|pitch| pitch.abs() <= own.height * 3);
    let is_listed = pitches.any(|pitch| is_at(-pitch) || is_at(pitch * 2));
    is_listed.then(|| unlike.count() * 3 >= peers.len() * 2)
}
