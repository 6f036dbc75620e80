//! The rhythm of a hand, and short waits on other programs.

use lea_core::Point;
use std::thread::sleep;
use std::time::{Duration, Instant};

pub const HOVER_MS: u32 = 15;
pub const HOLD_MS: u32 = 20;
const BRISK_MS: u32 = 1;
pub const NOTCH_MS: u32 = 10;
const DRAG_STEPS: i32 = 12;
pub const DRAG_STEP_MS: u32 = 15;
/// Drag and drop needs an exchange between two programs before the release.
pub const DROP_MS: u32 = 120;
/// More than a triple click means nothing, and a batch must stay short.
pub const MOST_CLICKS: u8 = 8;
const DOUBLE_CLICK_DISTANCE: f32 = 16.0;
/// How long a person gets to let go of a key or a button. Short, because the screen may change meanwhile.
pub const PERSON_TIMEOUT: Duration = Duration::from_millis(800);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

#[derive(Clone, Copy)]
pub struct Press {
    pub at: Point,
    pub time: Instant,
}

impl Press {
    /// Waits until a press at `next` would no longer make a double click with this one.
    pub fn wait_apart(self, next: Point, double_click: Duration) {
        if self.at.distance(next) <= DOUBLE_CLICK_DISTANCE {
            sleep(double_click.saturating_sub(self.time.elapsed()));
        }
    }
}

/// Milliseconds before a press, and with or after it.
pub fn pauses(pace: crate::Pace) -> (u32, u32) {
    match pace {
        crate::Pace::Careful => (HOVER_MS, HOLD_MS),
        crate::Pace::Rested => (BRISK_MS, HOLD_MS),
        crate::Pace::Brisk => (BRISK_MS, BRISK_MS),
    }
}

pub fn drag_path(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let way = to - from;
    (1..=DRAG_STEPS).map(move |step| from + Point::new(way.x * step / DRAG_STEPS, way.y * step / DRAG_STEPS))
}

/// Polls until `holds` is true; false if `timeout` runs out first.
pub fn until<E>(timeout: Duration, mut holds: impl FnMut() -> Result<bool, E>) -> Result<bool, E> {
    let start = Instant::now();
    while !holds()? {
        if start.elapsed() >= timeout {
            return Ok(false);
        }
        sleep(POLL_INTERVAL);
    }
    Ok(true)
}
