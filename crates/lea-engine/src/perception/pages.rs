//! The controls that turn a table's pages, and what they say of the page that shows.

use super::snapshot::WindowCapture;
use lea_core::Rect;
use lea_core::text::{fold, match_key};
use lea_vision::{DataTable, Line, Ocr, ParsedScreen, Word, contrast, same_row};
use std::sync::Arc;

const NEXT: [&str; 11] = [
    "next",
    "next page",
    "suivant",
    "suivante",
    "page suivante",
    "suiv.",
    "weiter",
    "siguiente",
    "load more",
    ">",
    "»",
];
const BACK: [&str; 10] =
    ["previous", "previous page", "prev", "précédent", "précédente", "page précédente", "préc.", "zurück", "<", "«"];
/// In text heights, from the table.
const REACH: i32 = 12;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Next,
    Back,
}

pub(crate) struct PageControls {
    capture: WindowCapture,
    view: Arc<ParsedScreen>,
    /// Those that stand above or below the table, the nearest to its end first.
    lines: Vec<Line>,
}

impl PageControls {
    /// `others` are captions that are known to do something else.
    pub fn around(capture: &WindowCapture, view: Arc<ParsedScreen>, table: &DataTable, others: &[String]) -> Self {
        let (area, size) = (table.bounds(), view.text_height);
        let is_near = |line: &&Line| {
            let is_outside = line.bounds.centre().y > area.bottom() || line.bounds.centre().y < area.y;
            (table.rows.is_empty()
                || (is_outside && line.bounds.gap(area) <= (size * REACH) as f32)
                || line.bounds.y > area.bottom())
                && !others.iter().any(|other| match_key(other) == match_key(&line.text))
        };
        let mut lines: Vec<Line> = view.lines.iter().filter(is_near).cloned().collect();
        // A lone digit or arrow on a small button is passed over when the whole screen is read.
        let is_unread = |own: &Rect| {
            own.width.max(own.height) <= size * 5 && !view.lines.iter().any(|line| line.bounds.overlaps(*own))
        };
        let buttons = view
            .controls
            .iter()
            .map(|own| own.bounds)
            .filter(|own| own.y > area.bottom() && own.gap(area) <= (size * REACH) as f32);
        let mut reader = Ocr::default();
        lines.extend(
            buttons
                .filter(is_unread)
                .flat_map(|own| reader.read_area(&capture.image, own))
                .filter(|line| line.confidence > 0.6),
        );
        lines.sort_by_key(|line| (line.bounds.y < area.y, (line.bounds.centre().y - area.bottom()).abs() / size));
        Self { capture: capture.clone(), view, lines }
    }

    pub fn named(&self, label: &str) -> Option<Rect> {
        let plain = |text: &str| text.replace(['›', '→', '▶', '❯'], ">").replace(['‹', '←', '◀', '❮'], "<");
        let (label, is_word) = (plain(label), label.contains(char::is_alphanumeric));
        // « Next » is no pager in « Next appointment ».
        let is_caption = |line: &&Line| {
            let words =
                line.words.iter().filter(|word| word.text.chars().filter(|sign| sign.is_alphabetic()).count() > 2);
            words.count() <= label.split(' ').count() || self.numbers().any(|(_, number)| same_row(number, line.bounds))
        };
        self.lines.iter().filter(is_caption).find_map(|line| match is_word {
            true => line.place_of(&label),
            false => line.words.iter().find(|word| plain(&word.text) == label).map(|word| word.bounds),
        })
    }

    /// A bare arrow counts only beside page numbers, or a count of rows.
    pub fn usual(&self, way: Way) -> Option<Rect> {
        let labels = if way == Way::Next { &NEXT[..] } else { &BACK[..] };
        let is_in_pager = |arrow: &Rect| {
            self.numbers().map(|(_, own)| own).chain(self.count().map(|own| own.2)).any(|own| same_row(own, *arrow))
        };
        // « » » leads to the last page where « > » leads to the next, so that one comes first.
        labels
            .iter()
            .find_map(|label| self.named(label).filter(|own| label.contains(char::is_alphabetic) || is_in_pager(own)))
    }

    /// The link to a page, which stands beside that of the page before or after it.
    pub fn number(&self, page: usize) -> Option<Rect> {
        self.numbers().find(|(number, _)| *number == page).map(|(_, bounds)| bounds)
    }

    /// The window shows its pager, whether or not that has a way to go on.
    pub fn is_pager(&self) -> bool {
        self.numbers().next().is_some() || self.count().is_some()
    }

    /// By a text such as « 41 to 57 of 57 » or « Page 2 of 3 ».
    pub fn is_last_page(&self) -> Option<bool> {
        self.count().map(|(last, all, _)| last == all)
    }

    pub fn is_greyed(&self, control: Rect) -> bool {
        self.view.looks_greyed(&self.capture.image, control)
    }

    pub fn contrast(&self, control: Rect) -> u8 {
        contrast(&self.capture.image, control)
    }

    fn numbers(&self) -> impl Iterator<Item = (usize, Rect)> {
        let number = |word: &Word| Some((word.text.replace(['l', 'I'], "1").parse::<usize>().ok()?, word.bounds));
        let words = || self.lines.iter().flat_map(|line| &line.words);
        let follows = move |(first, left): (usize, Rect), (second, right): (usize, Rect)| {
            let between = Rect::from_edges(left.right() + 1, left.y, right.x - 1, left.bottom());
            let is_next = same_row(left, right) && (0..=self.view.text_height * 6).contains(&(right.x - left.right()));
            second == first + 1
                && is_next
                && (between.is_empty() || !words().any(|word| between.contains(word.bounds.centre())))
        };
        words()
            .filter_map(number)
            .filter(move |own| words().filter_map(number).any(|other| follows(*own, other) || follows(other, *own)))
    }

    /// The last row or the page that shows, how many there are, and where that is said.
    fn count(&self) -> Option<(u64, u64, Rect)> {
        self.lines.iter().find_map(|line| count_in(&line.text).map(|(last, all)| (last, all, line.bounds)))
    }
}

/// The last row or the page that shows, and how many there are, if `text` says so.
pub(crate) fn count_in(text: &str) -> Option<(u64, u64)> {
    let text = fold(text).replace('/', " / ");
    let words: Vec<&str> = text.split([' ', '-', '(', ')']).filter(|word| !word.is_empty()).collect();
    let number = |at: usize| words.get(at)?.replace([',', '.'], "").parse::<u64>().ok();
    let at = (1..words.len()).find(|at| ["of", "sur", "de", "von", "/"].contains(&words[*at]))?;
    let (last, all) =
        number(at - 1).zip(number(at + 1)).filter(|_| number(at + 2).is_none() && words.get(at + 2) != Some(&"/"))?;
    // « 0 of 30 selected » has no first row, and speaks of no page.
    let is_range = (2..=3).any(|back| at.checked_sub(back).and_then(number).is_some_and(|first| first <= last));
    ((is_range || text.contains("page")) && last <= all).then_some((last, all))
}

/// Whether the screen says that its list is empty, or has the column `title` with nothing under it.
pub(crate) fn is_empty_list(view: &ParsedScreen, title: &str) -> bool {
    const NONE: [&str; 12] = [
        "no record",
        "no result",
        "no data",
        "no item",
        "no entr",
        "no match",
        "no row",
        "there are no",
        "nothing",
        "aucun",
        "pas de ",
        "0 ",
    ];
    let says_so = |line: &Line| {
        NONE.iter().any(|start| fold(&line.text).starts_with(start)) && !fold(&line.text).contains("select")
    };
    let is_bare = |header: &Rect| {
        let under = Rect { y: header.bottom() + 1, height: view.text_height * 5, ..*header };
        let has_fellow = view.lines.iter().any(|line| same_row(line.bounds, *header) && !line.bounds.overlaps(*header));
        has_fellow && !view.lines.iter().any(|line| line.bounds.overlaps(under))
    };
    view.lines.iter().any(says_so) || view.find_text(title).iter().any(is_bare)
}
