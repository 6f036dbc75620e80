//! What cards and badges are made of, at one monitor's scale. Lengths are given as at 100 %.

use crate::canvas::Canvas;
use crate::font::{BOLD, Font, REGULAR};
use crate::theme::Theme;
use crate::{Button, Tone};
use lea_core::{Language, Message, Point, Rect, Rgb};

const WIDEST_CAPTION: i32 = 200;

pub struct Painter {
    /// The monitor.
    pub screen: Rect,
    pub theme: Theme,
    scale: f32,
    language: Language,
}

impl Painter {
    pub fn new(screen: Rect, scale: f32, theme: Theme, language: Language) -> Self {
        Self { screen, theme, scale: if scale.is_finite() { scale.clamp(1.0, 4.0) } else { 1.0 }, language }
    }

    pub fn px(&self, length: i32) -> i32 {
        (length as f32 * self.scale).round() as i32
    }

    pub fn regular(&self, size: i32) -> Font {
        Font { face: &REGULAR, size: self.px(size) }
    }

    pub fn bold(&self, size: i32) -> Font {
        Font { face: &BOLD, size: self.px(size) }
    }

    pub fn translate<'a>(&self, message: &'a Message) -> &'a str {
        message.text(self.language)
    }

    /// A box with a thin edge.
    pub fn panel(&self, canvas: &mut Canvas, area: Rect, radius: i32, fill: Rgb, edge: Rgb) {
        let (radius, line) = (self.px(radius), self.scale as i32);
        canvas.fill(area, radius, edge);
        canvas.fill(area.grown(-line), radius - line, fill);
    }

    /// From `start`, which is at half its height.
    pub fn dot(&self, canvas: &mut Canvas, start: Point, tone: Tone) {
        let size = self.px(8);
        canvas.fill(Rect::new(start.x, start.y - size / 2, size, size), size, tone.paint());
    }

    pub fn centred(&self, canvas: &mut Canvas, font: Font, text: &str, area: Rect, colour: Rgb) {
        font.draw(canvas, text, Point::new(area.x + (area.width - font.width(text) + 1) / 2, area.centre().y), colour);
    }

    pub fn button_width(&self, button: &Button) -> i32 {
        (self.bold(13).width(&self.caption(button)) + self.px(24)).max(self.px(56))
    }

    pub fn button(&self, canvas: &mut Canvas, area: Rect, radius: i32, button: &Button) {
        self.panel(canvas, area, radius, self.theme.surface, self.theme.edge);
        self.centred(canvas, self.bold(13), &self.caption(button), area, self.theme.text);
        canvas.add_button(area, button.id);
    }

    fn caption(&self, button: &Button) -> String {
        self.bold(13).cut(self.translate(&button.caption), self.px(WIDEST_CAPTION))
    }
}
