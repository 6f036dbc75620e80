//! The fine test: the exact score of one place, abandoned once the rows seen so far rule it out.

use super::grey::Grey;
use crate::kernel::Kernel;

/// A picture with less contrast is plain, and would match any plain area.
const LEAST_CONTRAST: u8 = 18;
/// What a row costs besides its pixels, counted in pixels.
const ROW_EFFORT: usize = 64;
/// Rows between two attempts to rule out a place.
const ROWS_AT_ONCE: usize = 4;
/// Lets a perfect copy reach a threshold of 1.
const ROUNDING: f64 = 1e-9;

pub struct Needle<'a> {
    picture: &'a Grey,
    /// The busiest first, since they rule out a place soonest.
    rows: Vec<Row>,
    variation: f64,
}

/// A row, with figures over it and all the rows before it.
struct Row {
    y: usize,
    pixels: f64,
    sum: f64,
    /// The sum of squared differences from the mean, times the number of pixels.
    spread: f64,
}

impl<'a> Needle<'a> {
    /// `None` for a plain picture.
    pub fn new(picture: &'a Grey) -> Option<Self> {
        if picture.levels().iter().max()? - picture.levels().iter().min()? < LEAST_CONTRAST {
            return None;
        }
        let (mean, kernel) = (picture.mean(), Kernel::best());
        let own_sums = |y| kernel.sums(picture.from(0, y), picture.from(0, y), picture.width);
        let mut order: Vec<_> = (0..picture.height).map(|y| (y, own_sums(y))).collect();
        order.sort_by_key(|(_, sums)| (2.0 * mean * f64::from(sums.values) - f64::from(sums.squares)) as i64);
        let (mut rows, mut pixels, mut sum, mut squares) = (Vec::new(), 0.0, 0.0, 0.0);
        for (y, sums) in order {
            pixels += picture.width as f64;
            sum += f64::from(sums.values);
            squares += f64::from(sums.squares);
            rows.push(Row { y, pixels, sum, spread: pixels * squares - sum * sum });
        }
        Some(Self { picture, rows, variation: squares - sum * mean })
    }

    /// The correlation with the place whose corner is at `x`, `y`, if it reaches `threshold`.
    pub fn score(&self, screen: &Grey, x: usize, y: usize, threshold: f32, effort: &mut usize) -> Option<f32> {
        // The square of a score is the share of the picture's variation that the best gain and offset explain. What
        // they leave unexplained in some of the rows can only grow with the others.
        let allowed = (1.0 - f64::from(threshold.max(0.0)).powi(2) + ROUNDING) * self.variation;
        let (kernel, width) = (Kernel::best(), self.picture.width);
        let [mut sum, mut squares, mut products] = [0i64; 3];
        let (mut explained, mut whole) = (0.0, 1.0);
        for rows in self.rows.chunks(ROWS_AT_ONCE) {
            for row in rows {
                let sums = kernel.sums(screen.from(x, y + row.y), self.picture.from(0, row.y), width);
                sum += i64::from(sums.values);
                squares += i64::from(sums.squares);
                products += i64::from(sums.products);
            }
            *effort += rows.len() * (width + ROW_EFFORT);
            let (row, sum, squares, products) = (rows.last()?, sum as f64, squares as f64, products as f64);
            let spread = (row.pixels * squares - sum * sum).max(1.0);
            (explained, whole) = ((row.pixels * products - sum * row.sum).max(0.0).powi(2), spread * row.spread);
            if whole - explained > allowed * row.pixels * spread {
                return None;
            }
        }
        Some((explained / whole).sqrt() as f32)
    }
}
