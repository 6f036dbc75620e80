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
mod resume;
mod run;
mod runner;
mod subtask;
mod taught_dialogs;
mod trial;
mod undo;
mod undo_log;
mod worklist;

pub use extracting::{ExtractRequest, extract};
pub use observer::Observer;
pub use resume::Resume;
pub use run::{Run, Stop, TaskUpdates};
pub use runner::{Mode as RunMode, Runner};
pub use trial::{Outline, Trial};
pub use undo::undo;
