//! A window as a list of what can be read and acted on: its tree, completed by its pixels.

mod from_pixels;
mod from_tree;

pub(crate) use from_tree::of_tree;

use crate::scene::{Part, Scene, Surface};
use crate::sight::Sight;
use lea_core::{ElementRole, Point, Rect, States};
use lea_desktop::{Desktop, Node, WindowId};
use lea_vision::{Control, Found, same_row};

/// Boxes are on the screen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    pub window: WindowId,
    pub role: ElementRole,
    pub name: String,
    pub value: Option<String>,
    pub states: States,
    pub bounds: Rect,
    /// Where to click.
    pub at: Point,
    /// The texts in it that can be named on their own: a row's cells, a toggle's caption, or the lines of what may be a list.
    pub parts: Vec<(String, Rect)>,
    /// `None` when only the pixels show it.
    pub node: Option<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Pixels are read only for a window with no tree, or part of one.
    Quick,
    Whole,
}

impl Element {
    pub fn new(window: WindowId, role: ElementRole, name: &str, bounds: Rect) -> Self {
        let (name, at, states) = (name.trim().to_owned(), bounds.centre(), States::default());
        Self { window, role, name, value: None, states, bounds, at, parts: Vec::new(), node: None }
    }

    /// As a search of `surface` would give it.
    pub fn found(&self, surface: &Surface, text_height: i32) -> Found {
        let (bounds, States { checked, masked, disabled, .. }) = (surface.within(self.bounds), self.states);
        let (kind, text, label) = (self.role.kind(), self.value.clone().unwrap_or_default(), self.name.clone());
        let control = Control { kind, bounds, text, label, checked, masked, greyed: false, caption: None };
        Found {
            at: surface.inside(self.at),
            greyed: disabled,
            control: Some(control),
            ..Found::text(bounds, text_height)
        }
    }
}

/// From the front window to the back one, each in reading order.
pub(crate) fn survey(desktop: &dyn Desktop, sight: &Sight, scene: &Scene, depth: Depth) -> Vec<Element> {
    let on = |surface: &Surface| {
        let mut elements = on_surface(desktop, sight, surface, depth);
        if surface.member.part == Part::Dialog {
            elements.insert(
                0,
                Element::new(surface.id(), ElementRole::Dialog, surface.title(), surface.member.window.bounds),
            );
        }
        elements
    };
    scene.0.iter().rev().flat_map(on).collect()
}

fn on_surface(desktop: &dyn Desktop, sight: &Sight, surface: &Surface, depth: Depth) -> Vec<Element> {
    if depth == Depth::Whole {
        sight.read_ahead(surface);
    }
    let seen = || sight.elements(surface, || from_pixels::of_pixels(surface, sight));
    let Some(tree) = sight.tree(desktop, surface) else { return in_reading_order(seen()) };
    let needs_pixels = depth == Depth::Whole || tree.is_partial;
    if needs_pixels && !sight.trees.stands(surface, &sight.view(surface)) {
        return in_reading_order(seen());
    }
    let mut elements = of_tree(surface.id(), &tree);
    for extra in if needs_pixels { seen() } else { Vec::new() } {
        let is_told = |node: &Node| {
            !(node.name.is_empty() && node.role == ElementRole::Icon) && node.bounds.overlaps(extra.bounds)
        };
        let is_its_button = |own: &&mut Element| own.role == ElementRole::Button && own.bounds.contains(extra.at);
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
