//! The small indicator at the edge of the screen.

use crate::canvas::Canvas;
use crate::pen::Pen;
use crate::{Button, Tone, place};
use lea_core::{Message, Point, Rect};
use lea_desktop::Layer;

const HEIGHT: i32 = 30;
const WIDEST_TEXT: i32 = 460;

#[derive(Clone, Debug, PartialEq)]
pub struct Badge {
    pub tone: Tone,
    pub text: Message,
    /// Without any, every click goes through it.
    pub buttons: Vec<Button>,
    /// What it keeps off, if there is room.
    pub avoid: Vec<Rect>,
}

impl Badge {
    pub(crate) fn paint(&self, pen: &Pen) -> Layer {
        let (font, inset, text_start) = (pen.regular(13), pen.px(4), pen.px(28));
        let buttons: i32 = self.buttons.iter().map(|button| pen.button_width(button) + inset).sum();
        let around = text_start + pen.px(12) + buttons;
        let text = font.cut(pen.say(&self.text), pen.px(WIDEST_TEXT).min(pen.screen.width - around - inset));
        let size = Point::new(around + font.width(&text), pen.px(HEIGHT));
        let area = place::at_edge(size, &self.avoid, pen.screen.grown(-pen.px(2)), !self.buttons.is_empty());

        let mut canvas = Canvas::new(area);
        pen.plate(&mut canvas, area, HEIGHT / 2, pen.theme.paper, pen.theme.edge);
        pen.dot(&mut canvas, Point::new(area.x + pen.px(13), area.centre().y), self.tone);
        font.draw(&mut canvas, &text, Point::new(area.x + text_start, area.centre().y), pen.theme.ink);
        let mut x = area.right() - buttons;
        for button in &self.buttons {
            let width = pen.button_width(button);
            pen.button(&mut canvas, Rect { x, width, ..area.grown(-inset) }, HEIGHT / 2, button);
            x += width + inset;
        }
        canvas.finish()
    }
}
