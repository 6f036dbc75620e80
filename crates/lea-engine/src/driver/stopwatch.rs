//! Sorts a step's time into the parts of its timeline.

use lea_core::Timeline;
use std::cell::Cell;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct Stopwatch {
    /// Time without work since the last input or change. What comes next tells whose it was.
    idle: Cell<Duration>,
    waiting: Cell<Duration>,
    typing: Cell<Duration>,
    application: Cell<Duration>,
}

impl Stopwatch {
    pub fn note_idle(&self, time: Duration) {
        self.idle.update(|idle| idle + time);
    }

    /// The application has drawn something, or read its input.
    pub fn note_answer(&self) {
        self.application.update(|time| time + self.idle.take());
    }

    pub fn note_input(&self, time: Duration) {
        self.waiting.update(|waiting| waiting + self.idle.take());
        self.typing.update(|typing| typing + time);
    }

    pub fn reset(&self) {
        self.take(Duration::ZERO);
    }

    /// The timeline of a step that took `total`.
    pub fn take(&self, total: Duration) -> Timeline {
        let parts = [self.waiting.take() + self.idle.take(), self.typing.take(), self.application.take()];
        let [waiting, typing, application] = parts.map(|time| time.as_millis() as u64);
        let looking = (total.as_millis() as u64).saturating_sub(waiting + typing + application);
        Timeline { looking, waiting, typing, application }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_the_applications_only_if_an_answer_ends_it() {
        let (stopwatch, ms) = (Stopwatch::default(), Duration::from_millis);
        stopwatch.note_idle(ms(1));
        stopwatch.note_input(ms(20));
        stopwatch.note_idle(ms(300));
        stopwatch.note_answer();
        stopwatch.note_idle(ms(4));
        assert_eq!(stopwatch.take(ms(400)), Timeline { looking: 75, waiting: 5, typing: 20, application: 300 });
        assert_eq!(stopwatch.take(ms(7)), Timeline { looking: 7, ..Timeline::default() });
    }
}
