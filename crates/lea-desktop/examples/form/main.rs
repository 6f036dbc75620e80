//! An order form made of the controls of Win32, for the tests on Windows: `form FOLDER TITLE [TWIST]`.
//! FOLDER receives `layout.json`, `saved.jsonl`, and in `presses.log` each key and button that arrives.
//! `commands.log` gets each `WM_COMMAND`, as the control's name and the code of the notification.
//!
//! With the twist `notice`, Express brings up a message. `full` adds a menu bar and more controls, and `drawn` adds two
//! that only MSAA tells of. `quirks.rs` has the twists that imitate real Windows.
#![allow(unsafe_code, reason = "the system's interface is in C")]

#[cfg(windows)]
mod drawn;
#[cfg(windows)]
mod full;
#[cfg(windows)]
mod quirks;
#[cfg(windows)]
mod window;

fn main() {
    #[cfg(windows)]
    window::run();
}
