//! Sending input: through XTEST, or posted to one window.

mod batch;
mod held;
mod idle;
mod keepalive;
mod keycode_remap;
mod lock;
mod pointer;
mod posted;
mod self_tagging;
mod typing;

pub use idle::idle;
pub use lock::Lock;
pub use self_tagging::OwnInput;
pub use typing::{press_if, type_text};

use super::connection::XConnection;
use super::error::XResult;
use super::keyboard::{self, Keymap};
use crate::CancelCheck;
use crate::timing::Press;
use keepalive::KeepAlive;
use keycode_remap::Borrowed;
use posted::SyntheticFocus;
use std::time::SystemTime;
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{DeviceSpec, ID};
use x11rb::protocol::xtest;

/// Léa's pointer and keyboard. They have their own connection: the server reads nothing else from it during a pause,
/// and listening recognises Léa's input by it.
pub struct Injector {
    conn: XConnection,
    /// Each keyboard may have its own layout, and the one that counts is that of XTEST's.
    keyboard: DeviceSpec,
    keepalive: Option<KeepAlive>,
    borrowed: Borrowed,
    last_press: Option<Press>,
    last_sent: Option<SystemTime>,
    synthetic_focus: SyntheticFocus,
    pub is_locked: bool,
    pub should_continue: Option<CancelCheck>,
}

impl Injector {
    pub fn new(conn: XConnection) -> XResult<Self> {
        conn.require(xtest::X11_EXTENSION_NAME)?;
        keyboard::use_xkb(&conn)?;
        let own = conn.devices()?.into_iter().find(|device| device.name == b"Virtual core XTEST keyboard");
        let keyboard = own.map_or(ID::USE_CORE_KBD.into(), |device| device.deviceid);
        Ok(Self {
            conn,
            keyboard,
            keepalive: None,
            borrowed: Borrowed::default(),
            last_press: None,
            last_sent: None,
            synthetic_focus: SyntheticFocus::default(),
            is_locked: false,
            should_continue: None,
        })
    }

    /// The number by which the server knows this connection.
    pub fn identity(&self) -> u32 {
        self.conn.setup().resource_id_base
    }

    /// Fetched for every key, since the person or another program may change it at any time.
    fn keymap(&self) -> XResult<Keymap> {
        Keymap::fetch(&self.conn, self.keyboard)
    }
}

impl Drop for Injector {
    fn drop(&mut self) {
        let _ = self.return_borrowed_keys();
    }
}
