//! Tells `O` from `0` in a code by how this very word draws its digits: most fonts make the letter wider.

use super::alphabet;
use super::recogniser::Glyph;
use lea_core::Rect;

/// A font that marks its zero leaves the network less doubt than this.
const SURE: f32 = 0.995;
const EVEN: f32 = 0.75;

/// `pieces` are the boxes of the word's ink.
pub fn settle(word: &[Glyph], pieces: &[Rect]) -> Vec<Glyph> {
    let holds = |piece: &Rect, glyph: &Glyph| (piece.x..piece.right()).contains(&glyph.x);
    // Letters that touch have no width of their own.
    let width = |glyph: &Glyph| {
        let own = pieces.iter().filter(|piece| holds(piece, glyph)).max_by_key(|piece| piece.width)?;
        (word.iter().filter(|other| holds(own, other)).count() == 1).then_some(own.width)
    };
    let is = |glyph: &Glyph, among: &str| among.contains(alphabet::character(glyph.class));
    let settled = |(at, glyph): (usize, &Glyph)| {
        let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| word.get(at));
        (is(glyph, "O0") && glyph.probability < SURE && beside.any(|own| is(own, "0123456789"))).then_some(())?;
        let digits = word.iter().filter(|own| own.x != glyph.x && is(own, "02356789")).filter_map(width);
        let sign = match width(glyph).zip(digits.max()) {
            Some((own, digit)) if own <= digit => '0',
            Some((own, digit)) if own >= digit + 2 => 'O',
            // Codes have far more zeros than letters O.
            _ => (glyph.probability < EVEN).then_some('0')?,
        };
        Some(Glyph { class: alphabet::class(sign)?, ..*glyph })
    };
    word.iter().enumerate().map(|own| settled(own).unwrap_or(*own.1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, widths: &[i32], probability: f32) -> String {
        let pieces: Vec<Rect> = (0..).zip(widths).map(|(at, width)| Rect::new(at * 20, 0, *width, 12)).collect();
        let glyph = |(sign, piece): (char, &Rect)| Glyph {
            class: alphabet::class(sign).unwrap(),
            x: piece.x + 3,
            width: 4.0,
            probability,
        };
        let word: Vec<Glyph> = text.chars().zip(&pieces).map(glyph).collect();
        settle(&word, &pieces).iter().map(|own| alphabet::character(own.class)).collect()
    }

    #[test]
    fn a_ring_as_narrow_as_the_digits_is_one() {
        assert_eq!(read("CO043", &[9, 8, 8, 9, 8], 0.7), "C0043");
        assert_eq!(read("P0052", &[8, 11, 8, 8, 8], 0.7), "PO052");
    }

    #[test]
    fn a_sure_reading_and_a_word_with_no_digit_stay() {
        assert_eq!(read("PO052", &[8; 5], 1.0), "PO052");
        assert_eq!(read("BON", &[8; 3], 0.7), "BON");
    }
}
