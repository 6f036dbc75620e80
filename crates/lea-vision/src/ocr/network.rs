//! The recogniser: the layers of `training/network.py`, with batch norm folded into the weights.

use super::alphabet::CLASSES;

use super::strip::{ROWS, Strip};
use crate::kernel::{Patches, Precision, Weights};
use std::borrow::Cow;
use std::sync::LazyLock;

/// Columns of a strip for each frame of output.
pub const FRAME_COLUMNS: usize = 2;
const POSITION_COLUMNS: usize = 4;
const WIDTH: usize = 128;
const DILATIONS: [usize; 4] = [1, 2, 3, 2];
/// In training, the first layers saw blank pixels past a line's ends, as far as this many positions.
const BLANK_POSITIONS: usize = 2;

/// Each class's score at one place along a line: the log of its probability, plus a constant.
pub type Frame = [f32; CLASSES];

/// Values by row, column and channel.
struct Planes {
    rows: usize,
    columns: usize,
    values: Vec<f32>,
}

/// How a convolution moves along one axis.
#[derive(Clone, Copy)]
struct Axis {
    taps: usize,
    stride: usize,
    padding: usize,
    dilation: usize,
}

impl Axis {
    const POINT: Axis = Axis::centred(1, 1);

    const fn centred(taps: usize, stride: usize) -> Self {
        Self { taps, stride, padding: taps / 2, dilation: 1 }
    }

    fn outputs(self, inputs: usize) -> usize {
        (inputs + 2 * self.padding - self.dilation * (self.taps - 1) - 1) / self.stride + 1
    }
}

struct Convolution {
    down: Axis,
    across: Axis,
    channels: usize,
    weights: Weights,
}

impl Convolution {
    fn apply(&self, input: &Planes) -> Planes {
        let (&Self { down, across, channels, .. }, padded) = (self, self.padded(input));
        let (rows, columns) = (down.outputs(input.rows), across.outputs(input.columns));
        let offset = |row: usize, column: usize| (row * (input.columns + 2 * across.padding) + column) * channels;
        // Taps that are side by side make one run.
        let joined = if across.dilation == 1 { across.taps } else { 1 };
        let runs_of =
            |row| (0..across.taps / joined).map(move |tap| offset(row * down.dilation, tap * across.dilation));
        let runs: Vec<usize> = (0..down.taps).flat_map(runs_of).collect();
        let mut starts = Vec::with_capacity(rows * columns * runs.len());
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            starts.extend(runs.iter().map(|run| offset(row * down.stride, column * across.stride) + run));
        }
        let patches = Patches { values: &padded, starts: &starts, runs: runs.len(), length: joined * channels };
        Planes { rows, columns, values: self.weights.multiply(&patches) }
    }

    fn padded<'a>(&self, input: &'a Planes) -> Cow<'a, [f32]> {
        if self.down.padding == 0 && self.across.padding == 0 {
            return Cow::Borrowed(&input.values);
        }
        let (length, margin) = (input.columns * self.channels, self.across.padding * self.channels);
        let size = (input.rows + 2 * self.down.padding) * (length + 2 * margin);
        let mut padded = Vec::with_capacity(size);
        for (row, values) in (self.down.padding..).zip(input.values.chunks_exact(length)) {
            padded.resize(row * (length + 2 * margin) + margin, 0.0);
            padded.extend_from_slice(values);
        }
        padded.resize(size, 0.0);
        Cow::Owned(padded)
    }
}

pub struct Network {
    stem: [Convolution; 4],
    blocks: [Convolution; 4],
    head: Convolution,
}

static READER_WEIGHTS: &[u8] = include_bytes!("../../model/weights.f16");
/// For all the lines of a screen.
pub static QUICK_READER: LazyLock<Network> = LazyLock::new(|| load(READER_WEIGHTS, Precision::Rough));
/// For checking one value, where the margins are measured ones.
pub static READER: LazyLock<Network> = LazyLock::new(|| load(READER_WEIGHTS, Precision::Full));
/// The reader, trained further on numbers and identifiers in more fonts.
pub static CHECKER: LazyLock<Network> =
    LazyLock::new(|| load(include_bytes!("../../model/checker.f16"), Precision::Full));

fn load(weights: &[u8], precision: Precision) -> Network {
    let mut halves = weights.as_chunks::<2>().0.iter();
    let mut layer = |down: Axis, across: Axis, channels: usize, outputs: usize| {
        let mut take = |count| halves.by_ref().take(count).map(|&half| widen(half)).collect::<Vec<_>>();
        let weights = take(down.taps * across.taps * channels * outputs);
        let precision = if channels == 1 { Precision::Full } else { precision };
        Convolution { down, across, channels, weights: Weights::new(&weights, &take(outputs), precision) }
    };
    let stem = [
        layer(Axis::centred(5, 2), Axis::centred(5, 2), 1, 16),
        layer(Axis::centred(3, 2), Axis::centred(3, 2), 16, 48),
        layer(Axis::centred(3, 2), Axis::centred(3, 1), 48, 64),
        layer(Axis { padding: 0, ..Axis::centred(3, 1) }, Axis::POINT, 64, WIDTH),
    ];
    let dilated = |dilation| Axis { taps: 3, stride: 1, padding: dilation, dilation };
    let blocks = DILATIONS.map(|dilation| layer(Axis::POINT, dilated(dilation), WIDTH, WIDTH));
    let head = layer(Axis::POINT, Axis::POINT, WIDTH, CLASSES * POSITION_COLUMNS / FRAME_COLUMNS);
    assert_eq!(halves.len(), 0, "the weights belong to another network");
    Network { stem, blocks, head }
}

/// A finite 16-bit float. Scaling by 2^112 corrects the exponent's bias.
fn widen(half: [u8; 2]) -> f32 {
    let bits = u32::from(u16::from_le_bytes(half));
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * f32::from_bits((127 + 112) << 23)
}

pub fn frames(network: &Network, strip: &Strip) -> Vec<Frame> {
    let blank = [0.0; BLANK_POSITIONS * POSITION_COLUMNS];
    let values = strip.rows().flat_map(|row| [&blank, row, &blank]).collect::<Vec<_>>().concat();
    let mut planes = Planes { rows: ROWS, columns: values.len() / ROWS, values };
    for layer in &network.stem {
        planes = layer.apply(&planes);
        planes.values.iter_mut().for_each(|value| *value = value.max(0.0));
    }
    planes.columns -= 2 * BLANK_POSITIONS;
    planes.values = planes.values[BLANK_POSITIONS * WIDTH..][..planes.columns * WIDTH].to_vec();
    for block in &network.blocks {
        let change = block.apply(&planes);
        planes.values.iter_mut().zip(change.values).for_each(|(value, change)| *value += change.max(0.0));
    }
    network.head.apply(&planes).values.as_chunks().0.to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_floats_widen_exactly() {
        for (bits, value) in [(0u16, 0.0), (0x3c00, 1.0), (0xc100, -2.5), (0x7bff, 65504.0), (1, 0.5f32.powi(24))] {
            assert_eq!(widen(bits.to_le_bytes()), value);
        }
    }
}
