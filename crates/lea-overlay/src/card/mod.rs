//! A card that says one thing, with the rings that show where.

mod layout;

use crate::pen::Pen;
use crate::{Button, Tone, place, ring};
use layout::Layout;
use lea_core::{Message, Rect};
use lea_desktop::Pane;

/// Between a card and its ring, its window or the edge of the screen.
const GAP: i32 = 8;
/// A window's bounds leave out its title.
const TITLE_BAR: i32 = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub tone: Tone,
    pub heading: Message,
    /// It is cut after six lines.
    pub text: Message,
    /// The control to put a ring around. The card stands beside it.
    pub outline: Option<Rect>,
    /// These get rings numbered from 1.
    pub candidates: Vec<Rect>,
    /// The window to stand by when there is no outline.
    pub near: Option<Rect>,
    /// Each key's cap, and what it does.
    pub keys: Vec<(Message, Message)>,
    /// Without any, every click goes through the card.
    pub buttons: Vec<Button>,
}

impl Card {
    pub fn new(tone: Tone, heading: Message, text: Message) -> Self {
        let (outline, candidates, near, keys, buttons) = Default::default();
        Self { tone, heading, text, outline, candidates, near, keys, buttons }
    }

    pub(crate) fn subject(&self) -> Option<Rect> {
        self.outline.or(self.near).or_else(|| self.candidates.iter().copied().reduce(Rect::union))
    }

    pub(crate) fn paint(&self, pen: &Pen, badge: Option<Rect>) -> Vec<Pane> {
        let (layout, screen) = (Layout::of(self, pen), pen.screen.grown(-pen.px(GAP)));
        let marks = |control: &Rect| control.grown(pen.px(ring::REACH)).union(ring::number_area(pen, *control));
        let others: Vec<Rect> = self.candidates.iter().map(marks).chain(badge).collect();
        let area = match self.subject() {
            Some(subject) => {
                let is_window = self.outline.is_none() && self.near.is_some();
                let margin = pen.px(if is_window { TITLE_BAR } else { ring::REACH + GAP });
                place::beside(layout.size, subject.grown(margin), &others, screen)
            }
            None => place::under(layout.size, Rect { height: (screen.height - layout.size.y) / 3, ..screen }, screen),
        };
        let ringed = self.outline.iter().chain(&self.candidates);
        let rings = ringed.flat_map(|control| ring::paint(pen, *control, self.tone));
        let numbers = (1..).zip(&self.candidates).map(|(number, at)| ring::paint_number(pen, *at, number, self.tone));
        rings.chain(numbers).chain([layout.paint(area)]).collect()
    }

    pub(crate) fn paint_toast(&self, pen: &Pen, badge: Option<Rect>) -> Pane {
        let (layout, screen) = (Layout::of(self, pen), pen.screen.grown(-pen.px(GAP)));
        let above = badge.map_or(Rect { height: 0, ..screen }, |badge| badge.grown(pen.px(GAP)));
        layout.paint(place::under(layout.size, above, screen))
    }
}
