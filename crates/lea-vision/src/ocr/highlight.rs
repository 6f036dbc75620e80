//! Repaints selected text as ordinary text. A selection hugs its letters, so its edges would pass for strokes.

use super::ink::distance;
use lea_core::{Image, Point, Rect, Rgb};
use std::collections::HashMap;

const LEAST_HEIGHT: i32 = 10;
/// How far compression may take a pixel from its colour.
const NOISE: u8 = 28;

/// Removes the selection from a picture of one field, if it is a single rectangle.
pub fn remove(field: &mut Image) {
    let Some(background) = commonest(outline(field.bounds()).map(|at| field.pixel(at.x, at.y))) else { return };
    let pixels = field.rows(field.bounds()).flatten().copied();
    let Some(colour) = commonest(pixels.filter(|&pixel| distance(pixel, background) > 12)) else { return };
    let exact = selection(field, background, colour, 0).map(|bounds| (bounds, colour));
    let Some((selection, colour)) = exact.or_else(|| compressed_selection(field, background)) else { return };
    let strongest = field.rows(selection).flatten().map(|&pixel| distance(pixel, colour)).fold(64, u8::max);
    let ink = if distance(background, [0; 3]) > 127 { 0 } else { 255 };
    for y in selection.y..selection.bottom() {
        for pixel in &mut field.row_mut(y)[selection.x as usize..selection.right() as usize] {
            let level = i32::from(distance(*pixel, colour));
            *pixel = background.map(|background| {
                (i32::from(background) + (ink - i32::from(background)) * level / i32::from(strongest)) as u8
            });
        }
    }
}

/// A remote desktop's JPEG leaves no two pixels alike, so the colour is the mean of the commonest tint.
fn compressed_selection(field: &Image, background: Rgb) -> Option<(Rect, Rgb)> {
    let coarse = |pixel: Rgb| pixel.map(|level| level / 32);
    let pixels = || field.rows(field.bounds()).flatten().copied();
    let tint =
        commonest(pixels().filter(|&pixel| is_tinted(pixel) && distance(pixel, background) > 2 * NOISE).map(coarse))?;
    let alike: Vec<Rgb> = pixels().filter(|&pixel| coarse(pixel) == tint).collect();
    let colour =
        [0, 1, 2].map(|at| (alike.iter().map(|pixel| usize::from(pixel[at])).sum::<usize>() / alike.len()) as u8);
    // With such slack, a bold letter in colour could pass too.
    selection(field, background, colour, NOISE).filter(|bounds| bounds.width >= bounds.height).zip(Some(colour))
}

fn is_tinted([red, green, blue]: Rgb) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) > 40
}

/// The box around all of `colour`, when that colour is behind the text rather than the text's own.
fn selection(field: &Image, background: Rgb, colour: Rgb, slack: u8) -> Option<Rect> {
    let is_it = |pixel: &Rgb| pixel.iter().zip(colour).all(|(own, other)| own.abs_diff(other) <= slack);
    let spans = (0..field.height()).filter_map(|y| {
        let row = field.row(y);
        Some(Rect::from_edges(row.iter().position(is_it)? as i32, y, row.iter().rposition(is_it)? as i32 + 1, y + 1))
    });
    let bounds = spans.reduce(Rect::union)?;
    let rim = outline(bounds).filter(|at| is_it(&field.pixel(at.x, at.y))).count();
    let inside = || field.rows(bounds).flatten();
    let filled = 3 * inside().filter(|pixel| is_it(pixel)).count() as i64 >= bounds.area();
    // A bold black E also fills its box and most of the rim.
    let carries_ink =
        inside().any(|&pixel| distance(pixel, background) > distance(colour, background).saturating_add(40));
    let unlike_a_letter = is_tinted(colour) || carries_ink || bounds.width >= 2 * bounds.height;
    let boxed = bounds.height >= LEAST_HEIGHT && bounds.width >= 3 && 10 * rim >= 7 * outline(bounds).count();
    (boxed && filled && unlike_a_letter).then_some(bounds)
}

fn outline(bounds: Rect) -> impl Iterator<Item = Point> {
    let level =
        (bounds.x..bounds.right()).flat_map(move |x| [Point::new(x, bounds.y), Point::new(x, bounds.bottom() - 1)]);
    let upright =
        (bounds.y..bounds.bottom()).flat_map(move |y| [Point::new(bounds.x, y), Point::new(bounds.right() - 1, y)]);
    level.chain(upright).filter(move |&at| bounds.contains(at))
}

fn commonest(pixels: impl Iterator<Item = Rgb>) -> Option<Rgb> {
    let mut counts: HashMap<Rgb, u32> = HashMap::new();
    pixels.for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    counts.into_iter().max_by_key(|&(colour, count)| (count, colour)).map(|(colour, _)| colour)
}
