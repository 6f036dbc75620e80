//! The pieces that pages are made of. Text is escaped as it enters a template.

pub mod advice;
pub mod charts;
mod format;
mod icons;
mod layout;
pub mod modes;
pub mod parts;
pub mod pictures;

pub use icons::{Icon, icon};
pub use layout::{Page, Section, bare, opening, standalone};

/// A header, and the rows under it.
pub type Table = (Vec<String>, Vec<Vec<String>>);
pub type Counts = std::collections::BTreeMap<lea_core::RowStatus, u64>;

pub const STYLE: &str = concat!(
    include_str!("../../assets/base.css"),
    include_str!("../../assets/controls.css"),
    include_str!("../../assets/pages.css"),
);
pub const SCRIPT: &str = include_str!("../../assets/console.js");
pub const ICON: &str = include_str!("../../assets/lea.svg");
