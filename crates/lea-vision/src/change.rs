//! Where two pictures of one window differ.

use crate::colour::{brightness, colour_distance};
use crate::groups::Groups;
use lea_core::{Band, Image, Rect, Rgb};

const TILE: usize = Band::ROWS;
/// Smaller differences are dithering or compression noise.
const NOISE: u8 = 6;
/// The least spread of brightness in which a drawing shows.
const FAINTEST_DRAWING: f32 = 6.0;

/// A tight box around each cluster of changed pixels. Pictures of different sizes differ everywhere.
pub fn changed_areas(before: &Image, after: &Image) -> Vec<Rect> {
    if before.bounds() != after.bounds() {
        return vec![after.bounds()];
    }
    let columns = (after.width() as usize).div_ceil(TILE);
    let mut tiles: Vec<Option<Rect>> = vec![None; columns * (after.height() as usize).div_ceil(TILE)];
    for y in rows_to_compare(before, after) {
        let pieces = before.row(y).chunks(TILE).zip(after.row(y).chunks(TILE));
        for ((x, (old, new)), tile) in (0..).step_by(TILE).zip(pieces).zip(&mut tiles[y as usize / TILE * columns..]) {
            if differ(old, new) {
                grow(tile, old, new, x, y);
            }
        }
    }
    let mut clusters = Groups::of(tiles.len());
    for (index, area) in tiles.iter().enumerate().filter_map(|(index, area)| Some((index, (*area)?))) {
        for next in [index + 1, index + columns - 1, index + columns, index + columns + 1] {
            if tiles.get(next).copied().flatten().is_some_and(|other| other.gap(area) <= 5.0) {
                clusters.join(index, next);
            }
        }
    }
    let mut areas = vec![None; tiles.len()];
    for (index, area) in tiles.iter().enumerate().filter_map(|(index, area)| Some((index, (*area)?))) {
        let whole: &mut Option<Rect> = &mut areas[clusters.root(index)];
        *whole = Some(whole.map_or(area, |whole| whole.union(area)));
    }
    areas.into_iter().flatten().collect()
}

/// Where a band's first and last rows changed all along, as under a veil, those between add nothing.
fn rows_to_compare<'a>(before: &'a Image, after: &'a Image) -> impl Iterator<Item = i32> + 'a {
    let is_all_changed = |y: i32| {
        let mut pieces = before.row(y).chunks(TILE).zip(after.row(y).chunks(TILE));
        pieces.all(|(old, new)| [0, old.len() - 1].iter().all(|x| colour_distance(old[*x], new[*x]) > NOISE))
    };
    let band = move |top: i32| {
        let bottom = (top + TILE as i32).min(after.height()) - 1;
        (top..=bottom).step_by(if is_all_changed(top) && is_all_changed(bottom) {
            (bottom - top).max(1) as usize
        } else {
            1
        })
    };
    let is_shared = |top: &i32| before.bands()[*top as usize / TILE].is(&after.bands()[*top as usize / TILE]);
    (0..after.height())
        .step_by(TILE)
        .filter(move |top| !is_shared(top))
        .flat_map(band)
        .filter(|y| before.row(*y) != after.row(*y))
}

/// Written so that the compiler makes vector instructions of it.
#[inline]
fn differ(old: &[Rgb], new: &[Rgb]) -> bool {
    let largest = |old: &[u8], new: &[u8]| old.iter().zip(new).fold(0, |most, (a, b)| most.max(a.abs_diff(*b)));
    let (old, new) = (old.as_flattened(), new.as_flattened());
    match (old.first_chunk::<{ TILE * 3 }>(), new.first_chunk::<{ TILE * 3 }>()) {
        (Some(old), Some(new)) => largest(old, new) > NOISE,
        _ => largest(old, new) > NOISE,
    }
}

/// Extends a tile's box over the pixels that changed in one of its rows, which starts at `x`.
#[inline]
fn grow(tile: &mut Option<Rect>, old: &[Rgb], new: &[Rgb], x: i32, y: i32) {
    if let Some(area) = tile.as_mut().filter(|area| area.width == old.len() as i32) {
        area.height = y + 1 - area.y;
        return;
    }
    let has_changed = |index: &usize| colour_distance(old[*index], new[*index]) > NOISE;
    if let Some((first, last)) = (0..old.len()).find(has_changed).zip((0..old.len()).rfind(has_changed)) {
        let span = Rect::from_edges(x + first as i32, y, x + last as i32 + 1, y + 1);
        *tile = Some(tile.map_or(span, |area| area.union(span)));
    }
}

/// Whether `area` has the same drawing in both pictures, in whatever colours, as a caption that turns grey does.
pub fn is_same_drawing(before: &Image, after: &Image, area: Rect) -> bool {
    if before.bounds() != after.bounds() {
        return false;
    }
    let [old, new] = [before, after].map(|image| {
        let shades: Vec<f32> = image.rows(area).flatten().map(|pixel| f32::from(brightness(*pixel))).collect();
        let mean = shades.iter().sum::<f32>() / shades.len().max(1) as f32;
        shades.into_iter().map(|shade| shade - mean).collect::<Vec<_>>()
    });
    let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let (spreads, least) = ([product(&old, &old), product(&new, &new)], old.len() as f32 * FAINTEST_DRAWING.powi(2));
    spreads.iter().all(|spread| *spread > least) && product(&old, &new).abs() >= (spreads[0] * spreads[1]).sqrt() * 0.8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_painted_box_is_found_exactly() {
        let mut random = fastrand::Rng::with_seed(2);
        let before = Image::filled(150, 90, [240; 3]);
        assert_eq!(changed_areas(&before, &before), []);
        assert_eq!(changed_areas(&before, &Image::filled(150, 90, [120; 3])), [before.bounds()]);
        for _ in 0..200 {
            let painted = Rect::new(random.i32(0..100), random.i32(0..60), random.i32(1..50), random.i32(1..30));
            let mut after = before.clone();
            after.fill(painted, [0, 240, 240]);
            assert_eq!(changed_areas(&before, &after), [painted]);
        }
    }
}
