//! Signs, in the pixels around a drawing, that it is only a part of something else.

use super::drawing::{Drawing, distance};
use super::proposals::size;
use lea_core::{Image, Point, Rect};

/// What remains of the score of a drawing that may be a detail of an icon, and of one half of a doubled symbol.
const HEMMED_IN: f32 = 0.87;
const DOUBLED: f32 = 0.5;
/// The widest gap in a doubled symbol: a share of its size, plus pixels.
const TWIN_GAP: (f32, f32) = (0.3, 2.5);
/// The halves of a doubled symbol differ by less than this share of their energy.
const SAME_INK: f32 = 0.3;
/// Ink hems a drawing in from this share of its strength, and within this share of its size.
const STRONG: f32 = 0.65;
const CLOSE: f32 = 0.35;

/// What remains of a drawing's score.
pub fn trust(image: &Image, drawing: &Drawing) -> f32 {
    if is_doubled(image, drawing) {
        DOUBLED
    } else if is_hemmed_in(image, drawing) {
        HEMMED_IN
    } else {
        1.0
    }
}

fn ink_at(image: &Image, drawing: &Drawing, point: Point) -> f32 {
    if image.bounds().contains(point) { distance(image.pixel(point.x, point.y), drawing.background) } else { 0.0 }
}

/// Whether the same ink comes again just beside it, as in `>>`.
fn is_doubled(image: &Image, drawing: &Drawing) -> bool {
    let (area, width) = (drawing.area, drawing.bounds.width);
    let widest_gap = (TWIN_GAP.0 * size(drawing.bounds) + TWIN_GAP.1) as i32;
    let energy: f32 = drawing.ink.iter().map(|ink| ink * ink).sum();
    (width..=width + widest_gap).flat_map(|shift| [shift, -shift]).any(|shift| {
        let points =
            (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| Point::new(x + shift, y)));
        let differences = points.zip(&drawing.ink).map(|(point, ink)| (ink_at(image, drawing, point) - ink).powi(2));
        differences.sum::<f32>() < SAME_INK * energy
    })
}

/// Whether ink as strong as its own runs close above or below it. The frame of a button is fainter, or farther.
fn is_hemmed_in(image: &Image, drawing: &Drawing) -> bool {
    let Rect { x, y, width, .. } = drawing.bounds;
    let strong = STRONG * drawing.ink.iter().fold(0.0, |most, ink| ink.max(most));
    let depth = (CLOSE * size(drawing.bounds)) as i32 + 2;
    [(y, -1), (drawing.bounds.bottom() - 1, 1)].into_iter().any(|(edge, outwards)| {
        let meets_ink =
            |x: &i32| (2..=depth).any(|far| ink_at(image, drawing, Point::new(*x, edge + outwards * far)) > strong);
        2 * (x..x + width).filter(meets_ink).count() as i32 > width
    })
}
