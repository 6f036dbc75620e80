//! What the network sees of a picture, as `features` in `training/detector/model.py` computes it.

use super::planes::{Keys, Place, chain};
use crate::tiles::Tiles;
use lea_core::{Image, Rgb};
use std::array::from_fn;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;
use twox_hash::XxHash3_64;

/// The side of a block, in pixels.
pub const BLOCK: usize = 4;
const PIXELS: usize = BLOCK * BLOCK;
/// For each block: its steps in brightness across, those down, and its mean colour.
pub const FEATURES: usize = 2 * PIXELS + 4;

/// By the step plus 255. The square root lets the faintest frame weigh nearly as much as black text.
static STEPS: LazyLock<[f32; 512]> = LazyLock::new(|| {
    from_fn(|index| {
        let step = index as f32 - 255.0;
        (step.abs() / 255.0).sqrt().copysign(step)
    })
});

/// Each pixel is the mean of `factor` by `factor`.
pub fn shrunk(image: &Image, factor: i32) -> Cow<'_, Image> {
    if factor == 1 {
        return Cow::Borrowed(image);
    }
    let (width, height, count) = (image.width() / factor, image.height() / factor, (factor * factor) as u32);
    let mut bytes = Vec::with_capacity((width * height * 3) as usize);
    for y in 0..height {
        let mut sums = vec![[0; 3]; width as usize];
        for row in (0..factor).map(|down| image.row(y * factor + down)) {
            sums.iter_mut().zip(row.chunks_exact(factor as usize)).for_each(|(sum, pixels)| add(sum, pixels));
        }
        bytes.extend(sums.as_flattened().iter().map(|sum| ((sum + count / 2) / count) as u8));
    }
    Cow::Owned(Image::from_rgb(width, height, bytes))
}

fn add(sum: &mut [u32; 3], pixels: &[Rgb]) {
    for pixel in pixels {
        (0..3).for_each(|channel| sum[channel] += u32::from(pixel[channel]));
    }
}

/// As Pillow computes it.
fn grey([red, green, blue]: Rgb) -> u8 {
    ((u32::from(red) * 19595 + u32::from(green) * 38470 + u32::from(blue) * 7471 + 0x8000) >> 16) as u8
}

/// A hash for each block, of its pixels and of those just above it and to its left.
#[derive(Default)]
pub struct Blocks {
    keys: Keys,
    last: Option<Tiles>,
}

impl Blocks {
    pub fn update(&mut self, image: &Image, rows: usize, columns: usize) -> &Keys {
        let tiles = Tiles::of(image);
        let changed = self.last.as_ref().and_then(|last| tiles.changed_rows(last));
        self.last = Some(tiles);
        self.keys.begin(rows, columns);
        let within = |y: i32| y.clamp(0, image.height() - 1);
        let hashes_of = |y: i32| -> Vec<u64> {
            let row = image.row(within(y));
            let mut pixels = [&row[..1], row].concat();
            pixels.resize(columns * BLOCK + 1, row[row.len() - 1]);
            let hash = |column: usize| XxHash3_64::oneshot(pixels[column * BLOCK..][..BLOCK + 1].as_flattened());
            (0..columns).map(hash).collect()
        };
        // The hashes of the row just above, if its blocks were done.
        let mut above = None;
        for (row, top) in (0..rows).zip((0..).step_by(BLOCK)) {
            let touches = |stretch: &Range<i32>| stretch.contains(&within(top - 1)) || stretch.contains(&within(top));
            if changed.as_ref().is_some_and(|changed| !changed.iter().any(touches)) {
                above = None;
                continue;
            }
            let hashes = above.get_or_insert_with(|| hashes_of(top - 1));
            let mut keys: Vec<u64> = hashes.iter().map(|above| chain(1, *above)).collect();
            for y in top..top + BLOCK as i32 {
                if image.row(within(y)) != image.row(within(y - 1)) {
                    *hashes = hashes_of(y);
                }
                keys.iter_mut().zip(&*hashes).for_each(|(key, hash)| *key = chain(*key, *hash));
            }
            self.keys.set(row, 0, keys.into_iter());
        }
        &self.keys
    }
}

/// Past the picture's edges, its last pixels repeat.
pub fn of_block(image: &Image, (row, column): Place) -> [f32; FEATURES] {
    let at = |block: isize, length: i32| -> [usize; BLOCK + 1] {
        from_fn(|index| (block * BLOCK as isize + index as isize - 1).clamp(0, length as isize - 1) as usize)
    };
    let (columns, steps) = (at(column, image.width()), &*STEPS);
    let (mut greys, mut sum) = ([[0; BLOCK + 1]; BLOCK + 1], [0; 3]);
    for (down, y) in at(row, image.height()).into_iter().enumerate() {
        let row = image.row(y as i32);
        for (across, x) in columns.into_iter().enumerate() {
            greys[down][across] = grey(row[x]);
            if down > 0 && across > 0 {
                add(&mut sum, &[row[x]]);
            }
        }
    }
    let step = |from: u8, to: u8| steps[255 + usize::from(to) - usize::from(from)];
    let mut block = [0.0; FEATURES];
    for down in 0..BLOCK {
        for across in 0..BLOCK {
            let own = greys[down + 1][across + 1];
            block[down * BLOCK + across] = step(greys[down + 1][across], own);
            block[PIXELS + down * BLOCK + across] = step(greys[down][across + 1], own);
        }
    }
    let [red, green, blue] = sum.map(|sum| ((sum + PIXELS as u32 / 2) / PIXELS as u32) as f32 / 255.0);
    let spread = red.max(green).max(blue) - red.min(green).min(blue);
    block[2 * PIXELS..].copy_from_slice(&[green - 0.5, red - green, blue - green, spread]);
    block
}
