//! Finds the routines in a stream of events that has no start or end marked, follows them, and judges their modes.

mod adoption;
mod amendment;
mod assembly;
mod career;
mod cut;
mod gist;
mod group;
mod guide;
mod log;
mod memoir;
mod mining;
mod offer;
mod pursuit;
mod span;
mod stream;
#[cfg(test)]
mod tests;

pub use adoption::{Adoption, adopt, steps_of};
pub use amendment::amend;
pub use career::{Career, concordance, confidence};
pub use guide::{Finish, Guide, Outcome, note_misreading};
pub use log::Log;
pub use memoir::{Discovery, Memoir};
pub use mining::{Routine, mine};
pub use offer::{Offer, Screen, State};
pub use pursuit::Known;
