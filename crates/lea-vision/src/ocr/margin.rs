//! How far an identifier's reading is ahead of every other.

use super::alphabet::{self, CLASSES, Class, UNKNOWN};
use super::decode::{self, Peak};
use super::network::Frame;
use lea_core::text::{edits, match_key};

/// The least lead that passes: the log of how much likelier each character must be than any rival.
pub const LEAST: f32 = 3.0;
/// One sure reading must not make up for another that is wrong.
const GREATEST: f32 = 5.0;
const SMUDGE: char = char::REPLACEMENT_CHARACTER;

/// The lead of the least sure character. It is negative when the best reading is not `expected`.
pub fn of(frames: &[Frame], expected: &str) -> f32 {
    let mut peaks = decode::peaks(frames);
    let spaced: String =
        peaks.iter().map(|peak| if peak.class < UNKNOWN { ' ' } else { alphabet::character(peak.class) }).collect();
    if is_spaced_otherwise(&spaced, expected) {
        return -GREATEST;
    }
    peaks.retain(|peak| peak.class >= UNKNOWN);
    let read: String = peaks.iter().map(|peak| alphabet::character(peak.class)).collect();
    if match_key(&read) != match_key(expected) {
        // A smudge on or between the right characters speaks for no other text.
        let (read, expected) = (match_key(&read), match_key(expected));
        let is_smudged = read.matches(SMUDGE).count() == 1 && edits(&read, &expected) == 1;
        return if is_smudged { 0.0 } else { -GREATEST };
    }
    peaks.iter().map(|peak| lead(frames, peak)).fold(GREATEST, f32::min)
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

fn lead(frames: &[Frame], peak: &Peak) -> f32 {
    let plain = |class: Class| match_key(&alphabet::character(class).to_string());
    let first = (peak.at - peak.frames as f32 / 2.0) as usize;
    let in_frame = |frame: &Frame| {
        let close = (UNKNOWN..CLASSES).filter(|&class| frame[peak.class] - frame[class] < GREATEST);
        let rivals = close.filter(|&class| plain(class) != plain(peak.class));
        rivals.map(|class| frame[peak.class] - frame[class]).fold(GREATEST, f32::min)
    };
    frames[first..first + peak.frames].iter().map(in_frame).fold(f32::MIN, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_space_may_be_missing_but_not_elsewhere() {
        assert!(is_spaced_otherwise("11 2", "1 12") && is_spaced_otherwise(" Lin An ", "Li Nan"));
        assert!(!is_spaced_otherwise("1250,00", "1 250,00") && !is_spaced_otherwise(" MRN 12 ", "MRN 12"));
    }
}
