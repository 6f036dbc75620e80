//! What might have taken the place of a target that nothing on the screen resembles.

use super::learn::{learn_control, learn_icon, learn_text};
use super::scorer::{CLEAR_LEAD, STRONG, Scorer};
use super::text_index::TextIndex;
use crate::ParsedScreen;
use lea_core::text::match_key;
use lea_core::{Image, Rect, Role, Target};

#[derive(Clone, Debug)]
pub struct Substitute {
    pub bounds: Rect,
    pub kind: Role,
    pub caption: String,
    /// From 0 to 1: how well the target's neighbours stand around it.
    pub support: f32,
    /// They point at it, and clearly at no other.
    pub is_in_place: bool,
}

/// The controls of the target's sort that break none of its constraints, the best supported first. `detected` are
/// more boxes to weigh. One that was the target's neighbour is another control, and a row or a cell is a record.
pub fn substitutes(image: &Image, view: &ParsedScreen, target: &Target, detected: &[(Rect, Role)]) -> Vec<Substitute> {
    let is_pressed = |kind: Role| matches!(kind, Role::Button | Role::Icon | Role::Text);
    let is_alike = |kind: Role| kind == target.role || (is_pressed(kind) && is_pressed(target.role));
    let mut all: Vec<(Rect, Role, &str)> = Vec::new();
    for control in view.controls.iter().filter(|control| is_alike(control.role)) {
        let goes_by_label = matches!(control.role, Role::Field | Role::Dropdown) || control.text().is_empty();
        let caption = if control.role == Role::Icon {
            ""
        } else if goes_by_label {
            &control.label
        } else {
            control.text()
        };
        all.push((control.bounds, control.role, caption));
    }
    for line in view.lines.iter().filter(|line| view.holder_of(line.bounds).is_none()) {
        let (kind, caption) = if line.is_drawing() { (Role::Icon, "") } else { (Role::Text, &*line.text) };
        if kind == target.role && all.iter().all(|(other, ..)| !other.overlaps(line.bounds)) {
            all.push((line.bounds, kind, caption));
        }
    }
    for (bounds, kind) in detected.iter().map(|(bounds, kind)| (bounds.intersection(image.bounds()), *kind)) {
        let is_known =
            |(other, ..): &(Rect, Role, &str)| other.contains(bounds.centre()) && other.area() * 6 > bounds.area();
        if is_alike(kind) && bounds.width.min(bounds.height) >= 6 && !all.iter().any(is_known) {
            // The reader's crumbs of a picture are that picture.
            all.retain(|(other, _, caption)| !(caption.is_empty() && bounds.grown(2).encloses(*other)));
            let caption = view.lines_in(bounds).find(|line| !line.is_drawing()).map_or("", |line| &line.text);
            all.push((bounds, kind, caption));
        }
    }
    let (page, boxes) = (TextIndex::new(image, view), all.iter().map(|(bounds, ..)| *bounds).collect::<Vec<_>>());
    let scorer = Scorer::new(&page, target);
    let is_neighbour = |caption: &str| {
        !caption.is_empty() && target.neighbours.iter().any(|near| match_key(&near.text) == match_key(caption))
    };
    let is_record = |bounds: Rect| view.header_of(bounds).is_some() || view.is_in_grid(bounds);
    let mut weighed: Vec<Substitute> = (all.iter())
        .filter(|(bounds, _, caption)| {
            !is_neighbour(caption) && !is_record(*bounds) && scorer.objection(*bounds, &boxes).is_none()
        })
        .map(|(bounds, kind, caption)| {
            let support = if scorer.anchors.count() > 0 { scorer.anchors.support(*bounds) } else { 0.0 };
            Substitute { bounds: *bounds, kind: *kind, caption: (*caption).to_owned(), support, is_in_place: false }
        })
        .collect();
    weighed.sort_by(|a, b| b.support.total_cmp(&a.support));
    if let [first, others @ ..] = &mut weighed[..] {
        first.is_in_place =
            first.support >= STRONG && others.iter().all(|other| first.support - other.support >= CLEAR_LEAD);
    }
    weighed
}

/// Describes it as the recorder would after a click.
pub fn learn_substitute(image: &Image, view: &ParsedScreen, Substitute { bounds, kind, .. }: &Substitute) -> Target {
    let line = view.lines_in(bounds.grown(1)).find(|line| !line.is_drawing());
    match (view.controls.iter().find(|control| control.bounds == *bounds), line) {
        (Some(control), _) => learn_control(image, view, control, bounds.centre()),
        (None, Some(line)) if *kind != Role::Icon => learn_text(image, view, line, line.bounds.centre()),
        _ => learn_icon(image, view, *bounds),
    }
}
