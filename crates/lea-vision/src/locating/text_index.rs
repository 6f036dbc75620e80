//! Where a text stands on a screen: as it is, or read a little differently.

use crate::parsed_screen::{same_column, same_row};
use crate::{Extent, Line, Ocr, ParsedScreen, Word};
use lea_core::text::{bare_label, digits, edits, match_key};
use lea_core::{Image, Rect};

/// The letters that blur or a small size turns into one another, as in a match key.
const CONFUSABLE: [&str; 9] = ["itfj", "ceo", "gq", "ao", "uv", "vy", "nh", "bh", "nr"];
/// A shorter word with one letter changed is too often another word.
const SHORTEST_FORGIVEN_WORD: usize = 6;
/// The doubt that passes in a compressed picture. A letter that is plainly another one raises more.
const SPOILT_MARGIN: f32 = 7.0;

pub(super) struct TextIndex<'a> {
    pub image: &'a Image,
    pub view: &'a ParsedScreen,
    match_keys: Vec<String>,
}

/// Words that follow each other along a row, and what was read there.
pub(super) struct Phrase {
    pub bounds: Rect,
    pub text: String,
}

impl<'a> TextIndex<'a> {
    pub fn new(image: &'a Image, view: &'a ParsedScreen) -> Self {
        Self { image, view, match_keys: view.lines.iter().map(|line| match_key(&line.text)).collect() }
    }

    pub fn unit(&self) -> f32 {
        self.view.text_height as f32
    }

    pub fn is_unique(&self, text: &str) -> bool {
        let wanted = match_key(text);
        self.match_keys.iter().filter(|other| **other == wanted).count() == 1
    }

    /// Where `text` stands whole, on one line or wrapped onto two.
    pub fn exactly(&self, text: &str) -> Vec<Rect> {
        self.view.find_among(&self.match_keys, text)
    }

    /// Where the reader cut `text` otherwise, or misread a letter or two. The pixels have not been asked yet.
    /// `companions` are texts known to stand beside it, which may have run into its line.
    pub fn nearly(&self, text: &str, companions: &[&str]) -> Vec<Phrase> {
        let wanted = match_key(text);
        let length = wanted.chars().count();
        let allowed = usize::from(length >= 3) + usize::from(length >= if self.view.is_lossy { 5 } else { 12 });
        let mut phrases: Vec<(usize, Phrase)> = Vec::new();
        for (line, own) in self.view.lines.iter().zip(&self.match_keys) {
            if *own == wanted || wanted.chars().filter(|letter| own.contains(*letter)).count() * 5 < length.min(10) {
                continue;
            }
            let words = self.with_sequel(line);
            let is_cut = |at: usize| at == 0 || at >= line.words.len() || is_break(line, at, companions);
            let starts = (0..line.words.len()).filter(|start| is_cut(*start));
            for start in starts {
                let mut read = String::new();
                for end in start + 1..=words.len() {
                    read = format!("{read} {}", words[end - 1].0.text);
                    if read.len() > text.len() * 2 + 8 {
                        break;
                    } else if !(words[end - 1].1 || (end < line.words.len() && is_cut(end))) {
                        continue;
                    }
                    let cost = edits(&match_key(&read), &wanted);
                    let bounds = words[start..end].iter().map(|(word, _)| word.bounds).reduce(Rect::union);
                    let phrase = |bounds| (cost, Phrase { bounds, text: read.trim().to_owned() });
                    phrases.extend(bounds.filter(|_| cost <= allowed).map(phrase));
                }
            }
        }
        phrases.sort_by_key(|(cost, _)| *cost);
        let (exact, mut distinct) = (self.exactly(text), Vec::<Phrase>::new());
        for (_, phrase) in phrases {
            let mut taken = exact.iter().copied().chain(distinct.iter().map(|other| other.bounds));
            if !taken.any(|other| other.grown(-1).overlaps(phrase.bounds)) {
                distinct.push(phrase);
            }
        }
        distinct
    }

    /// A line's words and those of the lines close after it on its row, each with whether it ends its line.
    fn with_sequel(&self, line: &'a Line) -> Vec<(&'a Word, bool)> {
        let next = |line: &&'a Line| {
            let reach = 0..=line.bounds.height * 3 / 2;
            let follows = |other: &&Line| {
                same_row(other.bounds, line.bounds) && reach.contains(&(other.bounds.x - line.bounds.right()))
            };
            self.view.lines.iter().find(follows)
        };
        let words = |line: &'a Line| (1..).zip(&line.words).map(|(count, word)| (word, count == line.words.len()));
        std::iter::successors(Some(line), next).take(3).flat_map(words).collect()
    }

    /// Whether the pixels of `phrase` could well be `text`.
    pub fn bears_out(&self, phrase: &Phrase, text: &str) -> bool {
        match_key(&phrase.text) == match_key(text)
            || Ocr::default().shows(self.image, phrase.bounds.grown(2), text, Extent::Whole)
    }

    /// The same for a caption or a label. Compression spoils letters, so more doubt is forgiven there, but none
    /// about a digit or a short word, which are what tells like names apart.
    pub fn may_name(&self, phrase: &Phrase, text: &str) -> bool {
        let is_spoilt = || {
            let words =
                |text: &str| text.split_whitespace().map(match_key).filter(|word| word != ":").collect::<Vec<_>>();
            let read = words(&phrase.text);
            digits(&phrase.text) == digits(text)
                && words(text).iter().all(|word| word.len() >= 4 || read.contains(word))
                && self.view.header_of(phrase.bounds).is_none()
                && [text, bare_label(text), &format!("{} :", bare_label(text))].iter().any(|text| {
                    Ocr::default().doubt(self.image, phrase.bounds.grown(2), text, Extent::Whole) <= SPOILT_MARGIN
                })
        };
        self.bears_out(phrase, text) || (self.view.is_lossy && is_spoilt())
    }

    /// Whether `place` shows `text` and could be no other.
    pub fn confirms(&self, place: Rect, text: &str) -> bool {
        // Where its two letters touch, « rn » is drawn as « m ».
        let may_be = |text: &str| Ocr::default().shows(self.image, place.grown(2), text, Extent::Whole);
        Ocr::confirms(self.image, place.grown(2), text)
            || (text.contains("rn") && digits(text).is_empty() && may_be(text) && may_be(&text.replace("rn", "m")))
    }

    /// Where a text that only serves as a landmark stands. A misread letter is forgiven, and a digit never.
    pub fn roughly(&self, text: &str) -> Vec<Rect> {
        let is_close = |phrase: &Phrase| {
            digits(&phrase.text) == digits(text) && (is_misspelt(&phrase.text, text) || self.may_name(phrase, text))
        };
        match self.exactly(text) {
            none if none.is_empty() => {
                self.nearly(text, &[]).into_iter().filter(is_close).map(|phrase| phrase.bounds).collect()
            }
            places => places,
        }
    }

    /// Whether `a` and `b` are items of one list: in one column, with no wide blank between them.
    pub fn are_listed_together(&self, a: Rect, b: Rect) -> bool {
        let span = a.union(b);
        let between = self.view.lines.iter().map(|line| line.bounds);
        let mut rows: Vec<Rect> = between.filter(|line| line.overlaps(span)).chain([a, b]).collect();
        rows.sort_by_key(|line| line.y);
        is_stacked(a, b, self.view.text_height)
            && rows.windows(2).all(|pair| pair[1].y - pair[0].bottom() <= self.view.text_height * 4)
    }
}

/// One above the other, sharing an edge or a centre.
pub(super) fn is_stacked(a: Rect, b: Rect, text_height: i32) -> bool {
    let offsets = [a.x - b.x, a.right() - b.right(), a.centre().x - b.centre().x];
    !same_row(a, b) && same_column(a, b) && offsets.iter().any(|offset| offset.abs() <= text_height / 2)
}

/// Whether two texts differ by one letter of a long word, which resembles the other.
pub(super) fn is_misspelt(a: &str, b: &str) -> bool {
    let words = |text: &str| text.split_whitespace().map(match_key).collect::<Vec<_>>();
    let (a, b) = (words(a), words(b));
    let [(one, other)] = a.iter().zip(&b).filter(|(a, b)| a != b).collect::<Vec<_>>()[..] else { return false };
    let [(x, y)] = one.chars().zip(other.chars()).filter(|(x, y)| x != y).collect::<Vec<_>>()[..] else { return false };
    a.len() == b.len()
        && one.len() == other.len()
        && one.len() >= SHORTEST_FORGIVEN_WORD
        && CONFUSABLE.iter().any(|group| group.contains(x) && group.contains(y))
}

/// An icon that was read as a character.
pub(super) fn is_stray(word: &Word) -> bool {
    let is_sign = !word.text.contains(char::is_alphanumeric);
    word.text.chars().count() <= 2 && (is_sign || (word.text.chars().count() == 1 && word.confidence < 0.8))
}

/// Whether the words of `line` before `at` and those after are separate things.
fn is_break(line: &Line, at: usize, companions: &[&str]) -> bool {
    let (before, after) = line.words.split_at(at);
    let is_wide = (after[0].bounds.x - before[at - 1].bounds.right()) * 10 >= line.bounds.height * 11;
    let is_companion = |words: &[Word]| {
        let text = match_key(&words.iter().map(|word| word.text.as_str()).collect::<String>());
        companions.iter().any(|companion| match_key(companion) == text)
    };
    // In a monospaced font every space is wide.
    let letter = |word: &Word| word.bounds.width / word.text.chars().count().max(1) as i32;
    (is_wide && after[0].bounds.x - before[at - 1].bounds.right() > letter(&after[0]) * 2)
        || matches!(before, [icon] if is_stray(icon) && !icon.text.contains(['-', '+']))
        || matches!(after, [icon] if is_stray(icon) && !icon.text.contains(char::is_alphanumeric))
        || (0..at).any(|start| is_companion(&before[start..]))
        || (1..=after.len()).any(|end| is_companion(&after[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_like_letter_in_a_long_word_is_a_misspelling() {
        assert!(is_misspelt("Enreqistrer sous", "Enregistrer sous"));
        for (a, b) in [("Sale", "Save"), ("Import", "Export"), ("Address A", "Address O"), ("Client", "Clients")] {
            assert!(!is_misspelt(a, b), "{a}");
        }
    }
}
