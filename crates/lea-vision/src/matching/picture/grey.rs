//! The brightness of a picture, or of a band of its rows, laid out for the kernels.

use crate::kernel::{Kernel, LANES, PLACES};
use lea_core::{Band, Image};
use std::ops::Range;

pub struct Grey {
    pub width: usize,
    pub height: usize,
    /// The picture's row that comes first.
    top: usize,
    /// Row after row, then padding, since kernels read whole vectors.
    levels: Vec<u8>,
}

impl Grey {
    pub fn of(image: &Image) -> Self {
        let mut grey = Self::empty(image);
        grey.slide(image, 0..image.height() as usize);
        grey
    }

    pub fn empty(image: &Image) -> Self {
        Self { width: image.width() as usize, height: 0, top: 0, levels: Vec::new() }
    }

    /// Moves down to `rows` of the image, which begin within those it holds or right after, and converts the new ones.
    pub fn slide(&mut self, image: &Image, rows: Range<usize>) {
        let kept = (rows.start - self.top) * self.width..self.area();
        self.levels.copy_within(kept.clone(), 0);
        (self.top, self.height) = (rows.start, rows.len());
        let area = self.area();
        self.levels.resize(area + PLACES + LANES, 0);
        let (mut y, mut rest) = (self.top + kept.len() / self.width.max(1), &mut self.levels[kept.len()..area]);
        while !rest.is_empty() {
            let pixels = &image.bands()[y / Band::ROWS].bytes().as_chunks().0[y % Band::ROWS * self.width..];
            let (levels, later) = rest.split_at_mut(pixels.len().min(rest.len()));
            Kernel::best().brightness(&pixels[..levels.len()], levels);
            (y, rest) = ((y + 1).next_multiple_of(Band::ROWS), later);
        }
    }

    pub fn area(&self) -> usize {
        self.width * self.height
    }

    pub fn levels(&self) -> &[u8] {
        &self.levels[..self.area()]
    }

    /// Everything from one pixel on, padding included.
    pub fn from(&self, x: usize, y: usize) -> &[u8] {
        &self.levels[(y - self.top) * self.width + x..]
    }

    pub fn mean(&self) -> f64 {
        self.levels().iter().map(|level| u64::from(*level)).sum::<u64>() as f64 / self.area() as f64
    }
}
