//! The reader's matrix product, for other networks.

use crate::kernel::{Kernel, Matrix, Patches};

/// AVX-512 takes this many outputs at once.
const ROUND: usize = 64;

pub struct Linear {
    matrix: Matrix,
    inputs: usize,
    outputs: usize,
}

impl Linear {
    /// `weight` takes an input's index, then an output's.
    pub fn new(inputs: usize, outputs: usize, weight: impl Fn(usize, usize) -> f32, biases: &[f32]) -> Self {
        let width = outputs.next_multiple_of(ROUND);
        let (mut weights, mut padded) = (vec![0.0; inputs * width], biases.to_vec());
        for (input, row) in weights.chunks_mut(width).enumerate() {
            row[..outputs].iter_mut().enumerate().for_each(|(output, own)| *own = weight(input, output));
        }
        padded.resize(width, 0.0);
        Self { matrix: Matrix::new(&weights, &padded), inputs, outputs }
    }

    /// One row of outputs for each row of inputs.
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let starts: Vec<usize> = (0..rows.len()).step_by(self.inputs).collect();
        let patches = Patches { values: rows, starts: &starts, runs: 1, length: self.inputs };
        let (out, width) = (Kernel::best().multiply(&self.matrix, &patches), self.matrix.outputs());
        if width == self.outputs {
            out
        } else {
            out.chunks(width).flat_map(|row| &row[..self.outputs]).copied().collect()
        }
    }
}
