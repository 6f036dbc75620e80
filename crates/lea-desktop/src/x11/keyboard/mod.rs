//! From characters to keys and back. Apart from fetching the keymap, nothing here talks to the server.

mod compose;
mod decode;
mod keymap;
mod names;
mod plan;
#[cfg(test)]
mod tests;
mod ways;

pub use compose::Composer;
pub use decode::{decode, modifiers};
pub use keymap::{Keymap, State, use_xkb};
pub use plan::{Stroke, Wanted, modifier_keys, plan};
pub use ways::ways_to_press;
