//! Tells a sign that has come to stay from a spinner, or a message half drawn, which read as a letter or two.

use crate::perception::diff::{Change, changed_rects};
use crate::perception::snapshot::Snapshot;
use lea_core::Rect;
use lea_desktop::WindowId;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const LONGEST_SIGN: usize = 2;
/// Longer than a spinner's frame.
const STANDING: Duration = Duration::from_millis(300);
/// Two looks far apart may catch a spinner in the same position.
const LOOKS: usize = 6;

pub struct SpinnerFilter {
    last: Snapshot,
    /// What each of the last looks found drawn.
    looks: VecDeque<(Instant, Vec<(WindowId, Rect)>)>,
}

impl SpinnerFilter {
    pub fn since(snapshot: &Snapshot) -> Self {
        Self { last: snapshot.clone(), looks: VecDeque::new() }
    }

    pub fn follow(&mut self, snapshot: &Snapshot, now: Instant) {
        let pairs = snapshot.0.iter().filter_map(|new| Some((self.last.get(new.id())?, new)));
        let drawn = pairs.flat_map(|(old, new)| changed_rects(old, new).into_iter().map(|area| (new.id(), area)));
        self.looks.push_back((now, drawn.collect()));
        while self.looks.len() > LOOKS && now - self.looks[0].0 > STANDING {
            self.looks.pop_front();
        }
        self.last = snapshot.clone();
    }

    pub fn explains(&self, change: &Change) -> bool {
        let (Change::Appeared(line) | Change::Vanished(line)) = change else { return false };
        let mut drawn = self.looks.iter().flat_map(|(_, drawn)| drawn);
        line.text.chars().count() <= LONGEST_SIGN
            && drawn.any(|(window, area)| *window == line.window && area.overlaps(line.bounds))
    }
}
