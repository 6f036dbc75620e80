//! From characters to keys and back. Apart from fetching the keymap, nothing here talks to the server.

mod by_hand;
mod chord_variants;
mod compose;
mod decode;
mod keymap;
mod names;
mod plan;
#[cfg(test)]
mod tests;

pub use by_hand::plan_by_hand;
pub use chord_variants::chord_variants;
pub use compose::Composer;
pub use decode::{decode, modifiers};
pub use keymap::{Keymap, State, use_xkb};
pub use plan::{KeyRequest, Stroke, modifier_keys, plan};
