//! Describes a control so that it can be found again, and finds it.

mod anchors;
mod cached;
mod candidates;
mod frameless;
mod learn;
mod learn_hints;
mod refine;
mod relations;
mod result;
mod rows;
mod scorer;
mod search;
mod substitutes;
mod text_index;

pub use cached::{recall, shows_landmarks, trace};
pub use frameless::{Echo, learn_bare_list, learn_boxed, learn_cell, learn_frameless};
pub use learn::{learn_at, learn_control, learn_spot, learn_text};
pub use result::{Candidate, Evidence, Found, Miss, Ranking, Search};
pub use rows::{Column, pick_exact};
pub use search::{locate, point_in, search};
pub use substitutes::{Substitute, learn_substitute, substitutes};

use crate::decode;
use lea_core::{Image, Rect, Target};

/// The part of the screen that a target's image shows: its box and a thin margin, cut down if it is large.
fn pictured(bounds: Rect) -> Rect {
    let (width, height) = ((bounds.width + 4).min(200), (bounds.height + 4).min(64));
    Rect::new(bounds.centre().x - width / 2, bounds.centre().y - height / 2, width, height)
}

fn taught_image(target: &Target) -> Option<Image> {
    decode(&target.image.as_ref()?.0).ok()
}

/// The target's box wherever its taught picture shows, at least as faithfully as `threshold`.
fn copies(image: &Image, target: &Target, threshold: f32) -> Vec<(Rect, f32)> {
    let Some(taught) = taught_image(target) else { return Vec::new() };
    let from = pictured(target.bounds).origin();
    let places = crate::matching::find_picture(image, &taught, threshold).into_iter();
    places.map(|(place, score)| (target.bounds.moved(place.origin() - from), score)).collect()
}
