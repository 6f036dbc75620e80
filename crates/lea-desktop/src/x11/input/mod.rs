//! Sending input: through XTEST, or posted to one window.

mod batch;
mod held;
mod idle;
mod keeper;
mod lock;
mod own;
mod pointer;
mod posted;
mod spare;
mod typing;

pub use idle::idle;
pub use lock::Lock;
pub use own::OwnInput;
pub use typing::{press_if, type_text};

use super::failure::Outcome;
use super::keyboard::{self, Keymap};
use super::link::Link;
use crate::GoOn;
use crate::timing::Press;
use keeper::Keeper;
use posted::Pretence;
use spare::Borrowed;
use std::time::SystemTime;
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{DeviceSpec, ID};
use x11rb::protocol::xtest;

/// Léa's pointer and keyboard. They have their own connection: the server reads nothing else from it during a pause,
/// and listening recognises Léa's input by it.
pub struct Hands {
    link: Link,
    /// Each keyboard may have its own layout, and the one that counts is that of XTEST's.
    keyboard: DeviceSpec,
    keeper: Option<Keeper>,
    borrowed: Borrowed,
    last_press: Option<Press>,
    last_sent: Option<SystemTime>,
    pretence: Pretence,
    pub is_locked: bool,
    pub go_on: Option<GoOn>,
}

impl Hands {
    pub fn new(link: Link) -> Outcome<Self> {
        link.require(xtest::X11_EXTENSION_NAME)?;
        keyboard::use_xkb(&link)?;
        let own = link.devices()?.into_iter().find(|device| device.name == b"Virtual core XTEST keyboard");
        let keyboard = own.map_or(ID::USE_CORE_KBD.into(), |device| device.deviceid);
        Ok(Self {
            link,
            keyboard,
            keeper: None,
            borrowed: Borrowed::default(),
            last_press: None,
            last_sent: None,
            pretence: Pretence::default(),
            is_locked: false,
            go_on: None,
        })
    }

    /// The number by which the server knows this connection.
    pub fn identity(&self) -> u32 {
        self.link.setup().resource_id_base
    }

    /// Fetched for every key, since the person or another program may change it at any time.
    fn keymap(&self) -> Outcome<Keymap> {
        Keymap::fetch(&self.link, self.keyboard)
    }
}

impl Drop for Hands {
    fn drop(&mut self) {
        let _ = self.return_borrowed_keys();
    }
}
