//! The task interpreter: it turns steps into the driver's commands, and keeps what a run learns.

mod commands;
mod conditions;
mod correction;
mod extracting;
mod flow;
mod interpreter;
mod launch;
mod left_values;
mod leftovers;
mod line_places;
mod location_cache;
mod model_fallback;
mod observer;
mod prepare;
mod reading;
mod recovery;
mod reporting;
mod run;
mod runner;
mod subtask;
mod taught_dialogs;
mod undo;
mod undo_log;
mod worklist;

pub use extracting::{ExtractRequest, extract};
pub use observer::Observer;
pub use run::{Run, Stop, TaskUpdates};
pub use runner::Runner;
pub use undo::undo;
