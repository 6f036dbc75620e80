//! Pictures at another size.

use image::RgbImage;
use image::imageops::{FilterType, resize};
use lea_core::Image;

/// `picture`, `across` times as wide and `down` times as tall.
pub(crate) fn resized(picture: &Image, across: f32, down: f32) -> Image {
    let (width, height) =
        ((picture.width() as f32 * across).round() as i32, (picture.height() as f32 * down).round() as i32);
    let original = RgbImage::from_raw(picture.width() as u32, picture.height() as u32, picture.to_rgb());
    match original.filter(|_| (width, height) != (picture.width(), picture.height()) && width > 0 && height > 0) {
        Some(original) => {
            let resized = resize(&original, width as u32, height as u32, FilterType::CatmullRom);
            Image::from_rgb(width, height, resized.into_raw())
        }
        None => picture.clone(),
    }
}

/// As Pillow resizes it, with its bilinear filter or its bicubic one.
pub fn stretched(picture: &Image, width: i32, height: i32, is_bicubic: bool) -> Image {
    let filter = if is_bicubic { FilterType::CatmullRom } else { FilterType::Triangle };
    let original = RgbImage::from_raw(picture.width() as u32, picture.height() as u32, picture.to_rgb());
    original.map_or_else(
        || picture.clone(),
        |original| Image::from_rgb(width, height, resize(&original, width as u32, height as u32, filter).into_raw()),
    )
}
