//! Icons, which are known by their pixels or their shape.

use super::{CandidateFinder, Proposed, SAME_PICTURE};
use crate::locating::anchors::AnchorMatches;
use crate::locating::text_index::TextIndex;
use crate::locating::{copies, taught_image};
use crate::matching::{NEAR_SHAPE, differs_in_a_detail, find_picture, find_shape};
use crate::resize::resized;
use lea_core::{Image, Method, Rect, Role, Target};

/// Beside a better match, a drawing this much less alike is another icon of the same family.
const SIBLING_GAP: f32 = 0.04;
const RESIZED_PICTURE: f32 = 0.9;
/// From this `sibling_likeness` on, another icon could be taken for a blurred picture of the target.
pub(in crate::locating) const HAS_SIBLING: f64 = 0.6;

/// The drawings that resemble the target's, the likest first.
pub(super) fn shapes(page: &TextIndex, target: &Target) -> Vec<(Rect, f32)> {
    let Some(icon) = taught_image(target) else { return Vec::new() };
    // Only the likeliest few are kept, and a long table repeats an icon more often than that.
    let row_name = target.hints.same_row_as_text.first().filter(|_| target.has_twins);
    let rows = row_name.map(|name| page.roughly(name)).unwrap_or_default();
    let on_row = |row: &Rect| {
        let band = Rect { x: 0, width: page.image.width(), ..row.grown(target.bounds.height * 3) }
            .intersection(page.image.bounds());
        find_shape(&page.image.crop(band), &icon)
            .into_iter()
            .map(move |(place, score)| (place.moved(band.origin()), score))
    };
    let mut shapes =
        if rows.is_empty() { find_shape(page.image, &icon) } else { rows.iter().take(2).flat_map(on_row).collect() };
    shapes.sort_by(|a, b| b.1.total_cmp(&a.1));
    // A sign in the middle of a sentence is no icon.
    let is_letter = |place: Rect| {
        let words = page.view.lines.iter().flat_map(|line| &line.words);
        words.filter(|word| word.text.chars().count() > 3).any(|word| word.bounds.grown(1).encloses(place))
    };
    shapes.retain(|(place, _)| !is_letter(*place));
    shapes
}

/// An icon that touches a frame or another icon has no shape of its own. If it had no sibling, its picture is
/// tried at today's zoom, and in reverse, just where its neighbours say that it must be.
pub(in crate::locating) fn resized_icon(
    page: &TextIndex,
    target: &Target,
    anchors: &AnchorMatches,
) -> Option<Proposed> {
    let taught = taught_image(target).filter(|_| target.role == Role::Icon && target.sibling_likeness < HAS_SIBLING)?;
    let zoom = anchors.zoom;
    let area = anchors.vote(target.bounds.zoomed(zoom))?.grown(page.view.text_height).intersection(page.image.bounds());
    let around = page.image.crop(area);
    let reversed =
        Image::from_rgb(taught.width(), taught.height(), taught.to_rgb().iter().map(|shade| !shade).collect());
    let pictures = [1.0, 0.96, 1.04]
        .into_iter()
        .flat_map(|error| [&taught, &reversed].map(|picture| resized(picture, zoom * error, zoom * error)));
    let (place, _) = pictures
        .flat_map(|picture| find_picture(&around, &picture, RESIZED_PICTURE))
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    let bounds = place.moved(area.origin()).grown(-(2.0 * zoom).round() as i32);
    (!differs_in_a_detail(page.image, bounds, &taught)).then_some(Proposed {
        bounds,
        method: Method::Neighbours,
        is_sure: true,
    })
}

impl CandidateFinder<'_> {
    pub(super) fn pictures(&self) -> Vec<Rect> {
        let is_part_of_a_line = |place: &Rect| {
            self.page.view.lines.iter().any(|line| line.bounds.overlaps(*place) && line.bounds.width > place.width + 3)
        };
        let places = copies(self.page.image, self.target, SAME_PICTURE).into_iter().map(|(place, _)| place);
        places.filter(|place| self.target.role != Role::Icon || !is_part_of_a_line(place)).collect()
    }

    /// The likest drawings, if they score `least` and have gone `share` of the way from its sibling to perfection.
    pub(super) fn drawings(&self, least: f32, share: f32) -> Vec<Rect> {
        let sibling = self.target.sibling_likeness as f32;
        let best = self.shapes.first().map_or(0.0, |(_, score)| *score);
        let is_enough = best >= least.max(sibling + (1.0 - sibling) * share);
        let likest = self.shapes.iter().filter(|(_, score)| is_enough && best - score < SIBLING_GAP);
        likest.map(|(place, _)| *place).collect()
    }

    /// An icon that was redrawn differs a little everywhere. Its sibling differs much, in one place.
    pub(super) fn loose_drawings(&self) -> Vec<Rect> {
        let (mut places, taught) = (self.drawings(NEAR_SHAPE, 0.25), taught_image(self.target));
        places.retain(|place| {
            taught.as_ref().is_some_and(|taught| !differs_in_a_detail(self.page.image, *place, taught))
        });
        places
    }
}
