//! The middle test: the correlation over a sample of the picture's pixels, which grows while a place stays likely.

use super::grey::Grey;
use super::sampling::Draw;
use crate::kernel::{Probe, Stage};

/// The size of the sample after each stage.
const SIZES: [usize; 9] = [16, 24, 32, 48, 72, 112, 176, 288, 480];
/// How many standard deviations a true match may fall short of its score.
const DEVIATIONS: f32 = 3.0;
/// However strict the threshold, a speck on the screen may spoil this many probes.
const SPECK: f32 = 3.0;

/// The stages that sift places for `picture` on a screen that is `stride` pixels wide.
pub fn stages(picture: &Grey, stride: usize, threshold: f32) -> Vec<Stage> {
    let mean = picture.mean();
    let variance =
        picture.levels().iter().map(|level| (f64::from(*level) - mean).powi(2)).sum::<f64>() / picture.area() as f64;
    // Half of the draws are even, and half follow the ink, of which there may be little.
    let density = |level: f64| 1.0 + (level - mean).powi(2) / variance;
    let draw = Draw::new(picture, std::f64::consts::GOLDEN_RATIO, density);
    let probe = |turn: usize| {
        let (x, y) = draw.pixel(turn);
        let level = picture.from(x, y)[0];
        // Weights undo only part of the ink's advantage, or one speck on the background would outweigh all the ink.
        let weight = f64::from(Probe::HEAVIEST) / density(level.into()).sqrt();
        Probe { offset: y * stride + x, weight: weight.ceil() as i32, level: level.into() }
    };
    let [mut weight, mut sum, mut squares] = [0.0; 3];
    let stage = |(start, size): (usize, usize)| {
        let probes: Vec<Probe> = (start..size).map(probe).collect();
        for probe in &probes {
            weight += f64::from(probe.weight);
            sum += f64::from(probe.weight * probe.level);
            squares += f64::from(probe.weight * probe.level * probe.level);
        }
        let deviation = ((squares - sum * sum / weight).max(0.0) / weight).sqrt() as f32;
        Stage { probes, weight: weight as f32, mean: (sum / weight) as f32, floor: floor(size, threshold) * deviation }
    };
    [0].into_iter().chain(SIZES).zip(SIZES).map(stage).collect()
}

/// After Fisher's transform, the error of a sample's correlation depends on its size alone.
fn floor(size: usize, threshold: f32) -> f32 {
    (threshold.min(1.0 - SPECK / size as f32).atanh() - DEVIATIONS / (size as f32).sqrt()).tanh()
}
