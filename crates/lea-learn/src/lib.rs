//! Finds the routines in a stream of events that has no start or end marked, follows them, and judges their modes.

mod career;
mod cut;
mod group;
mod log;
mod mining;
mod span;
mod stream;
#[cfg(test)]
mod tests;

pub use career::{Career, concordance, confidence};
pub use log::Log;
pub use mining::{Routine, mine};
