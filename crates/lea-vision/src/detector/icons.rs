//! Names an icon, with the network of `training/detector/namer.py`.

use super::IconName::{self, *};
use super::layers::{Layer, load};
use super::planes::Planes;
use crate::tiles::hash_of;
use lea_core::{Image, Rect};
use rustc_hash::FxHashMap;
use std::array::from_fn;
use std::sync::LazyLock;
use twox_hash::XxHash3_64;

/// In the order of `training/detector/labels.py`.
const NAMES: [IconName; 7] = [Other, Add, Save, Search, Close, Delete, Calendar];
const SIDE: usize = 24;
/// The side of what is seen, over that of the icon.
const MARGIN: f32 = 1.3;
/// No name is better than a wrong one.
const LEAST_PROBABILITY: f32 = 0.7;
const MOST_KNOWN: usize = 4096;
const SHAPES: [[usize; 5]; 5] =
    [[4, 16, 3, 1, 1], [16, 32, 3, 2, 1], [32, 48, 3, 2, 1], [48, 64, 3, 2, 1], [64, 16, 3, 1, 1]];

static LAYERS: LazyLock<[Layer; 5]> = LazyLock::new(|| load(include_bytes!("../../model/icons.f16"), SHAPES));

/// Remembers each answer by the icon's pixels.
#[derive(Default)]
pub struct Namer {
    known: FxHashMap<(u64, Rect), IconName>,
    stages: [Planes; 5],
}

impl Namer {
    pub fn name(&mut self, image: &Image, icon: Rect) -> IconName {
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        let around =
            icon.grown((icon.width.max(icon.height) as f32 * MARGIN / 2.0) as i32 + 1).intersection(image.bounds());
        *self
            .known
            .entry((hash_of(image, around), icon.moved(-around.origin())))
            .or_insert_with(|| name(&mut self.stages, image, icon))
    }
}

fn name([first, stages @ ..]: &mut [Planes; 5], image: &Image, icon: Rect) -> IconName {
    let [hidden @ .., head] = &*LAYERS;
    let planes =
        hidden.iter().zip(stages).fold(seen(first, image, icon), |planes, (layer, stage)| layer.apply(stage, planes));
    // Three cells by three remain, and the head sees them all from the middle one.
    let scores = &head.linear_at(planes, &[(1, 1)])[..NAMES.len()];
    let is_likely = |own: &f32| scores.iter().map(|other| (other - own).exp()).sum::<f32>() * LEAST_PROBABILITY <= 1.0;
    scores.iter().position(is_likely).map_or(Other, |index| NAMES[index])
}

/// Each pixel's distance from the colour around the icon, over the largest; then its colour.
fn seen<'m>(planes: &'m mut Planes, image: &Image, icon: Rect) -> &'m Planes {
    let side = icon.width.max(icon.height) as f32 * MARGIN;
    let place = |start: i32, length: i32, at: usize| {
        start as f32 + length as f32 / 2.0 + side * ((at as f32 + 0.5) / SIDE as f32 - 0.5) - 0.5
    };
    let colours: [[[f32; 3]; SIDE]; SIDE] =
        from_fn(|y| from_fn(|x| colour_at(image, place(icon.x, icon.width, x), place(icon.y, icon.height, y))));
    let ground: [f32; 3] = from_fn(|channel| {
        let rim =
            (0..SIDE).flat_map(|at| [colours[0][at], colours[SIDE - 1][at], colours[at][0], colours[at][SIDE - 1]]);
        let mut rim: Vec<f32> = rim.map(|colour| colour[channel]).collect();
        *rim.select_nth_unstable_by(2 * SIDE - 1, f32::total_cmp).1
    });
    let distance =
        |colour: &[f32; 3]| (0..3).map(|channel| (colour[channel] - ground[channel]).abs()).fold(0.0, f32::max);
    let largest = colours.as_flattened().iter().map(distance).fold(0.05, f32::max);
    let cell = |&(row, column): &(isize, isize)| {
        let colour = &colours[row as usize][column as usize];
        [distance(colour) / largest, colour[0] - 0.5, colour[1] - 0.5, colour[2] - 0.5]
    };
    let key = |place| XxHash3_64::oneshot(cell(&place).map(f32::to_le_bytes).as_flattened());
    planes.keys.update((SIDE, SIDE), |_| 0..SIDE, key);
    planes.fill(4, |places| places.iter().flat_map(cell).collect());
    planes
}

/// Between the four nearest pixels, from 0 to 1.
fn colour_at(image: &Image, x: f32, y: f32) -> [f32; 3] {
    let around = |at: f32, limit: i32| {
        let (before, share) = (at.floor() as i32, at - at.floor());
        [(before, 1.0 - share), (before + 1, share)].map(|(at, share)| (at.clamp(0, limit - 1), share))
    };
    let mut colour = [0.0; 3];
    for (y, down) in around(y, image.height()) {
        for (x, across) in around(x, image.width()) {
            let pixel = image.pixel(x, y);
            (0..3).for_each(|channel| colour[channel] += f32::from(pixel[channel]) * down * across / 255.0);
        }
    }
    colour
}
