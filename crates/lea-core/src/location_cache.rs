//! Where one target was found when its step worked, how soon the application answered, and how far that is trusted.

use crate::{Point, Rect};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const LEAST_SUCCESSES: u32 = 2;
const MOST_FAILURES_PERCENT: u32 = 30;
/// Counts are halved past this total, so that a long good record cannot hide a bad present.
const LONGEST_RECORD: u32 = 20;
/// A target found further than this from its remembered place has moved.
const SAME_PLACE_PIXELS: f32 = 10.0;
const MOST_TRACES: usize = 4;
const MOST_ANSWERS: usize = 8;

/// One target's traces, the latest first. It has several when it shows on several screens or layouts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LocationCache(Vec<CachedLocation>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CachedLocation {
    /// The screen's signature: its stable texts, the nearest first.
    pub landmarks: Vec<CachedAnchor>,
    pub bounds: Rect,
    pub at: Point,
    /// The target with its label or caption: what must be looked at to know it again.
    pub extent: Rect,
    pub text_height: i32,
    /// How strongly the screen's ordinary text stood out.
    pub contrast: u8,
    /// The picture went through JPEG or the like.
    pub is_lossy: bool,
    /// How many places looked like it, itself included.
    pub copies: usize,
    /// For a row: a hash of its list, when that was found not to scroll.
    pub whole_list: Option<u64>,
    /// How many milliseconds the step's effect took to show, the latest first.
    #[serde(default)]
    pub answers: Vec<u64>,
    pub successes: u32,
    pub failures: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CachedAnchor {
    pub text: String,
    pub bounds: Rect,
    /// With the blank at each end, where a word could be added.
    pub around: Rect,
    /// A hash of that, which spares reading it while its pixels stay the same.
    pub pixels: u64,
    pub contrast: u8,
}

impl CachedLocation {
    pub fn is_trusted(&self) -> bool {
        self.successes >= LEAST_SUCCESSES
            && self.failures * 100 < (self.successes + self.failures) * MOST_FAILURES_PERCENT
    }

    pub fn is_at(&self, point: Point) -> bool {
        self.at.distance(point) <= SAME_PLACE_PIXELS
    }

    fn has_text(&self, text: &str) -> bool {
        self.landmarks.iter().any(|landmark| landmark.text == text)
    }

    fn is_same_screen(&self, other: &CachedLocation) -> bool {
        let shared = self.landmarks.iter().filter(|landmark| other.has_text(&landmark.text)).count();
        shared * 10 >= self.landmarks.len() * 6
    }

    fn count(&mut self, successes: u32, failures: u32) {
        if self.successes + self.failures >= LONGEST_RECORD {
            (self.successes, self.failures) = (self.successes / 2, self.failures / 2);
        }
        (self.successes, self.failures) = (self.successes + successes, self.failures + failures);
    }
}

impl LocationCache {
    pub fn trusted(&self) -> impl Iterator<Item = &CachedLocation> {
        self.0.iter().filter(|trace| trace.is_trusted())
    }

    /// Where the target was expected, if `at` is no place where it was ever found. With nothing remembered, it
    /// was expected at `taught`.
    pub fn moved_from(&self, taught: Point, at: Point) -> Option<Point> {
        match self.0.first() {
            Some(latest) => (!self.0.iter().any(|trace| trace.is_at(at))).then_some(latest.at),
            None => (taught.distance(at) > SAME_PLACE_PIXELS).then_some(taught),
        }
    }

    /// The step's effect was seen, with its target as in `seen`.
    pub fn succeed(&mut self, mut seen: CachedLocation) {
        (seen.successes, seen.failures, seen.answers) = (0, 0, Vec::new());
        match self.0.iter().position(|known| known.is_at(seen.at) && known.is_same_screen(&seen)) {
            Some(index) => {
                let known = self.0.remove(index);
                // A text that came, went or moved between two visits is data.
                let stayed = |new: &CachedAnchor| {
                    known.landmarks.iter().any(|old| old.text == new.text && old.bounds.overlaps(new.bounds))
                };
                seen.landmarks.retain(stayed);
                (seen.successes, seen.failures, seen.answers) = (known.successes, known.failures, known.answers);
            }
            None => {
                if let Some(left) = self.0.iter_mut().find(|known| known.is_same_screen(&seen)) {
                    left.count(0, 1);
                }
            }
        }
        seen.count(1, 0);
        self.0.insert(0, seen);
        self.0.truncate(MOST_TRACES);
    }

    /// The effect of the last success took this long to show.
    pub fn note_answer(&mut self, took: Duration) {
        if let Some(latest) = self.0.first_mut() {
            latest.answers.insert(0, took.as_millis() as u64);
            latest.answers.truncate(MOST_ANSWERS);
        }
    }

    /// The slowest of the latest answers, once there are enough to tell.
    pub fn slowest_answer(&self) -> Option<Duration> {
        let answers = || self.0.iter().flat_map(|trace| &trace.answers).copied();
        answers().max().filter(|_| answers().count() >= LEAST_SUCCESSES as usize).map(Duration::from_millis)
    }

    /// Input was sent to `at`, and the step's effect was not seen.
    pub fn fail(&mut self, at: Point) {
        self.0.iter_mut().filter(|trace| trace.is_at(at)).for_each(|trace| trace.count(0, 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(x: i32, texts: &[&str]) -> CachedLocation {
        let landmark = |text: &&str| CachedAnchor {
            text: text.to_string(),
            bounds: Rect::new(0, 0, 40, 12),
            around: Rect::default(),
            pixels: 0,
            contrast: 0,
        };
        CachedLocation {
            landmarks: texts.iter().map(landmark).collect(),
            at: Point::new(x, 0),
            ..CachedLocation::default()
        }
    }

    #[test]
    fn the_slowest_answer_takes_two_and_is_forgotten_in_time() {
        let mut memory = LocationCache::default();
        let slowest = [900, 20, 30, 20, 20, 20, 20, 20, 20].map(|took| {
            memory.succeed(trace(0, &["Client"]));
            memory.note_answer(Duration::from_millis(took));
            memory.slowest_answer().map(|slowest| slowest.as_millis())
        });
        assert_eq!([slowest[0], slowest[1], slowest[7], slowest[8]], [None, Some(900), Some(900), Some(30)]);
    }

    #[test]
    fn trust_takes_two_successes_and_under_thirty_percent_of_failures() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (mut memory, mut successes, mut failures) = (LocationCache::default(), 0, 0);
            for _ in 0..LONGEST_RECORD {
                if successes == 0 || random.f32() < 0.7 {
                    memory.succeed(trace(random.i32(0..=10), &["Client"]));
                    successes += 1;
                } else {
                    memory.fail(Point::new(5, 0));
                    failures += 1;
                }
                let is_earned = successes >= 2 && f64::from(failures) / f64::from(successes + failures) < 0.2999;
                assert_eq!(memory.trusted().count(), usize::from(is_earned), "{successes} {failures}");
            }
        }
    }

    #[test]
    fn a_long_record_is_soon_outweighed() {
        let mut memory = LocationCache::default();
        (0..1000).for_each(|_| memory.succeed(trace(0, &[])));
        (0..8).for_each(|_| memory.fail(Point::default()));
        assert_eq!(memory.trusted().count(), 0);
    }

    #[test]
    fn a_moved_target_earns_trust_afresh() {
        let (mut memory, taught) = (LocationCache::default(), Point::new(300, 0));
        assert_eq!(memory.moved_from(taught, Point::default()), Some(taught));
        (0..2).for_each(|_| memory.succeed(trace(0, &["Client"])));
        assert_eq!(memory.moved_from(taught, Point::new(10, 0)), None);
        assert_eq!(memory.moved_from(taught, Point::new(11, 0)), Some(Point::default()));
        memory.succeed(trace(11, &["Client"]));
        assert_eq!(memory.trusted().count(), 0);
        memory.succeed(trace(11, &["Client"]));
        assert_eq!(memory.trusted().map(|trace| trace.at.x).collect::<Vec<_>>(), [11]);
    }

    #[test]
    fn a_text_that_a_new_record_pushes_down_drops_out_of_a_signature() {
        let (mut memory, mut later) = (LocationCache::default(), trace(0, &["Clients", "Dupont"]));
        memory.succeed(later.clone());
        later.landmarks[1].bounds.y += 20;
        memory.succeed(later);
        let texts: Vec<_> = memory.trusted().flat_map(|trace| &trace.landmarks).map(|mark| &mark.text).collect();
        assert_eq!(texts, ["Clients"]);
    }

    #[test]
    fn data_drops_out_of_a_signature_and_another_screen_has_its_own() {
        let mut memory = LocationCache::default();
        memory.succeed(trace(0, &["Client", "City", "Dupont"]));
        memory.succeed(trace(0, &["Delete", "Reason", "Client"]));
        assert_eq!(memory.trusted().count(), 0);
        memory.succeed(trace(0, &["Client", "City", "Martin"]));
        let texts: Vec<_> = memory.trusted().flat_map(|trace| &trace.landmarks).map(|mark| &mark.text).collect();
        assert_eq!(texts, ["Client", "City"]);
    }
}
