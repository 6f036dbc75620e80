//! Turns a chain into lines and words, cutting it where the network sees an icon or a wide gap.

use super::alphabet::{self, GAP, ICON, SPACE, UNKNOWN};
use super::finder::Chain;
use super::recogniser::{Glyph, Recogniser};
use super::{Line, Word, zeros};
use lea_core::{Image, Rect};

/// A part is read again on its own, at its own height, and may be cut once more.
const CUTS: u32 = 2;
const FOREIGN_SHARE: f32 = 0.2;

pub fn read(recogniser: &mut Recogniser, image: &Image, chain: &Chain) -> Vec<Line> {
    let mut lines = Vec::new();
    collect(recogniser, image, chain, CUTS, &mut lines);
    lines
}

fn collect(recogniser: &mut Recogniser, image: &Image, chain: &Chain, cuts: u32, lines: &mut Vec<Line>) {
    let glyphs = recogniser.glyphs(image, chain.bounds);
    for (glyphs, part) in split(chain, &glyphs, |glyph| matches!(glyph.class, GAP | ICON)) {
        let resized = part.bounds.height < chain.bounds.height - 1;
        if resized && cuts > 0 {
            collect(recogniser, image, &part, cuts - 1, lines);
        } else {
            lines.extend(line(&part, glyphs));
        }
    }
}

fn line(chain: &Chain, glyphs: &[Glyph]) -> Option<Line> {
    let word = |(glyphs, part): (&[Glyph], Chain)| {
        let text = spell(&zeros::settle(glyphs, &part.pieces), part.bounds.width);
        Word { bounds: without_caret(&part, &text), text, confidence: confidence(glyphs) }
    };
    let words = split(chain, glyphs, |glyph| glyph.class == SPACE).into_iter().map(word).collect();
    Line::of(words, confidence(glyphs))
}

fn confidence(glyphs: &[Glyph]) -> f32 {
    glyphs.iter().map(|glyph| glyph.probability).fold(1.0, f32::min)
}

/// In a word of another script, the letters that look Latin are only guesses.
fn spell(word: &[Glyph], width: i32) -> String {
    let unknown: f32 = word.iter().filter(|glyph| glyph.class == UNKNOWN).map(|glyph| glyph.width).sum();
    let mut classes: Vec<_> = word.iter().map(|glyph| glyph.class).collect();
    classes.dedup_by(|a, b| *a == UNKNOWN && *b == UNKNOWN);
    if unknown > FOREIGN_SHARE * width as f32 {
        classes = vec![UNKNOWN];
    }
    classes.into_iter().map(alphabet::character).collect()
}

/// The runs of glyphs between separators, each with its pieces.
fn split<'a>(chain: &Chain, glyphs: &'a [Glyph], separates: impl Fn(&Glyph) -> bool) -> Vec<(&'a [Glyph], Chain)> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let gaps = gaps(chain);
    for run in glyphs.split(separates) {
        let (before, after) = (&glyphs[..start], &glyphs[start + run.len()..]);
        start += run.len() + 1;
        let (Some(first), Some(last)) = (run.first(), run.last()) else { continue };
        let left = landmark(before.iter().rev()).map_or(chain.bounds.x, |x| cut(&gaps, x, first.x));
        let right = landmark(after.iter()).map_or(chain.bounds.right(), |x| cut(&gaps, last.x, x));
        if run.iter().any(|glyph| glyph.class != SPACE) {
            parts.push((run, chain.part(left, right)));
        }
    }
    parts
}

/// The place of the first glyph that has ink.
fn landmark<'a>(mut glyphs: impl Iterator<Item = &'a Glyph>) -> Option<i32> {
    glyphs.find(|glyph| !matches!(glyph.class, SPACE | GAP)).map(|glyph| glyph.x)
}

/// The blank columns between pieces, from left to right.
fn gaps(chain: &Chain) -> Vec<(i32, i32)> {
    let (mut gaps, mut reached) = (Vec::new(), chain.bounds.x);
    for piece in &chain.pieces {
        if piece.x > reached {
            gaps.push((reached, piece.x));
        }
        reached = reached.max(piece.right());
    }
    gaps
}

/// The middle of the widest gap between two characters.
fn cut(gaps: &[(i32, i32)], from: i32, to: i32) -> i32 {
    let between = gaps[gaps.partition_point(|gap| gap.1 < from)..].iter().take_while(|gap| gap.0 <= to);
    let (left, right) = between.copied().max_by_key(|(left, right)| right - left).unwrap_or((from, to));
    (left + right) / 2
}

/// A word's box must not change as a caret blinks in it.
fn without_caret(word: &Chain, text: &str) -> Rect {
    let is_bar = |piece: &Rect| piece.width <= 2 && piece.height == word.bounds.height;
    match word.pieces.iter().copied().filter(|piece| !is_bar(piece)).reduce(Rect::union) {
        Some(rest) if rest.y > word.bounds.y && rest.bottom() < word.bounds.bottom() && !text.contains('|') => rest,
        _ => word.bounds,
    }
}
