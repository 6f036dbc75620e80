//! The small indicator at the edge of the screen.

use crate::canvas::Canvas;
use crate::painter::Painter;
use crate::{Button, Tone, placement};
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
    pub(crate) fn paint(&self, painter: &Painter) -> Layer {
        let (font, inset, text_start) = (painter.regular(13), painter.px(4), painter.px(28));
        let buttons: i32 = self.buttons.iter().map(|button| painter.button_width(button) + inset).sum();
        let around = text_start + painter.px(12) + buttons;
        let text =
            font.cut(painter.translate(&self.text), painter.px(WIDEST_TEXT).min(painter.screen.width - around - inset));
        let size = Point::new(around + font.width(&text), painter.px(HEIGHT));
        let area =
            placement::at_edge(size, &self.avoid, painter.screen.grown(-painter.px(2)), !self.buttons.is_empty());

        let mut canvas = Canvas::new(area);
        painter.panel(&mut canvas, area, HEIGHT / 2, painter.theme.background, painter.theme.edge);
        painter.dot(&mut canvas, Point::new(area.x + painter.px(13), area.centre().y), self.tone);
        font.draw(&mut canvas, &text, Point::new(area.x + text_start, area.centre().y), painter.theme.text);
        let mut x = area.right() - buttons;
        for button in &self.buttons {
            let width = painter.button_width(button);
            painter.button(&mut canvas, Rect { x, width, ..area.grown(-inset) }, HEIGHT / 2, button);
            x += width + inset;
        }
        canvas.finish()
    }
}
