//! What the network sees of a picture, as `features` in `training/detector/model.py` computes it.

use super::planes::{Keys, Place, chain};
use lea_core::{Image, Rgb};
use std::array::from_fn;
use std::borrow::Cow;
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
pub fn keys(image: &Image, rows: usize, columns: usize) -> Keys {
    let clamped = |y: i32| image.row(y.clamp(0, image.height() - 1));
    let hashes_of = |row: &[Rgb]| -> Vec<u64> {
        let mut pixels = [&row[..1], row].concat();
        pixels.resize(columns * BLOCK + 1, row[row.len() - 1]);
        let hash = |column: usize| XxHash3_64::oneshot(pixels[column * BLOCK..][..BLOCK + 1].as_flattened());
        (0..columns).map(hash).collect()
    };
    let (mut all, mut hashes) = (Vec::with_capacity(rows * columns), hashes_of(clamped(0)));
    for row in 0..rows {
        all.extend(hashes.iter().map(|above| chain(1, *above)));
        for y in (row * BLOCK) as i32..((row + 1) * BLOCK) as i32 {
            if clamped(y) != clamped(y - 1) {
                hashes = hashes_of(clamped(y));
            }
            all[row * columns..].iter_mut().zip(&hashes).for_each(|(key, hash)| *key = chain(*key, *hash));
        }
    }
    Keys { rows, columns, all }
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
