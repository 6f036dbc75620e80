//! From the network's frames to characters.

use super::alphabet::{self, BLANK, CLASSES, Class, GAP, ICON, SPACE, UNKNOWN};
use super::network::Frame;

/// A class that gathers this much probability over three frames is read, even if it wins none of them.
const LEAST_SHARE: f32 = 0.4;

/// In frames.
const WIDEST_DIGIT: f32 = 10.5;
const FAINT: f32 = 0.5;

/// A character, as far as the frames tell.
#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub class: Class,
    /// Its middle, in frames.
    pub at: f32,
    pub frames: usize,
    pub probability: f32,
}

pub fn likeliest(frame: &Frame) -> Class {
    let top = frame.iter().copied().fold(f32::MIN, f32::max);
    (0..CLASSES).find(|&class| frame[class] == top).unwrap_or(BLANK)
}

fn probability(frame: &Frame, class: Class) -> f32 {
    let rivals = frame.iter().map(|score| score - frame[class]).filter(|&lead| lead > -10.0);
    1.0 / rivals.map(f32::exp).sum::<f32>()
}

/// A space or a narrow letter that falls between two frames may win neither.
fn chosen(frames: &[Frame], at: usize) -> Class {
    let (frame, around) = (&frames[at], &frames[at.saturating_sub(1)..frames.len().min(at + 2)]);
    let best = likeliest(frame);
    let close = (BLANK + 1..CLASSES).filter(|&class| best == BLANK && frame[class] > frame[BLANK] - 1.5);
    let Some(second) = close.max_by(|&a, &b| frame[a].total_cmp(&frame[b])) else { return best };
    let shares = || around.iter().map(|frame| probability(frame, second));
    let is_summit = shares().all(|share| share <= probability(frame, second));
    if is_summit && shares().sum::<f32>() > LEAST_SHARE { second } else { best }
}

/// The chosen class of each frame, without repeats and blanks.
pub fn peaks(frames: &[Frame]) -> Vec<Peak> {
    let classes: Vec<(usize, Class)> = (0..frames.len()).map(|at| (at, chosen(frames, at))).collect();
    let mut peaks: Vec<Peak> = Vec::new();
    for run in classes.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != BLANK) {
        let (first, class) = run[0];
        let probability = run.iter().map(|&(at, _)| probability(&frames[at], class)).fold(0.0, f32::max);
        let peak = Peak { class, at: first as f32 + run.len() as f32 / 2.0, frames: run.len(), probability };
        match peaks.last_mut() {
            Some(last) if same_ink(*last, peak, frames) => {
                if peak.probability > last.probability {
                    *last = peak;
                }
            }
            _ => peaks.push(peak),
        }
        if let [.., before, between, after] = peaks[..]
            && is_seam(before, between, after)
        {
            peaks.remove(peaks.len() - 2);
        }
    }
    peaks
}

/// Between two digits, the network may see a foreign character for which there is no room. Unless they are the same
/// digit, it does so faintly.
fn is_seam(before: Peak, between: Peak, after: Peak) -> bool {
    let is_digit = |peak: Peak| alphabet::character(peak.class).is_ascii_digit();
    between.class == UNKNOWN
        && [before, after].into_iter().all(is_digit)
        && after.at - before.at <= WIDEST_DIGIT
        && (before.class == after.class || between.probability < FAINT)
}

/// A network that hesitates between `o` and `O` may answer both, in neighbouring frames.
fn same_ink(a: Peak, b: Peak, frames: &[Frame]) -> bool {
    if [a, b].iter().any(|peak| matches!(peak.class, SPACE | GAP | ICON)) {
        return false;
    }
    let rivals = |of: Peak, other: Peak| probability(&frames[of.at as usize], other.class) > 0.1;
    b.at - a.at < half_width(a.class) + half_width(b.class) || b.at - a.at < 2.0 && rivals(a, b) && rivals(b, a)
}

/// The least room that a character takes on each side of its middle, in frames.
fn half_width(class: Class) -> f32 {
    if "iìíîïlIÌÍÎÏjJtfr1.,:;'`\"|!¡·()[]/\\-°²³".contains(alphabet::character(class)) { 0.4 } else { 1.1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_character_needs_room_between_two_digits() {
        let read = |frames: &str| -> String {
            let class = |sign: char| alphabet::class(sign).unwrap_or(if sign == ' ' { BLANK } else { UNKNOWN });
            let frame = |sign: char| std::array::from_fn(|each| if each == class(sign) { 12.0 } else { 0.0 });
            let frames: Vec<Frame> = frames.chars().map(frame).collect();
            peaks(&frames).iter().map(|peak| alphabet::character(peak.class)).collect()
        };
        assert_eq!([read("3  東  3"), read("3      東      3")], ["33", "3\u{fffd}3"]);
        assert_eq!(read("1  東  3"), "1\u{fffd}3");
    }
}
