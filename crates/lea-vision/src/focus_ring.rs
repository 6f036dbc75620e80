//! Wipes the dotted rectangle that marks the focus. Its dots would otherwise join the text inside it.

use crate::colour::{STRETCH, colour_distance};
use crate::tiles::Tiles;
use lea_core::{Image, Rect, Rgb};
use std::borrow::Cow;

const DOT_CONTRAST: u8 = 12;
const LONGEST_DASH: i32 = 4;
const FEWEST_DASHES: usize = 6;
/// How far a rounded corner can put a side from the end of the top edge.
const CORNER: i32 = 5;
/// Past this many dotted lines, the picture is a texture.
const MAX_EDGES: usize = 400;

/// Finds rings in one picture after another, and looks again only at the rows that have changed.
#[derive(Default)]
pub(crate) struct FocusRings {
    last: Option<Tiles>,
    /// The dotted stretches of each row.
    rows: Vec<Vec<Rect>>,
}

impl FocusRings {
    pub fn wiped<'i>(&mut self, image: &'i Image) -> Cow<'i, Image> {
        let (tiles, height) = (Tiles::of(image), image.height());
        let changed = self.last.as_ref().and_then(|last| tiles.changed_rows(last));
        if changed.is_none() {
            self.rows = vec![Vec::new(); height as usize];
        }
        for rows in changed.unwrap_or_else(|| std::iter::once(0..height).collect()) {
            for y in (rows.start - 1).max(1)..(rows.end + 1).min(height - 1) {
                self.rows[y as usize] = dotted_runs(image, y);
            }
        }
        self.last = Some(tiles);
        wiped(image, self.rows.iter().flatten().copied())
    }
}

pub(crate) fn without_focus_rings(image: &Image) -> Cow<'_, Image> {
    wiped(image, (1..image.height() - 1).flat_map(|y| dotted_runs(image, y)))
}

fn wiped(image: &Image, edges: impl Iterator<Item = Rect>) -> Cow<'_, Image> {
    let edges: Vec<Rect> = edges.take(MAX_EDGES).collect();

    let mut clean = Cow::Borrowed(image);
    for top in edges.iter().filter(|_| edges.len() < MAX_EDGES) {
        let faces = |bottom: &&Rect| {
            (10..=90).contains(&(bottom.y - top.y))
                && (bottom.x - top.x).abs() <= 4
                && (bottom.right() - top.right()).abs() <= 4
        };
        let Some(inner) = edges.iter().find(faces).map(|bottom| top.union(*bottom)) else { continue };
        let (Some(left), Some(right)) =
            (side(image, inner, inner.x - CORNER), side(image, inner, inner.right() - CORNER))
        else {
            continue;
        };
        wipe(clean.to_mut(), Rect::from_edges(left, inner.y, right + 1, inner.bottom()));
    }
    clean
}

/// Stretches of row `y` where short dashes, one pixel thick, follow each other closely.
fn dotted_runs(image: &Image, y: i32) -> Vec<Rect> {
    let (above, row, below) = (image.row(y - 1), image.row(y), image.row(y + 1));
    if row == above || row == below {
        return Vec::new();
    }
    let is_dot = |x: &usize| {
        row[*x] != above[*x]
            && colour_distance(row[*x], above[*x]).min(colour_distance(row[*x], below[*x])) > DOT_CONTRAST
    };
    let mut dots: Vec<i32> = Vec::new();
    for from in (0..row.len()).step_by(STRETCH) {
        let [own, above] = [row, above].map(|row| row[from..].as_flattened().first_chunk::<{ STRETCH * 3 }>());
        if own.is_none() || own != above {
            dots.extend((from..row.len().min(from + STRETCH)).filter(is_dot).map(|x| x as i32));
        }
    }
    // Smoothed dashes run into each other, so it is their rise and fall that counts.
    let is_dashed = |run: &&[i32]| {
        // The corners are left out: a frame may curve close by.
        let span = (run[0] + 4) as usize..(run[run.len() - 1] - 3).max(run[0] + 4) as usize;
        if span.len() < FEWEST_DASHES * 2 {
            return false;
        }
        let steps = |row: &[Rgb]| {
            row[span.clone()].windows(2).filter(|pair| colour_distance(pair[0], pair[1]) > DOT_CONTRAST).count()
        };
        // Text rises and falls too, but so do the rows next to it.
        let stands_alone = || steps(above).min(steps(below)) <= 2 && steps(above).max(steps(below)) * 3 <= steps(row);
        run.len() * 3 >= span.len() && steps(row) >= (FEWEST_DASHES * 2).max(span.len() / 3) && stands_alone()
    };
    let runs = dots.chunk_by(|a, b| b - a <= LONGEST_DASH).filter(is_dashed);
    runs.map(|run| Rect::from_edges(run[0], y, run[run.len() - 1] + 1, y + 1)).collect()
}

/// The column, from `first` on, that is dotted along the height of `ring`.
fn side(image: &Image, ring: Rect, first: i32) -> Option<i32> {
    let dots = |x: i32| {
        let stands_out = |y: &i32| {
            [x - 1, x + 1]
                .iter()
                .all(|beside| colour_distance(image.pixel(x, *y), image.pixel(*beside, *y)) > DOT_CONTRAST)
        };
        (ring.y..ring.bottom()).filter(stands_out).count() as i32
    };
    let steps = |x: i32| {
        (ring.y + 1..ring.bottom())
            .filter(|y| colour_distance(image.pixel(x, *y), image.pixel(x, y - 1)) > DOT_CONTRAST)
            .count() as i32
    };
    (first.max(1)..(first + CORNER * 2).min(image.width() - 1))
        .filter(|x| dots(*x) * 3 >= ring.height && steps(*x) * 3 >= ring.height)
        .max_by_key(|x| dots(*x).min(steps(*x)))
}

fn wipe(image: &mut Image, ring: Rect) {
    if ring.width < 8 {
        return;
    }
    let mut copy =
        |x: i32, y: i32, from_x: i32, from_y: i32| image.row_mut(y)[x as usize] = image.pixel(from_x, from_y);
    let (left, top, right, bottom) = (ring.x, ring.y, ring.right() - 1, ring.bottom() - 1);
    for (x, y, inward_x, inward_y) in
        [(left, top, 1, 1), (right, top, -1, 1), (left, bottom, 1, -1), (right, bottom, -1, -1)]
    {
        for (across, down) in [(1, 1), (2, 1), (1, 2)] {
            copy(x + inward_x * across, y + inward_y * down, x + inward_x * 3, y + inward_y);
        }
    }
    for x in left..=right {
        copy(x, top, x.clamp(left + 1, right - 1), top + 1);
        copy(x, bottom, x.clamp(left + 1, right - 1), bottom - 1);
    }
    for y in top..=bottom {
        copy(left, y, left + 1, y);
        copy(right, y, right - 1, y);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dotted_ring_goes_and_what_it_holds_stays() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..50 {
            let mut plain = Image::filled(160, 80, [240; 3]);
            let ring = Rect::new(random.i32(3..30), random.i32(3..20), random.i32(40..120), random.i32(16..50));
            plain.fill(ring.grown(-5), [30; 3]);
            let (mut ringed, dash) = (plain.clone(), random.i32(1..=2));
            for (x, y) in (ring.x..ring.right()).flat_map(|x| (ring.y..ring.bottom()).map(move |y| (x, y))) {
                if !ring.grown(-1).contains(lea_core::Point::new(x, y)) && (x + y) / dash % 2 == 0 {
                    ringed.row_mut(y)[x as usize] = [120; 3];
                }
            }
            assert!(*without_focus_rings(&ringed) == plain, "{ring:?} {dash}");
        }
    }
}
