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

pub use compile::Compiled;
pub use dialogs::classify;
pub use mapping::{Binding, ValueSource};
pub use record::Recorder;
pub use replay::{Brake, Observer, Recall, Run, Runner, Services, Stop, TaskUpdates, Warden, undo, usable};
pub use resort::{FallbackQuery, GoOn, Look, Models, Proposal, ProposalSource};
pub use script::PreparedTask;
pub use values::Values;
pub use watch::{Input, Preview, Watcher};
pub use windows::{NamedWindow, find_window, find_windows_of, windows_among};
