//! The windows that are worked in, as they were last seen, and what has been read in them.

use crate::perception::cache::PerceptionCache;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{Snapshot, WindowSet};
use lea_core::{Rect, Result};
use lea_desktop::{Desktop, WindowId};
use std::time::Instant;

/// Smaller changes are spinners and other decoration.
const DECORATION: i32 = 48;
/// How far a spinner's mark goes between two pictures.
const TURN: i32 = 8;

pub(crate) struct Screen {
    windows: WindowSet,
    snapshot: Snapshot,
    opening: Snapshot,
    perception: PerceptionCache,
    last_change_at: Instant,
    /// When anything but a caret was last drawn.
    last_drawn_at: Instant,
    /// Changes within these do not count as such.
    overlooked: Vec<(WindowId, Rect)>,
    /// What was drawn last, if that was only decoration.
    decorations: Vec<(WindowId, Rect)>,
    is_spinning: bool,
}

impl Screen {
    /// `perception` holds what earlier work has read.
    pub fn open(desktop: &dyn Desktop, mut windows: WindowSet, perception: PerceptionCache) -> Result<Self> {
        let snapshot = windows.capture(desktop)?;
        Ok(Self {
            windows,
            opening: snapshot.clone(),
            snapshot,
            perception,
            last_change_at: desktop.now(),
            last_drawn_at: desktop.now(),
            overlooked: Vec::new(),
            decorations: Vec::new(),
            is_spinning: false,
        })
    }

    /// Says whether anything differs from the last snapshot.
    pub fn capture(&mut self, desktop: &dyn Desktop) -> Result<bool> {
        let snapshot = self.windows.capture(desktop)?;
        let (mut drawn, mut is_changed) = (Vec::new(), snapshot.0.len() != self.snapshot.0.len());
        for new in &snapshot.0 {
            let old = self.snapshot.get(new.id()).filter(|old| old.tracked.window.bounds == new.tracked.window.bounds);
            let areas = old.map(|old| changed_rects(old, new)).unwrap_or_default();
            let is_overlooked =
                |area: Rect| self.overlooked.iter().any(|(id, own)| *id == new.id() && own.encloses(area));
            let counts = |area: &Rect| area.width.max(area.height) > DECORATION && !is_overlooked(*area);
            is_changed |= old.is_none() || areas.iter().any(counts);
            drawn.extend(areas.into_iter().map(|area| (new.id(), area)));
        }
        if is_changed {
            self.last_change_at = desktop.now();
        }
        let differs = !snapshot.is_same(&self.snapshot);
        if differs {
            let is_again = |(window, area): &(WindowId, Rect)| {
                self.decorations.iter().any(|(id, last)| id == window && last.grown(TURN).overlaps(*area))
            };
            self.is_spinning = !is_changed && !drawn.is_empty() && drawn.iter().all(is_again);
        }
        if is_changed || !drawn.is_empty() {
            self.decorations = if is_changed { Vec::new() } else { drawn };
            self.last_drawn_at = desktop.now();
        }
        self.snapshot = snapshot;
        Ok(differs)
    }

    pub fn bring_into_sight(&mut self, desktop: &dyn Desktop) -> Result<()> {
        self.snapshot = self.windows.bring_into_sight(desktop)?;
        self.capture(desktop).map(drop)
    }

    /// Puts back an earlier snapshot, for the picture of a stop.
    pub fn rewind(&mut self, snapshot: Snapshot) {
        self.snapshot = snapshot;
    }

    pub fn overlook(&mut self, areas: Vec<(WindowId, Rect)>) {
        self.overlooked = areas;
    }

    pub fn note_change(&mut self, time: Instant) {
        self.last_change_at = time;
    }

    /// Whether the last picture only redrew a decoration that the one before had changed too.
    pub fn is_spinning(&self) -> bool {
        self.is_spinning
    }

    pub fn last_change_at(&self) -> Instant {
        self.last_change_at
    }

    pub fn last_drawn_at(&self) -> Instant {
        self.last_drawn_at
    }

    pub fn windows(&self) -> &WindowSet {
        &self.windows
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The windows as the work began.
    pub fn opening(&self) -> &Snapshot {
        &self.opening
    }

    pub fn perception(&self) -> &PerceptionCache {
        &self.perception
    }

    pub fn into_perception(self) -> PerceptionCache {
        self.perception
    }
}
