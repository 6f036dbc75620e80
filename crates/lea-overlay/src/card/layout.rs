//! The inside of a card: a heading, the text, key caps and buttons.

use crate::Card;
use crate::canvas::Canvas;
use crate::pen::Pen;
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
    pen: &'a Pen,
    pub size: Point,
    heading: String,
    lines: Vec<String>,
    keys: Vec<Rect>,
    buttons: Vec<Rect>,
}

impl<'a> Layout<'a> {
    pub fn of(card: &'a Card, pen: &'a Pen) -> Self {
        Self::within(card, pen, WIDEST, MOST_LINES)
    }

    /// With all of its text, and as much wider as `height` requires.
    pub fn whole(card: &'a Card, pen: &'a Pen, height: i32) -> Option<Self> {
        let most_lines = (height / pen.px(LINE_HEIGHT)).max(1) as usize;
        // One that is cut has too many lines to fit.
        (2..8).map(|halves| Self::within(card, pen, WIDEST * halves / 2, most_lines)).find(|it| it.size.y <= height)
    }

    fn within(card: &'a Card, pen: &'a Pen, widest: i32, most_lines: usize) -> Self {
        let (padding, indent) = (pen.px(PADDING), pen.px(HEADING_INDENT));
        let widest = pen.px(widest).min(pen.screen.width - padding * 4);
        let heading = pen.bold(12).cut(pen.say(&card.heading), widest - indent);
        let lines = pen.regular(14).wrap(pen.say(&card.text), widest, most_lines);
        let mut bottom = pen.px(HEADING_HEIGHT) + lines.len() as i32 * pen.px(LINE_HEIGHT);

        let key_width =
            |(cap, deed): &(Message, Message)| cap_width(pen, cap) + pen.px(6) + pen.regular(12).width(pen.say(deed));
        let keys = flow(pen, card.keys.iter().map(key_width), KEY_HEIGHT, 14, widest, &mut bottom);
        let button_widths = card.buttons.iter().map(|button| pen.button_width(button));
        let mut buttons = flow(pen, button_widths, BUTTON_HEIGHT, 8, widest, &mut bottom);

        let rights = keys.iter().chain(&buttons).map(|area| area.right());
        let width = (lines.iter().map(|line| pen.regular(14).width(line)).chain(rights))
            .fold(pen.px(NARROWEST).max(indent + pen.bold(12).width(&heading)), i32::max)
            .min(widest.max(0));
        let spare = width - buttons.iter().map(|area| area.right()).max().unwrap_or(0);
        buttons.iter_mut().for_each(|area| area.x += spare);
        let size = Point::new(width + padding * 2, bottom + padding * 2 - pen.px(4));
        Self { card, pen, size, heading, lines, keys, buttons }
    }

    pub fn paint(&self, area: Rect) -> Layer {
        let (Self { card, pen, .. }, theme, mut canvas) = (self, &self.pen.theme, Canvas::new(area));
        let corner = area.origin() + Point::new(pen.px(PADDING), pen.px(PADDING - 2));
        pen.plate(&mut canvas, area, 10, theme.paper, card.tone.paint());
        let start = corner + Point::new(0, pen.px(8));
        pen.dot(&mut canvas, start, card.tone);
        let start = start + Point::new(pen.px(HEADING_INDENT), 0);
        pen.bold(12).draw(&mut canvas, &self.heading, start, theme.lettering(card.tone));
        for (row, line) in (0..).zip(&self.lines) {
            let middle = pen.px(HEADING_HEIGHT + LINE_HEIGHT / 2) + row * pen.px(LINE_HEIGHT);
            pen.regular(14).draw(&mut canvas, line, corner + Point::new(0, middle), theme.ink);
        }
        for ((cap, deed), area) in card.keys.iter().zip(&self.keys) {
            let key = Rect { width: cap_width(pen, cap), ..area.moved(corner) };
            pen.plate(&mut canvas, key, 5, theme.sunk, theme.edge);
            pen.centred(&mut canvas, pen.bold(11), pen.say(cap), key, theme.ink);
            let deed = pen.regular(12).cut(pen.say(deed), area.width - key.width - pen.px(6));
            pen.regular(12).draw(&mut canvas, &deed, Point::new(key.right() + pen.px(6), key.centre().y), theme.faint);
        }
        for (button, area) in card.buttons.iter().zip(&self.buttons) {
            pen.button(&mut canvas, area.moved(corner), 7, button);
        }
        canvas.finish()
    }
}

fn cap_width(pen: &Pen, cap: &Message) -> i32 {
    (pen.bold(11).width(pen.say(cap)) + pen.px(12)).max(pen.px(KEY_HEIGHT))
}

/// Lays boxes in rows below `bottom`, and moves it down.
fn flow(
    pen: &Pen,
    widths: impl Iterator<Item = i32>,
    height: i32,
    gap: i32,
    widest: i32,
    bottom: &mut i32,
) -> Vec<Rect> {
    let mut boxes: Vec<Rect> = Vec::new();
    for width in widths.map(|width| width.min(widest)) {
        let next = boxes.last().map(|last| Rect { x: last.right() + pen.px(gap), width, ..*last });
        let area = next.filter(|next| next.right() <= widest);
        boxes.push(area.unwrap_or(Rect::new(0, *bottom + pen.px(9), width, pen.px(height))));
        *bottom = boxes[boxes.len() - 1].bottom();
    }
    boxes
}
