//! Which windows exist, where they are, and which has the keyboard.

mod activate;
mod list;
mod shadow;
mod title;
pub mod tree;

pub use activate::activate;
pub use list::list;
pub use shadow::without_shadow;
pub use title::Title;
