//! Time, as the desktop keeps it. A simulated desktop has its own, so that waiting costs nothing.

use std::time::{Duration, Instant};

pub trait Clock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
    }

    fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }
}
