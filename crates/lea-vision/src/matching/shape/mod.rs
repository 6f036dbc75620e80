//! Finds an icon or a symbol by its shape, whatever its size and the theme.

mod drawing;
mod grid;
mod hue;
mod proposals;
mod repaint;
mod strokes;
mod surroundings;
mod template;

use super::SAME_PLACE;
use drawing::Drawing;
use lea_core::{Image, Rect};
use strokes::Edges;
use template::ShapeTemplate;
pub use template::drawing_in;

/// A different icon almost never scores this much.
pub const SAME_SHAPE: f32 = 0.92;
/// The same icon almost always scores this much, and so do some of its relatives.
pub const NEAR_SHAPE: f32 = 0.65;

/// Steps in colour that outline a drawing. The lowest sees faint icons; the highest sees through blur and JPEG noise.
const EDGE_LEVELS: [u8; 3] = [20, 44, 80];
/// Boxes that are aligned and scored. One place may give a box at each level.
const SHORTLIST: usize = 48;

/// The places that look most like the drawing in `taught`, the best first: the box of their ink, and a score up to 1.
pub fn find_shape(image: &Image, taught: &Image) -> Vec<(Rect, f32)> {
    let Some(mut taught) = ShapeTemplate::new(taught) else { return Vec::new() };
    let edges = Edges::of(image);
    let mut boxes: Vec<Rect> =
        EDGE_LEVELS.iter().flat_map(|level| proposals::boxes(&edges.strokes(*level), &taught.outline)).collect();
    boxes.sort_by_key(|bounds| <[i32; 4]>::from(*bounds));
    boxes.dedup();
    let drawings = boxes.into_iter().map(|bounds| Drawing::new(image, bounds));
    let mut glanced: Vec<(f32, Drawing)> = drawings.map(|drawing| (taught.glance(&drawing), drawing)).collect();
    glanced.sort_by(|a, b| b.0.total_cmp(&a.0));
    let score =
        |(_, drawing): &(f32, Drawing)| (drawing.bounds, taught.score(drawing) * surroundings::trust(image, drawing));
    distinct(glanced.iter().take(SHORTLIST).map(score).collect())
}

/// The best of each group of overlapping places, the best first.
fn distinct(mut found: Vec<(Rect, f32)>) -> Vec<(Rect, f32)> {
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut kept: Vec<(Rect, f32)> = Vec::new();
    for (place, score) in found {
        if score > 0.0 && kept.iter().all(|(other, _)| other.iou(place) <= SAME_PLACE) {
            kept.push((place, score));
        }
    }
    kept
}
