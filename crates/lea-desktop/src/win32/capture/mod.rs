//! Pictures of windows. Windows does not tell one program when another draws, so those in use are compared in turn.

mod gdi;
mod window;

pub use gdi::{bitmap_info, screen};

use super::windows::content;
use crate::{Window, WindowId, locked};
use lea_core::{Image, Rect};
use std::collections::HashMap;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};
use window::WindowImage;

const POLL_INTERVAL: Duration = Duration::from_millis(8);
/// The picture that showed a change serves the capture that follows at once.
const REUSE_TIME: Duration = Duration::from_millis(25);
/// A window that nobody captures for this long after a change is no longer watched.
const WATCH_EXPIRY: Duration = Duration::from_secs(5);

/// The windows, and whether the session is usable.
type Layout = (Vec<Window>, bool);

#[derive(Default)]
pub struct Capturer {
    watched: Mutex<HashMap<WindowId, Watched>>,
    layout: Mutex<Layout>,
}

#[derive(Default)]
struct Watched {
    latest: WindowImage,
    fingerprint: Option<u64>,
    /// When and where it was taken, if no caller has had it yet.
    unclaimed: Option<(Instant, Rect)>,
    ignored_since: Option<Instant>,
}

impl Watched {
    /// Says whether it differs from the last one.
    fn has_changed(&mut self) -> bool {
        let fingerprint = self.latest.image.as_ref().map(Image::fingerprint);
        std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint
    }
}

impl Capturer {
    pub fn capture(&self, id: WindowId, area: Rect) -> Option<Image> {
        let mut all = locked(&self.watched);
        let watched = all.entry(id).or_default();
        if !watched.unclaimed.take().is_some_and(|(time, taken)| taken == area && time.elapsed() < REUSE_TIME) {
            watched.latest.refresh(id.into(), area);
            watched.has_changed();
        }
        watched.ignored_since = None;
        watched.latest.image.clone()
    }

    pub fn was_obscured(&self, id: WindowId) -> bool {
        locked(&self.watched).get(&id).is_some_and(|watched| watched.latest.is_obscured)
    }

    pub fn wait_for_change(&self, timeout: Duration, layout: &dyn Fn() -> Layout) -> bool {
        let start = Instant::now();
        loop {
            let looked = Instant::now();
            if self.has_changed(layout()) {
                return true;
            } else if start.elapsed() >= timeout {
                return false;
            }
            // At most half of the time goes into looking.
            sleep(POLL_INTERVAL.max(looked.elapsed()).min(timeout.saturating_sub(start.elapsed())));
        }
    }

    fn has_changed(&self, layout: Layout) -> bool {
        let mut all = locked(&self.watched);
        let mut has_changed = std::mem::replace(&mut *locked(&self.layout), layout.clone()) != layout;
        for (id, watched) in all.iter_mut() {
            let area = content((*id).into());
            watched.latest.poll((*id).into(), area);
            watched.unclaimed = watched.has_changed().then(|| (Instant::now(), area));
            has_changed |= watched.unclaimed.is_some();
        }
        all.retain(|_, watched| {
            watched.fingerprint.is_some() && watched.ignored_since.is_none_or(|time| time.elapsed() < WATCH_EXPIRY)
        });
        for watched in all.values_mut() {
            watched.ignored_since = watched.ignored_since.or(has_changed.then(Instant::now));
        }
        has_changed
    }
}
