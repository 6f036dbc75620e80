//! Every state of the watched windows during a demonstration, packed small. It lives in memory only.

use crate::changes::marks;
use crate::scene::{Member, Scene, Surface};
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
pub(crate) struct Film {
    frames: Vec<Arc<Frame>>,
    latest: Scene,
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
    surfaces: Vec<Packed>,
    unpacked: Arc<Unpacked>,
}

struct Packed {
    member: Member,
    size: Rect,
    fingerprint: u64,
    bands: Vec<Arc<[u8]>>,
}

impl Film {
    pub fn frames(&self) -> &[Arc<Frame>] {
        &self.frames
    }

    pub fn latest(&self) -> &Scene {
        &self.latest
    }

    /// Keeps the frames since `time`, and `spared` before them.
    pub fn trim(&mut self, time: Instant, spared: usize) {
        self.frames.drain(..self.frames.partition_point(|frame| frame.time < time).saturating_sub(spared));
        self.since_input = self.since_input.min(self.frames.len());
    }

    /// Adds `scene` unless nothing changed, and says whether more than a caret did.
    pub fn add(&mut self, scene: Scene, time: Instant) -> bool {
        if !self.frames.is_empty() && scene.is_same(&self.latest) {
            return false;
        }
        let changed = |new: &Surface| self.latest.get(new.id()).map_or(vec![new.image.bounds()], |old| marks(old, new));
        let changes: Vec<_> =
            scene.0.iter().flat_map(|new| changed(new).into_iter().map(|area| (new.id(), area))).collect();
        let is_notable = !changes.is_empty() || scene.0.len() != self.latest.0.len();
        let surfaces = scene.0.iter().map(|surface| self.pack(surface)).collect();
        self.frames.push(Arc::new(Frame { time, changes, surfaces, unpacked: self.unpacked.clone() }));
        self.latest = scene;
        self.since_input += 1;
        if self.since_input > MAX_FRAMES_BETWEEN_INPUTS {
            self.drop_the_least_telling();
        }
        is_notable
    }

    pub fn note_input(&mut self) {
        self.since_input = 0;
    }

    fn pack(&self, surface: &Surface) -> Packed {
        let earlier = self.latest.get(surface.id()).filter(|old| old.image.bounds() == surface.image.bounds());
        let packed = self
            .frames
            .last()
            .and_then(|frame| frame.surfaces.iter().find(|packed| packed.member.window.id == surface.id()));
        let length = (surface.image.width() as usize * 3 * BAND_ROWS).max(1);
        let band = |(index, bytes): (usize, &[u8])| match earlier.zip(packed) {
            Some((old, packed)) if old.image.bytes()[index * length..].starts_with(bytes) => {
                packed.bands[index].clone()
            }
            _ => lz4_flex::compress_prepend_size(bytes).into(),
        };
        let bands = surface.image.bytes().chunks(length).enumerate().map(band).collect();
        Packed { member: surface.member.clone(), size: surface.image.bounds(), fingerprint: surface.fingerprint, bands }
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
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.surfaces.iter().map(|packed| &packed.member)
    }

    pub fn has(&self, window: WindowId) -> bool {
        self.members().any(|member| member.window.id == window)
    }

    pub fn surface(&self, window: WindowId) -> Option<Surface> {
        self.surfaces.iter().find(|packed| packed.member.window.id == window).map(|own| self.unpacked.surface(own))
    }

    pub fn scene(&self) -> Scene {
        Scene(self.surfaces.iter().map(|packed| self.unpacked.surface(packed)).collect())
    }
}

impl Unpacked {
    fn surface(&self, packed: &Packed) -> Surface {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().position(|(fingerprint, _)| *fingerprint == packed.fingerprint);
        let image = known.and_then(|index| kept.remove(index)).map_or_else(|| Arc::new(packed.unpack()), |own| own.1);
        kept.push_front((packed.fingerprint, image.clone()));
        while kept.len() > MOST_UNPACKED
            || kept.iter().map(|own| own.1.bytes().len()).sum::<usize>() > MOST_UNPACKED_BYTES
        {
            kept.pop_back();
        }
        Surface { member: packed.member.clone(), image, fingerprint: packed.fingerprint }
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
