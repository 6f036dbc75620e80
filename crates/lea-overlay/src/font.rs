//! Measuring, wrapping and drawing text, in an embedded subset of Inter.

use crate::canvas::Canvas;
use crate::locked;
use ab_glyph::{Font as _, FontRef, GlyphId, point};
use lea_core::text::{composed, one_line};
use lea_core::{Point, Rect, Rgb};
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

/// A letter starts at one of so many places within a pixel.
const PHASES: f32 = 3.0;
/// The height of a capital, as a share of the font's size.
const CAPITAL: f32 = 0.727;
/// Bare coverage looks too thin at small sizes.
const GAMMA: f32 = 0.8;

pub static REGULAR: LazyLock<Face> = LazyLock::new(|| Face::of(include_bytes!("../fonts/Inter-Regular.otf")));
pub static BOLD: LazyLock<Face> = LazyLock::new(|| Face::of(include_bytes!("../fonts/Inter-SemiBold.otf")));

pub struct Face {
    outlines: FontRef<'static>,
    /// By glyph, size and phase.
    bitmaps: Mutex<HashMap<(GlyphId, i32, u8), Bitmap>>,
}

/// A glyph's coverage, and its box from the pen.
type Bitmap = (Rect, Vec<f32>);

#[derive(Clone, Copy)]
pub struct Font {
    pub face: &'static Face,
    /// In pixels.
    pub size: i32,
}

impl Face {
    fn of(file: &'static [u8]) -> Self {
        Self { outlines: FontRef::try_from_slice(file).expect("the embedded font"), bitmaps: Mutex::default() }
    }

    fn glyph(&self, sign: char) -> GlyphId {
        Some(self.outlines.glyph_id(sign)).filter(|glyph| glyph.0 != 0).unwrap_or_else(|| self.outlines.glyph_id('□'))
    }
}

impl Font {
    pub fn width(self, text: &str) -> i32 {
        text.chars().map(|sign| self.advance(sign)).sum::<f32>().ceil() as i32
    }

    /// At most `most` lines of `width`, the last with an ellipsis if there was more.
    pub fn wrap(self, text: &str, width: i32, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.trim().lines().map(printable) {
            let mut rest = paragraph.as_str();
            while lines.len() <= most {
                let (line, others) = rest.split_at(self.line_end(rest, width));
                lines.push(line.trim_end().to_owned());
                rest = others.trim_start();
                if rest.is_empty() {
                    break;
                }
            }
        }
        if lines.len() > most {
            lines.truncate(most);
            lines.last_mut().into_iter().for_each(|last| *last = self.with_ellipsis(last, width));
        }
        lines
    }

    /// On one line of `width`.
    pub fn cut(self, text: &str, width: i32) -> String {
        let text = printable(text);
        if self.fitting(&text, width) == text.len() { text } else { self.with_ellipsis(&text, width) }
    }

    /// From `start`, which is at half the height of the capitals.
    pub fn draw(self, canvas: &mut Canvas, text: &str, start: Point, colour: Rgb) {
        let (mut bitmaps, mut painter) = (locked(&self.face.bitmaps), 0.0_f32);
        let baseline = start.y + (self.size as f32 * CAPITAL / 2.0).round() as i32;
        for sign in text.chars() {
            let (glyph, phase) = (self.face.glyph(sign), (painter.fract() * PHASES) as u8);
            let (area, cover) =
                bitmaps.entry((glyph, self.size, phase)).or_insert_with(|| self.rasterise(glyph, phase));
            let area = area.moved(Point::new(start.x + painter as i32, baseline));
            canvas.shade(area, colour, |at| cover[((at.y - area.y) * area.width + at.x - area.x) as usize]);
            painter += self.advance(sign);
        }
    }

    fn rasterise(self, glyph: GlyphId, phase: u8) -> Bitmap {
        let outlines = &self.face.outlines;
        let (scale, at) = (outlines.height_unscaled() * self.per_unit(), point(f32::from(phase) / PHASES, 0.0));
        let Some(outline) = outlines.outline_glyph(glyph.with_scale_and_position(scale, at)) else {
            return Bitmap::default();
        };
        let edges = outline.px_bounds();
        let area = Rect::new(edges.min.x as i32, edges.min.y as i32, edges.width() as i32, edges.height() as i32);
        let mut cover = vec![0.0; area.area() as usize];
        outline.draw(|x, y, share| cover[(y * area.width as u32 + x) as usize] = share.powf(GAMMA));
        (area, cover)
    }

    fn per_unit(self) -> f32 {
        self.size as f32 / self.face.outlines.units_per_em().unwrap_or(1000.0)
    }

    fn advance(self, sign: char) -> f32 {
        self.face.outlines.h_advance_unscaled(self.face.glyph(sign)) * self.per_unit()
    }

    /// The length of the longest start of `text` that fits.
    fn fitting(self, text: &str, width: i32) -> usize {
        let mut painter = 0.0;
        let overflows = |sign| {
            painter += self.advance(sign);
            painter > width as f32
        };
        text.find(overflows).unwrap_or(text.len())
    }

    /// After a word if one fits, and never between French punctuation and its word.
    fn line_end(self, text: &str, width: i32) -> usize {
        let fitting = self.fitting(text, width).max(text.chars().next().map_or(0, char::len_utf8));
        let spaces = text.match_indices(' ').map(|(at, _)| at).take_while(|at| *at <= fitting);
        let may_break = |at: &usize| {
            !text[..*at].ends_with('«') && !text[at + 1..].starts_with(['»', ':', ';', '?', '!', '€', '%'])
        };
        spaces.filter(|at| *at > 0 && fitting < text.len()).filter(may_break).last().unwrap_or(fitting)
    }

    fn with_ellipsis(self, text: &str, width: i32) -> String {
        format!("{}…", text[..self.fitting(text, width - self.width("…"))].trim_end())
    }
}

fn printable(text: &str) -> String {
    composed(&one_line(&text.replace('\t', " "))).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_font_has_what_french_needs() {
        for face in [&REGULAR, &BOLD] {
            for sign in "àâçéèêëîïôœùûüÿÀÇÉÈŒ«»“”’€…✓✗□→·–—\u{a0}\u{202f}".chars()
            {
                assert_ne!(face.outlines.glyph_id(sign), GlyphId(0), "{sign}");
            }
        }
    }

    #[test]
    fn lines_fit_and_lose_nothing_unless_they_say_so() {
        let (mut random, font) = (fastrand::Rng::with_seed(5), Font { face: &REGULAR, size: 14 });
        let parts = ["Léa", " ", " ", "« ", " »", "WWWWWWWWWWWWWWWW", "\n", "\r\n", "\t", "\0", "\u{1b}", "漢", " :"];
        let signs = |text: &str| text.replace(|sign: char| sign.is_whitespace() || sign.is_control(), "");
        for _ in 0..300 {
            let text: String = (0..random.usize(..40)).map(|_| parts[random.usize(..parts.len())]).collect();
            let (width, most) = (random.i32(40..300), random.usize(1..9));
            let lines = font.wrap(&text, width, most);
            assert!(lines.len() <= most && font.width(&font.cut(&text, width)) <= width, "{text:?}");
            assert!(lines.iter().all(|line| font.width(line) <= width && !line.contains(char::is_control)), "{text:?}");
            let (whole, shown) =
                (signs(&text.trim().lines().map(printable).collect::<String>()), signs(&lines.concat()));
            assert!(shown.strip_suffix('…').map_or(shown == whole, |start| whole.starts_with(start)), "{text:?}");
        }
    }
}
