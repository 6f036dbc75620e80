//! Compiles demonstrations into tasks and replays them, on any platform and for any front end.

pub mod agent;
mod changes;
mod compile;
mod dialogs;
mod elements;
mod field;
mod hazard;
mod record;
mod replay;
mod scene;
mod sight;
mod trees;
mod values;
mod windows;

pub use compile::Lesson;
pub use dialogs::classify;
pub use record::Recorder;
pub use replay::{Brake, Observer, Recall, Run, Setup, Stop, Warden, run, undo, usable};
pub use values::Values;
pub use windows::{NamedWindow, find_window};
