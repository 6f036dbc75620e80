//! A window as a list of what can be read and acted on: its tree, completed by its pixels.

mod from_pixels;
mod from_tree;

pub(crate) use from_tree::of_tree;

use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::{Element, Rect, Role, States};
use lea_desktop::{Desktop, WindowId};
use lea_vision::{Found, same_row};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Pixels are read only for a window with no tree, or part of one.
    Quick,
    Whole,
}

/// `bounds` are on the screen.
pub(crate) fn element_in(window: WindowId, role: Role, name: &str, bounds: Rect) -> Element {
    Element { window, name: name.trim().to_owned(), ..Element::new(role, bounds) }
}

/// An element of `capture`, as a search would give it.
pub(crate) fn as_found(element: &Element, capture: &WindowCapture, text_height: i32) -> Found {
    let (bounds, states) = (capture.within(element.bounds), States { pale: false, ..element.states });
    let control = Element { label: element.name.clone(), states, ..Element::new(element.role.in_pixels(), bounds) };
    let control = Some(control.with_text(element.value.clone().unwrap_or_default()));
    Found { at: capture.inside(element.at()), greyed: states.disabled, control, ..Found::text(bounds, text_height) }
}

/// From the front window to the back one, each in reading order.
pub(crate) fn snapshot_elements(
    desktop: &dyn Desktop,
    perception: &PerceptionCache,
    snapshot: &Snapshot,
    depth: Depth,
) -> Vec<Element> {
    let on = |capture: &WindowCapture| {
        let mut elements = on_surface(desktop, perception, capture, depth);
        if capture.tracked.part == WindowKind::Dialog {
            elements.insert(
                0,
                crate::perception::elements::element_in(
                    capture.id(),
                    Role::Dialog,
                    capture.title(),
                    capture.tracked.window.bounds,
                ),
            );
        }
        elements
    };
    snapshot.0.iter().rev().flat_map(on).collect()
}

fn on_surface(
    desktop: &dyn Desktop,
    perception: &PerceptionCache,
    capture: &WindowCapture,
    depth: Depth,
) -> Vec<Element> {
    if depth == Depth::Whole {
        perception.read_ahead(capture);
    }
    let seen = || perception.elements(capture, || from_pixels::of_pixels(capture, perception));
    let Some(tree) = perception.tree(desktop, capture) else { return in_reading_order(seen()) };
    let needs_pixels = depth == Depth::Whole || tree.is_partial;
    if needs_pixels && !perception.trees.stands(capture, &perception.view(capture)) {
        return in_reading_order(seen());
    }
    let mut elements = of_tree(capture.id(), &tree);
    for extra in if needs_pixels { seen() } else { Vec::new() } {
        let is_told =
            |node: &Element| !(node.name.is_empty() && node.role == Role::Icon) && node.bounds.overlaps(extra.bounds);
        let is_its_button = |own: &&mut Element| own.role == Role::Button && own.bounds.contains(extra.at());
        if let Some(button) = elements.iter_mut().filter(|own| own.name.is_empty()).find(is_its_button) {
            button.name = extra.name;
        } else if !extra.name.is_empty() && !tree.nodes.iter().any(is_told) {
            elements.push(extra);
        }
    }
    in_reading_order(elements)
}

fn in_reading_order(mut elements: Vec<Element>) -> Vec<Element> {
    let top = |element: &Element| Rect { height: element.bounds.height.min(32), ..element.bounds };
    elements.sort_by_key(|element| top(element).centre().y);
    let mut start = 0;
    while let Some(first) = elements.get(start).map(top) {
        let length = 1 + elements[start + 1..].iter().take_while(|next| same_row(first, top(next))).count();
        elements[start..start + length].sort_by_key(|element| element.bounds.x);
        start += length;
    }
    elements
}
