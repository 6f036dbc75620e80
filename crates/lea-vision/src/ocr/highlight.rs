//! Repaints selected text as ordinary text. A selection hugs its letters, so its edges would pass for strokes.

use super::ink::distance;
use lea_core::{Image, Point, Rect, Rgb};
use std::collections::HashMap;

const LEAST_HEIGHT: i32 = 10;

/// Removes the selection from a picture of one field, if it is a single rectangle.
pub fn remove(field: &mut Image) {
    let Some(background) = commonest(outline(field.bounds()).map(|at| field.pixel(at.x, at.y))) else { return };
    let pixels = field.rows(field.bounds()).flatten().copied();
    let Some(colour) = commonest(pixels.filter(|&pixel| distance(pixel, background) > 12)) else { return };
    let Some(selection) = selection(field, background, colour) else { return };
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

/// The box around all of `colour`, when that colour is behind the text rather than the text's own.
fn selection(field: &Image, background: Rgb, colour: Rgb) -> Option<Rect> {
    let spans = (0..field.height()).filter_map(|y| {
        let (row, is_it) = (field.row(y), |&pixel: &Rgb| pixel == colour);
        Some(Rect::from_edges(row.iter().position(is_it)? as i32, y, row.iter().rposition(is_it)? as i32 + 1, y + 1))
    });
    let bounds = spans.reduce(Rect::union)?;
    let rim = outline(bounds).filter(|at| field.pixel(at.x, at.y) == colour).count();
    let inside = || field.rows(bounds).flatten();
    let filled = 3 * inside().filter(|&&pixel| pixel == colour).count() as i64 >= bounds.area();
    // A bold black E also fills its box and most of the rim.
    let tinted = colour.iter().max()? - colour.iter().min()? > 40;
    let carries_ink =
        inside().any(|&pixel| distance(pixel, background) > distance(colour, background).saturating_add(40));
    let unlike_a_letter = tinted || carries_ink || bounds.width >= 2 * bounds.height;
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
