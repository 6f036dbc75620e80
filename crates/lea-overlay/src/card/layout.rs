//! The inside of a card: a heading, the text, key caps and buttons.

use crate::Card;
use crate::canvas::Canvas;
use crate::painter::Painter;
use lea_core::{Message, Point, Rect};
use lea_desktop::Layer;

const PADDING: i32 = 14;
const NARROWEST: i32 = 160;
const WIDEST: i32 = 360;
const MOST_LINES: usize = 6;
const HEADING_HEIGHT: i32 = 20;
const HEADING_INDENT: i32 = 14;
const LINE_HEIGHT: i32 = 20;
const KEY_HEIGHT: i32 = 20;
const BUTTON_HEIGHT: i32 = 30;

/// Its boxes count from the corner of the content.
pub struct Layout<'a> {
    card: &'a Card,
    painter: &'a Painter,
    pub size: Point,
    heading: String,
    lines: Vec<String>,
    keys: Vec<Rect>,
    buttons: Vec<Rect>,
}

impl<'a> Layout<'a> {
    pub fn of(card: &'a Card, painter: &'a Painter) -> Self {
        Self::within(card, painter, WIDEST, MOST_LINES)
    }

    /// With all of its text, and as much wider as `height` requires.
    pub fn whole(card: &'a Card, painter: &'a Painter, height: i32) -> Option<Self> {
        let most_lines = (height / painter.px(LINE_HEIGHT)).max(1) as usize;
        // One that is cut has too many lines to fit.
        (2..8).map(|halves| Self::within(card, painter, WIDEST * halves / 2, most_lines)).find(|it| it.size.y <= height)
    }

    fn within(card: &'a Card, painter: &'a Painter, widest: i32, most_lines: usize) -> Self {
        let (padding, indent) = (painter.px(PADDING), painter.px(HEADING_INDENT));
        let widest = painter.px(widest).min(painter.screen.width - padding * 4);
        let heading = painter.bold(12).cut(painter.translate(&card.heading), widest - indent);
        let lines = painter.regular(14).wrap(painter.translate(&card.text), widest, most_lines);
        let mut bottom = painter.px(HEADING_HEIGHT) + lines.len() as i32 * painter.px(LINE_HEIGHT);

        let key_width = |(cap, action): &(Message, Message)| {
            cap_width(painter, cap) + painter.px(6) + painter.regular(12).width(painter.translate(action))
        };
        let keys = flow(painter, card.keys.iter().map(key_width), KEY_HEIGHT, 14, widest, &mut bottom);
        let button_widths = card.buttons.iter().map(|button| painter.button_width(button));
        let mut buttons = flow(painter, button_widths, BUTTON_HEIGHT, 8, widest, &mut bottom);

        let rights = keys.iter().chain(&buttons).map(|area| area.right());
        let width = (lines.iter().map(|line| painter.regular(14).width(line)).chain(rights))
            .fold(painter.px(NARROWEST).max(indent + painter.bold(12).width(&heading)), i32::max)
            .min(widest.max(0));
        let spare = width - buttons.iter().map(|area| area.right()).max().unwrap_or(0);
        buttons.iter_mut().for_each(|area| area.x += spare);
        let size = Point::new(width + padding * 2, bottom + padding * 2 - painter.px(4));
        Self { card, painter, size, heading, lines, keys, buttons }
    }

    pub fn paint(&self, area: Rect) -> Layer {
        let (Self { card, painter, .. }, theme, mut canvas) = (self, &self.painter.theme, Canvas::new(area));
        let corner = area.origin() + Point::new(painter.px(PADDING), painter.px(PADDING - 2));
        painter.panel(&mut canvas, area, 10, theme.background, card.tone.paint());
        let start = corner + Point::new(0, painter.px(8));
        painter.dot(&mut canvas, start, card.tone);
        let start = start + Point::new(painter.px(HEADING_INDENT), 0);
        painter.bold(12).draw(&mut canvas, &self.heading, start, theme.text_colour(card.tone));
        for (row, line) in (0..).zip(&self.lines) {
            let middle = painter.px(HEADING_HEIGHT + LINE_HEIGHT / 2) + row * painter.px(LINE_HEIGHT);
            painter.regular(14).draw(&mut canvas, line, corner + Point::new(0, middle), theme.text);
        }
        for ((cap, action), area) in card.keys.iter().zip(&self.keys) {
            let key = Rect { width: cap_width(painter, cap), ..area.moved(corner) };
            painter.panel(&mut canvas, key, 5, theme.surface, theme.edge);
            painter.centred(&mut canvas, painter.bold(11), painter.translate(cap), key, theme.text);
            let action = painter.regular(12).cut(painter.translate(action), area.width - key.width - painter.px(6));
            painter.regular(12).draw(
                &mut canvas,
                &action,
                Point::new(key.right() + painter.px(6), key.centre().y),
                theme.muted,
            );
        }
        for (button, area) in card.buttons.iter().zip(&self.buttons) {
            painter.button(&mut canvas, area.moved(corner), 7, button);
        }
        canvas.finish()
    }
}

fn cap_width(painter: &Painter, cap: &Message) -> i32 {
    (painter.bold(11).width(painter.translate(cap)) + painter.px(12)).max(painter.px(KEY_HEIGHT))
}

/// Lays boxes in rows below `bottom`, and moves it down.
fn flow(
    painter: &Painter,
    widths: impl Iterator<Item = i32>,
    height: i32,
    gap: i32,
    widest: i32,
    bottom: &mut i32,
) -> Vec<Rect> {
    let mut boxes: Vec<Rect> = Vec::new();
    for width in widths.map(|width| width.min(widest)) {
        let next = boxes.last().map(|last| Rect { x: last.right() + painter.px(gap), width, ..*last });
        let area = next.filter(|next| next.right() <= widest);
        boxes.push(area.unwrap_or(Rect::new(0, *bottom + painter.px(9), width, painter.px(height))));
        *bottom = boxes[boxes.len() - 1].bottom();
    }
    boxes
}
