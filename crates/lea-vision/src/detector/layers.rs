//! Convolutions, on the matrix kernels.

use super::planes::{Keys, Place, Planes, Sum, chain, joined};
use crate::kernel::{Kernel, Matrix, Patches};

const TAPS: usize = 9;

/// A convolution of 1 by 1 or 3 by 3.
pub struct Layer {
    inputs: usize,
    taps: isize,
    stride: isize,
    /// Columns from one tap to the next.
    spread: isize,
    matrix: Matrix,
}

impl Layer {
    pub fn outputs(&self) -> usize {
        self.matrix.outputs()
    }

    /// Visits the cells of the input that make the output at `place`.
    #[inline]
    pub fn each_tap(&self, (row, column): Place, mut visit: impl FnMut(Place)) {
        let (row, column) = (row * self.stride, column * self.stride);
        if self.taps == 1 {
            return visit((row, column));
        }
        for down in [-1, 0, 1] {
            for across in [-1, 0, 1] {
                visit((row + down, column + across * self.spread));
            }
        }
    }

    /// Sets the keys of its output.
    pub fn update(&self, input: &Keys, output: &mut Keys) {
        let (stride, reach) = (self.stride as usize, self.taps / 2);
        let stale = |row: usize| {
            let rows = (-reach..=reach).map(|down| input.changed(row as isize * self.stride + down));
            let (changed, across) = (rows.fold(0..0, joined), (reach * self.spread) as usize);
            if changed.is_empty() {
                changed
            } else {
                changed.start.saturating_sub(across) / stride..(changed.end + across).div_ceil(stride)
            }
        };
        output.update((input.rows / stride, input.columns / stride), stale, |place| {
            let mut key = 1;
            self.each_tap(place, |tap| key = chain(key, input.at(tap)));
            key
        });
    }

    /// The outputs of `patches`, which lie end to end.
    pub fn linear(&self, patches: &[f32]) -> Vec<f32> {
        let starts: Vec<usize> = (0..patches.len()).step_by(self.inputs).collect();
        Kernel::best()
            .multiply(&self.matrix, &Patches { values: patches, starts: &starts, runs: 1, length: self.inputs })
    }

    /// The same, with zeros for what is negative.
    pub fn positive(&self, patches: &[f32]) -> Vec<f32> {
        rectified(self.linear(patches))
    }

    pub fn linear_at(&self, input: &Planes, places: &[Place]) -> Vec<f32> {
        self.gathered(&input.values, &self.starts(input, places))
    }

    /// The outputs of the taps that begin at `starts`, in the order of `each_tap`.
    fn gathered(&self, values: &[f32], starts: &[usize]) -> Vec<f32> {
        let runs = (self.taps * self.taps) as usize;
        Kernel::best().multiply(&self.matrix, &Patches { values, starts, runs, length: self.inputs / runs })
    }

    fn starts(&self, input: &Planes, places: &[Place]) -> Vec<usize> {
        let mut starts = Vec::with_capacity(places.len() * TAPS);
        places.iter().for_each(|place| self.each_tap(*place, |tap| starts.push(input.start(tap))));
        starts
    }

    /// Its positive outputs, added to the middle one of their nine taps.
    fn refined(&self, values: &[f32], starts: &[usize]) -> Vec<f32> {
        let mut outputs = self.gathered(values, starts);
        for (output, taps) in outputs.chunks_exact_mut(self.outputs()).zip(starts.chunks_exact(TAPS)) {
            output.iter_mut().zip(&values[taps[TAPS / 2]..]).for_each(|(change, own)| *change = own + change.max(0.0));
        }
        outputs
    }

    /// The same on a sum. It is not kept, since few of its cells are alike.
    pub fn refined_sum(&self, input: &Sum, places: &[Place]) -> Vec<f32> {
        let (mut values, mut starts) = (Vec::new(), Vec::with_capacity(places.len() * TAPS));
        for (index, (row, column)) in places.iter().copied().enumerate() {
            // Neighbours have two columns of taps in common.
            let follows = index > 0 && places[index - 1] == (row, column - 1);
            self.each_tap((row, column), |tap| {
                if follows && tap.1 <= column {
                    starts.push(starts[starts.len() + 1 - TAPS]);
                } else {
                    starts.push(values.len());
                    input.copy(tap, &mut values);
                }
            });
        }
        self.refined(&values, &starts)
    }

    pub fn apply<'m>(&self, output: &'m mut Planes, input: &Planes) -> &'m Planes {
        self.update(&input.keys, &mut output.keys);
        output.fill(self.outputs(), |places| rectified(self.linear_at(input, places)));
        output
    }

    pub fn refine<'m>(&self, output: &'m mut Planes, input: &Planes) -> &'m Planes {
        self.update(&input.keys, &mut output.keys);
        output.fill(self.outputs(), |places| self.refined(&input.values, &self.starts(input, places)));
        output
    }
}

fn rectified(mut values: Vec<f32>) -> Vec<f32> {
    values.iter_mut().for_each(|value| *value = value.max(0.0));
    values
}

/// A shape is a layer's inputs, outputs, taps, stride and spread.
pub fn load<const COUNT: usize>(bytes: &[u8], shapes: [[usize; 5]; COUNT]) -> [Layer; COUNT] {
    let mut values = floats(bytes);
    let layers = shapes.map(|[inputs, outputs, taps, stride, spread]| {
        let mut take = |count| values.by_ref().take(count).collect::<Vec<_>>();
        let weights = take(taps * taps * inputs * outputs);
        let matrix = Matrix::new(&weights, &take(outputs));
        Layer {
            inputs: taps * taps * inputs,
            taps: taps as isize,
            stride: stride as isize,
            spread: spread as isize,
            matrix,
        }
    });
    assert_eq!(values.len(), 0, "the weights belong to another network");
    layers
}

/// Finite 16-bit floats. Scaling by 2^112 corrects the exponent's bias.
pub fn floats(bytes: &[u8]) -> impl ExactSizeIterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|half| {
        let bits = u32::from(u16::from_le_bytes(*half));
        f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * f32::from_bits((127 + 112) << 23)
    })
}
