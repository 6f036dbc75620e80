//! Converts only the bands of a picture that were not in the last ones.

use super::pixels::Format;
use lea_core::Band;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use twox_hash::XxHash3_64;

/// A window, its dialog and its menu are captured in turn.
const PICTURES_KEPT: u64 = 3;

#[derive(Default)]
pub struct Bands {
    /// By the hash of the server's bytes, with the number of the last picture that had it.
    known: HashMap<u64, (Band, u64)>,
    picture: u64,
    seeds: RandomState,
}

impl Bands {
    pub fn next_picture(&mut self) {
        self.picture += 1;
        self.known.retain(|_, (_, last)| *last + PICTURES_KEPT >= self.picture);
    }

    pub fn convert(&mut self, format: &Format, rows: &[u8], width: u16) -> Band {
        let key = XxHash3_64::oneshot(rows) ^ self.seeds.hash_one((format, width));
        let (band, last) = self.known.entry(key).or_insert_with(|| (format.convert(rows, width), 0));
        *last = self.picture;
        band.clone()
    }
}
