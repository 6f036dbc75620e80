//! PNG and JPEG files to pixels, and back.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader, Limits};
use lea_core::{Code, Error, Image, Result, msg};
use std::io::Cursor;

const MAX_MEGAPIXELS: u64 = 100;

/// Transparent parts come out on white, as a viewer shows them. WebP is read too, since a picture saved from
/// a web page often is one, whatever its name says.
pub fn decode(bytes: &[u8]) -> Result<Image> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(broken)?;
    // The size is checked below, with a clearer message than the library's own limit gives.
    let mut limits = Limits::default();
    limits.max_alloc = Some(1 << 30);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(broken)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(Error::bad_input(
            Code::ImageTooLarge,
            msg!(
                "The image is {width} × {height}, over the limit of {MAX_MEGAPIXELS} megapixels.",
                "L'image mesure {width} × {height}, au-delà de la limite de {MAX_MEGAPIXELS} mégapixels."
            ),
            msg!("Crop it to one screen or window.", "Recadrez-la sur un écran ou une fenêtre."),
        ));
    }
    if is_cut_jpeg(bytes) {
        return Err(broken("the JPEG file is cut short"));
    }
    let orientation = decoder.orientation().map_err(broken)?;
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(broken)?;
    decoded.apply_orientation(orientation);
    let (width, height) = (decoded.width() as i32, decoded.height() as i32);
    if !decoded.color().has_alpha() {
        return Ok(Image::from_rgb(width, height, decoded.into_rgb8().into_raw()));
    }
    let mut rgb = Vec::with_capacity(width as usize * height as usize * 3);
    for [red, green, blue, alpha] in decoded.into_rgba8().as_chunks().0 {
        rgb.extend([red, green, blue].map(|value| 255 - (u32::from(255 - value) * u32::from(*alpha) / 255) as u8));
    }
    Ok(Image::from_rgb(width, height, rgb))
}

/// An empty picture, which PNG cannot hold, gives no bytes.
pub fn encode_png(image: &Image) -> Vec<u8> {
    png_with(image, CompressionType::Fast, FilterType::Adaptive)
}

/// Slower, and much smaller for a window's flat colours.
pub fn encode_small_png(image: &Image) -> Vec<u8> {
    png_with(image, CompressionType::Default, FilterType::NoFilter)
}

fn png_with(image: &Image, compression: CompressionType, filter: FilterType) -> Vec<u8> {
    let mut png = Vec::new();
    let (width, height) = (image.width() as u32, image.height() as u32);
    let written = PngEncoder::new_with_quality(&mut png, compression, filter).write_image(
        &image.to_rgb(),
        width,
        height,
        ExtendedColorType::Rgb8,
    );
    written.map_or(Vec::new(), |()| png)
}

/// `image` in at most `bytes`, and with no side over `longest`: as PNG where that fits, else as JPEG, and smaller
/// only as a last resort. Also gives how much smaller, as a factor.
pub fn encode_within(image: &Image, longest: i32, bytes: usize) -> (Vec<u8>, f32) {
    let mut factor = (longest as f32 / image.width().max(image.height()) as f32).min(1.0);
    loop {
        let small = crate::resize::resized(image, factor, factor);
        let jpeg = |quality: u8| {
            let (mut file, width, height) = (Vec::new(), small.width() as u32, small.height() as u32);
            let encoder = JpegEncoder::new_with_quality(&mut file, quality);
            encoder.write_image(&small.to_rgb(), width, height, ExtendedColorType::Rgb8).map_or(Vec::new(), |()| file)
        };
        let mut files = [encode_png(&small)].into_iter().chain([80, 55].into_iter().map(jpeg));
        match files.find(|file| file.len() <= bytes) {
            Some(file) => return (file, factor),
            None if factor < 0.01 => return (Vec::new(), factor),
            None => factor *= 0.7,
        }
    }
}

/// The JPEG decoder pads a truncated file with grey instead of failing.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    let (end_of_image, start_of_scan) = (0xd9, 0xda);
    bytes.starts_with(&[0xff, 0xd8]) && last(end_of_image).is_none_or(|end| Some(end) < last(start_of_scan))
}

fn broken(detail: impl std::fmt::Display) -> Error {
    Error::bad_input(
        Code::BadImage,
        msg!(
            "This is not a readable PNG or JPEG image ({detail}).",
            "Ce n'est pas une image PNG ou JPEG lisible ({detail})."
        ),
        msg!("Save the screenshot again, as PNG.", "Enregistrez de nouveau la capture, en PNG."),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::codecs::jpeg::JpegEncoder;

    #[test]
    fn whole_files_decode_and_cut_ones_are_refused() {
        let mut random = fastrand::Rng::with_seed(1);
        let picture = Image::from_rgb(40, 30, (0..3600).map(|_| random.u8(..)).collect());
        let (png, mut jpeg) = (encode_png(&picture), Vec::new());
        JpegEncoder::new(&mut jpeg).write_image(&picture.to_rgb(), 40, 30, ExtendedColorType::Rgb8).unwrap();
        assert_eq!(decode(&png).unwrap(), picture);
        assert_eq!(decode(&jpeg).unwrap().bounds(), picture.bounds());
        for file in [&png, &jpeg] {
            for _ in 0..50 {
                assert_eq!(decode(&file[..random.usize(..file.len() - 40)]).unwrap_err().code, Code::BadImage);
            }
        }
    }

    #[test]
    fn transparency_shows_white() {
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(&[0, 0, 0, 0, 9, 8, 7, 255], 2, 1, ExtendedColorType::Rgba8).unwrap();
        assert_eq!(decode(&png).unwrap().row(0), [[255, 255, 255], [9, 8, 7]]);
    }
}
