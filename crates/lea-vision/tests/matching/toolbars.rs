//! `find_shape` on toolbars of real icons: those of `adwaita-icon-theme`, or of the theme in `LEA_ICONS`.

use crate::paint::{DARK, LIGHT, blend, frame, jpeg, write};
use fastrand::Rng;
use image::imageops::{FilterType, resize};
use image::{RgbImage, RgbaImage};
use lea_core::{Image, Point, Rect, Rgb};
use lea_vision::{NEAR_SHAPE, SAME_SHAPE, find_shape};
use std::collections::BTreeMap;
use std::path::Path;

const ADWAITA: &str = "/usr/share/icons/Adwaita";
const COLUMNS: i32 = 8;

struct Icon {
    name: String,
    /// By size, each rendered from the theme's vectors.
    pictures: BTreeMap<i32, RgbaImage>,
}

/// The icons of `THEME/16x16/actions` and the like, less those that repeat another under a second name.
fn theme(folder: &Path) -> Vec<Icon> {
    let mut named: BTreeMap<String, BTreeMap<i32, RgbaImage>> = BTreeMap::new();
    for size in 12..=48 {
        for file in folder.join(format!("{size}x{size}/actions")).read_dir().into_iter().flatten().flatten() {
            let (name, picture) = (file.file_name().into_string().unwrap(), image::open(file.path()).unwrap());
            named.entry(name.split('.').next().unwrap().into()).or_default().insert(size, picture.into_rgba8());
        }
    }
    let sizes = named.values().map(BTreeMap::len).max().expect("install adwaita-icon-theme");
    let mut icons: Vec<Icon> = Vec::new();
    for (name, pictures) in named.into_iter().filter(|(_, pictures)| pictures.len() == sizes) {
        let shown = |pictures: &BTreeMap<i32, RgbaImage>| {
            let pixels = pictures.values().next_back().unwrap().pixels();
            pixels.map(|pixel| (255 - i32::from(pixel[1])) * i32::from(pixel[3]) / 255).collect::<Vec<_>>()
        };
        let own = shown(&pictures);
        let repeats = |other: &Icon| shown(&other.pictures).iter().zip(&own).all(|(a, b)| (a - b).abs() < 64);
        if !icons.iter().any(repeats) {
            icons.push(Icon { name, pictures });
        }
    }
    icons
}

/// Themes recolour the strokes of an icon that is mostly dark grey, and leave other icons as they are.
fn stamp(image: &mut Image, picture: &RgbaImage, corner: Point, ink: Rgb) {
    let is_dark_grey = |colour: &[u8]| colour[..3].iter().all(|value| *value < 80);
    let solid = picture.pixels().filter(|pixel| pixel[3] > 64);
    let is_symbolic = solid.map(|pixel| if is_dark_grey(&pixel.0) { 1 } else { -1 }).sum::<i32>() > 0;
    for (x, y, &image::Rgba([red, green, blue, alpha])) in picture.enumerate_pixels() {
        let colour = if is_symbolic && is_dark_grey(&[red, green, blue]) { ink } else { [red, green, blue] };
        blend(image, corner + Point::new(x as i32, y as i32), colour, f32::from(alpha) / 255.0);
    }
}

/// Icons that are bare, framed or hovered, some with a caption. Returns their boxes too.
fn toolbars(icons: &[Icon], size: i32, [background, ink]: [Rgb; 2], random: &mut Rng) -> (Image, Vec<Rect>) {
    let (pitch, rows) = (Point::new(size * 4, size * 2), icons.len() as i32 / COLUMNS + 1);
    let mut image = Image::filled(COLUMNS * pitch.x + size, rows * pitch.y + size, background);
    let mut boxes = Vec::new();
    for (index, icon) in (0..).zip(icons) {
        let bounds =
            Rect::new(size + index % COLUMNS * pitch.x + index % 3, size + index / COLUMNS * pitch.y, size, size);
        let hovered =
            [0, 1, 2].map(|channel| ((4 * u32::from(background[channel]) + [53, 132, 228][channel]) / 5) as u8);
        match random.u8(..4) {
            0 => frame(&mut image, bounds.grown(size / 3), [140; 3], background),
            1 => image.fill(bounds.grown(size / 3), hovered),
            2 => {
                _ = write(
                    &mut image,
                    bounds.origin() + Point::new(size * 11 / 8, size * 4 / 5),
                    size as f32 * 0.8,
                    ink,
                    "Open",
                )
            }
            _ => {}
        }
        stamp(&mut image, &icon.pictures[&size], bounds.origin(), ink);
        boxes.push(bounds);
    }
    (image, boxes)
}

/// Scaled up and back, as by a remote desktop.
fn blurred(image: &Image) -> Image {
    let (width, height) = (image.width() as u32, image.height() as u32);
    let picture = RgbImage::from_raw(width, height, image.to_rgb()).unwrap();
    let larger = resize(&picture, width * 5 / 4, height * 5 / 4, FilterType::Triangle);
    Image::from_rgb(image.width(), image.height(), resize(&larger, width, height, FilterType::Triangle).into_raw())
}

#[derive(Debug, Default)]
struct Tally {
    searches: usize,
    /// Searches in which the right icon reaches `SAME_SHAPE`, and `NEAR_SHAPE`.
    right: [usize; 2],
    /// Searches in which anything else does.
    wrong: [usize; 2],
    /// Searches in which something else reaches `NEAR_SHAPE` and comes first.
    misled: usize,
}

/// Teaches each of `icons` at a random size and in a random theme, and seeks it among its neighbours by name, which
/// are its closest relatives.
fn tally(icons: &[Icon], spoil: fn(&Image) -> Image, random: &mut Rng, tally: &mut Tally) {
    let sizes: Vec<i32> = icons[0].pictures.keys().copied().collect();
    for (index, icon) in icons.iter().enumerate() {
        let before = *random.choice(&sizes).unwrap();
        let in_range: Vec<_> =
            sizes.iter().filter(|after| 3 * before.max(**after) <= 8 * before.min(**after)).collect();
        let after = *random.choice(in_range).unwrap();
        let [[background, ink], theme] = [(); 2].map(|()| [LIGHT, DARK][random.usize(..2)]);
        let mut taught = Image::filled(before + 6, before + 6, background);
        stamp(&mut taught, &icon.pictures[&before], Point::new(3, 3), ink);
        let (screen, boxes) = toolbars(icons, after, theme, random);
        let found = find_shape(&spoil(&screen), &taught);
        let best = |right: bool| {
            let first = found.iter().find(|(place, _)| boxes[index].contains(place.centre()) == right);
            first.map_or(0.0, |(_, score)| *score)
        };
        let (right, wrong) = (best(true), best(false));
        tally.searches += 1;
        tally.misled += usize::from(wrong >= NEAR_SHAPE.max(right));
        for (level, score) in [SAME_SHAPE, NEAR_SHAPE].into_iter().enumerate() {
            tally.right[level] += usize::from(right >= score);
            tally.wrong[level] += usize::from(wrong >= score);
        }
    }
}

#[test]
fn common_icons_are_found_and_not_confused() {
    let mut icons = theme(Path::new(ADWAITA));
    let families = ["edit-undo-s", "edit-redo-s", "zoom-in", "zoom-out", "list-add", "go-", "document-s"];
    icons.retain(|icon| families.iter().any(|family| icon.name.starts_with(family)) && !icon.name.contains("rtl"));
    let (random, mut counts) = (&mut Rng::with_seed(1), Tally::default());
    tally(&icons, Image::clone, random, &mut counts);
    tally(&icons, |screen| jpeg(screen, 40), random, &mut counts);
    assert!(counts.wrong[0] == 0 && counts.misled == 0, "{counts:?}");
    assert!(counts.right[1] * 100 >= counts.searches * 95 && counts.right[0] * 2 > counts.searches, "{counts:?}");
}

#[test]
#[ignore = "measures the figures of docs/benchmarks.md"]
fn rates() {
    let icons = theme(Path::new(&std::env::var("LEA_ICONS").unwrap_or(ADWAITA.into())));
    let spoilers: [fn(&Image) -> Image; 3] = [Image::clone, |screen| jpeg(screen, 40), blurred];
    let (random, mut counts) = (&mut Rng::with_seed(100), Tally::default());
    for spoil in spoilers {
        icons.chunks(40).for_each(|icons| tally(icons, spoil, random, &mut counts));
    }
    println!("{} icons: {counts:?}", icons.len());
}
