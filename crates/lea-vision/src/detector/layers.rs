//! Convolutions, on the matrix kernels.

use super::planes::{Cache, Keys, Place, Planes, chain};
use crate::kernel::{Kernel, Matrix, Patches};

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

    pub fn keys(&self, input: &Keys) -> Keys {
        Keys::from_fn(input.rows / self.stride as usize, input.columns / self.stride as usize, |place| {
            let mut key = 1;
            self.each_tap(place, |tap| key = chain(key, input.at(tap)));
            key
        })
    }

    /// The outputs of `patches`, which lie end to end.
    pub fn linear(&self, patches: &[f32]) -> Vec<f32> {
        let starts: Vec<usize> = (0..patches.len()).step_by(self.inputs).collect();
        let patches = Patches { values: patches, starts: &starts, runs: &[0], length: self.inputs };
        Kernel::best().multiply(&self.matrix, &patches)
    }

    /// The same, with zeros for what is negative.
    pub fn positive(&self, patches: &[f32]) -> Vec<f32> {
        let mut outputs = self.linear(patches);
        outputs.iter_mut().for_each(|value| *value = value.max(0.0));
        outputs
    }

    pub fn patches(&self, input: &Planes, places: &[Place]) -> Vec<f32> {
        let mut patches = Vec::with_capacity(places.len() * self.inputs);
        places.iter().for_each(|place| self.each_tap(*place, |tap| input.copy(tap, &mut patches)));
        patches
    }

    /// Its positive outputs at `places`, added to its input there.
    pub fn refined(&self, input: &Planes, places: &[Place]) -> Vec<f32> {
        let (patches, channels) = (self.patches(input, places), self.outputs());
        let mut outputs = self.linear(&patches);
        for (output, patch) in outputs.chunks_exact_mut(channels).zip(patches.chunks_exact(self.inputs)) {
            let middle = &patch[(self.inputs - channels) / 2..];
            output.iter_mut().zip(middle).for_each(|(change, own)| *change = own + change.max(0.0));
        }
        outputs
    }

    pub fn apply<'m>(&self, cache: &'m mut Cache, input: &Planes) -> Planes<'m> {
        cache.fill(self.keys(&input.keys), self.outputs(), |places| self.positive(&self.patches(input, places)))
    }

    pub fn refine<'m>(&self, cache: &'m mut Cache, input: &Planes) -> Planes<'m> {
        cache.fill(self.keys(&input.keys), self.outputs(), |places| self.refined(input, places))
    }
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
