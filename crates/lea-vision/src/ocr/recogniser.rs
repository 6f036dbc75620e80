//! From ink to characters, remembering each answer by its pixels.

use super::alphabet::Class;
use super::decode::{self, Peak};
use super::ink::Ink;
use super::network::{self, FRAME_COLUMNS};
use super::strip::Strip;
use lea_core::{Image, Rect};
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Several screens of lines. At most twice as many are kept.
const GENERATION: usize = 2048;
const LINES_WORTH_THREADS: usize = 12;

static PROCESSORS: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub class: Class,
    /// Somewhere inside the character.
    pub x: i32,
    /// Roughly the ink's width for an icon or a run of unknown characters; less for a letter.
    pub width: f32,
    pub probability: f32,
}

#[derive(Default)]
pub struct Recogniser {
    recent: HashMap<u64, Vec<Glyph>>,
    older: HashMap<u64, Vec<Glyph>>,
    keys: std::hash::RandomState,
}

impl Recogniser {
    /// Shares the lines that are not yet known between the processors, when they are enough to pay for threads.
    pub fn learn_ahead(&mut self, image: &Image, lines: impl ExactSizeIterator<Item = Rect>) {
        if lines.len() < LINES_WORTH_THREADS {
            return;
        }
        let inks = lines.take(GENERATION).map(|bounds| Ink::of(image, bounds));
        let mut unknown: Vec<(u64, Ink)> = inks.map(|ink| (self.keys.hash_one(&ink), ink)).collect();
        unknown.retain(|(key, _)| !self.recent.contains_key(key) && !self.older.contains_key(key));
        unknown.sort_by_key(|(key, _)| *key);
        unknown.dedup_by_key(|(key, _)| *key);
        let next = AtomicUsize::new(0);
        let work = || -> Vec<(u64, Vec<Glyph>)> {
            let taken = std::iter::from_fn(|| unknown.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.map(|(key, ink)| (*key, recognise(ink))).collect()
        };
        let threads = (unknown.len() * 2 / LINES_WORTH_THREADS).min(*PROCESSORS);
        thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            let others: Vec<_> = (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
            self.recent.extend(work());
            self.recent.extend(others.into_iter().flat_map(|other| other.join().unwrap_or_default()));
        });
    }

    pub fn glyphs(&mut self, image: &Image, bounds: Rect) -> Vec<Glyph> {
        if self.recent.len() >= GENERATION {
            self.older = std::mem::take(&mut self.recent);
        }
        let ink = Ink::of(image, bounds);
        let key = self.keys.hash_one(&ink);
        let glyphs =
            self.recent.entry(key).or_insert_with(|| self.older.remove(&key).unwrap_or_else(|| recognise(&ink)));
        glyphs.iter().map(|&glyph| Glyph { x: glyph.x + bounds.x, ..glyph }).collect()
    }
}

fn recognise(ink: &Ink) -> Vec<Glyph> {
    let strip = Strip::of(ink);
    let peaks = decode::peaks(&network::frames(&network::QUICK_READER, &strip)).into_iter();
    let offset = |frames: f32| strip.offset(frames * FRAME_COLUMNS as f32);
    let glyph = |Peak { class, at, frames, probability }| Glyph {
        class,
        x: offset(at) as i32,
        width: offset(frames as f32) - offset(0.0),
        probability,
    };
    peaks.map(glyph).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_goes_by_pixels_and_is_bounded() {
        let (mut recogniser, mut random) = (Recogniser::default(), fastrand::Rng::with_seed(1));
        let blank = Image::filled(40, 20, [255; 3]);
        recogniser.glyphs(&blank, Rect::new(0, 0, 10, 10));
        recogniser.glyphs(&blank, Rect::new(20, 5, 10, 10));
        assert_eq!(recogniser.recent.len(), 1);
        for _ in 0..2 * GENERATION + 10 {
            let noise = Image::from_rgb(1, 30, (0..90).map(|_| random.u8(..)).collect());
            recogniser.glyphs(&noise, noise.bounds());
        }
        assert!((GENERATION..=2 * GENERATION).contains(&(recogniser.recent.len() + recogniser.older.len())));
    }
}
