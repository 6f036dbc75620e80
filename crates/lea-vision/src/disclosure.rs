//! The sign before an item that unfolds: an arrow, or a plus or minus.

use crate::colour::{background, colour_distance};
use lea_core::{Image, Point, Rect};

const INK: u8 = 45;

/// The nearest such sign to the left of `caption`, and whether it says that the item is open.
pub fn disclosure(image: &Image, caption: Rect, text_height: i32) -> Option<(Point, bool)> {
    let (size, middle) = (text_height.max(8), caption.centre().y);
    let strip = Rect::from_edges(caption.x - size * 5, middle - size * 2 / 3, caption.x - 1, middle + size * 2 / 3 + 1);
    let (strip, ground) = (strip.intersection(image.bounds()), background(image, caption.grown(2)));
    let is_ink = |x: i32, y: i32| colour_distance(image.pixel(x, y), ground) > INK;
    let inked_rows = |x: i32| (strip.y..strip.bottom()).filter(move |y| is_ink(x, *y));
    let columns: Vec<i32> = (strip.x..strip.right()).filter(|x| inked_rows(*x).next().is_some()).collect();
    columns.chunk_by(|a, b| b - a == 1).rev().find_map(|run| {
        let rows = || run.iter().flat_map(|x| inked_rows(*x));
        let sign = Rect::from_edges(run[0], rows().min()?, run[run.len() - 1] + 1, rows().max()? + 1);
        let fits = (4..=size * 3 / 2).contains(&sign.width) && (3..strip.height).contains(&sign.height);
        Some((sign.centre(), fits.then(|| is_open(sign, &is_ink))??))
    })
}

fn is_open(sign: Rect, is_ink: &dyn Fn(i32, i32) -> bool) -> Option<bool> {
    let (right, bottom, middle) = (sign.right() - 1, sign.bottom() - 1, sign.centre());
    let across = |y: i32| extent((sign.x..=right).filter(|x| is_ink(*x, y)));
    let down = |x: i32| extent((sign.y..=bottom).filter(|y| is_ink(x, *y)));
    // An arrow spans its base, and narrows to a tip in the middle of the other side.
    let points = |base: [Option<(i32, i32)>; 2], tip: Option<(i32, i32)>, centre: i32, length: i32| {
        base.into_iter().flatten().any(|(first, last)| last - first + 3 >= length)
            && tip.is_some_and(|(first, last)| (last - first) * 2 < length && (first + last - centre * 2).abs() <= 2)
    };
    let is_boxed = sign.width == sign.height && (sign.x..=right).all(|x| is_ink(x, sign.y) && is_ink(x, bottom));
    let points_down = points([across(sign.y), across(sign.y + 1)], across(bottom), middle.x, sign.width);
    let points_right = points([down(sign.x), down(sign.x + 1)], down(right), middle.y, sign.height);
    match (points_down, points_right) {
        _ if is_boxed => (is_ink(middle.x - 1, middle.y) && !is_ink(middle.x - 2, middle.y - 2))
            .then(|| !is_ink(middle.x, middle.y - 2)),
        (true, false) => Some(true),
        (false, true) => Some(false),
        _ => None,
    }
}

fn extent(mut places: impl DoubleEndedIterator<Item = i32>) -> Option<(i32, i32)> {
    let first = places.next()?;
    Some((first, places.next_back().unwrap_or(first)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_chevrons_and_boxes_tell_their_state_and_other_shapes_do_not() {
        type Shape = fn(i32, i32, i32) -> bool;
        let shapes: [(Shape, Option<bool>); 7] = [
            (|x, y, r| x >= 0 && y.abs() <= r - x, Some(false)),
            (|x, y, r| y >= 0 && x.abs() <= r - y, Some(true)),
            (|x, y, r| x >= 0 && (0..=1).contains(&(r - x - y.abs())), Some(false)),
            (|x, y, r| x.abs().max(y.abs()) == r || (x * y == 0 && (x + y).abs() <= 2), Some(false)),
            (|x, y, r| x.abs().max(y.abs()) == r || (y == 0 && x.abs() <= 2), Some(true)),
            (|x, y, r| x.abs().max(y.abs()) == r, None),
            (|x, y, r| x * x + y * y <= r * r + 2, None),
        ];
        for ((shape, open), radius) in shapes.into_iter().flat_map(|shape| [(shape, 4), (shape, 5)]) {
            let mut image = Image::filled(120, 40, [250; 3]);
            for (x, y) in (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| (x, y))) {
                image.fill(Rect::new(30 + x, 20 + y, i32::from(shape(x, y, radius)), 1), [40; 3]);
            }
            assert_eq!(disclosure(&image, Rect::new(45, 14, 60, 12), 12).map(|(_, open)| open), open, "{radius}");
        }
    }
}
