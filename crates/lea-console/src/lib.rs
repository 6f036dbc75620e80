//! The console: pages on loopback, behind a token, over the vault. It runs, records and watches through `lea-app`.

mod figures;
mod frontend;
mod job;
mod job_log;
mod pages;
mod scheduler;
mod state;
mod view;
mod watcher;
mod web;

pub use state::Host;
pub use web::Console;
