//! The coarse test: pairs of a bright and a dark pixel of the picture, which must mostly keep their order on screen.
//!
//! Nothing is scaled down, so a one-pixel stroke counts the same at every offset.

use super::grey::Grey;
use super::sampling::Draw;
use std::f64::consts::{GOLDEN_RATIO, SQRT_2};

use crate::kernel::Round;

/// As many as a total of votes can hold in one byte.
const ROUNDS: usize = 15;
/// How many standard deviations a true match may fall short of its expected votes.
const DEVIATIONS: f32 = 2.0;
/// However strict the threshold, a speck on the screen may cost a few votes.
const MOST_EXPECTED: f32 = 0.85;

/// The rounds that elect places for `picture` on a screen that is `stride` pixels wide.
pub fn rounds(picture: &Grey, stride: usize, threshold: f32) -> Vec<Round> {
    let mean = picture.mean();
    // A pixel is drawn in proportion to its share of the picture's variance, which is its weight in the score.
    let sides = [
        Draw::new(picture, GOLDEN_RATIO, |level| (level - mean).max(0.0).powi(2)),
        Draw::new(picture, SQRT_2, |level| (mean - level).max(0.0).powi(2)),
    ];
    let pixel = |side: usize, turn: usize| {
        let (x, y) = sides[side].pixel(turn);
        y * stride + x
    };
    let round = |round: usize| {
        let pairs = std::array::from_fn(|pair| [0, 1].map(|side| pixel(side, round * Round::PAIRS + pair)));
        Round::new(pairs, floor((round + 1) * Round::PAIRS, threshold))
    };
    (0..ROUNDS).map(round).collect()
}

/// A place that shows only a share of the picture's ink scores the root of that share, and wins that share of votes.
fn floor(pairs: usize, threshold: f32) -> i8 {
    let (pairs, share) = (pairs as f32, threshold.max(0.0).powi(2).min(MOST_EXPECTED));
    (pairs * share - DEVIATIONS * (pairs * (1.0 - share)).sqrt()).floor() as i8
}
