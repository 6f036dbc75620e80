//! The layers of `training/detector/model.py`, with batch norm folded into the weights.

use super::features::{self, BLOCK, Blocks, FEATURES};
use super::layers::{Layer, load};
use super::planes::{Keys, Place, Planes, Sum};
use lea_core::Image;
use std::sync::LazyLock;

/// The side of a cell of the output, in pixels.
pub const CELL: usize = 8;
/// What each cell says.
pub const OUTPUTS: usize = 32;
/// The side of a cell of the coarsest layers.
const COARSEST: usize = 32;

pub struct Scores<'p>(&'p Planes);

impl Scores<'_> {
    pub fn rows(&self) -> usize {
        self.0.keys.rows
    }

    pub fn columns(&self) -> usize {
        self.0.keys.columns
    }

    pub fn cell(&self, row: usize, column: usize) -> &[f32; OUTPUTS] {
        self.0.cell((row as isize, column as isize)).first_chunk().expect("the last layer has that many outputs")
    }
}

/// Inputs, outputs, taps, stride and spread.
#[rustfmt::skip]
const SHAPES: [[usize; 5]; 15] = [
    [FEATURES, 32, 1, 1, 1], [32, 48, 3, 2, 1], [48, 48, 3, 1, 1],
    [48, 64, 3, 2, 1], [64, 64, 3, 1, 1],
    [64, 96, 3, 2, 1], [96, 96, 3, 1, 1], [96, 96, 3, 1, 2], [96, 96, 3, 1, 4],
    [96, 64, 1, 1, 1], [64, 64, 3, 1, 1],
    [64, 48, 1, 1, 1], [48, 48, 3, 1, 1], [48, 64, 1, 1, 1], [64, OUTPUTS, 1, 1, 1],
];

static LAYERS: LazyLock<[Layer; 15]> = LazyLock::new(|| load(include_bytes!("../../model/detector.f16"), SHAPES));

/// Computes only the cells whose pixels it has not seen lately.
#[derive(Default)]
pub struct Network {
    blocks: Blocks,
    stages: [Planes; 11],
    sums: [Keys; 2],
}

impl Network {
    /// `image` must not be empty.
    pub fn scores(&mut self, image: &Image) -> Scores<'_> {
        let [first, second, fine_down, to_middle, middle_down, to_coarse, wide @ .., _, _, _, _, _, _] = &*LAYERS;
        let [.., from_coarse, middle_up, from_middle, fine_up, hidden, head] = &*LAYERS;
        let ([middle_keys, fine_keys], mut stages) = (&mut self.sums, self.stages.iter_mut());
        let mut stage = || stages.next().expect("each stage has its planes");

        let count = |pixels: i32| (pixels as usize).next_multiple_of(COARSEST) / BLOCK;
        let blocks = self.blocks.update(image, count(image.height()), count(image.width()));
        let stem = stem(stage(), image, blocks, first, second);
        let fine = fine_down.refine(stage(), stem);
        let middle = to_middle.apply(stage(), fine);
        let middle = middle_down.refine(stage(), middle);
        let coarse = to_coarse.apply(stage(), middle);
        let coarse = wide.iter().fold(coarse, |coarse, layer| layer.refine(stage(), coarse));

        let (sum, middle) = (Sum { own: middle, coarser: from_coarse.apply(stage(), coarse) }, stage());
        sum.update(middle_keys);
        middle_up.update(middle_keys, &mut middle.keys);
        middle.fill(from_middle.outputs(), |places| from_middle.positive(&middle_up.refined_sum(&sum, places)));

        let (sum, scores) = (Sum { own: fine, coarser: middle }, stage());
        sum.update(fine_keys);
        fine_up.update(fine_keys, &mut scores.keys);
        scores.fill(OUTPUTS, |places| head.linear(&hidden.positive(&fine_up.refined_sum(&sum, places))));
        Scores(scores)
    }

    pub fn last_scores(&self) -> Scores<'_> {
        let [.., scores] = &self.stages;
        Scores(scores)
    }
}

/// The first two layers at once, since the whole output of the first would be larger than all the others together.
fn stem<'m>(output: &'m mut Planes, image: &Image, blocks: &Keys, first: &Layer, second: &Layer) -> &'m Planes {
    second.update(blocks, &mut output.keys);
    output.fill(second.outputs(), |places| {
        let mut taps: Vec<Place> = Vec::new();
        places.iter().for_each(|place| second.each_tap(*place, |tap| taps.push(tap)));
        let features: Vec<[f32; FEATURES]> = taps.iter().map(|tap| features::of_block(image, *tap)).collect();
        let mut patches = first.positive(features.as_flattened());
        let cells = patches.chunks_exact_mut(first.outputs()).zip(taps);
        cells.filter(|(_, tap)| blocks.index(*tap).is_none()).for_each(|(outside, _)| outside.fill(0.0));
        second.positive(&patches)
    });
    output
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detector::layers::floats;
    use lea_core::Rect;

    fn all(network: &mut Network, image: &Image) -> Vec<f32> {
        let scores = &network.scores(image);
        (0..scores.rows())
            .flat_map(|row| (0..scores.columns()).flat_map(move |column| *scores.cell(row, column)))
            .collect()
    }

    /// `training/detector/export.py` draws the same picture, and stores what PyTorch makes of it.
    #[test]
    fn the_scores_are_those_of_pytorch() {
        let mut image = Image::filled(160, 64, [240; 3]);
        for index in 0..24 {
            let area = Rect::new(index * 37 % 150, index * 23 % 56, 3 + index * 29 % 60, 1 + index * 7 % 24);
            image.fill(area, [53, 97, 181].map(|step| (index * step % 256) as u8));
        }
        let (ours, theirs) =
            (all(&mut Network::default(), &image), floats(include_bytes!("../../model/detector-sample.f16")));
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(theirs) {
            assert!((ours - theirs).abs() < 0.03 + theirs.abs() * 0.003, "{ours} for {theirs}");
        }
    }

    #[test]
    fn the_scores_do_not_depend_on_what_was_seen_before() {
        let (mut random, mut network) = (fastrand::Rng::with_seed(7), Network::default());
        let mut image = Image::filled(900, 500, [240; 3]);
        for round in 0..24 {
            for _ in 0..if round % 4 == 0 { 150 } else { 1 } {
                let (width, height) = if round % 2 == 1 { (1, 1) } else { (random.i32(1..90), random.i32(1..30)) };
                image.fill(Rect::new(random.i32(0..900), random.i32(0..500), width, height), [random.u8(..), 9, 200]);
            }
            let seen = if round % 5 == 4 { image.crop(Rect::new(32, 8, 301, 203)) } else { image.clone() };
            assert!(all(&mut network, &seen) == all(&mut Network::default(), &seen), "{round}");
        }
    }
}
