//! Windows, capture, input, listening and the overlay's layers, behind traits that hide the platform.

mod accessibility;
mod api;
#[cfg(atspi)]
mod atspi;
mod backend;
mod background;
mod clipboard;
mod clock;
mod errors;
mod exercise_form;
pub mod host;
mod overlay;
mod private;
mod screen;
mod timing;
#[cfg(windows)]
mod win32;
#[cfg(x11)]
mod x11;

pub use accessibility::{Accessibility, Request, Tree};
pub use api::{
    CancelCheck, Capture, Desktop, Event, Feed, Input, InputLock, Listener, Pace, UserEvent, Viewer, Window,
    WindowRole, Windows,
};
pub use backend::{Capabilities, diagnose, display_name, notify, open};
pub use background::{Background, BackgroundDesktop, InputEvent, PostCapabilities};
pub use clock::Clock;
pub use exercise_form::ExerciseForm;
pub use lea_core::{Abilities, Element, NodeId, WindowId};
pub use overlay::{Layer, Monitor, OverlayBackend, OverlayEvent, OverlayEventHandler};
pub use private::{DeskIdentity, PrivateAddress, PrivateDisplay, PrivateOptions};
pub use screen::Screen;

use lea_core::{Advice, Message, Result, msg};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Whether one part of the desktop works, for `lea doctor`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// `backend`, `display`, `window_manager`, `capture`, `input`, `recording` or `accessibility`.
    pub part: &'static str,
    pub ok: bool,
    pub detail: Message,
    pub fix: Option<Advice>,
}

impl Diagnostic {
    pub fn of(part: &'static str, result: Result<Message>) -> Self {
        match result {
            Ok(detail) => Self { part, ok: true, detail, fix: None },
            Err(error) => Self { part, ok: false, detail: error.cause, fix: Some(error.next) },
        }
    }
}

/// The desktop of an X display, such as `:1`, whatever the session's is.
#[cfg(x11)]
pub fn open_display(name: &str) -> Result<Box<dyn Desktop>> {
    backend::Backend::open(&x11::X11Backend, name)
}

/// Tries each part of an X display.
#[cfg(x11)]
pub fn diagnose_display(name: &str) -> Vec<Diagnostic> {
    backend::Backend::diagnose(&x11::X11Backend, name)
}

/// `LEA_ACCESSIBILITY=off` leaves only the pixels, for a program whose tree misleads.
fn wants_trees() -> bool {
    std::env::var("LEA_ACCESSIBILITY").as_deref() != Ok("off")
}

/// The diagnostic that says so, if they are.
fn trees_turned_off() -> Option<Diagnostic> {
    let detail = msg!(
        "LEA_ACCESSIBILITY is off: windows are read from their pixels.",
        "LEA_ACCESSIBILITY est à off : les fenêtres sont lues d'après leurs pixels."
    );
    (!wants_trees()).then(|| Diagnostic::of("accessibility", Ok(detail)))
}

/// Nothing guarded here is left half changed by a panic, and keys must still be given back after one.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
