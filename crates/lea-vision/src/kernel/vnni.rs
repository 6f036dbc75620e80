//! The matrix product in 8-bit integers, for x86-64 processors with AVX-512 VNNI. Each output has a scale for its weights
//! and each patch one for its values, so a patch's result does not depend on the others.

use super::matrix::{Lanes, Patches};
use std::arch::x86_64::*;
use std::mem::transmute;

const WIDTH: usize = 16;
/// Patches computed at once. With four tiles of outputs, their sums fill 24 of the 32 registers.
const PATCHES: usize = 6;

/// The weights of four inputs, for each output of a tile.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Quads([[i8; 4]; WIDTH]);

/// Only `new` makes one, so holding it proves that the processor can run it.
pub struct ByteMatrix {
    inputs: usize,
    weights: Vec<Quads>,
    scales: Vec<Lanes>,
    biases: Vec<Lanes>,
}

impl ByteMatrix {
    /// As `Matrix::new`. `None` on another processor.
    pub fn new(weights: &[f32], biases: &[f32]) -> Option<Self> {
        let is_able = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");
        // SAFETY: the processor has these features.
        is_able.then(|| unsafe { Self::rounded(weights, biases) })
    }

    #[target_feature(enable = "avx512f")]
    fn rounded(weights: &[f32], biases: &[f32]) -> Self {
        let (inputs, tiles) = (weights.len() / biases.len(), biases.len() / WIDTH);
        assert!(biases.len() == tiles * WIDTH && inputs.is_multiple_of(WIDTH));
        let (mut quads, mut scales) = (Vec::with_capacity(inputs / 4 * tiles), Vec::new());
        for tile in 0..tiles {
            let of = |input: usize| load(&weights.as_chunks().0[input * tiles + tile]);
            let largest =
                (0..inputs).fold(_mm512_set1_ps(1e-20), |most, input| _mm512_max_ps(most, _mm512_abs_ps(of(input))));
            let scale = _mm512_div_ps(largest, _mm512_set1_ps(127.0));
            let byte = |input: usize| {
                _mm512_and_si512(_mm512_cvtps_epi32(_mm512_div_ps(of(input), scale)), _mm512_set1_epi32(0xff))
            };
            for first in (0..inputs).step_by(4) {
                let quad = (first..first + 4).rfold(_mm512_setzero_si512(), |later, input| {
                    _mm512_or_si512(_mm512_slli_epi32::<8>(later), byte(input))
                });
                // SAFETY: both types are 64 plain bytes.
                quads.push(unsafe { transmute::<__m512i, Quads>(quad) });
            }
            scales.push(Lanes(store(scale)));
        }
        Self { inputs, weights: quads, scales, biases: biases.as_chunks().0.iter().copied().map(Lanes).collect() }
    }

    fn outputs(&self) -> usize {
        self.biases.len() * WIDTH
    }

    /// One row of outputs for each patch. No value may be negative, and runs come in whole vectors.
    pub fn multiply(&self, patches: &Patches) -> Vec<f32> {
        assert!(patches.length.is_multiple_of(WIDTH) && patches.runs * patches.length == self.inputs);
        debug_assert!(patches.values.iter().all(|value| *value >= 0.0));
        let mut out = vec![0.0; patches.count() * self.outputs()];
        // SAFETY: `new` found these features.
        unsafe { self.product(patches, out.as_chunks_mut().0) };
        out
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn product(&self, patches: &Patches, out: &mut [[f32; WIDTH]]) {
        let (tiles, mut bytes, mut scales) = (self.biases.len(), vec![0; PATCHES * self.inputs], [0.0; PATCHES]);
        for (starts, out) in patches.starts.chunks(PATCHES * patches.runs).zip(out.chunks_mut(PATCHES * tiles)) {
            for (patch, starts) in starts.chunks(patches.runs).enumerate() {
                scales[patch] = round(patches, starts, &mut bytes[patch * self.inputs..][..self.inputs]);
            }
            let mut first = 0;
            while first < tiles {
                first += match tiles - first {
                    1 => self.tiles::<1>(first, &bytes, &scales, out),
                    2 => self.tiles::<2>(first, &bytes, &scales, out),
                    3 | 6 => self.tiles::<3>(first, &bytes, &scales, out),
                    _ => self.tiles::<4>(first, &bytes, &scales, out),
                };
            }
        }
    }

    /// Writes `TILES` tiles of outputs from `first` on, and gives that count.
    #[target_feature(enable = "avx512f,avx512vnni")]
    fn tiles<const TILES: usize>(
        &self,
        first: usize,
        bytes: &[u8],
        scales: &[f32; PATCHES],
        out: &mut [[f32; WIDTH]],
    ) -> usize {
        // Plain loops, as in `Matrix::product`.
        let (length, quads) = (self.inputs / 4, bytes.as_chunks::<4>().0);
        let (mut values, mut weights) = ([&quads[..length]; PATCHES], [&self.weights[..length]; TILES]);
        for (patch, values) in values.iter_mut().enumerate() {
            *values = &quads[patch * length..][..length];
        }
        for (tile, weights) in weights.iter_mut().enumerate() {
            *weights = &self.weights[(first + tile) * length..][..length];
        }
        let mut sums = [[_mm512_setzero_si512(); TILES]; PATCHES];
        for quad in 0..length {
            for (tile, weights) in weights.iter().enumerate() {
                // SAFETY: both types are 64 plain bytes.
                let weights = unsafe { transmute::<Quads, __m512i>(weights[quad]) };
                for (sums, values) in sums.iter_mut().zip(&values) {
                    let values = _mm512_set1_epi32(i32::from_le_bytes(values[quad]));
                    sums[tile] = _mm512_dpbusd_epi32(sums[tile], values, weights);
                }
            }
        }
        for (patch, sums) in sums.iter().enumerate() {
            if let Some(out) =
                out.get_mut(patch * self.biases.len() + first..).and_then(<[_]>::first_chunk_mut::<TILES>)
            {
                for (tile, sum) in sums.iter().enumerate() {
                    let scale = _mm512_mul_ps(load(&self.scales[first + tile].0), _mm512_set1_ps(scales[patch]));
                    let bias = load(&self.biases[first + tile].0);
                    out[tile] = store(_mm512_fmadd_ps(_mm512_cvtepi32_ps(*sum), scale, bias));
                }
            }
        }
        TILES
    }
}

/// Writes one patch as bytes, and gives what one unit of them is worth.
#[target_feature(enable = "avx512f")]
fn round(patches: &Patches, starts: &[usize], bytes: &mut [u8]) -> f32 {
    let run = |start: usize| patches.values[start..][..patches.length].as_chunks::<WIDTH>().0;
    let mut largest = _mm512_set1_ps(1e-20);
    for start in starts {
        let most = run(*start).iter().fold(_mm512_setzero_ps(), |most, values| _mm512_max_ps(most, load(values)));
        largest = _mm512_max_ps(largest, most);
    }
    let scale = _mm512_reduce_max_ps(largest) / 255.0;
    let inverse = _mm512_set1_ps(scale.recip());
    for (start, bytes) in starts.iter().zip(bytes.chunks_exact_mut(patches.length)) {
        for (values, bytes) in run(*start).iter().zip(bytes.as_chunks_mut().0) {
            let rounded = _mm512_cvtepi32_epi8(_mm512_cvtps_epi32(_mm512_mul_ps(load(values), inverse)));
            // SAFETY: both types are sixteen plain bytes.
            *bytes = unsafe { transmute::<__m128i, [u8; WIDTH]>(rounded) };
        }
    }
    scale
}

#[inline(always)]
fn load(values: &[f32; WIDTH]) -> __m512 {
    // SAFETY: both types are sixteen floats.
    unsafe { transmute(*values) }
}

#[inline(always)]
fn store(values: __m512) -> [f32; WIDTH] {
    // SAFETY: as above.
    unsafe { transmute(values) }
}
