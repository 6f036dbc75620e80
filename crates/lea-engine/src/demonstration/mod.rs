//! What a person did, and what the windows showed meanwhile.

pub mod editing;
mod frames;
mod gestures;
pub mod ime;
pub mod recording;

pub(crate) use frames::{Frame, FrameStore};
pub(crate) use gestures::{Gesture, GestureBuilder, GestureKind, READ_KEY};
