//! A layer's weights, in the form that this processor multiplies fastest.

#[cfg(target_arch = "x86_64")]
use super::vnni::ByteMatrix;
use super::{Kernel, Matrix, Patches};

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Full,
    /// Eight bits, where those are faster. The inputs must never be negative, and come in runs of a multiple of 16.
    Rough,
}

pub enum Weights {
    Floats(Matrix),
    #[cfg(target_arch = "x86_64")]
    Bytes(ByteMatrix),
}

impl Weights {
    /// `weights` holds, for each input, one value for each bias. Biases come in multiples of 16.
    pub fn new(weights: &[f32], biases: &[f32], precision: Precision) -> Self {
        match precision {
            #[cfg(target_arch = "x86_64")]
            Precision::Rough if let Some(bytes) = ByteMatrix::new(weights, biases) => Self::Bytes(bytes),
            _ => Self::Floats(Matrix::new(weights, biases)),
        }
    }

    /// One row of outputs for each patch.
    pub fn multiply(&self, patches: &Patches) -> Vec<f32> {
        match self {
            Self::Floats(matrix) => Kernel::best().multiply(matrix, patches),
            #[cfg(target_arch = "x86_64")]
            Self::Bytes(matrix) => matrix.multiply(patches),
        }
    }
}
