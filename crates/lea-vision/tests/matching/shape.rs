//! `find_shape` on symbols and drawings that are easy to confuse.

use crate::paint::{DARK, LIGHT, blend, form, frame, jpeg, write};
use lea_core::{Image, Point, Rect, Rgb};
use lea_vision::{NEAR_SHAPE, SAME_SHAPE, drawing_in, find_shape};

const CAPTIONS: [&str; 12] = [">", ">>", "<", "<<", "...", "×", "+", "→", "←", "a>b", "next", "Save..."];
/// Those that are taught. The last ones only hide symbols in words.
const SYMBOLS: usize = 9;

/// A row of buttons, and their boxes.
fn buttons(size: i32, [background, ink]: [Rgb; 2]) -> (Image, Vec<Rect>) {
    let (mut image, mut boxes) = (Image::filled(size * 5 * CAPTIONS.len() as i32, size * 3, background), Vec::new());
    for (index, caption) in (0..).zip(CAPTIONS) {
        let (corner, baseline) = (Point::new(index * size * 5 + 3, size / 2), Point::new(size / 2, size * 4 / 3));
        let end = write(&mut image.clone(), baseline, size as f32, ink, caption);
        let bounds = Rect::new(0, 0, end + size / 2, size * 2).moved(corner);
        frame(&mut image, bounds, [140; 3], background);
        write(&mut image, corner + baseline, size as f32, ink, caption);
        boxes.push(bounds);
    }
    (image, boxes)
}

fn disc(image: &mut Image, centre: Point, radius: i32, colour: Rgb) {
    for (x, y) in (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| (x, y))) {
        let cover = (radius as f32 + 0.5 - (x as f32).hypot(y as f32)).max(0.0);
        blend(image, centre + Point::new(x, y), colour, cover);
    }
}

fn places(screen: &Image, taught: &Image, least: f32) -> Vec<Rect> {
    find_shape(screen, taught).into_iter().filter(|(_, score)| *score >= least).map(|(place, _)| place).collect()
}

#[test]
fn a_symbol_is_found_at_any_size_in_any_theme_and_its_siblings_are_not() {
    for (before, after) in [(13, 13), (13, 16), (13, 26), (26, 13), (20, 13), (10, 26), (26, 10)] {
        let (old, old_boxes) = buttons(before, LIGHT);
        let ((light, boxes), dark) = (buttons(after, LIGHT), buttons(after, DARK).0);
        for (look, screen) in [("JPEG", jpeg(&light, 40)), ("light", light), ("dark", dark)] {
            for index in 0..SYMBOLS {
                let near = places(&screen, &old.crop(old_boxes[index].grown(-2)), NEAR_SHAPE);
                let is_right = matches!(near[..], [place] if boxes[index].encloses(place));
                assert!(is_right, "{} from {before} to {after}, {look}: {near:?}", CAPTIONS[index]);
            }
        }
    }
}

#[test]
fn a_dot_of_another_hue_is_another_icon() {
    let colours = [[220, 40, 40], [40, 170, 60], [50, 110, 230]];
    for (index, colour) in (0..).zip(colours) {
        let mut taught = Image::filled(20, 20, LIGHT[0]);
        disc(&mut taught, Point::new(10, 10), 6, colour);
        for [background, _] in [LIGHT, DARK] {
            let mut screen = Image::filled(160, 40, background);
            (0..)
                .zip(colours)
                .for_each(|(index, colour)| disc(&mut screen, Point::new(30 + 50 * index, 20), 9, colour));
            for least in [NEAR_SHAPE, SAME_SHAPE] {
                assert_eq!(places(&screen, &taught, least), [Rect::new(21 + 50 * index, 11, 19, 19)]);
            }
        }
    }
}

#[test]
fn both_copies_of_a_doubled_symbol_are_found_among_text() {
    let (row, boxes) = buttons(14, LIGHT);
    let (mut screen, button) = (form(640, 400, &mut fastrand::Rng::with_seed(1)), row.crop(boxes[1]));
    [Point::new(51, 40), Point::new(400, 303)].into_iter().for_each(|corner| screen.paste(&button, corner));
    assert_eq!(places(&screen, &row.crop(boxes[1].grown(-2)), SAME_SHAPE).len(), 2);
}

#[test]
fn the_drawing_leaves_out_gradients_and_the_rim_of_a_button() {
    let mut picture = Image::filled(60, 30, [0; 3]);
    (0..30).for_each(|y| picture.fill(Rect::new(0, y, 60, 1), [250 - 2 * y as u8; 3]));
    assert_eq!(drawing_in(&picture), None);
    picture.fill(Rect::new(0, 0, 1, 30), [90; 3]);
    picture.fill(Rect::new(0, 29, 60, 1), [90; 3]);
    assert_eq!(drawing_in(&picture), None);
    [20, 26, 32].into_iter().for_each(|x| picture.fill(Rect::new(x, 18, 2, 2), [30; 3]));
    assert_eq!(drawing_in(&picture), Some(Rect::new(20, 18, 14, 2)));
    assert_eq!(drawing_in(&picture.crop(Rect::new(18, 16, 18, 6))), Some(Rect::new(2, 2, 14, 2)));
}
