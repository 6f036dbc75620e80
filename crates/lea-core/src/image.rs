//! A picture in memory.

use crate::{Point, Rect};
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use twox_hash::XxHash3_64;

pub type Rgb = [u8; 3];

/// Rows of RGB pixels, top to bottom. They lie in bands, which pictures share for as long as they are the same: most of
/// a window is as it was a moment ago, and need be neither stored nor compared again.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    width: i32,
    height: i32,
    bands: Vec<Band>,
}

/// [`Band::ROWS`] rows of a picture without padding, or fewer at its end.
#[derive(Clone)]
pub struct Band(Arc<Pixels>);

#[derive(Clone)]
struct Pixels {
    bytes: Vec<u8>,
    hash: OnceLock<u64>,
}

impl Band {
    pub const ROWS: usize = 16;

    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Arc::new(Pixels { bytes, hash: OnceLock::new() }))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    pub fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| XxHash3_64::oneshot(self.bytes()))
    }

    /// Whether the two are one in memory, which proves them equal at no cost.
    pub fn is(&self, other: &Band) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Band {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.bytes() == other.bytes()
    }
}

impl Eq for Band {}

impl Image {
    /// # Panics
    /// When `bytes` does not hold three bytes for each pixel.
    pub fn from_rgb(width: i32, height: i32, bytes: Vec<u8>) -> Self {
        assert!(width >= 0 && height >= 0 && bytes.len() == width as usize * height as usize * 3);
        let length = width as usize * 3;
        Self::by_bands(width, height, |rows| bytes[rows.start * length..rows.end * length].to_vec())
    }

    /// # Panics
    /// When they do not make a picture of that size.
    pub fn from_bands(width: i32, height: i32, bands: Vec<Band>) -> Self {
        let lengths = band_rows(height).map(|rows| rows.len() * width as usize * 3);
        assert!(width >= 0 && height >= 0 && bands.iter().map(|band| band.bytes().len()).eq(lengths));
        Self { width, height, bands }
    }

    fn by_bands(width: i32, height: i32, bytes: impl Fn(Range<usize>) -> Vec<u8>) -> Self {
        Self::from_bands(width, height, band_rows(height).map(|rows| Band::new(bytes(rows))).collect())
    }

    pub fn filled(width: i32, height: i32, colour: Rgb) -> Self {
        Self::by_bands(width, height, |rows| colour.repeat(rows.len() * width.max(0) as usize))
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    pub fn bands(&self) -> &[Band] {
        &self.bands
    }

    /// A copy of all its rows, end to end.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.bands.iter().map(Band::bytes).collect::<Vec<_>>().concat()
    }

    /// The same for equal pictures, and all but surely different otherwise.
    pub fn fingerprint(&self) -> u64 {
        let hashes: Vec<u8> = self.bands.iter().flat_map(|band| band.hash().to_le_bytes()).collect();
        XxHash3_64::oneshot_with_seed(self.width as u64, &hashes)
    }

    #[inline]
    pub fn row(&self, y: i32) -> &[Rgb] {
        let (y, length) = (y as usize, self.width as usize * 3);
        self.bands[y / Band::ROWS].bytes()[y % Band::ROWS * length..][..length].as_chunks().0
    }

    #[inline]
    pub fn row_mut(&mut self, y: i32) -> &mut [Rgb] {
        let (y, length) = (y as usize, self.width as usize * 3);
        let pixels = Arc::make_mut(&mut self.bands[y / Band::ROWS].0);
        pixels.hash.take();
        pixels.bytes[y % Band::ROWS * length..][..length].as_chunks_mut().0
    }

    #[inline]
    pub fn pixel(&self, x: i32, y: i32) -> Rgb {
        self.row(y)[x as usize]
    }

    /// The rows of the part of `area` that lies inside the picture.
    pub fn rows(&self, area: Rect) -> impl Iterator<Item = &[Rgb]> {
        let area = area.intersection(self.bounds());
        let rows = if area.is_empty() { 0..0 } else { area.y..area.bottom() };
        rows.map(move |y| &self.row(y)[area.x as usize..area.right() as usize])
    }

    /// The part of `area` that lies inside the picture.
    pub fn crop(&self, area: Rect) -> Image {
        let area = area.intersection(self.bounds());
        Self::by_bands(area.width, area.height, |rows| {
            let part = Rect { y: area.y + rows.start as i32, height: rows.len() as i32, ..area };
            let mut bytes = Vec::with_capacity(part.area() as usize * 3);
            self.rows(part).for_each(|row| bytes.extend_from_slice(row.as_flattened()));
            bytes
        })
    }

    pub fn fill(&mut self, area: Rect, colour: Rgb) {
        let area = area.intersection(self.bounds());
        if area.is_empty() {
            return;
        }
        for y in area.y..area.bottom() {
            self.row_mut(y)[area.x as usize..area.right() as usize].fill(colour);
        }
    }

    pub fn paste(&mut self, other: &Image, at: Point) {
        let area = other.bounds().moved(at).intersection(self.bounds());
        for (y, row) in (area.y..).zip(other.rows(area.moved(-at))) {
            self.row_mut(y)[area.x as usize..area.right() as usize].copy_from_slice(row);
        }
    }
}

fn band_rows(height: i32) -> impl Iterator<Item = Range<usize>> {
    let height = height.max(0) as usize;
    (0..height).step_by(Band::ROWS).map(move |top| top..height.min(top + Band::ROWS))
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({}×{})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_changed_alone_and_its_fingerprint_follows_its_pixels() {
        let mut random = fastrand::Rng::with_seed(21);
        for _ in 0..100 {
            let (width, height) = (random.i32(1..20), random.i32(1..70));
            let bytes: Vec<u8> = (0..width * height * 3).map(|_| random.u8(..255)).collect();
            let first = Image::from_rgb(width, height, bytes.clone());
            let (fingerprint, mut second) = (first.fingerprint(), first.clone());
            let spot = Rect::new(random.i32(0..width), random.i32(0..height), 3, 20);
            second.fill(spot, [255; 3]);
            assert!(first.to_rgb() == bytes && second != first && second.fingerprint() != fingerprint);
            second.paste(&first.crop(spot), spot.origin());
            assert!(second == first && second.fingerprint() == fingerprint);
        }
    }
}
