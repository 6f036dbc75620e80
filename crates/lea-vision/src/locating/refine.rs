//! When a control's name shows and its frame does not: a closer look beside that name, by other means.

use super::text_index::TextIndex;
use crate::controls::{TextMetrics, find_controls, find_shapes};
use crate::ringing::without_ringing;
use crate::{Ocr, ParsedScreen};
use lea_core::{Element, Rect, Role, Target};

/// More places than this is a word that the screen repeats, and no label.
const MOST_NAMES: usize = 3;

/// The view with the controls that only this look finds, if there are any.
pub(super) fn with_faint_controls(page: &TextIndex, target: &Target) -> Option<ParsedScreen> {
    let name = match target.role {
        Role::Checkbox | Role::Radio if !target.text.is_empty() => &target.text,
        role if role.takes_value() && !target.label.is_empty() => &target.label,
        _ => return None,
    };
    let (size, mut reader, mut found) = (page.view.text_height, Ocr::default(), Vec::<Element>::new());
    // Edges and outlines are what finds controls in a lossy picture, and they find faint ones in any.
    let metrics = TextMetrics { text_height: size, contrast: page.view.contrast, is_lossy: true };
    for place in page.roughly(name).into_iter().take(MOST_NAMES) {
        let band =
            Rect::from_edges(place.x - size * 5, place.y - size * 3, page.image.width(), place.bottom() + size * 6);
        let band = band.intersection(page.image.bounds());
        let piece = page.image.crop(band);
        for piece in [without_ringing(&piece), piece] {
            let lines = reader.read(&piece);
            let controls =
                find_controls(&mut reader, &mut Default::default(), &piece, lines, metrics, find_shapes(&piece, size))
                    .controls
                    .into_iter();
            for control in controls.map(|control| control.moved(band.origin())) {
                let is_known = |other: &Element| {
                    other.bounds.overlaps(control.bounds)
                        && (&other.label, other.text(), other.role) == (&control.label, control.text(), control.role)
                };
                let is_beside =
                    control.extent().gap(place) <= size as f32 * 30.0 && band.grown(-2).encloses(control.bounds);
                if is_beside && control.role != Role::Icon && !page.view.controls.iter().chain(&found).any(is_known) {
                    found.push(control);
                }
            }
        }
    }
    (!found.is_empty())
        .then(|| ParsedScreen { controls: [&page.view.controls[..], &found].concat(), ..page.view.clone() })
}
