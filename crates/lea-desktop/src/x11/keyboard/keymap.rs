//! The server's keymap, and the symbol that a key gives in a state.

use crate::x11::connection::XConnection;
use crate::x11::error::XResult;
use kbvm::{Keysym, syms};
use std::collections::BTreeMap;
use x11rb::protocol::xkb::{self, ConnectionExt, DeviceSpec, KeySymMap, KeyType, MapPart};
use x11rb::protocol::xproto::Keycode;

pub const SHIFT: u8 = 1;
pub const CAPS_LOCK: u8 = 2;
pub const CONTROL: u8 = 4;

/// The protocol fixes the places of these key types.
const TWO_LEVEL: u8 = 1;
const ALPHABETIC: u8 = 2;
/// The server knows the case of symbols below this one only.
const END_OF_CASED_SYMBOLS: u32 = 0x800;

/// The modifiers in force, and which of the keymap's layouts is active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub modifiers: u8,
    pub group: u8,
}

#[derive(Clone)]
pub struct Keymap {
    types: Vec<KeyType>,
    keys: BTreeMap<Keycode, KeySymMap>,
    modifier_of: BTreeMap<Keycode, u8>,
}

pub struct Lookup {
    pub symbol: Keysym,
    /// Caps Lock is on and took no part in choosing the symbol, so the application turns it into a capital.
    pub capitalised: bool,
}

pub fn use_xkb(conn: &XConnection) -> XResult<()> {
    conn.require(xkb::X11_EXTENSION_NAME)?;
    conn.xkb_use_extension(1, 0)?.reply()?;
    Ok(())
}

impl State {
    /// From the `state` field of an event.
    pub fn of_event(state: u16) -> Self {
        Self { modifiers: state as u8, group: (state >> 13 & 3) as u8 }
    }

    pub fn with(self, modifiers: u8) -> Self {
        Self { modifiers: self.modifiers | modifiers, ..self }
    }

    /// Keeps only the locks that do not change what a click means.
    pub fn neutral_for_clicks(self, keymap: &Keymap) -> Self {
        self.without(!(CAPS_LOCK | keymap.modifier_for(syms::Num_Lock)))
    }

    pub fn without(self, modifiers: u8) -> Self {
        Self { modifiers: self.modifiers & !modifiers, ..self }
    }
}

impl Keymap {
    pub fn fetch(conn: &XConnection, device: DeviceSpec) -> XResult<Self> {
        let (parts, none) = (MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP, MapPart::default());
        let reply =
            conn.xkb_get_map(device, parts, none, 0, 0, 0, 0, 0, 0, 0, 0, 0u16.into(), 0, 0, 0, 0, 0, 0)?.reply()?;
        let modifiers = reply.map.modmap_rtrn.unwrap_or_default();
        Ok(Self {
            types: reply.map.types_rtrn.unwrap_or_default(),
            keys: (reply.first_key_sym..=Keycode::MAX).zip(reply.map.syms_rtrn.unwrap_or_default()).collect(),
            modifier_of: modifiers.iter().map(|key| (key.keycode, u16::from(key.mods) as u8)).collect(),
        })
    }

    pub fn keycodes(&self) -> impl DoubleEndedIterator<Item = Keycode> {
        self.keys.keys().copied()
    }

    pub fn groups(&self) -> u8 {
        self.keys.values().map(group_count).max().unwrap_or(1)
    }

    pub fn lookup(&self, keycode: Keycode, state: State) -> Option<Lookup> {
        let key = self.keys.get(&keycode)?;
        let group = group_of(key, state.group)?;
        let kind = self.types.get(usize::from(*key.kt_index.get(group)?))?;
        let relevant = u16::from(kind.mods_mask) as u8;
        let entry = (kind.map.iter())
            .position(|entry| entry.active && u16::from(entry.mods_mask) as u8 == state.modifiers & relevant);
        let level = entry.map_or(0, |entry| usize::from(kind.map[entry].level));
        let preserved = entry.and_then(|entry| kind.preserve.get(entry)).map_or(0, |kept| u16::from(kept.mask) as u8);
        let symbol = Keysym(*key.syms.get(group * usize::from(key.width) + level)?);
        let capitalised = state.without(relevant & !preserved).modifiers & CAPS_LOCK != 0;
        (symbol != syms::NoSymbol).then_some(Lookup { symbol, capitalised })
    }

    pub fn symbol(&self, keycode: Keycode, state: State) -> Option<Keysym> {
        self.lookup(keycode, state).map(|found| found.symbol)
    }

    pub fn modifier_of(&self, keycode: Keycode) -> u8 {
        self.modifier_of.get(&keycode).copied().unwrap_or(0)
    }

    /// The modifier bit that stands for a symbol such as `Alt_L`; 0 when there is none.
    pub fn modifier_for(&self, symbol: Keysym) -> u8 {
        let has_symbol = |keycode| self.keys.get(keycode).is_some_and(|key| key.syms.contains(&symbol.0));
        self.modifier_of.iter().find(|(keycode, _)| has_symbol(*keycode)).map_or(0, |(_, modifier)| *modifier)
    }

    pub fn caps_lock_key(&self) -> Option<Keycode> {
        self.keycodes().find(|key| self.symbol(*key, State::default()) == Some(syms::Caps_Lock))
    }

    pub fn is_unused(&self, keycode: Keycode) -> bool {
        self.modifier_of(keycode) == 0
            && self.keys.get(&keycode).is_some_and(|key| key.syms.iter().all(|symbol| *symbol == 0))
    }

    /// Does to this copy what the server does when a client gives a key a plain and a shifted symbol.
    pub fn rebind(&mut self, keycode: Keycode, symbols: [Keysym; 2]) {
        let [plain, shifted] = match symbols {
            [only, syms::NoSymbol] if only.0 < END_OF_CASED_SYMBOLS => [only.to_lowercase(), only.to_uppercase()],
            [only, syms::NoSymbol] => [only, only],
            both => both,
        };
        let is_letter = plain != shifted && plain.to_uppercase() == shifted;
        let kt_index = [if is_letter { ALPHABETIC } else { TWO_LEVEL }; 4];
        self.keys.insert(keycode, KeySymMap { kt_index, group_info: 1, width: 2, syms: vec![plain.0, shifted.0] });
    }
}

fn group_count(key: &KeySymMap) -> u8 {
    key.group_info & 0x0f
}

/// A key with fewer groups than the keymap says which one stands in for the others.
fn group_of(key: &KeySymMap, wanted: u8) -> Option<usize> {
    const CLAMP: u8 = 0x40;
    const REDIRECT: u8 = 0x80;
    let group = match group_count(key) {
        0 => return None,
        count if wanted < count => wanted,
        count if key.group_info & CLAMP != 0 => count - 1,
        count if key.group_info & REDIRECT != 0 => Some(key.group_info >> 4 & 3).filter(|to| *to < count).unwrap_or(0),
        count => wanted % count,
    };
    Some(group.into())
}
