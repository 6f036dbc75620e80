//! A cell's text, and whether the pixels bear it out.

use super::{Cell, spelling};
use crate::{Extent, Line, Ocr, ParsedScreen, Word, background, colour_distance, same_row};
use lea_core::{Image, Rect, Role};

/// How far from its background a pixel is ink.
const INK: u8 = 70;
/// A word that is read with less confidence is checked as a number is.
const SURE: f32 = 0.9;
const AGREED: f32 = 0.5;
/// In the units of `Ocr::doubt`.
const CLEAR_LEAD: f32 = 1.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CellText {
    pub text: String,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Its column is too narrow for it.
    CutOff,
    /// Another text could look the same.
    Unclear,
}

/// What the cells of one column have in common.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habits {
    are_boxes: bool,
    are_numbers: bool,
    /// Their first words begin with a capital, and so do their others.
    capitals: [bool; 2],
    /// That of most of them, if they are codes or dates.
    shape: Option<u64>,
    outline: Option<u64>,
}

impl Habits {
    pub fn of<'c>(cells: impl Iterator<Item = &'c Cell> + Clone, view: &ParsedScreen) -> Self {
        let has_capitals = |are_first: bool| {
            let words =
                cells.clone().flat_map(|cell| cell.words.iter().enumerate()).filter(|(at, _)| (*at == 0) == are_first);
            let starts = words
                .filter(|(_, word)| word.text.chars().count() > 2)
                .filter_map(|(_, word)| word.text.chars().next());
            let (capitals, small) = starts.fold((0, 0), |(capitals, small), own| {
                (
                    capitals + usize::from(own.is_uppercase()),
                    small + usize::from(own.is_lowercase() && !"lcosuvwxz".contains(own)),
                )
            });
            capitals >= 2 && small == 0
        };
        let boxes = cells.clone().filter(|cell| tick_in(cell, view).is_some()).count();
        let texts = cells.clone().map(|cell| text_of(&lines_of(&cell.words)));
        let texts: Vec<String> = texts.filter(|own| own.contains(char::is_numeric)).collect();
        let [shape, outline] = [spelling::shape, spelling::outline].map(|of| {
            let all: Vec<u64> = texts.iter().map(|own| of(own)).collect();
            all.iter()
                .copied()
                .find(|one| all.iter().filter(|own| *own == one).count() * 2 > cells.clone().count().max(4))
        });
        let is_number = |cell: &&Cell| cell.words.iter().any(|word| word.text.parse::<i64>().is_ok());
        let are_numbers = cells.clone().filter(is_number).count() * 2 > cells.clone().count();
        Self {
            are_boxes: boxes * 2 > cells.clone().count(),
            are_numbers,
            capitals: [true, false].map(has_capitals),
            shape,
            outline,
        }
    }
}

fn tick_in(cell: &Cell, view: &ParsedScreen) -> Option<bool> {
    let is_box = |own: &&lea_core::Element| own.role == Role::Checkbox && cell.area.contains(own.bounds.centre());
    view.controls.iter().find(is_box).filter(|_| cell.words.iter().all(|word| word.text.len() < 3))?.states.checked
}

pub(super) fn read(cell: &Cell, image: &Image, view: &ParsedScreen) -> CellText {
    let (area, size) = (cell.area.intersection(image.bounds()), view.text_height);
    if let Some(is_ticked) = tick_in(cell, view).filter(|_| cell.habits.are_boxes) {
        return CellText { text: if is_ticked { "yes" } else { "no" }.to_owned(), doubt: None };
    }
    // A terminal draws its rules with a sign that is taller than any letter.
    let is_rule = |ink: &Rect| cell.words.is_empty() && ink.width <= 2 && ink.height > size + 1;
    let Some(ink) = ink_in(image, area).filter(|ink| !is_rule(ink)) else { return CellText::default() };
    let mend = |_, word: &Word| accented(image, word).unwrap_or_else(|| spelling::plausible(&word.text));
    let first = respelt(&lines_of(&cell.words), &mend);
    // Many fonts draw l like 1, so the rest of the column decides.
    let is_usual = |lines: &Vec<Line>| cell.habits.shape == Some(spelling::shape(&text_of(lines)));
    let spellings = [str::to_owned, spelling::as_figures, spelling::without_doubled_one];
    let first =
        spellings.iter().map(|spell| respelt(&first, &|_, word| spell(&word.text))).find(is_usual).unwrap_or(first);
    // The whole screen's reading may have run into the next cell, or have missed a sign or a lone digit.
    let is_whole = |lines: &[Line]| {
        let text = lines.iter().map(|line| line.bounds).reduce(Rect::union);
        text.is_some_and(|text| area.grown(1).encloses(text) && !has_ink_beside(image, area, text, size))
    };
    let is_sure = |lines: &[Line]| lines.iter().all(|line| is_confirmed(image, area, line));
    let (lines, is_sure) = if is_whole(&first) && is_sure(&first) {
        (first, true)
    } else {
        let words: Vec<Word> = Ocr::default().read_area(image, area).into_iter().flat_map(|line| line.words).collect();
        let second = respelt(&lines_of(&words), &mend);
        let is_same = text_of(&first) == text_of(&second);
        let mended = [spelling::as_figures, spelling::without_doubled_one, spelling::as_name]
            .map(|spell| [&second, &first].map(|lines| respelt(lines, &|_, word| spell(&word.text))));
        // An icon beside a word, or a badge around it, is ink that no reading explains.
        let has_figures = |lines: &[Line]| lines.iter().any(|line| line.text.contains(char::is_numeric));
        let fits = |lines: &&Vec<Line>| {
            !lines.is_empty() && (is_whole(lines) || is_same || !has_figures(lines)) && is_sure(lines)
        };
        let sure = [&second, &first].into_iter().chain(mended.iter().flatten()).find(fits).cloned();
        // Two readings that agree on a word bear each other out, if neither was hard.
        let is_easy = |line: &Line| {
            line.confidence >= AGREED && line.text.len() > 2 && spelling::as_name(&line.text) == line.text
        };
        let sure = sure.or_else(|| {
            (is_same && !first.is_empty() && !has_figures(&first) && first.iter().all(is_easy)).then(|| first.clone())
        });
        // A lone 0 or 1 is never told from a letter, except by its column.
        let [digit, other] = [&mended[0][0], &mended[0][1]];
        let is_digit = ["0", "1"].contains(&&*text_of(digit)) && text_of(digit) == text_of(other) && is_whole(digit);
        match sure.or_else(|| (is_digit && cell.habits.are_numbers).then(|| digit.clone())) {
            Some(lines) => (lines, true),
            None => (if first.is_empty() { second } else { first }, false),
        }
    };
    let capital = |at: usize, word: &Word| {
        let is_drawn = |text: &String| {
            word.text.starts_with('l') || Ocr::default().shows(image, word.bounds.grown(2), text, Extent::Whole)
        };
        let plain =
            spelling::cased(&word.text, &glyph_heights(image, word.bounds.grown(1).intersection(area), &word.text));
        spelling::capitalised(&plain).filter(|_| cell.habits.capitals[at.min(1)]).filter(is_drawn).unwrap_or(plain)
    };
    let text = text_of(&if lines.len() == 1 { respelt(&lines, &capital) } else { lines });
    // The space after a comma is a narrow one.
    let is_spaced =
        |own: &String| own.contains(char::is_alphabetic) && cell.habits.outline == Some(spelling::outline(own));
    let text = Some(text.replace(',', ", ")).filter(is_spaced).unwrap_or(text);
    let touches_end =
        (cell.is_closed && ink.right() >= area.right() && text.len() > 3) || ink.right() >= image.width() - 1;
    let doubt = if text.ends_with("..") || text.contains('…') || text.starts_with("###") || touches_end {
        Some(Doubt::CutOff)
    } else {
        (!is_sure || text.contains(char::REPLACEMENT_CHARACTER)).then_some(Doubt::Unclear)
    };
    CellText { text, doubt }
}

/// The one of its possible spellings that the pixels bear out far better than the others.
fn accented(image: &Image, word: &Word) -> Option<String> {
    let doubt = |text: String| (Ocr::default().doubt(image, word.bounds.grown(2), &text, Extent::Whole), text);
    let mut all: Vec<(f32, String)> = spelling::with_accents(&word.text).into_iter().map(doubt).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(best, text), (second, _), ..] = &all[..] else { return None };
    (second - best >= CLEAR_LEAD && Ocr::default().shows(image, word.bounds.grown(2), text, Extent::Whole))
        .then(|| text.clone())
}

/// From the top.
pub(super) fn lines_of(words: &[Word]) -> Vec<Line> {
    let mut words = words.to_vec();
    // A tall word tells where its line is better than a dash does.
    words.sort_by_key(|word| -word.bounds.height);
    let mut lines: Vec<Vec<Word>> = Vec::new();
    for word in words {
        match lines.iter_mut().find(|line| same_row(line[0].bounds, word.bounds)) {
            Some(line) => line.push(word),
            None => lines.push(vec![word]),
        }
    }
    lines.sort_by_key(|line| line[0].bounds.centre().y);
    let line = |mut words: Vec<Word>| {
        words.sort_by_key(|word| word.bounds.x);
        let confidence = words.iter().map(|word| word.confidence).fold(1.0, f32::min);
        Line::of(words, confidence)
    };
    lines.into_iter().filter_map(line).collect()
}

/// A browser wraps a line after a hyphen, too.
fn text_of(lines: &[Line]) -> String {
    lines.iter().fold(String::new(), |text, line| {
        let is_joined =
            text.is_empty() || text.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        format!("{text}{}{}", if is_joined { "" } else { " " }, line.text)
    })
}

/// A number must always be borne out, and so must any word that was hard to read.
fn is_confirmed(image: &Image, area: Rect, line: &Line) -> bool {
    let needs_proof = |word: &&Word| {
        word.text.contains(char::is_numeric)
            || word.confidence < SURE
            || line.text.len() <= 2
            || spelling::is_odd(&word.text)
    };
    let confirms = |bounds: Rect, text: &str| Ocr::confirms(image, bounds.grown(2).intersection(area.grown(1)), text);
    let mut doubtful = line.words.iter().filter(needs_proof).peekable();
    doubtful.peek().is_none()
        || confirms(line.bounds, &line.text)
        || (line.words.len() > 1
            && doubtful
                .all(|word| confirms(Rect { x: word.bounds.x, width: word.bounds.width, ..line.bounds }, &word.text)))
}

/// `spell` is given each word's place on its line.
fn respelt(lines: &[Line], spell: &dyn Fn(usize, &Word) -> String) -> Vec<Line> {
    let words =
        |line: &Line| line.words.iter().enumerate().map(|(at, word)| Word { text: spell(at, word), ..*word }).collect();
    lines.iter().filter_map(|line| Line::of(words(line), line.confidence)).collect()
}

/// How high each run of inked columns rises above the lowest ink. Letters that touch make one run, but digits are
/// all as wide.
fn glyph_heights(image: &Image, area: Rect, text: &str) -> Vec<i32> {
    let ground = background(image, area);
    let top = |x: i32| (area.y..area.bottom()).find(|y| colour_distance(image.pixel(x, *y), ground) > INK);
    let tops: Vec<Option<i32>> = (area.x..area.right()).map(top).collect();
    let (mut runs, count) =
        (tops.split(Option::is_none).filter(|run| !run.is_empty()).collect::<Vec<_>>(), text.chars().count());
    if runs.len() != count && text.chars().filter(char::is_ascii_digit).count() + 1 == count {
        let middle = |at: usize| (at * 2 + 1) * tops.len() / (count * 2);
        runs = (0..count).filter_map(|at| tops.get(middle(at).saturating_sub(2)..middle(at) + 2)).collect();
    }
    runs.into_iter().filter_map(|run| run.iter().flatten().min()).map(|top| area.bottom() - 1 - top).collect()
}

/// Within a letter's width of `text`, on its own rows.
fn has_ink_beside(image: &Image, area: Rect, text: Rect, size: i32) -> bool {
    let around = Rect::from_edges(text.x - size, text.y, text.right() + size, text.bottom()).intersection(area);
    ink_in(image, around).is_some_and(|ink| ink.x < text.x - 2 || ink.right() > text.right() + 2)
}

/// A line that runs right across or down the area is the table's.
fn ink_in(image: &Image, area: Rect) -> Option<Rect> {
    let ground = background(image, area);
    let is_ink = |x: i32, y: i32| colour_distance(image.pixel(x, y), ground) > INK;
    let rows: Vec<i32> = (area.y..area.bottom()).filter(|y| !(area.x..area.right()).all(|x| is_ink(x, *y))).collect();
    let inked = |x: i32| rows.iter().copied().filter(move |y| is_ink(x, *y));
    let is_line = |x: i32| (x < area.x + 2 || x >= area.right() - 2) && inked(x).count() == rows.len();
    let columns = (area.x..area.right()).filter(|x| !is_line(*x));
    columns.flat_map(|x| inked(x).map(move |y| Rect::new(x, y, 1, 1))).reduce(Rect::union)
}
