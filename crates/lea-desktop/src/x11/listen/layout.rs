//! The keymap as it was at each point of the stream.

use crate::x11::connection::XConnection;
use crate::x11::error::XResult;
use crate::x11::keyboard::{self, Keymap};
use kbvm::{Keysym, syms};
use std::collections::HashMap;
use x11rb::protocol::xkb::ID;
use x11rb::protocol::xproto::Keycode;

pub struct Layout {
    conn: XConnection,
    keymap: Keymap,
    is_stale: bool,
    /// Keys that clients have borrowed. These win over a fetched keymap, which comes from later on.
    rebound: HashMap<Keycode, [Keysym; 2]>,
}

impl Layout {
    pub fn fetch(conn: XConnection) -> XResult<Self> {
        keyboard::use_xkb(&conn)?;
        let keymap = Keymap::fetch(&conn, ID::USE_CORE_KBD.into())?;
        Ok(Self { conn, keymap, is_stale: false, rebound: HashMap::new() })
    }

    pub fn keymap(&mut self) -> XResult<&Keymap> {
        if self.is_stale {
            self.keymap = Keymap::fetch(&self.conn, ID::USE_CORE_KBD.into())?;
            self.conn.discard_events()?;
            self.rebound.iter().for_each(|(key, symbols)| self.keymap.rebind(*key, *symbols));
            self.is_stale = false;
        }
        Ok(&self.keymap)
    }

    pub fn changed(&mut self) {
        self.is_stale = true;
    }

    pub fn replaced(&mut self) {
        self.rebound.clear();
        self.changed();
    }

    pub fn rebind(&mut self, key: Keycode, symbols: &[Keysym]) {
        let pair = [0, 1].map(|level| symbols.get(level).copied().unwrap_or(syms::NoSymbol));
        let is_simple = symbols.iter().all(|symbol| *symbol == syms::NoSymbol || pair.contains(symbol));
        if is_simple && pair != [syms::NoSymbol; 2] {
            self.rebound.insert(key, pair);
            self.keymap.rebind(key, pair);
        } else {
            // The key is given back, or has more levels, as set by xmodmap: the server knows best what it gives.
            self.rebound.remove(&key);
            self.changed();
        }
    }
}
