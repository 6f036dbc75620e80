//! Explains the older part of a long demonstration while it is still being recorded, so that little is left at Finish.

use super::draft::{Draft, Source};
use super::safety::{self, SeenDialog};
use super::{clipboard, repeats};
use crate::demonstration::recording::{LAG, Recording};
use crate::perception::cache::PerceptionCache;

/// A shorter demonstration compiles in a moment, and is best explained with all of it known.
const FEWEST_GESTURES: usize = 40;
/// How many gestures must follow one. Its meaning may depend on them, as on the pick after a list opens.
const LOOKAHEAD: usize = 12;

pub(crate) struct HeadStart {
    pub(super) perception: PerceptionCache,
    pub(super) progress: Progress,
}

/// What the gestures before `next` gave.
#[derive(Default)]
pub(super) struct Progress {
    pub draft: Draft,
    pub dialogs: Vec<SeenDialog>,
    pub next: usize,
}

impl Default for HeadStart {
    fn default() -> Self {
        Self { perception: PerceptionCache::keeping_all(), progress: Progress::default() }
    }
}

impl HeadStart {
    /// Explains a few more gestures of `recording`, which must begin as the last one did. False if none is old enough.
    pub fn advance(&mut self, recording: &Recording) -> bool {
        let (Progress { draft, dialogs, next }, gestures) = (&mut self.progress, &recording.gestures);
        let is_old = |last: usize| gestures[last].start > gestures[*next].end + LAG * 2;
        if gestures.len() < FEWEST_GESTURES.max(*next + LOOKAHEAD + 1) || !is_old(gestures.len() - 1) {
            return false;
        }
        let (source, mut later) = (Source { recording, perception: &self.perception, preview_at: None }, draft.clone());
        let end = later.explain(source, *next);
        // A long entry or a walk through a calendar may not be over.
        if end + LOOKAHEAD > gestures.len() {
            return false;
        }
        dialogs.extend(later.with(source, |demo, _| safety::dialogs_before(demo, *next..end)));
        repeats::note_row_keys(source, &mut later);
        (*draft, *next) = (later, end);
        true
    }
}

impl Progress {
    /// A paste rewrites the gestures back to its copy.
    pub fn holds_for(&self, recording: &Recording) -> bool {
        self.next > 0 && !recording.gestures.iter().any(|own| clipboard::is_shortcut(own, &['v']))
    }
}
