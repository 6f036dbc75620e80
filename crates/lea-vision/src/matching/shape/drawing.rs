//! The ink of a box: how far each pixel is from the background around it, be it darker or lighter.

use super::hue::Hue;
use crate::colour::colour_distance;
use lea_core::{Image, Rect, Rgb};

/// Colour counts for less than brightness, because JPEG and subpixel text smear it.
const COLOUR_WEIGHT: f32 = 0.15;

pub struct Drawing {
    pub bounds: Rect,
    pub background: Rgb,
    pub hue: Hue,
    /// The box with its faint rim, which is what `ink` covers.
    pub area: Rect,
    pub ink: Vec<f32>,
}

impl Drawing {
    pub fn new(image: &Image, bounds: Rect) -> Self {
        let (background, area) = (paper_around(image, bounds), bounds.grown(1).intersection(image.bounds()));
        let mut ink = Vec::with_capacity(area.area() as usize);
        image.rows(area).for_each(|row| ink.extend(row.iter().map(|pixel| distance(*pixel, background))));
        let hue = Hue::of(image.rows(area).flatten().copied().zip(ink.iter().copied()), background);
        Self { bounds, background, hue, area, ink }
    }
}

/// Whether nearly all the pixels around the box are within `tolerance` of one colour.
pub fn stands_on_paper(image: &Image, bounds: Rect, tolerance: u8) -> bool {
    let (background, ring) = (paper_around(image, bounds), ring(image, bounds));
    ring.iter().filter(|pixel| colour_distance(**pixel, background) > tolerance).count() * 5 <= ring.len()
}

/// The pixels two steps outside the box.
fn ring(image: &Image, bounds: Rect) -> Vec<Rgb> {
    let ring = bounds.grown(2).intersection(image.bounds());
    let across = (ring.x..ring.right()).flat_map(|x| [image.pixel(x, ring.y), image.pixel(x, ring.bottom() - 1)]);
    let down = (ring.y..ring.bottom()).flat_map(|y| [image.pixel(ring.x, y), image.pixel(ring.right() - 1, y)]);
    across.chain(down).collect()
}

/// Each channel's median around the box.
fn paper_around(image: &Image, bounds: Rect) -> Rgb {
    let mut pixels = ring(image, bounds);
    let middle = pixels.len() / 2;
    [0, 1, 2].map(|channel| pixels.select_nth_unstable_by_key(middle, |pixel| pixel[channel]).1[channel])
}

pub fn distance(pixel: Rgb, background: Rgb) -> f32 {
    let [red, green, blue] = [0, 1, 2].map(|channel| f32::from(pixel[channel]) - f32::from(background[channel]));
    let light = 0.3 * red + 0.59 * green + 0.11 * blue;
    (light * light + COLOUR_WEIGHT * ((red - light).powi(2) + (blue - light).powi(2))).sqrt()
}
