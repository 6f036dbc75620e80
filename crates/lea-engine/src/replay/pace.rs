//! How long Léa waits: with care on a screen that she does not know, and hardly at all on one that she does.

use lea_desktop::{Pace, Window};
use std::time::Duration;

const BROWSERS: [&str; 6] = ["chrom", "firefox", "microsoft-edge", "msedge", "brave", "electron"];

pub(crate) struct Tempo {
    pub pace: Pace,
    /// How long a window must be still to be acted on.
    pub quiet: Duration,
    /// How long it must then be still for a confirmation to be believed: an error may be right behind it.
    pub aftermath: Duration,
    pub between_keys: Duration,
    /// A window that animates for ever is looked at no more often than this.
    pub between_looks: Duration,
}

pub(crate) const CAREFUL: Tempo = Tempo {
    pace: Pace::Careful,
    quiet: Duration::from_millis(60),
    aftermath: Duration::from_millis(120),
    between_keys: Duration::from_millis(6),
    between_looks: Duration::from_millis(12),
};

/// For a target that is where it was, on a screen that is as it was, when the step worked before.
pub(crate) const BRISK: Tempo = Tempo {
    pace: Pace::Brisk,
    quiet: Duration::from_millis(5),
    aftermath: Duration::from_millis(35),
    between_keys: Duration::ZERO,
    between_looks: Duration::from_millis(4),
};

/// How long after the last key a form may still be taking its text in. Until then it would save the old text, or
/// may yet move its buttons. Web pages commonly wait up to 300 ms on purpose.
pub(crate) fn digestion(window: &Window) -> Duration {
    Duration::from_millis(if is_browser(window) || window.is_remote() { 350 } else { 60 })
}

pub(crate) fn is_browser(window: &Window) -> bool {
    BROWSERS.iter().any(|part| window.program.to_lowercase().contains(part))
}
