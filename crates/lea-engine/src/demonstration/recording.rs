//! A demonstration laid out in time: which frames stand before and after each gesture.

use super::editing::Editing;
use super::trees::SeenTree;
use crate::demonstration::{Frame, FrameStore, Gesture, GestureBuilder, GestureKind};
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::{Point, Rect};
use lea_desktop::WindowId;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An event is heard a moment after the application got it.
const HEARING_DELAY: Duration = Duration::from_millis(6);
/// How far an application may lag behind a quick typist.
pub(crate) const LAG: Duration = Duration::from_millis(900);

pub(crate) struct Recording {
    frames: Vec<Arc<Frame>>,
    pub gestures: Vec<Gesture>,
    /// The earliest first.
    pub trees: Vec<SeenTree>,
    pointer: Vec<(Instant, Point)>,
}

impl Recording {
    pub fn new(frame_store: &FrameStore, builder: &GestureBuilder) -> Self {
        Self {
            frames: frame_store.frames().to_vec(),
            gestures: builder.gestures.clone(),
            trees: Vec::new(),
            pointer: builder.path.clone(),
        }
    }

    pub fn with_trees(self, trees: Vec<SeenTree>) -> Self {
        Self { trees, ..self }
    }

    pub fn frames(&self) -> &[Arc<Frame>] {
        &self.frames
    }

    pub fn kind(&self, gesture: usize) -> Option<&GestureKind> {
        self.gestures.get(gesture).map(|gesture| &gesture.kind)
    }

    /// The first gesture from `start` that is not `wanted`, or that goes to another window.
    pub fn skip(&self, start: usize, wanted: impl Fn(&GestureKind) -> bool) -> usize {
        let rest = &self.gestures[start..];
        start + rest.iter().take_while(|gesture| wanted(&gesture.kind) && gesture.window == rest[0].window).count()
    }

    /// What `keys` make of an empty field.
    pub fn editing(&self, keys: &Range<usize>) -> Editing {
        Editing::of(self.gestures[keys.clone()].iter().map(|gesture| &gesture.kind))
    }

    pub fn has_popup_before(&self, gesture: usize) -> bool {
        self.frames[self.before(gesture)].tracked_windows().any(|own| own.part == WindowKind::Popup)
    }

    pub fn is_in_popup(&self, gesture: usize) -> bool {
        gesture < self.gestures.len() && self.aimed(gesture).is_some_and(|(_, capture)| capture.is_popup())
    }

    /// The pictures of `window` in the frames of `soon_after`.
    pub fn captures_after(&self, gesture: usize, window: WindowId) -> impl DoubleEndedIterator<Item = WindowCapture> {
        self.soon_after(gesture).into_iter().filter_map(move |frame| self.capture(frame, window))
    }

    /// The number of the frame that showed at `time`.
    pub fn showing_at(&self, time: Instant) -> usize {
        self.frames().partition_point(|frame| frame.time + HEARING_DELAY <= time).saturating_sub(1)
    }

    /// The frame just before `gesture`; past the last gesture, the final frame.
    pub fn before(&self, gesture: usize) -> usize {
        self.gestures.get(gesture).map_or(self.frames().len() - 1, |gesture| self.showing_at(gesture.start))
    }

    pub fn after(&self, gesture: usize) -> usize {
        self.before(gesture + 1)
    }

    /// The frame after `gesture`, then the few that follow soon, in case the application was late.
    pub fn soon_after(&self, gesture: usize) -> Vec<usize> {
        let (first, last) = (self.after(gesture), self.showing_at(self.gestures[gesture].end + LAG));
        let later = (first + 1..=last).filter(|frame| !self.frames()[*frame].changes.is_empty());
        [first].into_iter().chain(spread(later.collect(), 5)).collect()
    }

    pub fn capture(&self, frame: usize, window: WindowId) -> Option<WindowCapture> {
        self.frames()[frame].capture(window)
    }

    /// The frame in which the person saw what `gesture` went to. A window used the instant it opened is first
    /// seen a little later.
    pub fn aimed(&self, gesture: usize) -> Option<(usize, WindowCapture)> {
        let window = self.gestures[gesture].window;
        let before = self.before(gesture);
        let frame = (before..self.frames().len())
            .take(8)
            .chain((0..before).rev())
            .find(|frame| self.frames()[*frame].has(window))?;
        Some((frame, self.capture(frame, window)?))
    }

    /// The frame before the pointer last came into `area` of the screen, ahead of `gesture`.
    pub fn before_hover(&self, gesture: usize, area: Rect) -> usize {
        let start = self.gestures[gesture].start;
        let inside = self.path_until(start).take_while(|(_, at)| area.contains(*at));
        self.showing_at(inside.last().map_or(start, |(time, _)| *time))
    }

    /// Where the pointer was, from `time` backwards.
    pub fn path_until(&self, time: Instant) -> impl Iterator<Item = &(Instant, Point)> {
        self.pointer[..self.pointer.partition_point(|(moved, _)| *moved <= time)].iter().rev()
    }

    /// The frame in which `window`, open in `frame`, last came up.
    pub fn opening(&self, frame: usize, window: WindowId) -> usize {
        (0..=frame).rev().take_while(|frame| self.frames()[*frame].has(window)).last().unwrap_or(frame)
    }
}

/// At most `count` of `items`, evenly spaced, the last among them.
pub(crate) fn spread(items: Vec<usize>, count: usize) -> Vec<usize> {
    let taken = count.min(items.len());
    (1..=taken).map(|index| items[index * items.len() / taken - 1]).collect()
}
