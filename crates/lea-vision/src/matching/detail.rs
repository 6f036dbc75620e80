//! Tells an icon that was drawn again from its sibling, which is the same but for one mark.

use crate::colour::{background, colour_distance};
use crate::resize::resized;
use lea_core::{Image, Rect};

const MARGIN: i32 = 2;
/// Both drawings are compared on this many cells a side.
const GRID: usize = 20;
/// Of full ink, on average over a patch of 3 × 3 cells.
const SLIGHT: f32 = 0.28;
const GLARING: f32 = 0.5;
/// How many times the usual difference a detail stands out by.
const CONCENTRATION: f32 = 4.5;

/// `bounds` is the drawing's box in `image`, and `taught` has a margin of two pixels.
pub(crate) fn differs_in_a_detail(image: &Image, bounds: Rect, taught: &Image) -> bool {
    let (Some(now), Some(then)) = (ink(image, bounds), ink(taught, taught.bounds().grown(-MARGIN))) else {
        return true;
    };
    let patch = |corner: usize| (0..9).map(move |cell| corner + cell / 3 * GRID + cell % 3);
    let corners = (0..GRID * GRID).filter(|corner| corner % GRID < GRID - 2 && corner / GRID < GRID - 2);
    let inked = corners.filter(|corner| patch(*corner).map(|cell| now[cell].max(then[cell])).sum::<f32>() > 1.5);
    let mut differences: Vec<f32> =
        inked.map(|corner| patch(corner).map(|cell| (now[cell] - then[cell]).abs()).sum::<f32>() / 9.0).collect();
    differences.sort_by(f32::total_cmp);
    let (Some(usual), Some(worst)) = (differences.get(differences.len() / 2), differences.last()) else { return true };
    *worst > GLARING.min(usual * CONCENTRATION).max(SLIGHT)
}

/// From 0 to 1, cell by cell.
fn ink(image: &Image, bounds: Rect) -> Option<Vec<f32>> {
    let (drawing, ground) = (image.crop(bounds), background(image, Rect { y: bounds.y - MARGIN, height: 1, ..bounds }));
    let grid = resized(&drawing, GRID as f32 / drawing.width() as f32, GRID as f32 / drawing.height() as f32);
    let levels: Vec<f32> =
        grid.rows(grid.bounds()).flatten().map(|pixel| colour_distance(*pixel, ground).into()).collect();
    let strongest = levels.iter().copied().fold(1.0, f32::max);
    (levels.len() == GRID * GRID).then(|| levels.iter().map(|level| level / strongest).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A page with a plus or a minus on it.
    fn page(has_plus: bool) -> Image {
        let mut icon = Image::filled(20, 24, [250; 3]);
        icon.fill(icon.bounds().grown(-2), [30; 3]);
        icon.fill(icon.bounds().grown(-4), [250; 3]);
        icon.fill(Rect::new(6, 12, 8, 2), [30; 3]);
        icon.fill(Rect::new(9, 9, if has_plus { 2 } else { 0 }, 8), [30; 3]);
        icon
    }

    #[test]
    fn a_mark_that_changed_shows_at_any_zoom_and_the_zoom_itself_does_not() {
        for zoom in [1.0, 1.5, 2.0] {
            let differs = |has_plus| {
                let today = resized(&page(has_plus), zoom, zoom);
                differs_in_a_detail(&today, page(true).bounds().grown(-2).zoomed(zoom), &page(true))
            };
            assert!(differs(false) && !differs(true), "{zoom}");
        }
    }
}
