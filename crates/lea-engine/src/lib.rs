//! Compiles demonstrations into tasks and replays them, on any platform and for any front end.

pub mod agent;
mod compile;
mod demonstration;
mod driver;
mod perception;
mod prepared;
mod record;
mod replay;
mod watch;

pub use compile::{Compiled, Mended, Splice};
pub use driver::error::usable;
pub use driver::table::{Copied, TableWriter};
pub use driver::{InputPolicy, Recall, Services, StopSignal};
pub use lea_formula::check as check_formula;
pub use perception::dialogs::classify;
pub use perception::model_fallback::{ContinueCheck, Drawing, FallbackQuery, Models, Proposal, ProposalSource};
pub use prepared::binding::{Binding, ValueSource};
pub use prepared::task::PreparedTask;
pub use prepared::values::Values;
pub use prepared::windows::{NamedWindow, find_window, find_windows_of, windows_among};
pub use record::{Demonstration, Recorder};
pub use replay::{
    ExtractRequest, Observer, Outline, Resume, Run, RunMode, Runner, Stop, TaskUpdates, Trial, extract, undo,
};
pub use watch::{Input, Preview, Watcher};
