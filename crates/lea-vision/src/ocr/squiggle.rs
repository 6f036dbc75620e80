//! Erases a spelling checker's red wavy line. It touches the letters above it, and most names get one.

use crate::colour::{background, colour_distance};
use lea_core::{Image, Rect, Rgb};
use std::ops::RangeInclusive;

/// In pixels. Red letters are taller, and a red minus sign is flatter.
const HEIGHT: RangeInclusive<i32> = 2..=6;
/// How far above the line its letters may end.
const REACH: i32 = 4;
const RED: u8 = 110;
/// The line's soft edge.
const PINK: u8 = 16;
const INKED: u8 = 90;

/// Removes every such line from a picture of one field.
pub fn remove(field: &mut Image) {
    let span = |y: i32| {
        let (row, is_red) = (field.row(y), |pixel: &Rgb| redness(*pixel) >= RED);
        Some(Rect::from_edges(row.iter().position(is_red)? as i32, y, row.iter().rposition(is_red)? as i32 + 1, y + 1))
    };
    let rows: Vec<Option<Rect>> = (0..field.height()).map(span).collect();
    for band in rows.split(Option::is_none).filter_map(|run| run.iter().flatten().copied().reduce(Rect::union)) {
        let ground = background(field, field.bounds());
        if HEIGHT.contains(&band.height) && is_wavy(field, band) && is_under_text(field, band, ground) {
            let area = band.grown(1).intersection(field.bounds());
            for y in area.y..area.bottom() {
                let row = &mut field.row_mut(y)[area.x as usize..area.right() as usize];
                row.iter_mut().filter(|pixel| redness(**pixel) >= PINK).for_each(|pixel| *pixel = ground);
            }
        }
    }
}

/// Nothing for the orange fringe of a black letter, which has more green than blue.
fn redness([red, green, blue]: Rgb) -> u8 {
    red.saturating_sub(green.max(blue)).saturating_sub(green.abs_diff(blue))
}

/// It has two crests or more, and hardly breaks between them. Small red letters stand apart.
fn is_wavy(field: &Image, band: Rect) -> bool {
    let top = |x: i32| (band.y..band.bottom()).find(|y| redness(field.pixel(x, *y)) >= RED / 2);
    let tops: Vec<Option<i32>> = (band.x..band.right()).map(top).collect();
    tops.split(Option::is_none).any(|word| {
        let crests = word.split(|top| *top != Some(band.y)).filter(|crest| !crest.is_empty()).count();
        crests >= 2 && word.len() as i32 >= band.height * 2
    })
}

fn is_under_text(field: &Image, band: Rect, ground: Rgb) -> bool {
    let above = Rect { y: band.y - REACH, height: REACH, ..band }.intersection(field.bounds());
    field.rows(above).flatten().any(|pixel| redness(*pixel) < PINK && colour_distance(*pixel, ground) > INKED)
}
