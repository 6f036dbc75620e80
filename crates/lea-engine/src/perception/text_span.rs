//! A value within a line of the screen, for the compiler and for replay alike.

use lea_core::text::{digits, match_key, word_edges};
use lea_core::{Image, Point, Rect, Rgb, Side};
use lea_vision::{Line, Ocr, ParsedScreen, Word, background, colour_distance, same_row};
use std::ops::Range;

/// Small letters that differ from their capitals only in size, and the `l` that many fonts draw as an `I`.
const LIKE_CAPITALS: &str = "cklopsuvwxyz";

/// Distances in colour from the background.
const FAINT: u8 = 16;
const INK: u8 = 90;

#[derive(Clone, Debug)]
pub(crate) struct TextSpan {
    pub line: Line,
    pub span: Range<usize>,
}

impl TextSpan {
    pub fn whole(line: &Line) -> Self {
        Self { span: 0..line.text.len(), line: line.clone() }
    }

    /// Each place where `line` says `text`, as whole words.
    pub fn saying(line: &Line, text: &str) -> Vec<Self> {
        let (edges, wanted) = (word_edges(&line.text), match_key(text));
        let spans = edges.iter().flat_map(|start| edges.iter().map(move |end| *start..*end));
        let is_it = |span: &Range<usize>| {
            let own = &line.text[span.clone()];
            own.trim() == own && own.chars().last() == text.chars().last() && match_key(own) == wanted
        };
        let spans = spans.filter(|span| !span.is_empty() && span.len() <= text.len() * 2);
        spans.filter(is_it).map(|span| Self { line: line.clone(), span }).collect()
    }

    /// What a person means by pointing at `line`: a number or code, what follows a colon, or all of it.
    pub fn pointed(line: &Line, at: Point) -> Self {
        let words: Vec<_> = placed_words(line).collect();
        let has_digit = |index: &usize| words[*index].1.text.contains(|sign: char| sign.is_ascii_digit());
        let nearest =
            (0..words.len()).min_by_key(|index| words[*index].1.bounds.gap(Rect::new(at.x, at.y, 1, 1)) as i32);
        let Some(nearest) = nearest else { return Self::whole(line) };
        let colon = words[..=nearest].iter().rposition(|(_, word)| word.text.ends_with(':'));
        let span = if has_digit(&nearest) {
            let first = (0..=nearest).rev().take_while(has_digit).last().unwrap_or(nearest);
            let last = (nearest..words.len()).take_while(has_digit).last().unwrap_or(nearest);
            let text = &line.text[words[first].0.start..words[last].0.end];
            let bare = ["(", "#", "n°", "N°"].iter().fold(text, |text, sign| text.trim_start_matches(sign));
            let start = words[last].0.end - bare.len();
            start..start + bare.trim_end_matches(['.', ',', ';', ':', ')', '!']).len()
        } else {
            colon.and_then(|colon| words.get(colon + 1)).map_or(0, |(first, _)| first.start)..line.text.len()
        };
        Self { line: line.clone(), span }
    }

    pub fn text(&self) -> &str {
        &self.line.text[self.span.clone()]
    }

    pub fn is_whole(&self) -> bool {
        self.span.len() == self.line.text.len()
    }

    pub fn bounds(&self) -> Rect {
        let across = self.words().map(|word| word.bounds).reduce(Rect::union).unwrap_or(self.line.bounds);
        Rect { x: across.x, width: across.width, ..self.line.bounds }
    }

    /// Its text, if the pixels leave no doubt and it is a value of the same sort as `example`.
    pub fn certain(&self, image: &Image, example: &str) -> Option<String> {
        let words = self.words().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        let confirms = |area: Rect, text: &str| Ocr::confirms(image, area.grown(2), text);
        let is_plain = confirms(self.bounds(), &words) || confirms(self.line.bounds, &self.line.text);
        spelt_like(self.text(), example).filter(|_| is_plain && !self.is_fragment(image))
    }

    /// More ink follows where the line is said to end, as when a selection's frame hid part of it from the reader.
    fn is_fragment(&self, image: &Image) -> bool {
        let (line, own) = (self.line.bounds, self.bounds());
        let ground = background(image, line.grown(2));
        let is_ink = |pixel: &Rgb| colour_distance(*pixel, ground) > INK;
        let column = |x: i32, margin: i32| {
            Rect::new(x, line.y - margin, 1, line.height + 2 * margin).intersection(image.bounds())
        };
        // A frame or a caret is taller than the text, and ends it.
        let is_rule =
            |x: &i32| image.rows(column(*x, 1)).flatten().all(|pixel| colour_distance(*pixel, ground) > FAINT);
        let goes_on = |start: i32, step: i32| {
            let columns = (0..line.height / 2).map(|far| start + far * step).take_while(|x| !is_rule(x));
            columns.skip(1).any(|x| image.rows(column(x, 0)).flatten().any(is_ink))
        };
        (own.x <= line.x && goes_on(line.x - 1, -1)) || (own.right() >= line.right() && goes_on(line.right(), 1))
    }

    fn words(&self) -> impl Iterator<Item = &Word> {
        let is_within = |(span, _): &(Range<usize>, &Word)| span.start < self.span.end && self.span.start < span.end;
        placed_words(&self.line).filter(is_within).map(|(_, word)| word)
    }
}

/// Among words, the reader may take `1` or `11` for another font's `l`. Such a word is read again on its own.
pub(crate) fn with_ones(line: &Line, image: &Image) -> Line {
    let again = |word: &Word| {
        let (ones, bare) = (word.text.replace('l', "1"), word.text.trim_matches(['.', ',', ':', '#', '(', ')']));
        let is_number = !bare.is_empty()
            && bare.chars().all(|sign| sign == 'l')
            && Ocr::confirms(image, word.bounds.grown(2), &ones);
        Word { text: if is_number { ones } else { word.text.clone() }, ..*word }
    };
    Line::of(line.words.iter().map(again).collect(), line.confidence).unwrap_or_else(|| line.clone())
}

fn placed_words(line: &Line) -> impl Iterator<Item = (Range<usize>, &Word)> {
    line.words.iter().scan(0, |next, word| {
        let start = std::mem::replace(next, *next + word.text.len() + 1);
        Some((start..start + word.text.len(), word))
    })
}

/// No dictionary tells `l` from `I`, or `c` from `C`, in a code. The taught one does, or else nothing does.
fn spelt_like(text: &str, example: &str) -> Option<String> {
    let has = |text: &str, class: fn(char) -> bool| text.contains(class);
    let is_other_sort = !digits(example).is_empty()
        && (digits(text).is_empty() || (has(text, char::is_alphabetic) && !has(example, char::is_alphabetic)));
    if is_other_sort || text.contains(char::REPLACEMENT_CHARACTER) || text.ends_with("...") || text.ends_with(':') {
        return None;
    }
    let spelt = |word: &str| match (has(example, char::is_lowercase), has(example, char::is_uppercase)) {
        _ if digits(word).is_empty() => Some(word.to_owned()),
        (false, true) if word.chars().all(|sign| !sign.is_lowercase() || LIKE_CAPITALS.contains(sign)) => {
            Some(word.replace('l', "I").to_uppercase())
        }
        (true, false) => Some(word.replace('I', "l")),
        _ => (!word.contains(['l', 'I'])).then(|| word.to_owned()),
    };
    text.split(' ').map(spelt).collect::<Option<Vec<_>>>().map(|words| words.join(" "))
}

/// How far `value` begins on that side of `label`, in pixels, if it lies there.
pub(crate) fn distance(label: Rect, side: Side, value: Rect) -> Option<i32> {
    match side {
        Side::Right => (same_row(label, value) && value.x >= label.right()).then_some(value.x - label.right()),
        Side::Below => (value.x < label.right() && label.x < value.right() && value.y >= label.bottom())
            .then_some(value.y - label.bottom()),
    }
}

/// The next line on that side of `label`.
pub(crate) fn beside(view: &ParsedScreen, label: Rect, side: Side) -> Option<(&Line, i32)> {
    let lines = view.lines.iter().filter(|line| line.text.contains(char::is_alphanumeric));
    lines.filter_map(|line| Some((line, distance(label, side, line.bounds)?))).min_by_key(|(_, gap)| *gap)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten pixels a character.
    fn line(text: &str) -> Line {
        let words = text.split(' ').scan(0, |x, word| {
            let width = word.chars().count() as i32 * 10;
            let bounds = Rect::new(std::mem::replace(x, *x + width + 10), 0, width, 10);
            Some(Word { text: word.into(), bounds, confidence: 1.0 })
        });
        Line::of(words.collect(), 1.0).unwrap()
    }

    #[test]
    fn pointing_takes_the_value_and_leaves_its_trimmings() {
        for (text, character, value) in [
            ("Order 12 saved.", 6, "12"),
            ("Total : 1 250,00 €", 12, "1 250,00"),
            ("Dossier n°A-12.", 11, "A-12"),
            ("Client : Zoé Roy", 14, "Zoé Roy"),
            ("Client : Zoé Roy", 7, "Zoé Roy"),
            ("Zoé Roy", 1, "Zoé Roy"),
        ] {
            assert_eq!(TextSpan::pointed(&line(text), Point::new(character * 10 + 5, 5)).text(), value);
        }
        let found = TextSpan::saying(&line("Order 12, then 120 and 12."), "12");
        assert_eq!(found.iter().map(|own| own.span.clone()).collect::<Vec<_>>(), [6..8, 23..25]);
    }

    #[test]
    fn a_line_that_more_ink_follows_is_a_fragment() {
        let excerpt = TextSpan::whole(&line("250"));
        for (ink, is_fragment) in
            [(Rect::new(33, 2, 4, 8), true), (Rect::new(33, 0, 1, 20), false), (Rect::new(40, 2, 4, 8), false)]
        {
            let mut image = Image::filled(60, 20, [255; 3]);
            image.fill(ink, [0; 3]);
            assert_eq!(excerpt.is_fragment(&image), is_fragment, "{ink:?}");
        }
    }

    #[test]
    fn a_doubtful_spelling_is_settled_by_the_example_or_refused() {
        for (read, example, value) in [
            ("Fl-20c", "AB-12", Some("FI-20C")),
            ("a1I", "b2c", Some("a1l")),
            ("aB1l", "Xy12", None),
            ("1O2", "12", None),
            ("pending", "A-12", None),
            ("Boulev...", "Rue", None),
            ("Illinois", "Ohio", Some("Illinois")),
        ] {
            assert_eq!(spelt_like(read, example).as_deref(), value, "{read}");
        }
    }
}
