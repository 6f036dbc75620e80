//! Asks for a window's accessibility tree whenever the screen is at rest. That takes a while, so it is done on a thread
//! of its own, and the recorder misses no frame.

use crate::demonstration::FrameStore;
use crate::demonstration::trees::SeenTree;
use crate::perception::a11y::is_misplaced;
use crate::perception::cache::PerceptionCache;
use crate::perception::elements::of_tree;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Element, Role};
use lea_desktop::Desktop;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Scope;
use std::time::{Duration, Instant};

/// How long the screen must have been still. A browser's tree lags behind its picture.
const REST: Duration = Duration::from_millis(250);
/// In characters. A longer text is a document, which no step needs whole.
const LONGEST_VALUE: usize = 500;

pub(super) struct TreeReader {
    questions: Sender<(Instant, WindowCapture)>,
    answers: Receiver<Option<SeenTree>>,
    /// The time of the last change that was asked about.
    asked: Option<Instant>,
    is_waiting: bool,
    trees: Vec<SeenTree>,
}

impl TreeReader {
    pub fn start<'s>(scope: &'s Scope<'s, '_>, desktop: &'s dyn Desktop) -> Self {
        let ((questions, to_answer), (answer, answers)) = (channel(), channel());
        scope.spawn(move || {
            let perception = PerceptionCache::default();
            to_answer.iter().try_for_each(|(time, capture)| answer.send(read(desktop, &perception, time, &capture)))
        });
        Self { questions, answers, asked: None, is_waiting: false, trees: Vec::new() }
    }

    /// To be called after each look.
    pub fn keep_up(&mut self, desktop: &dyn Desktop, frame_store: &FrameStore) {
        let frames = frame_store.frames();
        let changed = frames.iter().rfind(|frame| !frame.changes.is_empty()).map(|frame| frame.time);
        if let Ok(answer) = self.answers.try_recv() {
            // One that was read while the screen changed may tell of either state.
            self.trees.extend(answer.filter(|_| changed == self.asked));
            self.is_waiting = false;
        }
        let is_due =
            !self.is_waiting && changed != self.asked && changed.is_some_and(|time| desktop.since(time) >= REST);
        let front = frame_store.latest().0.iter().rfind(|own| !own.is_popup() && !own.tracked.window.is_remote());
        if let Some((time, front)) = changed.zip(front).filter(|_| is_due && desktop.capabilities().accessibility) {
            (self.asked, self.is_waiting) = (changed, self.questions.send((time, front.clone())).is_ok());
        }
    }

    pub fn trees(&self) -> &[SeenTree] {
        &self.trees
    }

    pub fn finish(self) -> Vec<SeenTree> {
        self.trees
    }
}

fn read(
    desktop: &dyn Desktop,
    perception: &PerceptionCache,
    time: Instant,
    capture: &WindowCapture,
) -> Option<SeenTree> {
    let window = capture.id();
    let tree = desktop.tree(&capture.tracked.window, None)?;
    let kept = |node: Element| {
        let value = node.value.clone().filter(|own| own.chars().count() <= LONGEST_VALUE);
        (node.role != Role::Text && node.bounds.overlaps(capture.tracked.window.bounds)).then(|| {
            let bounds = capture.within(node.bounds).intersection(capture.image.bounds());
            Element { value, bounds, node: None, ..node }
        })
    };
    let nodes = of_tree(window, &tree).into_iter().filter_map(kept).collect();
    (!is_misplaced(&tree, capture, &perception.view(capture))).then_some(SeenTree { time, window, nodes })
}
