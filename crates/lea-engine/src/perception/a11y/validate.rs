//! Some programs, LibreOffice among them, give boxes that are off by a menu bar or a scale, and a click at one would
//! land on something else. Their texts then show outside their boxes.

use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Element, Rect, Role};
use lea_desktop::Tree;
use lea_vision::ParsedScreen;
use std::collections::HashMap;

/// No bar is taller, in pixels.
const FARTHEST: i32 = 120;

/// Where a caption shows, compared with the box that the tree gives it.
#[derive(Clone, Copy)]
enum Sighting {
    Placed,
    /// `is_plain` when it is a label straight above or below its box, which does not show it. A button may well be
    /// captioned from outside, and a label cannot.
    Shifted {
        by: i32,
        is_plain: bool,
    },
}

pub(crate) fn is_misplaced(tree: &Tree, capture: &WindowCapture, view: &ParsedScreen) -> bool {
    use Role::*;
    let captioned =
        tree.nodes.iter().filter(|node| matches!(node.role, Text | Button | Menu | Tab | Link | Row | Cell));
    let mut owners: HashMap<String, Vec<&Element>> = HashMap::new();
    captioned.for_each(|node| owners.entry(match_key(&node.name)).or_default().push(node));
    let lines = || view.lines.iter().map(|line| (line.text.as_str(), capture.placed(line.bounds)));
    let sighting = |(text, ink): (&str, Rect)| {
        let owners = owners.get(&match_key(text)).filter(|_| text.len() >= 3)?;
        let holds = |node: &Element| node.bounds.contains(ink.centre());
        let is_told = |node: &Element| holds(node) && (node.value.is_some() || node.name.contains(text));
        Some(match owners[..] {
            [owner] if !holds(owner) && !tree.nodes.iter().any(is_told) => {
                let is_in_line = owner.bounds.x <= ink.x && ink.right() <= owner.bounds.right();
                let is_blank = !lines().any(|(_, other)| owner.bounds.contains(other.centre()));
                let by = ink.centre().y - owner.bounds.centre().y;
                Sighting::Shifted { by, is_plain: owner.role == Text && is_in_line && is_blank }
            }
            _ => Sighting::Placed,
        })
    };
    are_damning(&lines().filter_map(sighting).collect::<Vec<_>>())
}

/// One plain case, several at one distance, or most of them. A window that is still being painted may show only one.
fn are_damning(sightings: &[Sighting]) -> bool {
    let shift = |own: &Sighting| match *own {
        Sighting::Shifted { by, is_plain } => Some((by, is_plain)),
        Sighting::Placed => None,
    };
    let shifts: Vec<(i32, bool)> = sightings.iter().filter_map(shift).collect();
    let is_shared = |by: i32| shifts.iter().filter(|(other, _)| (other - by).abs() <= 3).count() >= 2;
    shifts.iter().any(|&(by, is_plain)| by.abs() <= FARTHEST && (is_plain || is_shared(by)))
        || (shifts.len() >= 2 && shifts.len() * 2 > sightings.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn among_placed(shifts: &[(i32, bool)]) -> bool {
        let shifted = shifts.iter().map(|&(by, is_plain)| Sighting::Shifted { by, is_plain });
        are_damning(&shifted.chain([Sighting::Placed; 11]).collect::<Vec<_>>())
    }

    #[test]
    fn one_label_outside_its_blank_box_is_enough_and_one_button_is_not() {
        assert!(among_placed(&[(26, true)]));
        assert!(!among_placed(&[(26, false)]));
        assert!(!among_placed(&[(400, true)]));
    }

    #[test]
    fn other_captions_must_agree_or_be_the_most() {
        assert!(among_placed(&[(25, false), (27, false)]));
        assert!(!among_placed(&[(25, false), (60, false)]));
        assert!(among_placed(&(0..12).map(|row| (200 + row * 10, false)).collect::<Vec<_>>()));
    }
}
