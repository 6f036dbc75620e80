//! Every state of the watched windows during a demonstration, packed small.

use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{Snapshot, TrackedWindow, WindowCapture};
use lea_core::{Band, Image, Rect};
use lea_desktop::WindowId;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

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
    /// Each with the hash of its pixels. A frame shares all but its changed bands with the one before.
    bands: Vec<(u64, Arc<[u8]>)>,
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
        let earlier = self.frames.last().into_iter().flat_map(|frame| &frame.captures).flat_map(|packed| &packed.bands);
        let mut known: HashMap<u64, Arc<[u8]>> = earlier.cloned().collect();
        let band = |band: &Band| {
            let pack = || lz4_flex::compress_prepend_size(band.bytes()).into();
            (band.hash(), known.entry(band.hash()).or_insert_with(pack).clone())
        };
        let bands = capture.image.bands().iter().map(band).collect();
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
        let image = match known.and_then(|index| kept.remove(index)) {
            Some((_, image)) => image,
            None => Arc::new(packed.unpack(kept.iter().flat_map(|(_, image)| image.bands()))),
        };
        kept.push_front((packed.fingerprint, image.clone()));
        while kept.len() > MOST_UNPACKED
            || kept.iter().map(|own| own.1.bounds().area() as usize * 3).sum::<usize>() > MOST_UNPACKED_BYTES
        {
            kept.pop_back();
        }
        WindowCapture { tracked: packed.tracked.clone(), image, fingerprint: packed.fingerprint }
    }
}

impl Packed {
    /// Bands that are `at_hand` are shared.
    fn unpack<'b>(&self, at_hand: impl Iterator<Item = &'b Band>) -> Image {
        let mut known: HashMap<u64, Band> = at_hand.map(|band| (band.hash(), band.clone())).collect();
        let band = |(hash, bytes): &(u64, Arc<[u8]>)| {
            let unpack =
                || Band::new(lz4_flex::decompress_size_prepended(bytes).expect("this process packed the band"));
            known.entry(*hash).or_insert_with(unpack).clone()
        };
        Image::from_bands(self.size.width, self.size.height, self.bands.iter().map(band).collect())
    }
}
