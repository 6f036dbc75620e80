//! Pictures that are not ordinary screens.

use crate::canvas::*;
use lea_core::{Image, Point, Rect};
use lea_vision::{Extent, Ocr};

#[test]
fn blank_pictures_of_any_shape_are_empty() {
    let mut reader = Ocr::default();
    for (width, height) in [(0, 0), (0, 5), (5, 0), (1, 1), (1, 300), (50_000, 1)] {
        let image = Image::filled(width, height, WHITE);
        assert!(reader.read(&image).is_empty());
        for area in [image.bounds(), Rect::new(-50, -50, 20, 20), Rect::new(-5, -5, 500, 500), Rect::default()] {
            assert!(reader.read_area(&image, area).is_empty());
            assert!(reader.shows(&image, area, "", Extent::Whole) && !reader.shows(&image, area, "a", Extent::Whole));
        }
    }
}

#[test]
fn noise_holds_no_words() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Image::from_rgb(640, 480, (0..640 * 480 * 3).map(|_| random.u8(..)).collect());
    let lines = Ocr::default().read(&noise);
    assert!(lines.iter().all(|line| line.text.chars().count() < 3), "{lines:?}");
}

#[test]
fn whatever_is_read_in_random_shapes_lies_in_the_picture() {
    let (mut random, mut reader) = (fastrand::Rng::with_seed(1), Ocr::default());
    for _ in 0..400 {
        let mut image = Image::filled(random.i32(1..120), random.i32(1..60), [random.u8(..); 3]);
        let largest = random.i32(2..60);
        for _ in 0..random.usize(..40) {
            let shape =
                Rect::new(random.i32(-5..120), random.i32(-5..60), random.i32(1..largest), random.i32(1..largest));
            image.fill(shape, [random.u8(..), random.u8(..), random.u8(..)]);
        }
        let area = Rect::new(random.i32(-5..40), random.i32(-5..20), random.i32(0..120), random.i32(0..60));
        for (lines, within) in [(reader.read(&image), image.bounds()), (reader.read_area(&image, area), area)] {
            for line in lines {
                assert!(within.encloses(line.bounds) && !line.text.is_empty(), "{line:?}");
                assert!((0.0..=1.0).contains(&line.confidence), "{line:?}");
                assert!(line.words.iter().all(|word| !word.bounds.is_empty() && line.bounds.encloses(word.bounds)));
            }
        }
        assert!(!reader.shows(&image, area, "Facture 2031", Extent::Within));
    }
}

#[test]
fn reads_a_very_wide_line() {
    let mut canvas = Canvas::new(SANS, 14);
    let end = canvas.write(20, 50, "bonjour ");
    let word = canvas.image.crop(Rect::from_edges(20, 30, end, 60));
    let mut wide = Image::filled(150 * word.width(), 30, WHITE);
    (0..150).for_each(|index| wide.paste(&word, Point::new(index * word.width(), 0)));
    let lines = Ocr::default().read(&wide);
    assert_eq!(lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>(), [["bonjour"; 150].join(" ")]);
}
