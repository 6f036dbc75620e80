//! What a window's accessibility tree adds to a replay: a second way to find a target, and the last word on whether
//! it is disabled. Pixels come first, since the task was taught from them and most windows offer nothing else.

use super::aim::Aim;
use super::stage::Stage;
use crate::perception::elements::of_tree;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Element, Hints, Method, Role, Target};
use lea_desktop::Pace;
use lea_vision::{Found, Miss, same_row};

impl Stage<'_> {
    /// The one element of the target's kind and name, among at least half of its neighbours. Twins and containers are
    /// matters of place, which a name does not settle.
    pub fn locate_in_tree(&self, capture: &WindowCapture, target: &Target, miss: Miss) -> Result<Found, Miss> {
        let Hints { within_container_text, exclude_near_text, same_row_as_text, .. } = &target.hints;
        let is_placed = target.has_twins || !within_container_text.is_empty() || !exclude_near_text.is_empty();
        let may_help = matches!(miss, Miss::Absent | Miss::Unreadable) && !is_placed;
        let name = [&target.name, &target.text, &target.label].into_iter().find(|name| !name.is_empty());
        let name = match_key(name.filter(|_| may_help).ok_or(miss)?);
        let tree = self.perception.tree(self.desktop, capture).ok_or(miss)?;
        let elements = of_tree(capture.id(), &tree);
        let is_pressed = |kind: Role| matches!(kind, Role::Button | Role::Icon | Role::Text);
        let is_it = |element: &&Element| {
            let kind = element.role.in_pixels();
            let is_alike = kind == target.role || (is_pressed(kind) && is_pressed(target.role));
            let is_beside = |text: &String| {
                let level = tree.nodes.iter().filter(|node| same_row(node.bounds, element.bounds));
                level.map(|node| match_key(&node.name)).any(|name| name == match_key(text))
            };
            is_alike
                && element.role != Role::Text
                && match_key(&element.name) == name
                && same_row_as_text.iter().all(is_beside)
        };
        let says = |text: &str| elements.iter().any(|element| match_key(&element.name) == match_key(text));
        let neighbours = target.neighbours.iter().filter(|near| says(&near.text)).count();
        match elements.iter().filter(is_it).collect::<Vec<_>>()[..] {
            [element] if neighbours * 2 >= target.neighbours.len() => Ok(Found {
                method: Method::Accessibility,
                ..crate::perception::elements::as_found(&element, capture, target.text_height)
            }),
            _ => Err(miss),
        }
    }

    /// Some themes hardly fade what they disable. A remembered control has been seen at work as it looks now.
    pub fn is_disabled_in_tree(&self, aim: &Aim) -> bool {
        let tree = (self.tempo.pace == Pace::Careful && self.cue.is_none())
            .then(|| self.perception.tree(self.desktop, &aim.capture));
        let nodes = tree.iter().flatten().flat_map(|tree| &tree.nodes);
        let innermost =
            nodes.filter(|node| node.bounds.contains(aim.on_screen())).min_by_key(|node| node.bounds.area());
        innermost
            .filter(|node| node.states.disabled && !matches!(node.role, Role::Cell | Role::Row | Role::Icon))
            .is_some_and(|node| {
                node.node.as_ref().and_then(|id| self.desktop.node(id)).is_some_and(|now| now.states.disabled)
            })
    }
}
