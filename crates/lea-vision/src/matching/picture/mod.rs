//! Normalised correlation of brightness, from coarse to fine: a few pixels of the picture vote on every place, a
//! larger sample sifts the places that remain, and the last ones are scored in full.

mod grey;
mod ncc;
mod peaks;
mod prefilter;
mod sample;
mod sampling;

use crate::kernel::{Kernel, PLACES, Stage};
use grey::Grey;
use lea_core::{Image, Point, Rect};
use ncc::Needle;
use peaks::peaks;

/// Rows of places searched at once: few enough for their pixels to stay in the processor's cache.
const BAND: usize = 64;
/// The search gives up on a picture that fits, or nearly fits, all over the screen: past this many comparisons for
/// each pixel of the screen.
const EFFORT: usize = 400;
/// What keeping a match costs, counted in comparisons.
const MATCH_EFFORT: usize = 2000;
/// A small screen may take the effort of one with this many pixels.
const SMALL_SCREEN: usize = 1 << 20;

/// The places where `wanted` scores at least `threshold` (1 is a perfect likeness), the best first.
///
/// It gives none, rather than some of them, for a plain picture and for one that fits all over the screen.
pub fn find_picture(image: &Image, wanted: &Image, threshold: f32) -> Vec<(Rect, f32)> {
    matches(image, wanted, threshold).map_or_else(Vec::new, |found| peaks(found, wanted.bounds(), image.bounds()))
}

fn matches(image: &Image, wanted: &Image, threshold: f32) -> Option<Vec<(Rect, f32)>> {
    let columns = usize::try_from(image.width() - wanted.width()).ok()? + 1;
    let rows = usize::try_from(image.height() - wanted.height()).ok()? + 1;
    let (picture, mut band, kernel) = (Grey::of(wanted), Grey::empty(image), Kernel::best());
    let needle = Needle::new(&picture)?;
    let rounds = prefilter::rounds(&picture, band.width, threshold);
    let stages = sample::stages(&picture, band.width, threshold);
    let (mut found, mut effort) = (Vec::new(), 0);
    let most_effort = EFFORT * (image.bounds().area() as usize).max(SMALL_SCREEN);
    for top in (0..rows).step_by(BAND) {
        let bottom = rows.min(top + BAND);
        band.slide(image, top..bottom + picture.height - 1);
        // Going down, rather than across, meets mostly the same pixels again.
        for left in (0..columns).step_by(PLACES) {
            for y in top..bottom {
                let mut elected = kernel.vote(band.from(left, y), &rounds);
                elected &= u64::MAX >> (left + PLACES).saturating_sub(columns);
                for x in sift(kernel, band.from(left, y), &stages, elected).map(|bit| left + bit) {
                    if let Some(score) = needle.score(&band, x, y, threshold, &mut effort) {
                        found.push((wanted.bounds().moved(Point::new(x as i32, y as i32)), score));
                    }
                }
            }
            if effort + found.len() * MATCH_EFFORT > most_effort {
                return None;
            }
        }
    }
    Some(found)
}

/// The places of `grey` that are `elected` and pass the `stages` too.
fn sift(kernel: &Kernel, grey: &[u8], stages: &[Stage], mut elected: u64) -> impl Iterator<Item = usize> {
    let mut likely = 0;
    while elected != 0 {
        let first = elected.trailing_zeros() as usize;
        likely |= u64::from(kernel.sift(&grey[first..], stages, (elected >> first) as u8)) << first;
        elected &= !(u64::from(u8::MAX) << first);
    }
    set_bits(likely)
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits.checked_sub(1)?;
        Some(lowest)
    })
}
