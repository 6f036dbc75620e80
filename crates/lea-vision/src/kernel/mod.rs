//! The inner loops of the image search and of the recogniser, for the processor that runs them.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod matrix;

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vnni;
mod weights;

use lea_core::Rgb;
pub use matrix::{Matrix, Patches};
use std::sync::LazyLock;
pub use weights::{Precision, Weights};

/// Places that vote at once.
pub const PLACES: usize = 64;
/// Places that are probed at once.
pub const LANES: usize = 8;
/// Pixels summed at once.
pub const SPAN: usize = 16;

/// Pairs that vote, and the least total of all the votes so far that keeps a place in the running.
pub struct Round {
    pairs: [[usize; 2]; Round::PAIRS],
    /// No offset exceeds this, which spares the kernels a check for each.
    reach: usize,
    floor: i8,
}

impl Round {
    pub const PAIRS: usize = 8;

    /// Each pair holds the offsets of a pixel that should be the brighter, and of one that should be the darker.
    pub fn new(pairs: [[usize; 2]; Round::PAIRS], floor: i8) -> Self {
        Self { pairs, reach: pairs.into_iter().flatten().fold(0, usize::max), floor }
    }
}

/// One pixel of a sample: where it lies from a place's corner, how much it counts, and its level in the picture sought.
pub struct Probe {
    pub offset: usize,
    pub weight: i32,
    pub level: i32,
}

impl Probe {
    /// A weighted level then fits an `i16`.
    pub const HEAVIEST: i32 = 64;
}

/// More probes, with figures over them and all the probes before, which number 500 at most.
pub struct Stage {
    pub probes: Vec<Probe>,
    pub weight: f32,
    pub mean: f32,
    /// The least covariance with the picture, over a place's own standard deviation, that keeps it in the running.
    pub floor: f32,
}

/// Sums over a row of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    pub values: u32,
    pub squares: u32,
    pub products: u32,
}

/// One set of loops. Only `available` makes one, so holding it proves that the processor can run it.
#[derive(Clone, Copy)]
pub struct Kernel {
    brightness: unsafe fn(&[Rgb], &mut [u8]),
    vote: unsafe fn(&[u8], &[Round]) -> u64,
    sift: unsafe fn(&[u8], &[Stage], u8) -> u8,
    sums: unsafe fn(&[u8], &[u8], usize) -> Sums,
    multiply: unsafe fn(&Matrix, &Patches, &mut [f32]),
}

impl Kernel {
    pub fn best() -> &'static Kernel {
        static BEST: LazyLock<Kernel> = LazyLock::new(|| Kernel::available().last().unwrap_or(portable::KERNEL));
        &BEST
    }

    /// From the slowest to the fastest.
    fn available() -> impl Iterator<Item = Kernel> {
        [
            Some(portable::KERNEL),
            #[cfg(target_arch = "x86_64")]
            avx2::detect(),
            #[cfg(target_arch = "x86_64")]
            avx512::detect(),
            #[cfg(target_arch = "aarch64")]
            neon::detect(),
        ]
        .into_iter()
        .flatten()
    }

    pub fn brightness(&self, pixels: &[Rgb], out: &mut [u8]) {
        assert_eq!(pixels.len(), out.len());
        // SAFETY: the processor has this kernel's features.
        unsafe { (self.brightness)(pixels, out) }
    }

    /// A bit for each of the first `PLACES` places of `grey` that passes every round. A pair votes 1 when its pixels
    /// are in the right order, -1 in the wrong one, and 0 when they are equal. Totals must fit an `i8`.
    #[inline]
    pub fn vote(&self, grey: &[u8], rounds: &[Round]) -> u64 {
        // SAFETY: the processor has this kernel's features.
        unsafe { (self.vote)(grey, rounds) }
    }

    /// Which of the first `LANES` places of `grey`, a bit for each, are still in the `running` after every stage.
    #[inline]
    pub fn sift(&self, grey: &[u8], stages: &[Stage], running: u8) -> u8 {
        // SAFETY: the processor has this kernel's features.
        unsafe { (self.sift)(grey, stages, running) }
    }

    /// Over the first `length` pixels of `row`, times those of `wanted` for the products. Both are read up to a
    /// multiple of `SPAN`. Sums wrap past 66,000 pixels.
    #[inline]
    pub fn sums(&self, row: &[u8], wanted: &[u8], length: usize) -> Sums {
        let padded = length.next_multiple_of(SPAN);
        // SAFETY: the processor has this kernel's features.
        unsafe { (self.sums)(&row[..padded], &wanted[..padded], length) }
    }

    /// One row of outputs for each patch.
    pub fn multiply(&self, matrix: &Matrix, patches: &Patches) -> Vec<f32> {
        let mut out = vec![0.0; patches.count() * matrix.outputs()];
        // SAFETY: the processor has this kernel's features.
        unsafe { (self.multiply)(matrix, patches, &mut out) };
        out
    }
}

/// Ones for the first `count` bytes of a span, and zeros for the others.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline]
fn first_bytes(count: usize) -> &'static [u8; SPAN] {
    static ONES_THEN_ZEROS: [[u8; SPAN]; 2] = [[0xff; SPAN], [0; SPAN]];
    ONES_THEN_ZEROS.as_flattened()[SPAN - count.min(SPAN)..].first_chunk().expect("a whole span remains")
}
