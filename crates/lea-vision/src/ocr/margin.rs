//! How far an identifier's reading is ahead of every other.

use super::alphabet::{self, CLASSES, UNKNOWN};
use super::decode::{self, Peak};
use super::network::Frame;
use lea_core::text::{edits, match_key};
use std::sync::LazyLock;

/// The least lead that passes: the log of how much likelier each character must be than any rival.
pub const LEAST: f32 = 3.0;
/// One sure reading must not make up for another that is wrong.
const GREATEST: f32 = 5.0;
const OUT_OF_PLACE: f32 = 6.0;
const SMUDGE: char = char::REPLACEMENT_CHARACTER;

/// Each class's character, as in a match key.
static PLAIN: LazyLock<[char; CLASSES]> = LazyLock::new(|| {
    let plain = |sign: char| match_key(&sign.to_string()).parse().unwrap_or(sign);
    std::array::from_fn(|class| plain(alphabet::character(class)))
});

/// The lead of the least sure character. It is negative when the best reading is not `expected`.
pub fn of(frames: &[Frame], expected: &str) -> f32 {
    let mut peaks = decode::peaks(frames);
    let spaced: String =
        peaks.iter().map(|peak| if peak.class < UNKNOWN { ' ' } else { alphabet::character(peak.class) }).collect();
    // A smudge may stand for a character, or for none.
    if ["", "x"].iter().all(|sign| is_spaced_otherwise(&spaced.replace(SMUDGE, sign), expected)) {
        return -GREATEST;
    }
    peaks.retain(|peak| peak.class >= UNKNOWN);
    let (read, expected) =
        (peaks.iter().map(|peak| alphabet::character(peak.class)).collect::<String>(), match_key(expected));
    let wanted: Vec<char> = expected.chars().collect();
    if match_key(&read) == expected {
        let read: Vec<char> = peaks.iter().map(|peak| PLAIN[peak.class]).collect();
        return least_lead(frames, &peaks, &read);
    }
    // A smudge on or between the right characters speaks for no other text.
    let is_smudged = read.matches(SMUDGE).count() == 1 && edits(&match_key(&read), &expected) == 1;
    let otherwise = if is_smudged { 0.0 } else { -GREATEST };
    if wanted.len() == peaks.len() { least_lead(frames, &peaks, &wanted).max(otherwise) } else { otherwise }
}

/// A space may be lost or imagined, but one that stands elsewhere makes another text: `1 12` is not `11 2`.
fn is_spaced_otherwise(read: &str, expected: &str) -> bool {
    let breaks = |text: &str| -> Vec<usize> {
        let lengths = text.split_whitespace().map(|word| word.chars().filter(|sign| sign.is_alphanumeric()).count());
        lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length))).collect()
    };
    let (read, expected) = (breaks(read), breaks(expected));
    read.iter().any(|at| !expected.contains(at)) && expected.iter().any(|at| !read.contains(at))
}

/// `wanted` has a character for each peak.
fn least_lead(frames: &[Frame], peaks: &[Peak], wanted: &[char]) -> f32 {
    let lead = |(at, peak): (usize, &Peak)| {
        let first = (peak.at - peak.frames as f32 / 2.0) as usize;
        let in_frame = |frame: &Frame| {
            let (mut own, mut rival) = (f32::MIN, f32::MIN);
            for class in UNKNOWN..CLASSES {
                match PLAIN[class] == wanted[at] {
                    true => own = own.max(frame[class]),
                    false => rival = rival.max(frame[class] - handicap(wanted, at, PLAIN[class])),
                }
            }
            (own - rival).min(GREATEST)
        };
        frames[first..first + peak.frames].iter().map(in_frame).fold(f32::MIN, f32::max)
    };
    peaks.iter().enumerate().map(lead).fold(GREATEST, f32::min)
}

/// How much less likely `rival` is at `at` for not being a digit among digits, or a letter among letters.
fn handicap(wanted: &[char], at: usize, rival: char) -> f32 {
    let own = wanted[at];
    let is_of_its_sort = |sign: &char| if own.is_numeric() { sign.is_numeric() } else { sign.is_alphabetic() };
    let beside = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| wanted.get(at?));
    let mut beside = beside.filter(|sign| sign.is_alphanumeric()).peekable();
    // Where a number begins or ends, the free reading has told a zero by its width.
    if own == '0' && rival == 'o' && beside.clone().any(|sign| sign.is_numeric()) {
        return f32::INFINITY;
    }
    let is_in_a_run = own.is_alphanumeric() && beside.peek().is_some() && beside.all(is_of_its_sort);
    match [own.min(rival), own.max(rival)] {
        _ if !is_in_a_run || is_of_its_sort(&rival) || ".,".contains(rival) => 0.0,
        ['0', 'o'] | ['1', 'i'] => f32::INFINITY,
        _ => OUT_OF_PLACE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_is_no_rival_of_a_digit_among_digits_only() {
        let of = |key: &str, at: usize, rival: char| handicap(&key.chars().collect::<Vec<_>>(), at, rival);
        assert!(of("eq-1007", 4, 'o').is_infinite() && of("eq-1007", 3, 'i').is_infinite());
        assert_eq!([of("eq-1007", 4, '8'), of("eq-1007", 1, 'o'), of("a0b2", 1, 'o'), of("bon-0", 4, 'o')], [0.0; 4]);
    }

    #[test]
    fn a_space_may_be_missing_but_not_elsewhere() {
        assert!(is_spaced_otherwise("11 2", "1 12") && is_spaced_otherwise(" Lin An ", "Li Nan"));
        assert!(!is_spaced_otherwise("1250,00", "1 250,00") && !is_spaced_otherwise(" MRN 12 ", "MRN 12"));
    }
}
