//! Windows, capture, input, listening and the overlay's panes, behind traits that hide the platform.

mod accessibility;
mod api;
#[cfg(unix)]
mod atspi;
mod background;
mod clock;
mod glass;
pub mod host;
mod refusal;
mod timing;
#[cfg(windows)]
mod win32;
#[cfg(unix)]
mod x11;

pub use accessibility::{Accessibility, Request, Tree};
pub use api::{
    Capture, Desktop, Event, GoOn, Input, InputLock, Listener, Pace, SECURE_DESKTOP, UserEvent, Window, WindowRole,
    Windows,
};
pub use background::{Background, BackgroundDesktop, InputEvent, PostCapabilities};
pub use clock::Clock;
pub use glass::{Layer, Monitor, OverlayBackend, OverlayEvent, Replies};
pub use lea_core::{Abilities, Element, NodeId, WindowId};

use lea_core::{Message, Result};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Whether one part of the desktop works, for `lea doctor`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// `display`, `window_manager`, `capture`, `input`, `recording` or `accessibility`.
    pub part: &'static str,
    pub ok: bool,
    pub detail: Message,
    pub fix: Option<Message>,
}

impl Finding {
    pub fn of(part: &'static str, result: Result<Message>) -> Self {
        match result {
            Ok(detail) => Self { part, ok: true, detail, fix: None },
            Err(error) => Self { part, ok: false, detail: error.cause, fix: Some(error.next) },
        }
    }
}

/// The desktop of this session.
pub fn open() -> Result<Box<dyn Desktop>> {
    #[cfg(unix)]
    return open_display(&x11::display_name(variable)?);
    #[cfg(windows)]
    return Ok(Box::new(win32::Win32::open()?));
}

/// The desktop of an X display, such as `:1`.
#[cfg(unix)]
pub fn open_display(name: &str) -> Result<Box<dyn Desktop>> {
    Ok(Box::new(x11::X11::open(name)?))
}

/// Tries each part of this session's desktop, sending no input. Without a display, that is the only finding.
pub fn diagnose() -> Vec<Finding> {
    #[cfg(unix)]
    return x11::diagnose(x11::display_name(variable));
    #[cfg(windows)]
    return win32::diagnose();
}

/// The same for an X display, such as `:1`.
#[cfg(unix)]
pub fn diagnose_display(name: &str) -> Vec<Finding> {
    x11::diagnose(Ok(name.to_owned()))
}

#[cfg(unix)]
fn variable(name: &'static str) -> Option<String> {
    std::env::var(name).ok()
}

/// `LEA_ACCESSIBILITY=off` leaves only the pixels, for a program whose tree misleads.
fn wants_trees() -> bool {
    std::env::var("LEA_ACCESSIBILITY").as_deref() != Ok("off")
}

/// Nothing guarded here is left half changed by a panic, and keys must still be given back after one.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
