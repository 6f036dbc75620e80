//! Draws and spoils screens. The benchmark uses it too.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use fastrand::Rng;
use image::codecs::jpeg::JpegEncoder;
use lea_core::{Image, Point, Rect, Rgb};
use std::sync::LazyLock;

static SANS: LazyLock<FontRef> = LazyLock::new(|| FontRef::try_from_slice(lea_testkit::font("DejaVuSans")).unwrap());

/// Paper and ink.
pub const LIGHT: [Rgb; 2] = [[240, 240, 238], [46, 52, 54]];
pub const DARK: [Rgb; 2] = [[50, 52, 56], [235, 235, 232]];

pub fn blend(image: &mut Image, at: Point, ink: Rgb, cover: f32) {
    if image.bounds().contains(at) {
        for (value, ink) in image.row_mut(at.y)[at.x as usize].iter_mut().zip(ink) {
            *value = (f32::from(*value) + (f32::from(ink) - f32::from(*value)) * cover.min(1.0)).round() as u8;
        }
    }
}

/// `size` is the em, in pixels. Returns where the text ends.
pub fn write(image: &mut Image, baseline: Point, size: f32, ink: Rgb, text: &str) -> i32 {
    let scale = PxScale::from(size * SANS.height_unscaled() / SANS.units_per_em().unwrap());
    let mut pen = baseline.x as f32;
    for id in text.chars().map(|character| SANS.glyph_id(character)) {
        if let Some(outline) = SANS.outline_glyph(id.with_scale_and_position(scale, point(pen, baseline.y as f32))) {
            let corner = Point::new(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
            outline.draw(|x, y, cover| blend(image, corner + Point::new(x as i32, y as i32), ink, cover));
        }
        pen += SANS.as_scaled(scale).h_advance(id);
    }
    pen.round() as i32
}

pub fn frame(image: &mut Image, bounds: Rect, line: Rgb, inside: Rgb) {
    image.fill(bounds, line);
    image.fill(bounds.grown(-1), inside);
}

/// Rows of labels, buttons, fields and highlighted items.
pub fn form(width: i32, height: i32, random: &mut Rng) -> Image {
    let [background, ink] = [LIGHT, DARK][random.usize(..2)];
    let (mut image, size) = (Image::filled(width, height, background), random.i32(11..17));
    for top in (2..height).step_by(2 * size as usize + 4) {
        let mut left = random.i32(2..40);
        while left < width {
            let bounds = Rect::new(left, top, random.i32(70..260), 2 * size);
            match random.u8(..8) {
                0 => image.fill(bounds, [53, 132, 228]),
                1 | 2 => frame(&mut image, bounds, [150; 3], background.map(|value| value + 14)),
                _ => {}
            }
            let letter = |_| if random.u8(..6) == 0 { ' ' } else { random.alphanumeric() };
            let text: String = (0..bounds.width / size * 4 / 3).map(letter).collect();
            write(&mut image, Point::new(left + 6, top + size * 4 / 3), size as f32, ink, &text);
            left = bounds.right() + random.i32(6..120);
        }
    }
    image
}

pub fn jpeg(image: &Image, quality: u8) -> Image {
    let (mut bytes, width, height) = (Vec::new(), image.width() as u32, image.height() as u32);
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    encoder.encode(&image.to_rgb(), width, height, image::ExtendedColorType::Rgb8).unwrap();
    Image::from_rgb(image.width(), image.height(), image::load_from_memory(&bytes).unwrap().into_rgb8().into_raw())
}

pub fn noisy(image: &Image, most: i8, random: &mut Rng) -> Image {
    let bytes = image.to_rgb().into_iter().map(|value| value.saturating_add_signed(random.i8(-most..=most)));
    Image::from_rgb(image.width(), image.height(), bytes.collect())
}

/// A part of `screen`, from 10×10 to 200×64, with something in it: as it is, noisy or compressed.
pub fn needle(screen: &Image, random: &mut Rng) -> Image {
    loop {
        let (width, height) = [(10, 10), (16, 16), (24, 24), (61, 17), (90, 30), (200, 64)][random.usize(..6)];
        let corner = Point::new(random.i32(0..=screen.width() - width), random.i32(0..=screen.height() - height));
        let part = screen.crop(Rect::new(corner.x, corner.y, width, height));
        let differs = |a: &Rgb, b: &Rgb| a[1].abs_diff(b[1]) > 50;
        let busy_rows = part.rows(part.bounds()).filter(|row| row.windows(2).any(|two| differs(&two[0], &two[1])));
        let mut busy_rows: Vec<_> = busy_rows.collect();
        busy_rows.dedup();
        if busy_rows.len() >= 6 {
            return match random.u8(..3) {
                0 => part,
                1 => noisy(&part, 20, random),
                _ => jpeg(&part, 40),
            };
        }
    }
}
