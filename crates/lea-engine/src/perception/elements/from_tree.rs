//! The elements that a tree tells of.

use lea_core::text::{bare_label, same_name, single_spaced};
use lea_core::{Element, Rect, Role};
use lea_desktop::{Tree, WindowId};
use lea_vision::same_row;

/// In pixels, from a label to the control under it.
const FARTHEST_ABOVE: f32 = 24.0;
/// In words. A longer text is a message.
const LONGEST_LABEL: usize = 8;

pub fn of_tree(window: WindowId, tree: &Tree) -> Vec<Element> {
    let of_node = |node: &Element| Element { window, name: single_spaced(&node.name), ..node.clone() };
    let is_blank = |element: &Element| {
        let is_content = matches!(element.role, Role::Text | Role::Icon | Role::Row | Role::Cell);
        is_content && (element.name.is_empty() || (element.value.as_deref() == Some("") && !element.states.focused))
    };
    // LibreOffice tells of a second menu bar, where its toolbar is.
    let is_phantom = |menu: &Element| {
        menu.role == Role::Menu
            && tree.nodes.iter().any(|twin| {
                twin.role == menu.role
                    && twin.name == menu.name
                    && twin.bounds.y < menu.bounds.y - 8
                    && twin.bounds.gap(menu.bounds) < 60.0
            })
    };
    let all = tree.nodes.iter().filter(|node| !is_phantom(node)).map(of_node).filter(|element| !is_blank(element));
    let (mut texts, mut controls): (Vec<Element>, Vec<Element>) = all.partition(|element| element.role == Role::Text);
    texts.retain(|text| {
        !controls.iter().any(|control| control.bounds.contains(text.at()) && control.name.contains(&text.name))
    });
    for index in 0..controls.len() {
        let label = label_of(&controls[index], &texts, &controls).map(|label| texts.remove(label).name);
        let control = &mut controls[index];
        if matches!(control.role, Role::Field | Role::Dropdown | Role::Slider) || control.name.is_empty() {
            control.name = bare_label(label.as_ref().unwrap_or(&control.name)).to_owned();
        }
    }
    texts.extend(with_rows(controls));
    texts
}

/// The text that repeats a control's name beside it or, if it has none, the one that a person would take for it.
fn label_of(control: &Element, texts: &[Element], controls: &[Element]) -> Option<usize> {
    use Role::*;
    if !matches!(control.role, Field | Dropdown | Slider) && control.states.checked.is_none() {
        return None;
    }
    let own = control.bounds;
    let is_clear = |text: Rect| {
        let between = Rect::from_edges(text.right(), text.y, own.x, text.bottom());
        !controls
            .iter()
            .any(|other| other.bounds != own && !other.bounds.overlaps(own) && other.bounds.overlaps(between))
    };
    let rank = |text: &Element| {
        let (bounds, gap) = (text.bounds, text.bounds.gap(own));
        let is_left = same_row(bounds, own) && bounds.right() <= own.x + 4 && is_clear(bounds);
        let is_above = bounds.bottom() <= own.y + 4 && gap <= FARTHEST_ABOVE && (bounds.x - own.x).abs() <= 12;
        match control.name.is_empty() {
            true => ((is_left || is_above) && text.name.split(' ').count() <= LONGEST_LABEL)
                .then_some((!is_left, gap as i32)),
            false => (same_name(&text.name, &control.name) && (same_row(bounds, own) || is_above))
                .then_some((false, gap as i32)),
        }
    };
    texts.iter().enumerate().filter_map(|(index, text)| Some((rank(text)?, index))).min().map(|(_, index)| index)
}

/// Joins the cells that follow each other on a line. A spreadsheet's, which have names of their own, stay apart.
fn with_rows(elements: Vec<Element>) -> Vec<Element> {
    let mut joined: Vec<Element> = Vec::new();
    for element in elements {
        if element.role != Role::Cell || element.value.is_some() {
            joined.push(element);
            continue;
        }
        let (part, last_row) =
            ((element.name.clone(), element.bounds), joined.iter_mut().rfind(|row| !row.parts.is_empty()));
        match last_row.filter(|row| same_row(row.bounds, element.bounds) && row.bounds.x <= element.bounds.x) {
            // GTK tells of a cell, and then of what is drawn in it.
            Some(row) if row.parts.last().is_some_and(|(text, cell)| *text == part.0 && cell.overlaps(part.1)) => {}
            Some(row) => {
                row.name = format!("{} | {}", row.name, element.name);
                row.bounds = row.bounds.union(element.bounds);
                row.parts.push(part);
            }
            None => joined.push(Element { role: Role::Row, hotspot: Some(element.at()), parts: vec![part], ..element }),
        }
    }
    joined
}
