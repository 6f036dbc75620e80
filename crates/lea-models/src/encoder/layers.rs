//! A transformer's block. Tokens lie one after the other.

use super::weights::Weights;
use lea_core::Result;
use lea_vision::Linear;

pub struct Norm {
    pub scale: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

pub struct Block {
    norms: [Norm; 2],
    /// Query, key and value.
    projections: [Linear; 3],
    merge: Linear,
    widen: Linear,
    narrow: Linear,
    heads: usize,
    /// OpenAI's CLIP has its own approximation of GELU.
    is_quick: bool,
}

impl Norm {
    pub fn apply(&self, tokens: &[f32]) -> Vec<f32> {
        let mut out = Vec::with_capacity(tokens.len());
        for token in tokens.chunks(self.scale.len()) {
            let mean = token.iter().sum::<f32>() / token.len() as f32;
            let variance = token.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / token.len() as f32;
            let factor = (variance + self.epsilon).sqrt().recip();
            let terms = token.iter().zip(&self.scale).zip(&self.bias);
            out.extend(terms.map(|((value, scale), bias)| (value - mean) * factor * scale + bias));
        }
        out
    }
}

impl Block {
    pub fn load(weights: &Weights, number: usize, heads: usize, is_clip: bool, is_quick: bool) -> Result<Self> {
        let (within, names) = match is_clip {
            true => (
                "layers",
                [
                    "layer_norm1",
                    "layer_norm2",
                    "self_attn.q_proj",
                    "self_attn.k_proj",
                    "self_attn.v_proj",
                    "self_attn.out_proj",
                ],
            ),
            false => (
                "layer",
                [
                    "norm1",
                    "norm2",
                    "attention.attention.query",
                    "attention.attention.key",
                    "attention.attention.value",
                    "attention.output.dense",
                ],
            ),
        };
        let (name, width) = (|part: &str| format!("encoder.{within}.{number}.{part}"), weights.width);
        let to_width = |part: &str, inputs: usize, scale: Option<&str>| {
            let scale = scale.filter(|_| !is_clip).map(|scale| weights.vector(&name(scale))).transpose()?;
            weights.linear(&name(part), inputs, Some(width), scale.as_deref()).map(|(own, _)| own)
        };
        let (widen, wide) = weights.linear(&name("mlp.fc1"), width, None, None)?;
        Ok(Self {
            norms: [weights.norm(&name(names[0]))?, weights.norm(&name(names[1]))?],
            projections: [
                to_width(names[2], width, None)?,
                to_width(names[3], width, None)?,
                to_width(names[4], width, None)?,
            ],
            merge: to_width(names[5], width, Some("layer_scale1.lambda1"))?,
            widen,
            narrow: to_width("mlp.fc2", wide, Some("layer_scale2.lambda1"))?,
            heads,
            is_quick,
        })
    }

    pub fn apply(&self, tokens: &mut [f32]) {
        let attended = self.attend(&self.norms[0].apply(tokens));
        add(tokens, &self.merge.apply(&attended));
        let mut wide = self.widen.apply(&self.norms[1].apply(tokens));
        // A sigmoid of this cubic is GELU to within a thousandth.
        let (linear, cubic) = if self.is_quick { (1.702, 0.0) } else { (1.595_769, 0.071_354_8) };
        wide.iter_mut().for_each(|x| *x /= 1.0 + (-*x * (linear + cubic * *x * *x)).exp());
        add(tokens, &self.narrow.apply(&wide));
    }

    fn attend(&self, tokens: &[f32]) -> Vec<f32> {
        let (width, mut out) = (self.norms[0].scale.len(), vec![0.0; tokens.len()]);
        let (count, depth) = (tokens.len() / width, width / self.heads);
        let [queries, keys, values] = self.projections.each_ref().map(|projection| projection.apply(tokens));
        let scale = (depth as f32).sqrt().recip();
        for start in (0..width).step_by(depth) {
            let own: Vec<f32> = queries.chunks(width).flat_map(|token| &token[start..start + depth]).copied().collect();
            let mut weights =
                Linear::new(depth, count, |at, token| keys[token * width + start + at] * scale, &[]).apply(&own);
            weights.chunks_mut(count).for_each(softmax);
            let mixed = Linear::new(count, depth, |token, at| values[token * width + start + at], &[]).apply(&weights);
            out.chunks_mut(width)
                .zip(mixed.chunks(depth))
                .for_each(|(out, own)| out[start..start + depth].copy_from_slice(own));
        }
        out
    }
}

pub fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

pub(crate) fn softmax(values: &mut [f32]) {
    let largest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (*value - largest).exp());
    let sum: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
}

/// A square grid of tokens at another size, by PyTorch's bicubic interpolation.
pub fn regridded(grid: &[f32], from: usize, to: usize) -> Vec<f32> {
    let taps = |at: usize| {
        let source = (at as f32 + 0.5) * from as f32 / to as f32 - 0.5;
        [-1.0, 0.0, 1.0, 2.0].map(|offset| {
            let tap = source.floor() + offset;
            let x = (tap - source).abs();
            let weight =
                if x <= 1.0 { (1.25 * x - 2.25) * x * x + 1.0 } else { -0.75 * (((x - 5.0) * x + 8.0) * x - 4.0) };
            ((tap.max(0.0) as usize).min(from - 1), weight)
        })
    };
    let width = grid.len() / (from * from);
    let mut out = vec![0.0; to * to * width];
    for (location, token) in out.chunks_mut(width).enumerate() {
        for ((y, down), (x, across)) in
            taps(location / to).into_iter().flat_map(|row| taps(location % to).map(|column| (row, column)))
        {
            token
                .iter_mut()
                .zip(&grid[(y * from + x) * width..])
                .for_each(|(sum, value)| *sum += value * down * across);
        }
    }
    out
}
