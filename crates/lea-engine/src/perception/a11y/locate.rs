//! A second way to find a target. Pixels come first, since it was taught from them and most windows offer nothing else.

use crate::perception::cache::PerceptionCache;
use crate::perception::elements::{as_found, of_tree};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Element, Hints, Method, Role, Target};
use lea_desktop::Desktop;
use lea_vision::{Found, Miss, same_row};

/// The one element of the target's role and name, among at least half of its neighbours, after the pixels gave `miss`.
/// Twins and containers are matters of place, which a name does not settle.
pub(crate) fn locate(
    perception: &PerceptionCache,
    desktop: &dyn Desktop,
    capture: &WindowCapture,
    target: &Target,
    miss: Miss,
) -> Result<Found, Miss> {
    let Hints { within_container_text, exclude_near_text, same_row_as_text, .. } = &target.hints;
    let is_placed = target.has_twins || !within_container_text.is_empty() || !exclude_near_text.is_empty();
    let may_help = matches!(miss, Miss::Absent | Miss::Unreadable) && !is_placed;
    let name = [&target.name, &target.text, &target.label].into_iter().find(|name| !name.is_empty());
    let name = match_key(name.filter(|_| may_help).ok_or(miss)?);
    let tree = perception.tree(desktop, capture).ok_or(miss)?;
    let elements = of_tree(capture.id(), &tree);
    let is_pressed = |role: Role| matches!(role, Role::Button | Role::Icon | Role::Text);
    let is_it = |element: &&Element| {
        let role = element.role.in_pixels();
        let is_beside = |text: &String| {
            tree.nodes
                .iter()
                .any(|node| same_row(node.bounds, element.bounds) && match_key(&node.name) == match_key(text))
        };
        (role == target.role || (is_pressed(role) && is_pressed(target.role)))
            && element.role != Role::Text
            && match_key(&element.name) == name
            && same_row_as_text.iter().all(is_beside)
    };
    let says = |text: &str| elements.iter().any(|element| match_key(&element.name) == match_key(text));
    let neighbours = target.neighbours.iter().filter(|near| says(&near.text)).count();
    match elements.iter().filter(is_it).collect::<Vec<_>>()[..] {
        [element] if neighbours * 2 >= target.neighbours.len() => {
            Ok(Found { method: Method::Accessibility, ..as_found(element, capture, target.text_height) })
        }
        _ => Err(miss),
    }
}
