//! Changes to a task that keep its references whole.

mod mentions;
mod references;
mod steps;

pub use references::{callers, rename_parameter, rename_task};
pub use steps::{remove_step, step_mut, swap_steps};
