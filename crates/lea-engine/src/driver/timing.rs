//! How long Léa waits: with care on a screen that she does not know, and hardly at all on one that she does.

use lea_desktop::{Pace, Window};
use std::time::Duration;

pub(crate) const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Timing {
    pub pace: Pace,
    /// How long a window must be still to be acted on.
    pub quiet: Duration,
    /// How long it must then be still for a confirmation to be believed: an error may be right behind it.
    pub aftermath: Duration,
    pub between_keys: Duration,
    /// A window that animates for ever is looked at no more often than this.
    pub between_looks: Duration,
}

impl Timing {
    pub const SAFE: Self = Self {
        pace: Pace::Careful,
        quiet: Duration::from_millis(60),
        aftermath: Duration::from_millis(120),
        between_keys: Duration::from_millis(6),
        between_looks: Duration::from_millis(12),
    };

    /// For a target that is where it was, on a screen that is as it was, when the action worked before.
    pub const FAST: Self = Self {
        pace: Pace::Brisk,
        quiet: Duration::from_millis(5),
        aftermath: Duration::from_millis(35),
        between_keys: Duration::ZERO,
        between_looks: Duration::from_millis(4),
    };
}

/// How long after the last key a form may still be taking its text in. Until then it would save the old text, or
/// may yet move its buttons. Web pages commonly wait up to 300 ms on purpose.
pub(super) fn input_delay(window: &Window) -> Duration {
    Duration::from_millis(if window.is_browser() || window.is_remote() { 350 } else { 60 })
}
