//! Picks pixels of a picture, evenly spread and in proportion to a weight.

use super::grey::Grey;

pub struct Draw {
    width: usize,
    step: f64,
    /// The sum of the weights up to each pixel.
    running: Vec<f64>,
}

impl Draw {
    /// Multiples of an irrational `step` spread evenly between 0 and 1, however few are taken.
    pub fn new(picture: &Grey, step: f64, weight: impl Fn(f64) -> f64) -> Self {
        let (weights, mut total): ([f64; 256], f64) = (std::array::from_fn(|level| weight(level as f64)), 0.0);
        let add = |level: &u8| {
            total += weights[usize::from(*level)];
            total
        };
        Self { width: picture.width, step, running: picture.levels().iter().map(add).collect() }
    }

    pub fn pixel(&self, turn: usize) -> (usize, usize) {
        let drawn = (0.5 + turn as f64 * self.step).fract() * self.running[self.running.len() - 1];
        let index = self.running.partition_point(|sum| *sum <= drawn);
        (index % self.width, index / self.width)
    }
}
