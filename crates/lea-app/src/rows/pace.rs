//! How far a batch has gone, and how long the rest will take.

use std::collections::VecDeque;
use std::time::Duration;

/// The time left follows this many rows, since the first ones are the slowest.
const RECENT: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BatchProgress {
    /// The rows that this command has gone through, and all that it has to.
    pub done: u64,
    pub total: u64,
    pub seconds_left: Option<u64>,
}

pub(super) struct Pace {
    done: u64,
    total: u64,
    recent: VecDeque<Duration>,
}

impl Pace {
    pub fn new(total: u64) -> Self {
        Self { done: 0, total, recent: VecDeque::new() }
    }

    pub fn advance(&mut self, took: Duration) -> BatchProgress {
        self.done += 1;
        self.recent.truncate(RECENT - 1);
        self.recent.push_front(took);
        let mut sorted = Vec::from_iter(&self.recent);
        sorted.sort_unstable();
        let (median, left) = (sorted[(sorted.len() - 1) / 2], self.total.saturating_sub(self.done));
        let seconds_left = Some((median.as_secs_f64() * left as f64).ceil() as u64);
        BatchProgress { done: self.done, total: self.total, seconds_left }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_row_does_not_stretch_the_time_left() {
        let mut pace = Pace::new(13);
        let last = [60, 2, 2].map(|seconds| pace.advance(Duration::from_secs(seconds)))[2];
        assert_eq!(last, BatchProgress { done: 3, total: 13, seconds_left: Some(20) });
    }
}
