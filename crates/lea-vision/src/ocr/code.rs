//! Checks a number or an identifier, where one lost dot or digit makes another value.

use super::Extent;
use super::alphabet::{self, BLANK, ICON, UNKNOWN};
use super::check::{self, Strictness};
use super::decode::likeliest;
use super::field::Field;
use super::network::{CHECKER, Frame};

/// A dot that falls between two frames at one width shows at another.
const STRETCHES: [f32; 3] = [1.0, 0.88, 1.14];
/// Taken from the score of "nothing here", so that a character that nearly shows counts as shown.
const BLANK_HANDICAP: f32 = 1.5;
/// Added to the scores of the dot and the comma, which are the easiest to miss.
const MARK_BONUS: f32 = 1.5;

/// Whether `text` is not made of words: it has a digit, or is one run with a sign or a capital inside it.
pub fn is_code(text: &str) -> bool {
    let run = text.trim().trim_end_matches(['.', '…', ':', '?', '!']);
    let is_odd = |sign: char| sign.is_ascii_uppercase() || (sign.is_ascii_punctuation() && !"'-*".contains(sign));
    let is_unit = |sign: char| "€$£¥%±".contains(sign);
    text.contains(|sign: char| sign.is_ascii_digit() || is_unit(sign))
        || (!run.contains(' ') && run.chars().skip(1).any(is_odd))
}

/// The checker's output for `field`, at each width.
pub fn views(field: Field) -> Vec<Vec<Frame>> {
    let field = field.rejoined();
    let marks: Vec<_> = ".,".chars().filter_map(alphabet::class).collect();
    let wary = |frame: &mut Frame| {
        // A border that the area takes in is an icon, and must not become a sign.
        if likeliest(frame) == ICON {
            return;
        }
        frame[BLANK] -= BLANK_HANDICAP;
        marks.iter().for_each(|class| frame[*class] += MARK_BONUS);
    };
    let mut views: Vec<_> = STRETCHES.iter().map(|stretch| field.frames_of(&CHECKER, *stretch, wary)).collect();
    discount_lone_foreign(&mut views);
    views
}

/// Wide digits, once stretched, may be taken for another script. A character that is really foreign is so at other
/// widths too, so a view that alone sees one is judged on its second choice.
fn discount_lone_foreign(views: &mut [Vec<Frame>]) {
    let is_foreign = |frame: &Frame| likeliest(frame) == UNKNOWN;
    let mut suspects = views.iter_mut().filter(|frames| frames.iter().any(is_foreign));
    let (Some(frames), None) = (suspects.next(), suspects.next()) else { return };
    for frame in frames.iter_mut().filter(|frame| is_foreign(frame)) {
        frame[UNKNOWN] = f32::MIN;
        frame[UNKNOWN] = frame[likeliest(frame)].next_down();
    }
}

pub fn doubt(views: &[Vec<Frame>], expected: &str, extent: Extent) -> f32 {
    let doubts = views.iter().map(|frames| check::doubt(frames, expected, extent, Strictness::Code));
    doubts.sum::<f32>() / views.len() as f32
}

#[cfg(test)]
mod tests {
    use super::is_code;

    #[test]
    fn numbers_and_identifiers_are_told_from_words() {
        for text in ["-12,50", "le 3 mai", "AB-CD", "zoe@exemple.fr", "€"] {
            assert!(is_code(text), "{text}");
        }
        for text in ["Hélène Dupont", "grand-père", "l'été", "Nom:", "Save...", "••••", "****"] {
            assert!(!is_code(text), "{text}");
        }
    }
}
