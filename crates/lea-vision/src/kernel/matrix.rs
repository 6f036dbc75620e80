//! The matrix product behind every layer of the recogniser. Each kernel supplies its own vectors.

use std::ops::Range;

/// Patches computed at once: with AVX2, twelve registers of sums.
const TILE_PATCHES: usize = 6;
const TILE_OUTPUTS: usize = 16;

/// One value for each output of a tile, in one line of the processor's cache.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; TILE_OUTPUTS]);

/// Weights and biases, regrouped so that each tile of outputs reads memory in order.
pub struct Matrix {
    inputs: usize,
    weights: Vec<Lanes>,
    biases: Vec<Lanes>,
}

/// The inputs of a convolution, read where they lie: a patch is several runs of `length` values.
pub struct Patches<'a> {
    pub values: &'a [f32],
    /// Where each run begins, patch after patch.
    pub starts: &'a [usize],
    pub runs: usize,
    pub length: usize,
}

impl Patches<'_> {
    pub fn count(&self) -> usize {
        self.starts.len() / self.runs
    }
}

impl Matrix {
    /// `weights` holds, for each input, one value for each bias. Biases come in whole tiles.
    pub fn new(weights: &[f32], biases: &[f32]) -> Self {
        assert!(biases.len().is_multiple_of(TILE_OUTPUTS) && weights.len().is_multiple_of(biases.len()));
        let (tiles, lanes) = (biases.len() / TILE_OUTPUTS, weights.as_chunks().0);
        let mut regrouped = Vec::with_capacity(lanes.len());
        (0..tiles).for_each(|tile| regrouped.extend(lanes.iter().skip(tile).step_by(tiles).copied().map(Lanes)));
        let (inputs, biases) = (weights.len() / biases.len(), biases.as_chunks().0);
        Self { inputs, weights: regrouped, biases: biases.iter().copied().map(Lanes).collect() }
    }

    pub fn outputs(&self) -> usize {
        self.tiles() * TILE_OUTPUTS
    }

    pub(super) fn tiles(&self) -> usize {
        self.biases.len()
    }

    /// Writes the outputs of `tiles`, `TILES` of them at once, in one row of `out` for each patch.
    #[inline(always)]
    pub(super) fn product<const TILES: usize, Vector: Copy>(
        &self,
        tiles: Range<usize>,
        patches: &Patches,
        out: &mut [f32],
        load: impl Fn(&Lanes) -> Vector,
        multiply_add: impl Fn(f32, Vector, Vector) -> Vector,
        store: impl Fn(Vector) -> [f32; TILE_OUTPUTS],
    ) {
        let (length, out) = (patches.length, out.as_chunks_mut::<TILE_OUTPUTS>().0);
        assert!(patches.runs * length == self.inputs && out.len() == patches.count() * self.tiles());
        // Plain loops, because `map` and `from_fn` are not always inlined, and the sums would then leave the registers.
        for first in tiles.step_by(TILES) {
            let mut biases = [load(&self.biases[first]); TILES];
            for (tile, bias) in biases.iter_mut().enumerate() {
                *bias = load(&self.biases[first + tile]);
            }
            for (starts, out) in
                patches.starts.chunks(TILE_PATCHES * patches.runs).zip(out.chunks_mut(TILE_PATCHES * self.tiles()))
            {
                let (mut sums, count) = ([biases; TILE_PATCHES], starts.len() / patches.runs);
                for run in 0..patches.runs {
                    let (mut values, mut weights) =
                        ([&patches.values[..length]; TILE_PATCHES], [&self.weights[..length]; TILES]);
                    for (patch, values) in values.iter_mut().enumerate() {
                        *values = &patches.values[starts[patch.min(count - 1) * patches.runs + run]..][..length];
                    }
                    for (tile, weights) in weights.iter_mut().enumerate() {
                        *weights = &self.weights[(first + tile) * self.inputs + run * length..][..length];
                    }
                    for input in 0..length {
                        for (tile, weights) in weights.iter().enumerate() {
                            let lanes = load(&weights[input]);
                            for (sums, values) in sums.iter_mut().zip(&values) {
                                sums[tile] = multiply_add(values[input], lanes, sums[tile]);
                            }
                        }
                    }
                }
                for (patch, sums) in sums.iter().enumerate() {
                    if patch < count {
                        for (out, sum) in out[patch * self.tiles() + first..][..TILES].iter_mut().zip(sums) {
                            *out = store(*sum);
                        }
                    }
                }
            }
        }
    }
}
