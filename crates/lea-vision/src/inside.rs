//! A control's inside, cut out for reading.

use crate::colour::{background, colour_distance};
use lea_core::{Image, Point, Rect, Rgb};

const MARGIN: i32 = 4;
const THICKEST_FRAME: usize = 3;

/// The picture of `bounds` on a margin of its own background, without the bits of frame that rounded corners
/// leave in it. Also gives where its top left pixel lies in `image`.
pub fn inside_of(image: &Image, bounds: Rect) -> (Image, Point) {
    let ground = background(image, bounds);
    let bounds = within_frame(image, bounds.intersection(image.bounds()), ground);
    let mut inside = image.crop(bounds);
    let (width, height) = (inside.width(), inside.height());
    let limit = (width.min(height) / 2).min(24);
    for (right, bottom) in [(false, false), (true, false), (false, true), (true, true)] {
        let at = |x: i32, y: i32| {
            Rect::new(if right { width - 1 - x } else { x }, if bottom { height - 1 - y } else { y }, 1, 1)
        };
        // The frame reaches less far into each row than into the one before; selected text would not.
        let mut reach = limit;
        for y in 0..limit {
            let is_frame = |x: &i32| colour_distance(inside.pixel(at(*x, y).x, at(*x, y).y), ground) > 4;
            let run = (0..=reach).take_while(|x| *x < width).take_while(is_frame).count() as i32;
            if y == 0 && run > reach {
                // A shadow along the whole edge.
                continue;
            } else if run == 0 || run > reach {
                break;
            }
            inside.fill(at(0, y).union(at(run - 1, y)), ground);
            reach = run;
        }
    }
    for corner in [(0, 0), (width, 0), (0, height), (width, height)] {
        inside.fill(Rect::new(corner.0, corner.1, 0, 0).grown(2), ground);
    }
    let mut padded = Image::filled(width + MARGIN * 2, height + MARGIN * 2, ground);
    padded.paste(&inside, Point::new(MARGIN, MARGIN));
    (padded, bounds.origin() - Point::new(MARGIN, MARGIN))
}

/// A field that has the keyboard draws a thicker frame, part of which lies within its usual inside.
fn within_frame(image: &Image, mut area: Rect, ground: Rgb) -> Rect {
    let is_frame = |edge: Rect| {
        let inked = image.rows(edge).flatten().filter(|pixel| colour_distance(**pixel, ground) > 10).count();
        i32::from(inked as i64 * 100 >= edge.area() * 96)
    };
    for _ in 0..THICKEST_FRAME {
        if area.width < 12 || area.height < 12 {
            break;
        }
        let (row, column) = (Rect { height: 1, ..area }, Rect { width: 1, ..area });
        area = Rect::from_edges(
            area.x + is_frame(column),
            area.y + is_frame(row),
            area.right() - is_frame(Rect { x: area.right() - 1, ..column }),
            area.bottom() - is_frame(Rect { y: area.bottom() - 1, ..row }),
        );
    }
    area
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_bit_of_a_frame_is_left_to_be_read_as_a_sign() {
        for thickness in 0..=3 {
            let (mut image, field) = (Image::filled(120, 40, [0; 3]), Rect::new(5, 5, 100, 24));
            image.fill(field.grown(-thickness), [255; 3]);
            let corner = field.grown(-thickness).origin();
            image.fill(Rect::new(corner.x, corner.y, 2, 1), [90; 3]);
            image.fill(Rect::new(20, 12, 6, 10), [10; 3]);
            let (inside, origin) = inside_of(&image, field);
            let plain = Image::filled(inside.width(), inside.height(), [255; 3]);
            assert_eq!(crate::changed_areas(&plain, &inside), [Rect::new(20, 12, 6, 10).moved(-origin)]);
        }
    }
}
