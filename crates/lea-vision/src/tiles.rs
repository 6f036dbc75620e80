//! A picture's hashes, tile by tile. A tile spans the whole width, so that no line of text is cut in two.

use lea_core::{Band, Image, Rect};
use std::ops::Range;
use twox_hash::XxHash3_64;

const ROWS: i32 = Band::ROWS as i32;

#[derive(Clone, PartialEq)]
pub(crate) struct Tiles {
    size: Rect,
    hashes: Vec<u64>,
}

impl Tiles {
    pub fn of(image: &Image) -> Self {
        Self { size: image.bounds(), hashes: image.bands().iter().map(Band::hash).collect() }
    }

    /// The stretches of rows that differ. `None` for a picture of another size.
    pub fn changed_rows(&self, earlier: &Tiles) -> Option<Vec<Range<i32>>> {
        let pairs = (0..).zip(self.hashes.iter().zip(&earlier.hashes));
        let changed = pairs.filter(|(_, (new, old))| new != old).map(|(tile, _)| tile * ROWS..(tile + 1) * ROWS);
        (self.size == earlier.size).then(|| merged(changed, 0))
    }
}

/// Joins the ranges, which come in order, that are at most `gap` apart.
pub(crate) fn merged(ranges: impl Iterator<Item = Range<i32>>, gap: i32) -> Vec<Range<i32>> {
    let mut merged: Vec<Range<i32>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start - last.end <= gap => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

/// A hash of the pixels in `area`.
pub(crate) fn hash_of(image: &Image, area: Rect) -> u64 {
    XxHash3_64::oneshot(&image.crop(area).to_rgb())
}
