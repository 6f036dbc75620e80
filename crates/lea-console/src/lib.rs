//! The console: pages on loopback, behind a token, over the vault. It reaches the desktop only through [`Desktop`].

mod desktop;
mod edits;
mod figures;
mod job;
mod job_log;
mod pages;
mod state;
mod view;
mod watcher;
mod web;

pub use desktop::{Controls, Counts, Desktop, Lesson, News, OpenWindow, Order, Plan, Question, Source, Table, Tell};
pub use web::Console;
