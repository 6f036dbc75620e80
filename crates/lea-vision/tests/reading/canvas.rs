//! Draws small screens with the test fonts.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use lea_core::{Image, Rect, Rgb};
use lea_vision::Ocr;

pub const SANS: &str = "DejaVuSans";
pub const BOLD: &str = "DejaVuSans-Bold";
pub const MONO: &str = "DejaVuSansMono";
pub const SERIF: &str = "DejaVuSerif";
pub const BLACK: Rgb = [0; 3];
pub const WHITE: Rgb = [255; 3];
pub const BLUE: Rgb = [53, 132, 228];

pub struct Canvas {
    pub image: Image,
    pub ink: Rgb,
    font: FontRef<'static>,
    size: f32,
}

impl Canvas {
    /// Black on white. `size` is the em, in pixels.
    pub fn new(font: &str, size: i32) -> Self {
        let font = FontRef::try_from_slice(lea_testkit::font(font)).unwrap();
        Self { image: Image::filled(900, 160, WHITE), ink: BLACK, font, size: size as f32 }
    }

    /// One line of text, with room around it.
    pub fn with(font: &str, size: i32, text: &str) -> Self {
        let mut canvas = Self::new(font, size);
        canvas.write(20, 50, text);
        canvas
    }

    pub fn clear(&mut self, background: Rgb) {
        self.image.fill(self.image.bounds(), background);
    }

    /// Returns where the text ends.
    pub fn write(&mut self, x: i32, baseline: i32, text: &str) -> i32 {
        let scale = PxScale::from(self.size * self.font.height_unscaled() / self.font.units_per_em().unwrap());
        let mut pen = x as f32;
        for character in text.chars() {
            let id = self.font.glyph_id(character);
            if let Some(outline) =
                self.font.outline_glyph(id.with_scale_and_position(scale, point(pen, baseline as f32)))
            {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    let row = self.image.row_mut(corner.y as i32 + y as i32);
                    let pixel = &mut row[(corner.x as i32 + x as i32) as usize];
                    for (value, ink) in pixel.iter_mut().zip(self.ink) {
                        *value = (f32::from(*value) + (f32::from(ink) - f32::from(*value)) * cover.min(1.0)) as u8;
                    }
                });
            }
            pen += self.font.as_scaled(scale).h_advance(id);
        }
        pen.round() as i32
    }

    /// From the font's ascent to its descent, as a caret or a selection is.
    pub fn line_box(&self, left: i32, right: i32, baseline: i32) -> Rect {
        Rect::from_edges(left, baseline - self.size.round() as i32, right, baseline + (self.size * 0.27).ceil() as i32)
    }

    pub fn caret(&mut self, x: i32, baseline: i32) {
        self.image.fill(self.line_box(x, x + 1, baseline), self.ink);
    }

    pub fn frame(&mut self, bounds: Rect, colour: Rgb) {
        let inside = self.image.crop(bounds.grown(-1));
        self.image.fill(bounds, colour);
        self.image.paste(&inside, bounds.grown(-1).origin());
    }

    pub fn read(&self) -> Vec<String> {
        Ocr::default().read(&self.image).into_iter().map(|line| line.text).collect()
    }

    pub fn read_area(&self, area: Rect) -> Vec<String> {
        Ocr::default().read_area(&self.image, area).into_iter().map(|line| line.text).collect()
    }

    pub fn shows(&self, expected: &str) -> bool {
        Ocr::default().shows(&self.image, self.image.bounds(), expected, lea_vision::Extent::Whole)
    }
}
