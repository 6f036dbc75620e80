//! Tells fields, buttons and drop-down lists apart by what each box holds.

use super::regions::Shapes;
use super::split_lines::is_selection;
use super::{count_bullets, holding};
use crate::colour::{background, brightness, colour_distance};
use crate::groups::Groups;
use crate::parsed_screen::{is_inside, same_column, same_row};
use crate::{Line, ParsedScreen};
use lea_core::{Element, Image, Rect, Rgb, Role, States};

/// Removes and returns the boxes that touch others of their colour, both beside them and above or below.
pub(super) fn take_cells(image: &Image, boxes: &mut Vec<Rect>, text_height: i32) -> Vec<Rect> {
    let low: Vec<_> = boxes
        .iter()
        .filter(|cell| cell.height <= text_height * 4)
        .map(|cell| (*cell, background(image, *cell)))
        .collect();
    let is_cell = |(cell, colour): &&(Rect, _)| {
        let touching = || {
            low.iter().filter(|(other, shade)| {
                other != cell && other.gap(*cell) <= 2.0 && colour_distance(*colour, *shade) < 20
            })
        };
        touching().any(|(other, _)| same_row(*other, *cell) && (other.height - cell.height).abs() <= 4)
            && touching().any(|(other, _)| same_column(*other, *cell) && (other.width - cell.width).abs() <= 4)
    };
    let cells: Vec<Rect> = low.iter().filter(is_cell).map(|(cell, _)| *cell).collect();
    boxes.retain(|other| !cells.contains(other));
    cells
}

/// Selected text, or a list's selected row, cuts its box into parts. This puts them back together.
pub(super) fn join_highlights(image: &Image, view: &ParsedScreen, boxes: Vec<Rect>) -> Vec<Rect> {
    let mut wholes = Groups::of(boxes.len());
    let is_low = |area: &Rect| {
        area.height * 10 <= view.text_height * 22 && area.width < image.width() - 4 && !view.is_in_grid(*area)
    };
    for (index, lit) in boxes.iter().copied().enumerate().filter(|(_, area)| is_low(area)) {
        let Some(text) = view.lines.iter().find(|line| line.bounds.overlaps(lit.grown(-2))) else { continue };
        let hugs_its_text = lit.width <= text.bounds.width + 7;
        for (other_index, other) in
            boxes.iter().copied().enumerate().filter(|(_, other)| other.gap(lit) <= 2.0 && !other.overlaps(lit))
        {
            let is_beside = hugs_its_text && (other.y - lit.y).abs() <= 2 && (other.bottom() - lit.bottom()).abs() <= 2;
            let is_stacked = (other.x - lit.x).abs() <= 2
                && (other.right() - lit.right()).abs() <= 2
                && text.bounds.x - lit.x <= view.text_height * 2;
            if (is_beside || is_stacked) && colour_distance(background(image, lit), background(image, other)) > 20 {
                wholes.join(index, other_index);
            }
        }
    }
    wholes.members().iter().filter_map(|parts| parts.iter().map(|part| boxes[*part]).reduce(Rect::union)).collect()
}

pub(super) fn classify(image: &Image, view: &ParsedScreen, shapes: &Shapes) -> Vec<Element> {
    let mut boxes: Vec<Rect> =
        shapes.boxes.iter().copied().filter(|area| !is_highlight(image, view, &shapes.boxes, *area)).collect();
    boxes.sort_by_key(|area| area.area());
    let mut controls: Vec<Element> = Vec::new();
    for area in boxes {
        let holds = |inner: Rect| area.grown(1).encloses(inner);
        // A field may hold a small button, such as the eye that shows a password, or a square glyph.
        let is_accessory = |control: &Element| {
            let is_small = control.text().chars().count() <= 1
                || (control.states.checked.is_some() && control.extent().width * 2 < area.width);
            control.bounds.width * 4 < area.width && view.is_one_line(area) && is_small
        };
        let is_panel =
            view.controls.iter().chain(&controls).any(|control| holds(control.bounds) && !is_accessory(control))
                || view.cells.iter().any(|cell| holds(*cell))
                || area.iou(image.bounds()) > 0.98;
        if !is_panel {
            let lines: Vec<&Line> = view.lines_in(area).collect();
            let control = if view.is_one_line(area) {
                low_box(image, view, shapes, area, &lines)
            } else {
                tall_box(view, area, &lines)
            };
            controls.extend(control);
        }
    }
    // The arrow of a drop-down list often has a box of its own.
    let lists: Vec<Rect> =
        controls.iter().filter(|control| control.role == Role::Dropdown).map(|list| list.bounds).collect();
    controls.retain(|control| {
        control.role != Role::Button
            || !control.text().is_empty()
            || lists.iter().all(|list| list.gap(control.bounds) > 4.0)
    });
    controls
}

/// Selected text, or the focus mark on a checkbox's caption: colour behind text, and no control.
fn is_highlight(image: &Image, view: &ParsedScreen, boxes: &[Rect], area: Rect) -> bool {
    let hugs = |line: &Line| {
        area.height < line.bounds.height * 2 + 4 && area.x > line.bounds.x - 4 && area.right() < line.bounds.right() + 4
    };
    (view.lines.iter().any(|line| line.bounds.overlaps(area) && hugs(line))
        && is_selection(image, area, boxes, view.text_height))
        || view.controls.iter().any(|toggle| {
            toggle.caption.is_some_and(|caption| is_inside(caption, area)) && !toggle.bounds.overlaps(area)
        })
}

fn low_box(image: &Image, view: &ParsedScreen, shapes: &Shapes, area: Rect, lines: &[&Line]) -> Option<Element> {
    let size = view.text_height;
    // A spinner's arrows, read as a sign, are no part of its value.
    let is_arrow = |line: &&Line| lines.len() > 1 && line.is_drawing() && area.right() - line.bounds.right() < size;
    let lines: &[&Line] = &lines.iter().copied().filter(|line| !is_arrow(line)).collect::<Vec<_>>();
    let is_bar =
        area.width >= image.width() - 2 || lines.iter().filter(|line| line.text.chars().count() > 1).count() > 2;
    let is_cut = view.lines.iter().any(|line| line.bounds.overlaps(area.grown(-2)) && !is_inside(line.bounds, area));
    if is_bar || (is_cut && lines.is_empty()) {
        return None;
    }
    let drawings = || shapes.blobs.iter().copied().filter(|blob| area.grown(-1).encloses(*blob) && blob.width > 3);
    // A small button is one blob with its icon, which must then be found by its ink.
    let icon = || ink_bounds(image, area.grown(-2)).filter(|ink| area.width < area.height * 2 && ink.width > 3);
    // An icon goes with the text that it stands beside; at the far end it is a field's accessory.
    let text = lines.iter().map(|line| line.bounds).reduce(Rect::union);
    let beside = drawings().filter(|blob| text.is_none_or(|text| text.gap(*blob) <= size as f32 * 1.5));
    let content = beside.chain(text).reduce(Rect::union).or_else(icon);
    let arrow_zone = Rect::from_edges(area.right() - size * 3, area.y, area.right() + size * 5 / 2, area.bottom());
    let has_arrow = area.width > size * 7 / 2
        && shapes.blobs.iter().filter(|blob| arrow_zone.grown(2).encloses(**blob)).any(|blob| {
            let is_own_box = blob.height + 4 >= area.height;
            let arrow = if is_own_box { ink_bounds(image, blob.grown(-2)) } else { Some(*blob) };
            arrow.is_some_and(|arrow| is_down_arrow(image, arrow, size))
        });
    let kind = match content {
        _ if has_arrow => Role::Dropdown,
        Some(content) if is_button(image, area, content, size) => Role::Button,
        None if area.width < area.height => return None,
        _ => Role::Field,
    };
    let control = holding(kind, area, lines, " ");
    let masked = lines.iter().any(|line| count_bullets(&line.text).is_some_and(|count| count > 1 || lines.len() == 1));
    Some(if masked { bulleted(control.with_role(Role::Field), true) } else { control })
}

fn bulleted(field: Element, masked: bool) -> Element {
    Element { states: States { masked, ..field.states }, ..field }
}

/// A button's content is centred. So is that of a field that is full, but a field is flat and its margins thin.
fn is_button(image: &Image, area: Rect, content: Rect, size: i32) -> bool {
    let (left, right) = (content.x - area.x, area.right() - content.right());
    let shade = |y: i32| brightness(background(image, Rect::new(area.x, y, area.width, 1)));
    let (top, bottom) = (shade(area.y + 1), shade(area.bottom() - 2));
    let looks_like_paper = top.abs_diff(bottom) < 2 && !(50..250).contains(&top);
    let is_full_field = looks_like_paper && left.min(right) < if area.width > size * 6 { size } else { size / 2 };
    (left - right).abs() <= 4 + (left + right) / 6 && !is_full_field
}

fn tall_box(view: &ParsedScreen, area: Rect, lines: &[&Line]) -> Option<Element> {
    let size = view.text_height;
    let text = holding(Role::Field, area, lines, "\n");
    let Some(content) = text.caption else { return (area.width > size * 6).then_some(text) };
    let off_centre = (content.centre().x - area.centre().x).abs().max((content.centre().y - area.centre().y).abs());
    if content.x - area.x <= size * 2 && content.y - area.y <= size * 2 {
        Some(text)
    } else {
        (off_centre <= size / 2 && area.height <= size * 7).then(|| holding(Role::Button, area, lines, " "))
    }
}

fn ink_bounds(image: &Image, area: Rect) -> Option<Rect> {
    ink_spans(image, area).into_iter().reduce(Rect::union)
}

/// Row by row, the stretch from the first to the last pixel that stands out from the background.
fn ink_spans(image: &Image, area: Rect) -> Vec<Rect> {
    let ground = background(image, area.grown(1));
    let strongest = image.rows(area).flatten().map(|pixel| colour_distance(*pixel, ground)).max().unwrap_or(0);
    let is_ink = |pixel: &Rgb| colour_distance(*pixel, ground) > (strongest / 5 * 3).max(20);
    let span = |(y, row): (i32, &[Rgb])| {
        let (first, last) = (row.iter().position(is_ink)? as i32, row.iter().rposition(is_ink)? as i32);
        Some(Rect::new(area.x + first, y, last - first + 1, 1))
    };
    (area.y..).zip(image.rows(area)).filter_map(span).collect()
}

/// A triangle or chevron: wider than tall, and narrowing to a centred tip.
fn is_down_arrow(image: &Image, area: Rect, size: i32) -> bool {
    let spans = ink_spans(image, area.grown(1));
    let (Some(whole), [first, second, .., tip]) = (spans.iter().copied().reduce(Rect::union), &spans[..]) else {
        return false;
    };
    whole.width <= size * 3 / 2
        && whole.height <= whole.width + 1
        && first.width.max(second.width) + 1 >= whole.width
        && tip.width * 2 <= whole.width
        && (tip.x + tip.right() - whole.x - whole.right()).abs() <= 2
}

/// Drops the lines that are only some box's border.
pub(super) fn keep_bare_rules(shapes: &mut Shapes) {
    let is_border =
        |rule: &Rect| shapes.boxes.iter().any(|area| area.grown(3).encloses(*rule) && !area.grown(-4).overlaps(*rule));
    shapes.rules.retain(|rule| !is_border(rule));
}

/// Fields drawn as a bare line under their text. Separators look the same, so `keep_underlined` sorts them
/// once labels are known.
pub(super) fn underlined(view: &ParsedScreen, shapes: &Shapes) -> Vec<Element> {
    let size = view.text_height;
    let mut fields: Vec<Element> = Vec::new();
    for rule in &shapes.rules {
        let area = Rect::new(rule.x, rule.y - size * 2 - 2, rule.width, size * 2 + 2);

        let lines: Vec<&Line> = view.lines_in(area).collect();
        let is_taken = view.controls.iter().chain(&fields).any(|control| {
            control.role != Role::Icon && control.bounds.overlaps(area) && !control.bounds.encloses(area)
        }) || view.cells.iter().any(|cell| cell.overlaps(area));
        // A link's underline ends with its text.
        let has_room =
            lines.iter().all(|line| line.bounds.x - area.x <= size && area.right() - line.bounds.right() > 2);
        if !is_taken && has_room && lines.len() <= 1 && area.y >= 0 {
            let masked = lines.iter().any(|line| count_bullets(&line.text).is_some());
            fields.push(bulleted(holding(Role::Field, area, &lines, " "), masked));
        }
    }
    fields
}

/// An underlined field has a label or, when empty, a hint above a firm line.
pub(super) fn keep_underlined(image: &Image, field: &Element) -> bool {
    let rule = Rect { y: field.bounds.bottom(), height: 1, ..field.bounds };
    let is_firm = colour_distance(background(image, rule), background(image, field.bounds)) >= 70;
    (!field.label.is_empty() && (is_firm || field.label.ends_with(':'))) || (is_firm && !field.text().is_empty())
}
