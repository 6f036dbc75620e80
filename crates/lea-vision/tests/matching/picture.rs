//! `find_picture` against its definition, which scores every place.

use crate::paint::{form, needle, noisy};
use fastrand::Rng;
use lea_core::{Image, Point, Rect};
use lea_vision::find_picture;

fn brightness(image: &Image) -> Vec<i64> {
    let level = |pixel: &[u8]| (77 * i64::from(pixel[0]) + 150 * i64::from(pixel[1]) + 29 * i64::from(pixel[2])) >> 8;
    image.to_rgb().chunks(3).map(level).collect()
}

fn every_score(screen: &Image, wanted: &Image) -> Vec<(Rect, f32)> {
    let (levels, picture) = (brightness(screen), brightness(wanted));
    let (count, total) = (picture.len() as i64, picture.iter().sum::<i64>());
    let spread = count * picture.iter().map(|level| level * level).sum::<i64>() - total * total;
    let mut scores = Vec::new();
    for y in 0..=screen.height() - wanted.height() {
        for x in 0..=screen.width() - wanted.width() {
            let (mut sum, mut squares, mut products) = (0, 0, 0);
            for (y, row) in (y..).zip(picture.chunks(wanted.width() as usize)) {
                for (a, b) in levels[(y * screen.width() + x) as usize..].iter().zip(row) {
                    (sum, squares, products) = (sum + a, squares + a * a, products + a * b);
                }
            }
            let scale = (spread as f64 * (count * squares - sum * sum).max(1) as f64).sqrt();
            let score = (count * products - sum * total) as f64 / scale;
            scores.push((wanted.bounds().moved(Point::new(x, y)), score as f32));
        }
    }
    scores
}

fn by_definition(scores: &[(Rect, f32)], threshold: f32) -> Vec<(Rect, f32)> {
    let mut matches: Vec<_> = scores.iter().copied().filter(|(_, score)| *score >= threshold).collect();
    matches.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut places: Vec<(Rect, f32)> = Vec::new();
    for (place, score) in matches {
        if places.iter().all(|(other, _)| other.iou(place) <= 0.3) {
            places.push((place, score));
        }
    }
    places
}

fn noise(width: i32, height: i32, random: &mut Rng) -> Image {
    noisy(&Image::filled(width, height, [128; 3]), 127, random)
}

fn stripes(width: i32, height: i32, period: i32) -> Image {
    let mut image = Image::filled(width, height, [255; 3]);
    (0..width).step_by(period as usize).for_each(|x| image.fill(Rect::new(x, 0, 1, height), [0; 3]));
    image
}

fn corners(found: &[(Rect, f32)]) -> Vec<[i32; 2]> {
    let mut corners: Vec<[i32; 2]> = found.iter().map(|(place, _)| place.origin().into()).collect();
    corners.sort();
    corners
}

/// For each threshold, how many places the definition gives, and how many of them the search misses.
fn misses<const N: usize>(screens: u64, thresholds: [f32; N]) -> [(usize, usize); N] {
    let mut counts = [(0, 0); N];
    for seed in 0..screens {
        let random = &mut Rng::with_seed(seed);
        let mut screen = form(random.i32(230..300), 110, random);
        let wanted = needle(&screen, random);
        let corner = Point::new(random.i32(0..screen.width() - wanted.width()), random.i32(0..110 - wanted.height()));
        screen.paste(&noisy(&wanted, random.i8(0..100), random), corner);
        let scores = every_score(&screen, &wanted);
        for (threshold, (places, missed)) in thresholds.into_iter().zip(&mut counts) {
            let (found, expected) = (find_picture(&screen, &wanted, threshold), by_definition(&scores, threshold));
            assert!(found.is_sorted_by(|a, b| a.1 >= b.1));
            for (place, score) in &found {
                let exact = scores.iter().find(|(other, _)| other == place).unwrap().1;
                assert!((score - exact).abs() < 1e-5 && exact > threshold - 1e-5, "seed {seed}: {score} for {exact}");
            }
            *places += expected.len();
            *missed += expected.iter().filter(|(place, _)| found.iter().all(|(other, _)| other != place)).count();
        }
    }
    counts
}

#[test]
fn the_search_agrees_with_its_definition() {
    for (places, missed) in misses(60, [0.7, 0.8, 0.9, 0.995]) {
        assert!(places > 10 && missed == 0, "{missed} of {places}");
    }
}

#[test]
#[ignore = "measures the figures of docs/benchmarks.md"]
fn rates() {
    let thresholds = [0.7, 0.8, 0.9, 0.95, 0.995];
    for (threshold, (places, missed)) in thresholds.into_iter().zip(misses(2000, thresholds)) {
        println!("| {threshold} | {missed} of {places} |");
    }
}

#[test]
fn every_copy_is_found_at_any_offset_and_in_the_corners() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..40 {
        let (width, height) = (random.i32(10..50), random.i32(10..30));
        let mut wanted = Image::filled(width, height, [250; 3]);
        (0..12).for_each(|_| wanted.fill(Rect::new(random.i32(0..width), random.i32(0..height), 1, 3), [20; 3]));
        let mut screen = noise(random.i32(200..240), 100, random);
        let last = [screen.width() - width, screen.height() - height];
        let copies = [[0, 0], [random.i32(50..100), random.i32(0..70)], last];
        copies.iter().for_each(|corner| screen.paste(&wanted, Point::from(*corner)));
        for threshold in [0.7, 0.995, 1.0] {
            assert_eq!(corners(&find_picture(&screen, &wanted, threshold)), copies);
        }
    }
}

#[test]
fn hundreds_of_copies_are_all_found_on_a_tall_screen() {
    let (icon, mut screen) = (noise(13, 11, &mut Rng::with_seed(5)), Image::filled(300, 400, [200; 3]));
    let copies: Vec<[i32; 2]> = (0..15).flat_map(|x| (0..23).map(move |y| [x * 19, y * 17])).collect();
    copies.iter().for_each(|corner| screen.paste(&icon, Point::from(*corner)));
    assert_eq!(corners(&find_picture(&screen, &icon, 0.9)), copies);
}

#[test]
fn what_identifies_nothing_is_found_nowhere() {
    let random = &mut Rng::with_seed(3);
    let (plain, icon) = (Image::filled(400, 300, [5; 3]), noise(12, 12, random));
    assert_eq!(find_picture(&plain, &Image::filled(10, 10, [5; 3]), 0.7), []);
    assert_eq!(find_picture(&plain, &icon, 0.7), []);
    assert_eq!(find_picture(&noise(400, 300, random), &icon, 0.7), []);
    assert_eq!(find_picture(&stripes(1920, 1080, 2), &stripes(10, 10, 2), 0.7), []);
    assert_eq!(find_picture(&stripes(1920, 1080, 3), &stripes(200, 64, 3), 0.7), []);
}

#[test]
fn odd_sizes_are_harmless() {
    let random = &mut Rng::with_seed(4);
    let sizes = [(0, 0), (0, 3), (3, 0), (1, 1), (1, 40), (40, 1), (33, 7)].map(|(x, y)| noise(x, y, random));
    for screen in &sizes {
        for wanted in &sizes {
            let is_copy = screen == wanted && wanted.bounds().area() > 1;
            assert_eq!(corners(&find_picture(screen, wanted, 0.99)), [[0, 0]][..usize::from(is_copy)]);
            assert!(lea_vision::find_shape(screen, wanted).iter().all(|(_, score)| (0.0..=1.0).contains(score)));
        }
    }
}
