//! Which optional models are used, and what is remembered with them.

use crate::Png;
use serde::{Deserialize, Serialize};

/// The `[models]` table of the settings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub vlm_url: Option<String>,
    pub vlm_model: Option<String>,
    /// In seconds.
    pub vlm_timeout: Option<f64>,
    /// Pictures of the screen may leave this computer.
    pub vlm_remote: bool,
    pub vlm_coordinates: Option<Coordinates>,
    /// Without it, the first that is installed.
    pub encoder: Option<String>,
    /// In the order in which they are tried. Without it, all that are installed.
    pub detectors: Option<Vec<String>>,
}

/// How a vision-language model gives a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coordinates {
    Pixels,
    Thousandths,
}

/// On a screen like this one, the control that looked one way turned out to look another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppearanceChange {
    pub old: Crop,
    pub new: Crop,
    pub screen: Crop,
    /// The checksum of the encoder that gave the vectors. Another one makes them again from the pictures.
    pub encoder: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crop {
    pub caption: String,
    pub picture: Png,
    pub vector: Vec<i8>,
}
