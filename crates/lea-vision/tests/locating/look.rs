//! The same screen as another desk draws it.

use crate::canvas::Canvas;
use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use lea_core::{Image, Rect, Rgb};

const FONTS: [&str; 6] = [
    "DejaVuSans",
    "DejaVuSansMono",
    "DejaVuSerif",
    "LiberationSans-Regular",
    "LiberationSerif-Regular",
    "LiberationMono-Regular",
];

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub font: &'static str,
    /// The em, in pixels.
    pub size: i32,
    pub dark: bool,
    pub jpeg_quality: Option<u8>,
}

/// Draws in ems, so that one layout serves every size.
pub struct Screen {
    pub canvas: Canvas,
    pub look: Look,
}

impl Look {
    pub const PLAIN: Look = Look { font: FONTS[0], size: 14, dark: false, jpeg_quality: None };

    /// From 75 to 200 % of 15 px; one in three dark, and one in four compressed.
    pub fn any(random: &mut fastrand::Rng) -> Self {
        Self {
            font: FONTS[random.usize(..FONTS.len())],
            size: [11, 12, 13, 14, 15, 15, 16, 19, 22, 30][random.usize(..10)],
            dark: random.u8(..3) == 0,
            jpeg_quality: (random.u8(..4) == 0).then(|| random.u8(45..80)),
        }
    }

    /// A grey of the light theme, as this theme has it.
    pub fn shade(self, grey: u8) -> Rgb {
        [if self.dark { 255 - (u16::from(grey) * 7 / 8) as u8 } else { grey }; 3]
    }
}

impl Screen {
    pub fn new(look: Look, columns: i32, rows: i32) -> Self {
        let mut canvas = Canvas::new(look.font, look.size);
        canvas.image = Image::filled(columns * look.size, rows * look.size, look.shade(245));
        canvas.ink = look.shade(20);
        Self { canvas, look }
    }

    /// `y` is the middle of the line.
    pub fn place(&self, x: f32, y: f32, width: f32, height: f32) -> Rect {
        [x, y - height / 2.0, width, height].map(|ems| (ems * self.look.size as f32).round() as i32).into()
    }

    pub fn text(&mut self, x: f32, y: f32, text: &str) -> Rect {
        let place = self.place(x, y, 0.0, 1.0);
        let end = self.canvas.write(place.x, place.y + self.look.size * 17 / 20, text);
        Rect { width: end - place.x, ..place }
    }

    pub fn panel(&mut self, bounds: Rect, grey: u8) -> Rect {
        self.canvas.image.fill(bounds, self.look.shade(150));
        self.canvas.image.fill(bounds.grown(-1), self.look.shade(grey));
        bounds
    }

    pub fn button(&mut self, x: f32, y: f32, width: f32, caption: &str) -> Rect {
        let blank = self.canvas.image.clone();
        let length = self.text(0.0, y, caption).width as f32 / self.look.size as f32;
        self.canvas.image = blank;
        let frame = self.panel(self.place(x, y, width, 1.7), 225);
        self.text(x + (width - length) / 2.0, y, caption);
        frame
    }

    pub fn picture(self) -> Image {
        let (image, mut file) = (self.canvas.image, Vec::new());
        let Some(quality) = self.look.jpeg_quality else { return image };
        let (width, height) = (image.width() as u32, image.height() as u32);
        JpegEncoder::new_with_quality(&mut file, quality)
            .write_image(&image.to_rgb(), width, height, image::ExtendedColorType::Rgb8)
            .unwrap();
        lea_vision::decode(&file).unwrap()
    }
}
