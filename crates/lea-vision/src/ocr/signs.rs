//! Makes each character's ink count in a check. For a sign that it does not know, such as `₽`, the network may answer
//! an icon or nothing at all, and a check passes over both.

use super::alphabet::{self, BLANK, CLASSES, GAP, ICON, SPACE, UNKNOWN};
use super::decode::likeliest;
use super::ink::Ink;
use super::network::Frame;
use lea_core::Rect;

/// A caret or a border is no wider.
const THIN: i32 = 3;
/// How much likelier than nothing a character is, where its ink shows.
const LEAD: f32 = 10.0;

/// Where ink is set like a character, against a letter or a digit, the frames must show a character.
/// Which one stays the network's choice. `column_of` gives the column of `ink` that a frame is centred on.
pub fn require_character(frames: &mut [Frame], ink: &Ink, column_of: impl Fn(usize) -> f32) {
    let (glyphs, count) = (glyphs(ink), frames.len());
    let frames_on = |glyph: Rect| {
        let (columns, column_of) = (glyph.x as f32..=glyph.right() as f32, &column_of);
        (0..count).filter(move |at| columns.contains(&column_of(*at)))
    };
    let is_letter =
        |glyph: &Rect| frames_on(*glyph).any(|at| alphabet::character(likeliest(&frames[at])).is_alphanumeric());
    let letters: Vec<Rect> = glyphs.iter().copied().filter(is_letter).collect();
    for glyph in glyphs.into_iter().filter(|glyph| is_set_among(*glyph, &letters)) {
        let lead = |at: usize| best_character(&frames[at]) - frames[at][BLANK];
        let mut candidates: Vec<usize> = frames_on(glyph).collect();
        candidates.sort_by(|a, b| lead(*b).total_cmp(&lead(*a)));
        // Characters that touch make one glyph, and each of them that the network sees at all counts.
        let mut peaks: Vec<usize> = Vec::new();
        for at in candidates {
            let is_apart = |peak: &usize| (column_of(*peak) - column_of(at)).abs() * 3.0 >= glyph.height as f32;
            if peaks.is_empty() || (lead(at) > 0.0 && peaks.iter().all(is_apart)) {
                peaks.push(at);
            }
        }
        peaks.into_iter().for_each(|peak| rule_out_nothing(&mut frames[peak]));
    }
}

fn rule_out_nothing(frame: &mut Frame) {
    let most = best_character(frame) - LEAD;
    for class in [BLANK, SPACE, GAP, ICON] {
        frame[class] = frame[class].min(most);
    }
}

fn best_character(frame: &Frame) -> f32 {
    frame[UNKNOWN..CLASSES].iter().copied().fold(f32::MIN, f32::max)
}

/// An icon stands further off than a letter does, or is taller, or does not reach the baseline.
fn is_set_among(glyph: Rect, letters: &[Rect]) -> bool {
    let others = || letters.iter().filter(|letter| **letter != glyph);
    let Some((top, size)) = others().map(|letter| letter.y).min().zip(others().map(|letter| letter.height).max())
    else {
        return false;
    };
    let is_beside = |letter: &Rect| {
        let gap = (glyph.x - letter.right()).max(letter.x - glyph.right());
        gap * 20 <= size * 7 && glyph.bottom() >= letter.bottom() - 1
    };
    glyph.width > THIN && glyph.height * 5 >= size * 3 && glyph.y >= top - 1 - size / 12 && others().any(is_beside)
}

/// The box of each run of inked columns.
fn glyphs(ink: &Ink) -> Vec<Rect> {
    let faint = ink.levels.iter().copied().max().unwrap_or(0) / 4;
    let column = |x: usize| {
        let is_inked = |y: &usize| ink.levels[y * ink.width + x] > faint;
        let (top, bottom) = ((0..ink.height).find(is_inked)?, (0..ink.height).rfind(is_inked)?);
        Some(Rect::from_edges(x as i32, top as i32, x as i32 + 1, bottom as i32 + 1))
    };
    let columns: Vec<Option<Rect>> = (0..ink.width).map(column).collect();
    columns.split(Option::is_none).filter_map(|run| run.iter().flatten().copied().reduce(Rect::union)).collect()
}
