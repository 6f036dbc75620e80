//! A picture as each family of detectors expects it.

use crate::store::Family;
use crate::unusable;
use lea_core::{Image, Result};
use lea_vision::stretched;
use serde_json::Value;

const LONGEST_SIDE: usize = 4096;
/// Ultralytics fills a letterbox with this grey, and OWLv2 its square with black.
const LETTERBOX: f32 = 114.0;

#[derive(Clone, Copy)]
pub(super) enum Sizing {
    Fixed([usize; 2]),
    Within { shortest: usize, longest: usize },
}

pub(super) struct Prepared {
    /// Width and height.
    pub size: [usize; 2],
    /// One plane for each colour.
    pub values: Vec<f32>,
    pub frame: Transform,
}

/// From the network's coordinates to the picture's: less the margin, times the scale.
pub(super) struct Transform {
    pub margin: [f32; 2],
    pub scale: [f32; 2],
}

impl Sizing {
    /// `fixed` is the size that the network itself demands.
    pub fn of(family: Family, fixed: Option<[usize; 2]>, processor: &Value) -> Result<Self> {
        let told = |name: &str, usual: usize| processor["size"][name].as_u64().map_or(usual, |own| own as usize);
        let sizing = match family {
            _ if let Some(size) = fixed => Self::Fixed(size),
            Family::Yolo => Self::Fixed([told("longest_edge", 640); 2]),
            Family::Owlv2 => Self::Fixed([told("width", 960), told("height", 960)]),
            _ if told("width", 0) > 0 => Self::Fixed([told("width", 0), told("height", 0)]),
            _ => Self::Within { shortest: told("shortest_edge", 800), longest: told("longest_edge", 1333) },
        };
        let sides = match sizing {
            Self::Fixed(sides) => sides,
            Self::Within { shortest, longest } => [shortest, longest],
        };
        sides
            .iter()
            .all(|side| (1..=LONGEST_SIDE).contains(side))
            .then_some(sizing)
            .ok_or_else(|| unusable("its pictures' size is absurd"))
    }

    fn for_picture(self, own: [f32; 2]) -> [usize; 2] {
        let (shortest, longest) = match self {
            Self::Fixed(size) => return size,
            Self::Within { shortest, longest } => (shortest as f32, longest as f32),
        };
        let (least, most) = (own[0].min(own[1]), own[0].max(own[1]));
        let short = shortest.min(longest * least / most);
        own.map(|side| {
            if side == least { short.round() } else { (short * side / least + 1e-3).floor() }.max(1.0) as usize
        })
    }
}

pub(super) fn prepare(family: Family, sizing: Sizing, [mean, spread]: [[f32; 3]; 2], image: &Image) -> Prepared {
    let own = [image.width() as f32, image.height() as f32];
    let size = sizing.for_picture(own);
    let ([width, height], no_margin) = (size.map(|side| side as f32), [0.0; 2]);
    let (mut values, frame) = match family {
        Family::Yolo => {
            let gain = (width / own[0]).min(height / own[1]);
            let inner = own.map(|side| (side * gain).round().max(1.0));
            let margin = [(width - inner[0]) / 2.0, (height - inner[1]) / 2.0].map(|half| (half - 0.1).round());
            let source = Plane::three_of(image, own.map(|side| side as usize));
            let shade = |channel: usize, x: f32, y: f32| match (x - margin[0], y - margin[1]) {
                (x, y) if x < 0.0 || y < 0.0 || x >= inner[0] || y >= inner[1] => LETTERBOX,
                (x, y) => {
                    source[channel].between((x + 0.5) * own[0] / inner[0] - 0.5, (y + 0.5) * own[1] / inner[1] - 0.5)
                }
            };
            (planes(size, shade), Transform { margin, scale: [own[0] / inner[0], own[1] / inner[1]] })
        }
        Family::Owlv2 => {
            let side = own[0].max(own[1]);
            let (across, down) = (side / width, side / height);
            let source = Plane::three_of(image, [side as usize; 2]).map(|plane| plane.blurred((across - 1.0) / 2.0));
            let shade = |channel: usize, x: f32, y: f32| {
                source[channel].between((x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5)
            };
            (planes(size, shade), Transform { margin: no_margin, scale: [side; 2] })
        }
        _ => {
            let source = stretched(image, size[0] as i32, size[1] as i32, false);
            (
                planes(size, |channel, x, y| source.pixel(x as i32, y as i32)[channel].into()),
                Transform { margin: no_margin, scale: own },
            )
        }
    };
    for (channel, plane) in values.chunks_mut(size[0] * size[1]).enumerate() {
        plane.iter_mut().for_each(|value| *value = (*value / 255.0 - mean[channel]) / spread[channel]);
    }
    Prepared { size, values, frame }
}

fn planes([width, height]: [usize; 2], shade: impl Fn(usize, f32, f32) -> f32) -> Vec<f32> {
    (0..3 * width * height)
        .map(|at| shade(at / (width * height), (at % width) as f32, (at / width % height) as f32))
        .collect()
}

struct Plane {
    size: [usize; 2],
    values: Vec<f32>,
}

impl Plane {
    /// Black where `size` exceeds the picture.
    fn three_of(image: &Image, size: [usize; 2]) -> [Self; 3] {
        [0, 1, 2].map(|channel| {
            let mut values = vec![0.0; size[0] * size[1]];
            for (row, pixels) in values.chunks_mut(size[0]).zip(image.rows(image.bounds())) {
                row.iter_mut().zip(pixels).for_each(|(value, pixel)| *value = pixel[channel].into());
            }
            Self { size, values }
        })
    }

    fn at(&self, x: f32, y: f32) -> f32 {
        self.values
            [(y.max(0.0) as usize).min(self.size[1] - 1) * self.size[0] + (x.max(0.0) as usize).min(self.size[0] - 1)]
    }

    fn between(&self, x: f32, y: f32) -> f32 {
        let (left, top) = (x.floor(), y.floor());
        let row = |y: f32| self.at(left, y) * (left + 1.0 - x) + self.at(left + 1.0, y) * (x - left);
        row(top) * (top + 1.0 - y) + row(top + 1.0) * (y - top)
    }

    fn blurred(self, sigma: f32) -> Self {
        let reach = (sigma * 3.0).ceil() as i32;
        let bell: Vec<(f32, f32)> =
            (-reach..=reach).map(|tap| (tap as f32, (-0.5 * (tap as f32 / sigma).powi(2)).exp())).collect();
        let sum: f32 = bell.iter().map(|(_, weight)| weight).sum();
        let pass = |plane: Self, (across, down): (f32, f32)| {
            let blur = |at: usize| {
                let (x, y) = ((at % plane.size[0]) as f32, (at / plane.size[0]) as f32);
                bell.iter()
                    .map(|(tap, weight)| {
                        plane.at(mirrored(x + tap * across, plane.size[0]), mirrored(y + tap * down, plane.size[1]))
                            * weight
                    })
                    .sum::<f32>()
                    / sum
            };
            Self { size: plane.size, values: (0..plane.values.len()).map(blur).collect() }
        };
        if reach <= 0 { self } else { [(1.0, 0.0), (0.0, 1.0)].into_iter().fold(self, pass) }
    }
}

/// Past an edge, a plane goes on as in a mirror.
fn mirrored(at: f32, length: usize) -> f32 {
    at.abs().min(2.0 * (length - 1) as f32 - at)
}
