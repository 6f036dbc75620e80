//! How a coloured icon, which themes leave as it is, would look on another background.

use super::drawing::Drawing;
use crate::colour::{colour_distance, saturation};
use lea_core::{Image, Point, Rect, Rgb};

/// From one pixel to the next, a shadow darkens by at most this, and lightens only by noise.
const SHADOW_STEP: u8 = 14;
const NOISE: u8 = 2;
const SHADOW_TINT: u8 = 8;

/// Replaces the background around the drawing, under its shadow, and where it shows through its rim.
pub fn repaint(picture: &Image, drawing: &Drawing, background: Rgb) -> Image {
    let area = drawing.area.grown(1).intersection(picture.bounds());
    let outside = outside(picture, area, drawing.background);
    let is_outside = |point: Point| !area.contains(point) || outside[index(area, point)];
    let ink = |point: Point| f32::from(colour_distance(picture.pixel(point.x, point.y), drawing.background));
    let mut repainted = Image::filled(picture.width(), picture.height(), background);
    for point in points(area) {
        let around = || points(Rect::new(point.x, point.y, 1, 1).grown(1).intersection(area));
        let pixel = picture.pixel(point.x, point.y);
        let showing = |channel: usize| match () {
            _ if is_outside(point) => {
                (f32::from(pixel[channel]) / f32::from(drawing.background[channel].max(1))).min(1.0)
            }
            _ if around().any(is_outside) => 1.0 - ink(point) / around().map(ink).fold(1.0, f32::max),
            _ => 0.0,
        };
        repainted.row_mut(point.y)[point.x as usize] = [0, 1, 2].map(|channel| {
            let change = f32::from(background[channel]) - f32::from(drawing.background[channel]);
            (f32::from(pixel[channel]) + showing(channel) * change) as u8
        });
    }
    repainted
}

/// The background and the shadows: what gentle steps of grey reach from the edge, and holes of the background's exact colour.
fn outside(picture: &Image, area: Rect, background: Rgb) -> Vec<bool> {
    let at = |point: Point| picture.pixel(point.x, point.y);
    let is_hole =
        |point: Point| picture.rows(Rect::new(point.x, point.y, 2, 2)).flatten().all(|pixel| *pixel == background);
    let mut pending: Vec<Point> =
        points(area).filter(|point| !area.grown(-1).contains(*point) || is_hole(*point)).collect();
    let mut reached = vec![false; area.area() as usize];
    while let Some(point) = pending.pop() {
        if !std::mem::replace(&mut reached[index(area, point)], true) {
            let beside = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|step| point + Point::from(step));
            pending.extend(beside.into_iter().filter(|next| {
                area.contains(*next)
                    && colour_distance(at(*next), at(point)) <= SHADOW_STEP
                    && at(*next)[1] <= at(point)[1].saturating_add(NOISE)
                    && saturation(at(*next)) <= saturation(background).saturating_add(SHADOW_TINT)
            }));
        }
    }
    reached
}

fn points(area: Rect) -> impl Iterator<Item = Point> {
    (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| Point::new(x, y)))
}

fn index(area: Rect, point: Point) -> usize {
    ((point.y - area.y) * area.width + point.x - area.x) as usize
}
