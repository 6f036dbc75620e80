//! The speckle that JPEG leaves around sharp edges: noticing it, and smoothing it away.

use crate::Line;
use crate::colour::brightness;
use lea_core::{Image, Rect};

const CELL: usize = 4;
const RADIUS: usize = 2;
/// Ringing stays within about this share of the nearby edge's contrast.
const RINGING_SHARE: u8 = 8;
const LEAST_TOLERANCE: u8 = 4;

/// Whether the background around the text is speckled.
pub(crate) fn is_lossy(image: &Image, lines: &[Line]) -> bool {
    let is_speckled = |line: &&Line| {
        let rows = [line.bounds.y - 2, line.bounds.bottom() + 1].map(|y| Rect { y, height: 1, ..line.bounds });
        let pairs = rows.into_iter().flat_map(|row| image.rows(row)).flat_map(|row| row.windows(2));
        let specks = pairs.filter(|pair| (1..=20).contains(&brightness(pair[0]).abs_diff(brightness(pair[1]))));
        specks.count() as i32 * 2 >= line.bounds.width
    };
    lines.iter().filter(is_speckled).count() * 4 > lines.len()
}

/// Each pixel takes the mean brightness of those around it that differ from it by no more than ringing could.
/// A faint frame far from any text is therefore left alone.
pub(crate) fn without_ringing(image: &Image) -> Image {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let grey: Vec<u8> = image.rows(image.bounds()).flatten().map(|pixel| brightness(*pixel)).collect();
    let (ranges, columns) = (local_ranges(&grey, width), width / CELL);
    let mut smooth = image.clone();
    for y in RADIUS..(height / CELL * CELL).saturating_sub(RADIUS) {
        let (row, ranges) = (smooth.row_mut(y as i32), &ranges[y / CELL * columns..][..columns]);
        for column in (1..columns.saturating_sub(1)).filter(|column| ranges[*column] > LEAST_TOLERANCE) {
            let (x, tolerance) = (column * CELL, (ranges[column] / RINGING_SHARE).max(LEAST_TOLERANCE));
            let at = |x: usize, y: usize| -> [u8; CELL] { std::array::from_fn(|lane| grey[y * width + x + lane]) };
            let (own, mut sums, mut counts) = (at(x, y), [0i32; CELL], [0i32; CELL]);
            for others in (y - RADIUS..=y + RADIUS).flat_map(|y| (x - RADIUS..=x + RADIUS).map(move |x| at(x, y))) {
                for lane in 0..CELL {
                    let is_alike = i32::from(others[lane].abs_diff(own[lane]) <= tolerance);
                    (sums[lane], counts[lane]) =
                        (sums[lane] + i32::from(others[lane]) * is_alike, counts[lane] + is_alike);
                }
            }
            for lane in 0..CELL {
                let change = (sums[lane] + counts[lane] / 2) / counts[lane] - i32::from(own[lane]);
                row[x + lane] = row[x + lane].map(|shade| shade.saturating_add_signed(change as i8));
            }
        }
    }
    smooth
}

/// For each cell, the spread of brightness in it and the eight around it.
fn local_ranges(grey: &[u8], width: usize) -> Vec<u8> {
    let (columns, rows) = (width / CELL, grey.len() / width.max(1) / CELL);
    let mut extremes = vec![(u8::MAX, 0); columns * rows];
    for (y, row) in grey.chunks_exact(width.max(1)).take(rows * CELL).enumerate() {
        for (extreme, cell) in extremes[y / CELL * columns..].iter_mut().zip(row.as_chunks::<CELL>().0) {
            *extreme = cell.iter().fold(*extreme, |(low, high), shade| (low.min(*shade), high.max(*shade)));
        }
    }
    let range = |index: usize| {
        let (x, y) = (index % columns, index / columns);
        let around = (y.saturating_sub(1)..rows.min(y + 2))
            .flat_map(|y| &extremes[y * columns..][x.saturating_sub(1)..columns.min(x + 2)]);
        let (low, high) = around.fold((u8::MAX, 0), |(low, high), cell| (low.min(cell.0), high.max(cell.1)));
        high - low
    };
    (0..extremes.len()).map(range).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speckle_goes_while_edges_and_faint_frames_stay() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut clean = Image::filled(80, 40, [200; 3]);
        clean.fill(Rect::new(10, 10, 3, 20), [0; 3]);
        clean.fill(Rect::new(50, 10, 1, 20), [185; 3]);
        assert_eq!(without_ringing(&clean), clean);
        let mut speckled = clean.clone();
        (12..28).for_each(|y| speckled.row_mut(y)[14] = [random.u8(185..215); 3]);
        assert!(without_ringing(&speckled).rows(Rect::new(14, 12, 1, 16)).all(|row| row[0][0].abs_diff(200) <= 3));
        for (width, height) in [(0, 0), (1, 9), (9, 1), (7, 7), (13, 9)] {
            let noise = Image::from_rgb(width, height, (0..width * height * 3).map(|_| random.u8(..)).collect());
            assert_eq!(without_ringing(&noise).bounds(), noise.bounds());
        }
    }
}
