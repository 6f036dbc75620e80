//! Parting a dialog's lines into its message and its buttons.

use super::MOST_LINES;
use lea_core::text::match_key;
use lea_core::{Catalogue, DialogKind, Element, Point, Rect, Role, Wording, Words};
use lea_vision::{Line, ParsedScreen, is_menu_title, same_row};

const LONGEST_CAPTION: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub area: Rect,
    pub kind: DialogKind,
    pub wording: Wording,
    /// Where each of the wording's buttons is.
    pub buttons: Vec<Rect>,
    /// Without the window's title, and without what a table or a field holds.
    pub message: Vec<Line>,
    pub lines: usize,
    /// One of its buttons has a caption that dialogs use.
    pub has_answer: bool,
    pub has_menu_bar: bool,
    text_height: i32,
}

impl Reading {
    pub fn of(view: &ParsedScreen, area: Rect, lines: Vec<&Line>, title: &str, catalogue: &Catalogue) -> Self {
        let mut lines: Vec<Line> = lines.into_iter().flat_map(|line| apart(line, catalogue)).collect();
        let frame = |line: &Line| {
            let control = view.control_at(line.bounds.centre()).filter(|control| control.role == Role::Button);
            control.filter(|button| {
                button.bounds.height <= line.bounds.height.max(view.text_height) * 5
                    && button.bounds.width < area.width - 8
            })
        };
        // The cross that closes it is read as a letter.
        lines.retain(|line| {
            catalogue.is_answer(&line.text) || line.text.chars().filter(|sign| sign.is_alphanumeric()).count() >= 2
        });
        let is_short = |line: &Line| Words::of(&line.text).count() <= LONGEST_CAPTION && !is_sentence_end(&line.text);
        let is_plain_button = |(index, line): (usize, &Line)| {
            let goes_on = |above: &Line| {
                !is_sentence_end(&above.text)
                    && (above.bounds.x - line.bounds.x).abs() <= 3
                    && (0..line.bounds.height).contains(&(line.bounds.y - above.bounds.bottom()))
            };
            let is_title = index == 0
                && lines.iter().any(|other| !catalogue.is_answer(&other.text) && other.bounds.y > line.bounds.y + 4);
            let is_answer = catalogue.is_answer(&line.text) && (frame(line).is_some() || !lines.iter().any(goes_on));
            is_short(line) && !is_title && (is_answer || (index > 0 && frame(line).is_some()))
        };
        let plain: Vec<Rect> =
            lines.iter().enumerate().filter(|pair| is_plain_button(*pair)).map(|(_, line)| line.bounds).collect();
        let is_button = |line: &Line| {
            let is_ticked = view.control_at(line.bounds.centre()).is_some_and(|control| control.role == Role::Checkbox);
            let is_beside = plain.iter().any(|button| same_row(*button, line.bounds))
                && lines.iter().any(|above| above.bounds.bottom() < line.bounds.y);
            plain.contains(&line.bounds)
                || (is_beside && Words::of(&line.text).count() <= 3 && is_short(line) && !is_ticked)
        };
        let (buttons, said): (Vec<&Line>, Vec<&Line>) = lines.iter().partition(|line| is_button(line));
        let is_input = |control: &&Element| {
            let bounds = control.bounds;
            let is_box = matches!(control.role, Role::Field | Role::Dropdown)
                && (view.text_height * 5..area.width - view.text_height).contains(&bounds.width)
                && (view.is_one_line(bounds) || control.text().is_empty())
                && !buttons.iter().any(|button| button.bounds.overlaps(bounds))
                && !is_sentence_end(control.text());
            area.grown(-3).encloses(bounds) && is_box
        };
        let inputs: Vec<&Element> = view.controls.iter().filter(is_input).collect();
        let count = |kind: Role| {
            view.controls.iter().filter(|control| control.role == kind && area.encloses(control.bounds)).count()
        };
        let is_table = count(Role::Row) >= 4;
        let is_data = |line: &Line| {
            (is_table && view.header_of(line.bounds).is_some())
                || inputs.iter().any(|input| input.bounds.overlaps(line.bounds))
        };
        let message = said.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        let wording = Wording {
            text: format!("{title} {message}").trim().to_owned(),
            message,
            buttons: buttons.iter().map(|line| line.text.clone()).collect(),
            is_form: !inputs.is_empty() || is_table || count(Role::Radio) >= 2 || lines.len() > MOST_LINES,
        };
        let words = lines.iter().take(12).flat_map(|line| &line.words);
        let menu_titles: Vec<Rect> = words.filter(|word| is_menu_title(&word.text)).map(|word| word.bounds).collect();
        Self {
            area,
            kind: catalogue.classify(&wording),
            buttons: buttons.iter().map(|line| line.bounds).collect(),
            message: said.into_iter().filter(|line| !is_data(line)).cloned().collect(),
            lines: lines.len(),
            has_answer: buttons.iter().any(|line| catalogue.is_answer(&line.text)),
            has_menu_bar: menu_titles.windows(3).any(|three| same_row(three[0], three[2])),
            wording,
            text_height: view.text_height,
        }
    }

    /// It says something, and offers an answer.
    pub fn is_dialog(&self) -> bool {
        // A table's pager has a sentence and buttons too.
        let is_pager = |line: &Line| {
            crate::perception::pages::count_in(&line.text).is_some() || !line.text.contains(char::is_alphabetic)
        };
        let says_something = !self.message.is_empty() && (self.buttons.len() < 2 || !self.message.iter().all(is_pager));
        self.lines <= MOST_LINES && (self.kind < DialogKind::Notice || (!self.buttons.is_empty() && says_something))
    }

    /// It has a sentence and an answer, and nothing to fill in.
    pub fn is_message_box(&self) -> bool {
        self.is_dialog() && self.has_answer && self.has_sentence() && !self.wording.is_form
    }

    /// More than the items of a menu or the labels of a form say.
    pub fn has_sentence(&self) -> bool {
        self.message.iter().any(|line| line.words.len() >= 3 || is_sentence_end(&line.text))
    }

    pub fn message_text(&self) -> String {
        self.message.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The one button that has this caption.
    pub fn button(&self, caption: &str) -> Option<Rect> {
        let mut same = self
            .captioned()
            .filter(|(own, _)| match_key(own) == match_key(caption) || Words::of(own) == Words::of(caption));
        same.next().filter(|_| same.next().is_none()).map(|(_, bounds)| bounds)
    }

    /// The caption of the button that a click at `point` was meant for.
    pub fn button_at(&self, point: Point) -> Option<&str> {
        let gap = |bounds: Rect| bounds.gap(Rect::new(point.x, point.y, 1, 1)) as i32;
        let level = self.captioned().filter(|(_, bounds)| (bounds.centre().y - point.y).abs() <= self.text_height * 2);
        level
            .min_by_key(|(_, bounds)| gap(*bounds))
            .filter(|(_, bounds)| gap(*bounds) <= self.text_height * 8)
            .map(|(caption, _)| caption)
    }

    fn captioned(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.wording.buttons.iter().map(String::as_str).zip(self.buttons.iter().copied())
    }
}

fn is_sentence_end(text: &str) -> bool {
    text.ends_with(['.', '?', '!']) && !text.ends_with("..")
}

/// Close buttons are read as one line.
fn apart(line: &Line, catalogue: &Catalogue) -> Vec<Line> {
    let is_close = |a: &lea_vision::Word, b: &lea_vision::Word| b.bounds.x - a.bounds.right() < line.bounds.height;
    let parts: Vec<Line> =
        line.words.chunk_by(is_close).filter_map(|words| Line::of(words.to_vec(), line.confidence)).collect();
    if parts.len() > 1
        && parts.iter().any(|part| catalogue.is_answer(&part.text))
        && line.words.len() <= 8
        && !is_sentence_end(&line.text)
    {
        parts
    } else {
        vec![line.clone()]
    }
}
