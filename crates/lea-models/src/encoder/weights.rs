//! The tensors of a safetensors file, each checked against the size that it must have.

use super::layers::Norm;
use crate::unusable;
use lea_core::Result;
use lea_vision::Linear;
use safetensors::{Dtype, SafeTensors};

pub struct Weights<'a> {
    tensors: SafeTensors<'a>,
    pub width: usize,
    epsilon: f32,
}

impl<'a> Weights<'a> {
    pub fn open(bytes: &'a [u8], width: usize, epsilon: f32) -> Result<Self> {
        Ok(Self { tensors: SafeTensors::deserialize(bytes).map_err(unusable)?, width, epsilon })
    }

    pub fn values(&self, name: &str) -> Result<Vec<f32>> {
        let found = ["", "vision_model.", "dinov2."]
            .iter()
            .find_map(|within| self.tensors.tensor(&format!("{within}{name}")).ok());
        let tensor = found.ok_or_else(|| unusable(format!("it has no {name}")))?;
        let halves = tensor.data().as_chunks().0.iter();
        match tensor.dtype() {
            Dtype::F32 => Ok(tensor.data().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect()),
            Dtype::F16 => Ok(halves.map(|bytes| half::f16::from_le_bytes(*bytes).to_f32()).collect()),
            Dtype::BF16 => Ok(halves.map(|bytes| half::bf16::from_le_bytes(*bytes).to_f32()).collect()),
            other => Err(unusable(format!("{name} holds {other:?}"))),
        }
    }

    /// One value for each of a token's.
    pub fn vector(&self, name: &str) -> Result<Vec<f32>> {
        Some(self.values(name)?).filter(|own| own.len() == self.width).ok_or_else(|| misshapen(name))
    }

    pub fn norm(&self, name: &str) -> Result<Norm> {
        Ok(Norm {
            scale: self.vector(&format!("{name}.weight"))?,
            bias: self.vector(&format!("{name}.bias"))?,
            epsilon: self.epsilon,
        })
    }

    /// With how many outputs it has. Each is multiplied by its `scale`.
    pub fn linear(
        &self,
        name: &str,
        inputs: usize,
        outputs: Option<usize>,
        scale: Option<&[f32]>,
    ) -> Result<(Linear, usize)> {
        let weights = self.values(&format!("{name}.weight"))?;
        let outputs = outputs.unwrap_or(weights.len() / inputs);
        let mut biases = self.values(&format!("{name}.bias")).unwrap_or_else(|_| vec![0.0; outputs]);
        if outputs == 0 || weights.len() != inputs * outputs || biases.len() != outputs {
            return Err(misshapen(name));
        }
        let scale = |output: usize| scale.map_or(1.0, |scale| scale[output]);
        biases.iter_mut().enumerate().for_each(|(output, bias)| *bias *= scale(output));
        let weight = |input: usize, output: usize| weights[output * inputs + input] * scale(output);
        Ok((Linear::new(inputs, outputs, weight, &biases), outputs))
    }
}

fn misshapen(name: &str) -> lea_core::Error {
    unusable(format!("{name} has the wrong size"))
}
