//! What accessibility trees said of the windows during a demonstration.

use super::recording::Recording;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Element, Rect, Role, WindowId};
use std::time::Instant;

/// How many of a window's latest trees may still tell of a control.
const MOST_TRIED: usize = 3;

/// One window's controls, as of the frame that was taken at `time`. Their boxes are in the window.
#[derive(Clone)]
pub(crate) struct SeenTree {
    pub time: Instant,
    pub window: WindowId,
    pub nodes: Vec<Element>,
}

impl SeenTree {
    /// The smallest control that `bounds` is, or is the caption or the inside of.
    fn node_at(&self, bounds: Rect) -> Option<&Element> {
        let is_it = |node: &&Element| {
            node.role != Role::Text && node.bounds.contains(bounds.centre()) && node.bounds.height <= bounds.height * 5
        };
        self.nodes.iter().filter(is_it).min_by_key(|node| node.bounds.area())
    }
}

/// The control at `bounds`, if no more than a highlight has changed there between a tree and `gesture`.
pub(crate) fn node_before(recording: &Recording, gesture: usize, bounds: Rect) -> Option<&Element> {
    let (frame, now) = recording.aimed(gesture)?;
    let is_earlier = |tree: &&SeenTree| tree.window == now.id() && tree.time <= recording.frames()[frame].time;
    recording.trees.iter().rev().filter(is_earlier).take(MOST_TRIED).find_map(|tree| {
        let node = tree.node_at(bounds)?;
        let is_beyond = |area: &Rect| area.overlaps(bounds) && !node.bounds.grown(12).encloses(*area);
        (!changed_rects(&picture_of(recording, tree)?, &now).iter().any(is_beyond)).then_some(node)
    })
}

/// The control at `bounds` in `window`, once `gesture` has had its effect.
pub(crate) fn node_after(recording: &Recording, gesture: usize, window: WindowId, bounds: Rect) -> Option<&Element> {
    let times = recording.gestures[gesture].start..=recording.frames()[recording.after(gesture)].time;
    recording.trees.iter().rfind(|tree| tree.window == window && times.contains(&tree.time))?.node_at(bounds)
}

fn picture_of(recording: &Recording, tree: &SeenTree) -> Option<WindowCapture> {
    recording.frames().iter().rfind(|frame| frame.time <= tree.time)?.capture(tree.window)
}
