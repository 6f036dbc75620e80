//! The boxes that the detector does not speak of: the cells of a grid, and large lists and documents.

use super::holding;
use crate::colour::{background, colour_distance};
use crate::groups::Groups;
use crate::parsed_screen::{same_column, same_row};
use crate::{ControlKind, Detection, Line, ParsedScreen};
use lea_core::{Element, Image, Rect, Role};

/// Removes and returns the boxes that touch others of their colour, both beside them and above or below.
pub(super) fn take_cells(image: &Image, boxes: &mut Vec<Rect>, text_height: i32) -> Vec<Rect> {
    let low: Vec<_> = boxes
        .iter()
        .filter(|cell| cell.height <= text_height * 4)
        .map(|cell| (*cell, background(image, *cell)))
        .collect();
    let is_cell = |(cell, colour): &&(Rect, _)| {
        // Quicker than the gap, and it rules out nearly all of a large grid.
        let is_level = |other: &Rect| other.y <= cell.bottom() + 3 && cell.y <= other.bottom() + 3;
        let touching = || {
            low.iter().filter(|(other, shade)| {
                is_level(other) && other != cell && other.gap(*cell) <= 2.0 && colour_distance(*colour, *shade) < 20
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

/// An editor's page, without the bar of tools that its active tab joins it to.
pub(super) fn under_tools(image: &Image, view: &ParsedScreen, area: Rect) -> Rect {
    let (size, is_tool) =
        (view.text_height, |own: &&Detection| matches!(own.kind, ControlKind::Button | ControlKind::Tab));
    let tools = view.detected.iter().filter(is_tool).map(|own| own.bounds).filter(|own| area.contains(own.centre()));
    let Some(bar) = tools.reduce(Rect::union).filter(|bar| bar.bottom() - area.y <= size * 5 && area.height > size * 9)
    else {
        return area;
    };
    let ground = background(image, Rect::from_edges(area.x, area.centre().y, area.right(), area.bottom()));
    let is_ground = |y: &i32| {
        image.rows(Rect::new(area.x + 4, *y, area.width - 8, 1)).flatten().all(|own| colour_distance(*own, ground) <= 4)
    };
    let top = (bar.bottom() - 2..bar.bottom() + size * 2).find(is_ground);
    top.map_or(area, |top| Rect::from_edges(area.x, top, area.right(), area.bottom()))
}

/// The tall boxes that hold no control, and either nothing or text from their top left corner on. A document's page
/// or a list is larger than what the detector sees at once.
pub(super) fn pages(image: &Image, view: &ParsedScreen, boxes: &[Rect]) -> Vec<Element> {
    let size = view.text_height;
    let mut tall: Vec<Rect> = boxes.iter().copied().filter(|area| !view.is_one_line(*area)).collect();
    tall.sort_by_key(|area| area.area());
    let mut pages: Vec<Element> = Vec::new();
    for area in tall {
        let area = under_tools(image, view, area);
        let controls = view.controls.iter().chain(&pages).map(|control| control.bounds);
        let mut taken = controls.chain(view.cells.iter().copied());
        if area.iou(image.bounds()) > 0.98 || taken.any(|other| area.contains(other.centre())) {
            continue;
        }
        let lines: Vec<&Line> = view.lines_in(area).collect();
        // A form that is laid out in a table has its labels in tall cells.
        if area.height <= size * 8 && lines.iter().any(|line| view.is_label(line)) {
            continue;
        }
        let page = holding(Role::Field, area, &lines, "\n");
        if page.caption.map_or(area.width > size * 6, |text| (text.x - area.x).max(text.y - area.y) <= size * 2) {
            pages.push(page);
        }
    }
    pages
}
