//! The colours of an area.

use lea_core::{Image, Rect, Rgb};

/// Pixels that are compared at once, where most are alike.
pub(crate) const STRETCH: usize = 8;

/// The largest difference in any one channel.
#[inline]
pub fn colour_distance(a: Rgb, b: Rgb) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

#[inline]
pub(crate) fn brightness([red, green, blue]: Rgb) -> u8 {
    ((u32::from(red) * 77 + u32::from(green) * 150 + u32::from(blue) * 29) >> 8) as u8
}

pub(crate) fn saturation([red, green, blue]: Rgb) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

/// The background of an area: each channel's median.
pub fn background(image: &Image, area: Rect) -> Rgb {
    let mut counts = [[0u32; 256]; 3];
    let mut add = |pixel: Rgb, count: usize| {
        (0..3).for_each(|channel| counts[channel][usize::from(pixel[channel])] += count as u32);
    };
    let mut rows = image.rows(area).peekable();
    while let Some(row) = rows.next() {
        // Most of it is plain, and is counted a stretch and several rows at a time.
        let times = 1 + std::iter::from_fn(|| rows.next_if(|next| next.as_flattened() == row.as_flattened())).count();
        let (stretches, rest) = row.as_chunks::<STRETCH>();
        for stretch in stretches {
            match stretch[1..].as_flattened() == stretch[..STRETCH - 1].as_flattened() {
                true => add(stretch[0], STRETCH * times),
                false => stretch.iter().for_each(|pixel| add(*pixel, times)),
            }
        }
        rest.iter().for_each(|pixel| add(*pixel, times));
    }
    counts.map(|counts| {
        let (half, mut seen) = (counts.iter().sum::<u32>() / 2, 0);
        let median = counts.iter().position(|count| {
            seen += count;
            seen > half
        });
        median.unwrap_or(0) as u8
    })
}

/// The colour within `bounds` that stands furthest from the background.
pub fn ink_colour(image: &Image, bounds: Rect) -> Rgb {
    let ground = background(image, bounds.grown(1));
    let weight = |pixel: &Rgb| (0..3).map(|own| u32::from(pixel[own].abs_diff(ground[own]))).sum::<u32>();
    image.rows(bounds).flatten().copied().max_by_key(weight).unwrap_or(ground)
}

/// How far the ink within `bounds` stands from the background around it.
pub fn contrast(image: &Image, bounds: Rect) -> u8 {
    let background = background(image, bounds.grown(1));
    image.rows(bounds).flatten().map(|pixel| colour_distance(*pixel, background)).max().unwrap_or(0)
}
