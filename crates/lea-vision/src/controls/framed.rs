//! Fields, drop-down lists and buttons, with the text that each holds.

use super::regions::Shapes;
use super::{boxes, count_bullets, holding, snap};
use crate::colour::{background, brightness};
use crate::{ControlKind, Detection, Line, ParsedScreen, same_row};
use ControlKind::{Button, Dropdown, Field, Spinner, TextArea};
use lea_core::{Element, Image, Rect, Role};

/// Those that the detector found, each with its exact inside.
pub(super) fn insides(image: &Image, view: &ParsedScreen, shapes: &Shapes) -> Vec<Detection> {
    let is_framed = |found: &&Detection| match found.kind {
        Button => found.bounds.height <= view.text_height * 9,
        kind => matches!(kind, Field | TextArea | Dropdown | Spinner),
    };
    let mut rough: Vec<&Detection> = view.detected.iter().filter(is_framed).collect();
    // Of two parts of one box, the right one has seen whether it ends in an arrow.
    rough.sort_by_key(|found| -found.bounds.right());
    // A closed box that the detector only half saw stands for no other control, and replaces a part of itself.
    let (half_seen, rough): (Vec<&Detection>, Vec<_>) =
        rough.into_iter().partition(|found| found.confidence <= 0.7 && shapes.boxes.contains(&found.bounds));
    let mut exact: Vec<Detection> = Vec::new();
    for found in rough {
        let mut parts = snap::touching(shapes, found, view);
        if parts.len() < 2 {
            parts = Vec::from_iter(snap::inside(image, shapes, found, view.text_height));
        }
        for bounds in parts {
            let bounds = if found.kind == TextArea { boxes::under_tools(image, view, bounds) } else { bounds };
            let bounds = if shapes.boxes.contains(&bounds) { bounds } else { up_to_text(view, bounds) };
            if !bounds.is_empty() && exact.iter().all(|other| other.bounds.iou(bounds) < 0.5) {
                exact.push(Detection { bounds, ..*found });
            }
        }
    }
    for found in half_seen {
        let is_part = |other: &Detection| {
            !shapes.boxes.contains(&other.bounds) && (other.bounds.width - found.bounds.width).abs() <= 8
        };
        let is_within = |other: &Detection| {
            other.bounds.intersection(found.bounds).area() * 2 > other.bounds.area().min(found.bounds.area())
        };
        exact.retain(|other| !(is_within(other) && is_part(other)));
        if !is_other_box(view, shapes, found) && !exact.iter().any(is_within) {
            exact.push(*found);
        }
    }
    exact
}

/// A field with only an underline has no top of its own, and its text may stand high above the line.
fn up_to_text(view: &ParsedScreen, field: Rect) -> Rect {
    let crosses = |line: &Rect| {
        (field.y + 4..field.centre().y + 4).contains(&line.bottom())
            && (field.x - 2..field.centre().x).contains(&line.x)
    };
    let top = view.lines.iter().map(|line| line.bounds).filter(crosses).map(|line| line.y - 4).min();
    Rect::from_edges(field.x, top.unwrap_or(field.y).clamp(0, field.y), field.right(), field.bottom())
}

/// Whether a closed box that the detector only half saw is better explained as no control.
fn is_other_box(view: &ParsedScreen, shapes: &Shapes, found: &Detection) -> bool {
    // A menu, a bar of several texts, or the focus mark around a checkbox.
    let texts: Vec<Rect> =
        view.lines_in(found.bounds).filter(|line| line.text.len() > 2).map(|line| line.bounds).collect();
    let is_toggle = |own: &Detection| {
        matches!(own.kind, ControlKind::Checkbox | ControlKind::Radio) && own.bounds.height + 10 >= found.bounds.height
    };
    let is_other = texts.len() > 2
        || texts.iter().any(|text| !same_row(*text, texts[0]))
        || view.detected.iter().any(|own| is_toggle(own) && found.bounds.contains(own.bounds.centre()));
    // The lit line of an editor or a list runs from side to side of its page.
    let is_its_page = |page: &Rect| {
        let (across, is_tall) = (
            (page.x - found.bounds.x).abs().max((page.right() - found.bounds.right()).abs()),
            !view.is_one_line(*page),
        );
        *page != found.bounds && is_tall && across <= 2 && page.gap(found.bounds) == 0.0
    };
    // The titles of a table's columns touch each other, and so do the cells of its selected row.
    let is_next_cell = |other: &Rect| {
        (found.kind == Field || view.lines_in(found.bounds).next().is_none())
            && (other.y, other.height) == (found.bounds.y, found.bounds.height)
            && other.width > other.height * 2
            && !other.overlaps(found.bounds)
            && other.gap(found.bounds) <= 2.0
    };
    is_other || shapes.boxes.iter().any(|other| is_next_cell(other) || is_its_page(other))
}

pub(super) fn control(image: &Image, view: &ParsedScreen, found: &Detection) -> Element {
    let (size, mut area) = (view.text_height, found.bounds);
    let label = raised_label(image, view, area).filter(|_| found.kind != Button);
    if let Some(label) = label {
        area = Rect::from_edges(area.x, area.y.max(label.bounds.bottom() + 1), area.right(), area.bottom());
    }
    // A roomy field still has one line, which the rest of Léa tells by its height.
    if found.kind != TextArea && found.kind != Button && !view.is_one_line(area) {
        area = Rect { y: area.centre().y - size * 2, height: size * 4, ..area };
    }
    // An arrow or an icon is now and then read as a sign, and is no part of the value.
    let is_accessory = |line: &Line| {
        let is_icon =
            |icon: &Detection| matches!(icon.kind, ControlKind::Icon(_)) && icon.bounds.grown(2).encloses(line.bounds);
        let has_arrow = matches!(found.kind, Dropdown | Spinner) || view.lines_in(area).count() > 1;
        let reach = if found.kind == Spinner { size * 4 } else { size };
        found.kind != Button
            && line.is_drawing()
            && ((has_arrow && area.right() - line.bounds.right() < reach) || view.detected.iter().any(is_icon))
    };
    let mut lines: Vec<&Line> = view.lines_in(area).filter(|line| !is_accessory(line)).collect();
    // Where the detector hesitates, a caption in the very middle tells a button.
    let is_captioned = || {
        let is_centred = |line: &Line| (line.bounds.centre().x - area.centre().x).abs() <= 2;
        let is_paper = || !(50..250).contains(&brightness(background(image, area)));
        matches!(view.lines_in(area).collect::<Vec<_>>()[..], [line] if is_centred(line) && (line.is_sign() || !is_paper()))
    };
    // So does one that each row of a table repeats, however sure the detector is.
    let is_repeated = |own: &&Line| {
        let is_same = |other: &&Line| other.text == own.text && (other.bounds.x - own.bounds.x).abs() <= 2;
        own.text.contains(char::is_alphabetic) && view.lines.iter().filter(is_same).count() > 1
    };
    let role = match found.kind {
        Button => Role::Button,
        Field if is_captioned() && lines.iter().any(is_repeated) => Role::Button,
        Field | Dropdown | Spinner if found.confidence < snap::SURE && is_captioned() => {
            lines = view.lines_in(area).collect();
            Role::Button
        }
        Dropdown => Role::Dropdown,
        _ => Role::Field,
    };
    let is_tall = !view.is_one_line(area) && role == Role::Field;
    if !is_tall && lines.iter().all(|line| same_row(line.bounds, lines[0].bounds)) {
        lines.sort_by_key(|line| line.bounds.x);
    }
    let mut control = holding(role, area, &lines, if is_tall { "\n" } else { " " });
    if !is_tall && lines.iter().any(|line| count_bullets(&line.text).is_some_and(|count| count > 1 || lines.len() == 1))
    {
        control = control.with_role(Role::Field);
        control.states.masked = true;
    }
    Element { label: label.map(|line| line.text.clone()).unwrap_or_default(), ..control }
}

/// The label that stands on a field's frame, or inside it above its value.
fn raised_label<'v>(image: &Image, view: &'v ParsedScreen, area: Rect) -> Option<&'v Line> {
    let size = view.text_height;
    let is_raised = |line: &&Line| {
        let text = line.bounds;
        (0..=size * 5).contains(&(text.x - area.x))
            && text.bottom() > area.y
            && text.bottom() <= area.centre().y
            && area.bottom() - text.bottom() > size * 3 / 2
    };
    let is_over_value = |line: &Line| {
        let is_value = |own: &Line| {
            own.bounds.y >= line.bounds.bottom()
                && (own.bounds.x - line.bounds.x).abs() <= 2
                && !view.looks_like_hint(image, own.bounds)
        };
        area.height <= size * 6 && view.looks_like_hint(image, line.bounds) && view.lines_in(area).any(is_value)
    };
    view.lines.iter().filter(is_raised).find(|line| view.is_label(line) || is_over_value(line))
}
