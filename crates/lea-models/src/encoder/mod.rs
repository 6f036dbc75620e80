//! Turns a picture into a vector, with a DINOv2 or CLIP vision transformer on the reader's own kernels.

mod layers;
mod weights;

use crate::index::quantised;
use crate::store::{Family, Model};
use crate::unusable;
pub(crate) use layers::softmax;
use layers::{Block, Norm};
use lea_core::{Image, Point, Result};
use lea_vision::{Linear, background, stretched};
use weights::Weights;

/// DINOv2 takes any size. Icons match less well with fewer patches across.
const DINO_PATCHES: usize = 12;

pub struct Encoder {
    patch: usize,
    /// In patches.
    side: usize,
    normalisation: [[f32; 3]; 2],
    embedding: Linear,
    /// For the class token, which holds its own value too, then for each patch.
    positions: Vec<f32>,
    first_norm: Option<Norm>,
    blocks: Vec<Block>,
    last_norm: Norm,
    projection: Option<Linear>,
}

impl Encoder {
    pub fn load(model: &Model) -> Result<Self> {
        let (whole, bytes) = (model.json("config.json")?, model.read(&model.weights)?);
        let (config, is_clip) = (whole.get("vision_config").unwrap_or(&whole), model.family == Family::Clip);
        let number = |name: &str, usual: u64| config[name].as_u64().unwrap_or(usual).clamp(1, 1 << 14) as usize;
        let (width, heads) = (number("hidden_size", 768), number("num_attention_heads", 12));
        let patch = number("patch_size", if is_clip { 32 } else { 14 });
        let epsilon = config["layer_norm_eps"].as_f64().unwrap_or(if is_clip { 1e-5 } else { 1e-6 }) as f32;
        let is_quick = config["hidden_act"].as_str().map_or(is_clip, |name| name == "quick_gelu");
        if !width.is_multiple_of(heads) {
            return Err(unusable("its heads do not divide its width"));
        }
        let weights = Weights::open(&bytes, width, epsilon)?;
        let [class, places, patches, last] = match is_clip {
            true => [
                "embeddings.class_embedding",
                "embeddings.position_embedding.weight",
                "embeddings.patch_embedding",
                "post_layernorm",
            ],
            false => [
                "embeddings.cls_token",
                "embeddings.position_embeddings",
                "embeddings.patch_embeddings.projection",
                "layernorm",
            ],
        };
        let taught = weights.values(places)?;
        let taught_side = (taught.len() / width).saturating_sub(1).isqrt();
        if taught_side == 0 || taught.len() != (taught_side * taught_side + 1) * width {
            return Err(unusable("its positions make no square"));
        }
        let side = if is_clip { taught_side } else { DINO_PATCHES };
        let mut positions = [&taught[..width], &layers::regridded(&taught[width..], taught_side, side)].concat();
        positions.iter_mut().zip(weights.vector(class)?).for_each(|(location, class)| *location += class);
        let block = |number: usize| Block::load(&weights, number, heads, is_clip, is_quick);
        Ok(Self {
            patch,
            side,
            normalisation: model.normalisation(),
            embedding: weights.linear(patches, 3 * patch * patch, Some(width), None)?.0,
            positions,
            first_norm: is_clip.then(|| weights.norm("pre_layrnorm")).transpose()?,
            blocks: (0..number("num_hidden_layers", 12)).map(block).collect::<Result<_>>()?,
            last_norm: weights.norm(last)?,
            projection: weights.linear("visual_projection", width, None, None).ok().map(|(own, _)| own),
        })
    }

    /// It is centred on a square of its own paper, whatever its shape.
    pub fn encode_control(&self, picture: &Image) -> Vec<i8> {
        let side = picture.width().max(picture.height()).max(1);
        let mut square = Image::filled(side, side, background(picture, picture.bounds()));
        square.paste(picture, Point::new((side - picture.width()) / 2, (side - picture.height()) / 2));
        quantised(&self.encode(&self.downscale(&square)))
    }

    /// All that the network sees of a picture.
    pub fn downscale(&self, picture: &Image) -> Image {
        let side = (self.side * self.patch) as i32;
        stretched(picture, side, side, true)
    }

    fn encode(&self, picture: &Image) -> Vec<f32> {
        let ([mean, spread], mut patches) = (self.normalisation, Vec::new());
        for location in 0..self.side * self.side {
            let (left, top) = (location % self.side * self.patch, location / self.side * self.patch);
            for (channel, y) in (0..3).flat_map(|channel| (top..top + self.patch).map(move |y| (channel, y))) {
                let row = &picture.row(y as i32)[left..left + self.patch];
                patches.extend(
                    row.iter().map(|pixel| (f32::from(pixel[channel]) / 255.0 - mean[channel]) / spread[channel]),
                );
            }
        }
        let (mut tokens, embedded) = (self.positions.clone(), self.embedding.apply(&patches));
        let width = tokens.len() - embedded.len();
        layers::add(&mut tokens[width..], &embedded);
        if let Some(norm) = &self.first_norm {
            tokens = norm.apply(&tokens);
        }
        self.blocks.iter().for_each(|block| block.apply(&mut tokens));
        // Only CLIP has a first norm. DINOv2's patches tell drawings apart better than its class token does.
        let pooled = if self.first_norm.is_some() { &tokens[..width] } else { &tokens[width..] };
        let mut sum = vec![0.0; width];
        self.last_norm.apply(pooled).chunks(width).for_each(|token| layers::add(&mut sum, token));
        self.projection.as_ref().map_or_else(|| sum.clone(), |projection| projection.apply(&sum))
    }
}
