//! The server's timestamps, as instants of this process.

use std::time::{Duration, Instant};

/// Anchored on the message that arrived the fastest so far.
pub struct ServerClock {
    server_ms: u32,
    instant: Instant,
}

impl ServerClock {
    pub fn new(server_ms: u32, arrived: Instant) -> Self {
        Self { server_ms, instant: arrived }
    }

    /// Never after `arrived`, and never before the last answer.
    pub fn instant_of(&mut self, server_ms: u32, arrived: Instant) -> Instant {
        // The server's counter wraps every 49 days, and two devices may stamp their events slightly out of order.
        if let Ok(elapsed) = u64::try_from(server_ms.wrapping_sub(self.server_ms) as i32) {
            *self = Self { server_ms, instant: arrived.min(self.instant + Duration::from_millis(elapsed)) };
        }
        self.instant
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_that_arrives_late_keeps_its_own_time() {
        let start = Instant::now();
        let after = |ms| start + Duration::from_millis(ms);
        let mut clock = ServerClock::new(u32::MAX - 9, start);
        assert_eq!(clock.instant_of(10, after(500)), after(20));
        assert_eq!(clock.instant_of(9, after(501)), after(20));
        assert_eq!(clock.instant_of(1000, after(600)), after(600));
    }
}
