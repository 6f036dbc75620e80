//! Finds the routines in a stream of events that has no start or end marked, follows them, and judges their modes.

mod autonomy;
mod correction;
mod event_log;
mod lines;
mod merge;
mod mining;
mod observation_log;
mod predictor;
mod progress;
mod signature;
mod stream;
mod suggestion;
mod synthesis;
#[cfg(test)]
mod tests;

pub use autonomy::{AutonomyPolicy, concordance, confidence};
pub use correction::apply_correction;
pub use event_log::EventLog;
pub use merge::{Merge, merge, signatures_of};
pub use mining::{Routine, mine};
pub use observation_log::{Discovery, ObservationLog};
pub use predictor::{Completion, Outcome, Predictor, note_misreading};
pub use progress::KnownRoutine;
pub use suggestion::{Screen, Suggestion, TargetState};
