//! A card that says one thing, with the rings that show where.

mod layout;

use crate::painter::Painter;
use crate::{Button, Tone, placement, ring};
use layout::Layout;
use lea_core::{Code, Error, Message, Point, Rect, Result, msg};
use lea_desktop::Layer;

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

    pub(crate) fn paint(&self, painter: &Painter, badge: Option<Rect>) -> Vec<Layer> {
        let (layout, screen) = (Layout::of(self, painter), painter.screen.grown(-painter.px(GAP)));
        let marks =
            |control: &Rect| control.grown(painter.px(ring::OUTSET)).union(ring::number_area(painter, *control));
        let others: Vec<Rect> = self.candidates.iter().map(marks).chain(badge).collect();
        let area = match self.subject() {
            Some(subject) => {
                let is_window = self.outline.is_none() && self.near.is_some();
                let margin = painter.px(if is_window { TITLE_BAR } else { ring::OUTSET + GAP });
                placement::beside(layout.size, subject.grown(margin), &others, screen)
            }
            None => above_centre(layout.size, screen),
        };
        let ringed = self.outline.iter().chain(&self.candidates);
        let rings = ringed.flat_map(|control| ring::paint(painter, *control, self.tone));
        let numbers =
            (1..).zip(&self.candidates).map(|(number, at)| ring::paint_number(painter, *at, number, self.tone));
        rings.chain(numbers).chain([layout.paint(area)]).collect()
    }

    pub(crate) fn paint_question(&self, painter: &Painter, windows: &[Rect], badge: Option<Rect>) -> Result<Layer> {
        let screen = painter.screen.grown(-painter.px(GAP));
        let layout = Layout::whole(self, painter, screen.height).ok_or_else(too_long)?;
        let framed: Vec<Rect> =
            badge.into_iter().chain(windows.iter().map(|area| area.grown(painter.px(TITLE_BAR)))).collect();
        Ok(layout.paint(match framed.split_last() {
            Some((front, others)) => placement::beside(layout.size, *front, others, screen),
            None => above_centre(layout.size, screen),
        }))
    }

    pub(crate) fn paint_toast(&self, painter: &Painter, badge: Option<Rect>) -> Layer {
        let (layout, screen) = (Layout::of(self, painter), painter.screen.grown(-painter.px(GAP)));
        let above = badge.map_or(Rect { height: 0, ..screen }, |badge| badge.grown(painter.px(GAP)));
        layout.paint(placement::under(layout.size, above, screen))
    }
}

/// A little above the middle of the screen.
fn above_centre(size: Point, screen: Rect) -> Rect {
    placement::under(size, Rect { height: (screen.height - size.y) / 3, ..screen }, screen)
}

fn too_long() -> Error {
    Error::stopped(
        Code::QuestionTooLong,
        msg!(
            "The question is too long to be shown whole on this screen.",
            "La question est trop longue pour cet écran."
        ),
        msg!("Do this step by hand.", "Faites cette étape à la main."),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theme::Theme;
    use lea_core::Language;

    #[test]
    fn a_question_is_shown_whole_or_not_at_all_and_any_other_card_is_cut() {
        let screen = Rect::new(-1280, 0, 1280, 900);
        let card = |words| Card {
            buttons: vec![Button { id: "yes", caption: msg!("Yes", "Oui") }],
            ..Card::new(Tone::Warning, Message::default(), Message::untranslated("payer ".repeat(words)))
        };
        for scale in [1.0, 1.25, 2.0] {
            let painter = Painter::new(screen, scale, Theme::of(true), Language::French);
            let [short, long] = [99, 200].map(|words| card(words).paint_question(&painter, &[screen], None).unwrap());
            assert!(long.bounds.area() > short.bounds.area() && screen.encloses(long.bounds));
            assert!(long.bounds.encloses(long.buttons[0].0));
            assert_eq!(card(9999).paint_question(&painter, &[], None).err(), Some(too_long()));
            assert!(card(9999).paint(&painter, None) == card(200).paint(&painter, None));
        }
    }
}
