//! Every state of the watched windows during a demonstration, packed small.

use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{Snapshot, TrackedWindow, WindowCapture};
use lea_core::{Image, Rect};
use lea_desktop::WindowId;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

/// Pictures are packed in bands, so that a frame shares all but its changed bands with the one before.
const BAND_ROWS: usize = 32;
/// An animation would otherwise fill the memory while the person thinks.
const MAX_FRAMES_BETWEEN_INPUTS: usize = 48;
const KEPT_AT_EACH_END: usize = 10;
/// The compiler comes back to the same few pictures again and again, so that many stay unpacked.
const MOST_UNPACKED: usize = 12;
const MOST_UNPACKED_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct FrameStore {
    frames: Vec<Arc<Frame>>,
    latest: Snapshot,
    since_input: usize,
    unpacked: Arc<Unpacked>,
}

/// By fingerprint, the last used first.
#[derive(Default)]
struct Unpacked(Mutex<VecDeque<(u64, Arc<Image>)>>);

pub(crate) struct Frame {
    pub time: Instant,
    /// What differs from the frame before.
    pub changes: Vec<(WindowId, Rect)>,
    captures: Vec<Packed>,
    unpacked: Arc<Unpacked>,
}

struct Packed {
    tracked: TrackedWindow,
    size: Rect,
    fingerprint: u64,
    bands: Vec<Arc<[u8]>>,
}

impl FrameStore {
    pub fn frames(&self) -> &[Arc<Frame>] {
        &self.frames
    }

    pub fn latest(&self) -> &Snapshot {
        &self.latest
    }

    /// Keeps the frames since `time`, and `spared` before them.
    pub fn trim(&mut self, time: Instant, spared: usize) {
        self.frames.drain(..self.frames.partition_point(|frame| frame.time < time).saturating_sub(spared));
        self.since_input = self.since_input.min(self.frames.len());
    }

    /// Adds `snapshot` unless nothing changed, and says whether more than a caret did.
    pub fn add(&mut self, snapshot: Snapshot, time: Instant) -> bool {
        if !self.frames.is_empty() && snapshot.is_same(&self.latest) {
            return false;
        }
        let changed = |new: &WindowCapture| {
            self.latest.get(new.id()).map_or(vec![new.image.bounds()], |old| changed_rects(old, new))
        };
        let changes: Vec<_> =
            snapshot.0.iter().flat_map(|new| changed(new).into_iter().map(|area| (new.id(), area))).collect();
        let is_notable = !changes.is_empty() || snapshot.0.len() != self.latest.0.len();
        let captures = snapshot.0.iter().map(|capture| self.pack(capture)).collect();
        self.frames.push(Arc::new(Frame { time, changes, captures, unpacked: self.unpacked.clone() }));
        self.latest = snapshot;
        self.since_input += 1;
        if self.since_input > MAX_FRAMES_BETWEEN_INPUTS {
            self.drop_the_least_telling();
        }
        is_notable
    }

    /// As `add`, for a frame that was kept once already, and so is never dropped.
    pub fn restore(&mut self, snapshot: Snapshot, time: Instant) {
        self.note_input();
        self.add(snapshot, time);
    }

    pub fn note_input(&mut self) {
        self.since_input = 0;
    }

    fn pack(&self, capture: &WindowCapture) -> Packed {
        let earlier = self.latest.get(capture.id()).filter(|old| old.image.bounds() == capture.image.bounds());
        let packed = self
            .frames
            .last()
            .and_then(|frame| frame.captures.iter().find(|packed| packed.tracked.window.id == capture.id()));
        let length = (capture.image.width() as usize * 3 * BAND_ROWS).max(1);
        let band = |(index, bytes): (usize, &[u8])| match earlier.zip(packed) {
            Some((old, packed)) if old.image.bytes()[index * length..].starts_with(bytes) => {
                packed.bands[index].clone()
            }
            _ => lz4_flex::compress_prepend_size(bytes).into(),
        };
        let bands = capture.image.bytes().chunks(length).enumerate().map(band).collect();
        Packed {
            tracked: capture.tracked.clone(),
            size: capture.image.bounds(),
            fingerprint: capture.fingerprint,
            bands,
        }
    }

    fn drop_the_least_telling(&mut self) {
        let middle = self.frames.len() - self.since_input + KEPT_AT_EACH_END..self.frames.len() - KEPT_AT_EACH_END;
        let worth = |index: &usize| self.frames[*index].changes.iter().map(|(_, area)| area.area()).sum::<i64>();
        if let Some(index) = middle.min_by_key(worth) {
            self.frames.remove(index);
            self.since_input -= 1;
        }
    }
}

impl Frame {
    pub fn tracked_windows(&self) -> impl Iterator<Item = &TrackedWindow> {
        self.captures.iter().map(|packed| &packed.tracked)
    }

    pub fn has(&self, window: WindowId) -> bool {
        self.tracked_windows().any(|tracked| tracked.window.id == window)
    }

    pub fn capture(&self, window: WindowId) -> Option<WindowCapture> {
        self.captures.iter().find(|packed| packed.tracked.window.id == window).map(|own| self.unpacked.capture(own))
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.captures.iter().map(|packed| self.unpacked.capture(packed)).collect())
    }
}

impl Unpacked {
    fn capture(&self, packed: &Packed) -> WindowCapture {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().position(|(fingerprint, _)| *fingerprint == packed.fingerprint);
        let image = known.and_then(|index| kept.remove(index)).map_or_else(|| Arc::new(packed.unpack()), |own| own.1);
        kept.push_front((packed.fingerprint, image.clone()));
        while kept.len() > MOST_UNPACKED
            || kept.iter().map(|own| own.1.bytes().len()).sum::<usize>() > MOST_UNPACKED_BYTES
        {
            kept.pop_back();
        }
        WindowCapture { tracked: packed.tracked.clone(), image, fingerprint: packed.fingerprint }
    }
}

impl Packed {
    fn unpack(&self) -> Image {
        let mut bytes = Vec::with_capacity(self.size.area() as usize * 3);
        for band in &self.bands {
            bytes.extend(lz4_flex::decompress_size_prepended(band).expect("this process packed the band"));
        }
        Image::from_rgb(self.size.width, self.size.height, bytes)
    }
}
