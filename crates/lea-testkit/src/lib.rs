//! A private X display for tests, with its own home folder and fonts. Everything here panics on failure.
#![cfg(target_os = "linux")]

mod display;
mod fonts;
mod manager;
mod panics;
mod wait;

pub use display::Display;
pub use fonts::{font, font_file, fontconfig};
pub use wait::{patience, wait_for, wait_until};
