//! Compiles demonstrations into tasks and replays them, on any platform and for any front end.

pub mod agent;
mod changes;
mod compile;
mod dialogs;
mod elements;
mod excerpt;
mod field;
mod hazard;
mod intake;
mod lookup;
mod mapping;
mod misplaced;
mod record;
mod replay;
mod resort;
mod scene;
mod script;
mod sight;
mod trees;
mod values;
mod watch;
mod windows;

pub use compile::Lesson;
pub use dialogs::classify;
pub use mapping::{Mapping, Origin};
pub use record::Recorder;
pub use replay::{Brake, Learnt, Observer, Recall, Run, Runner, Setup, Stop, Warden, undo, usable};
pub use resort::{Adviser, Enquiry, GoOn, Look, Models, Proposal};
pub use script::Script;
pub use values::Values;
pub use watch::{Input, Prospect, Watcher};
pub use windows::{NamedWindow, find_window, find_windows_of, windows_among};
