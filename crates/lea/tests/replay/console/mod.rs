//! `lea console`, in real Chromium and by keyboard alone.

mod browser;
mod editing;
mod fleet;
mod guards;
mod running;
pub mod server;
mod transfer;
mod triggers;
mod watching;

const INVOICE: &str = include_str!("../../../../lea-core/tests/task-v1.toml");
/// The browser fails any page that holds an element of this class.
const MARKUP: &str = "<b class=\"x\">'&amp;</b>";

fn import(desk: &crate::desk::Desk, toml: &str) {
    std::fs::write(desk.display.home().join("task.toml"), toml).unwrap();
    desk.output(&["import", "task.toml"]);
}
