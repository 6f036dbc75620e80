//! Accessibility trees, which add to the pixels where a program offers one.

pub mod cache;
mod locate;
mod validate;

pub(crate) use locate::locate;
pub(crate) use validate::is_misplaced;
