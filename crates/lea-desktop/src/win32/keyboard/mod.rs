//! Keys and layouts, for typing and for listening.

mod decode;
mod layout;
mod plan;
#[cfg(test)]
mod tests;

pub use decode::{Decoder, Held, chord_of};
pub use layout::{Layout, Layouts};
pub use plan::{Stroke, alt_code};

use lea_core::{Key, Modifiers};
use windows::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, GetKeyState, VIRTUAL_KEY, VK_APPS, VK_BACK, VK_CAPITAL, VK_DELETE, VK_DOWN, VK_END, VK_ESCAPE,
    VK_HOME, VK_INSERT, VK_LCONTROL, VK_LEFT, VK_LMENU, VK_LSHIFT, VK_LWIN, VK_NEXT, VK_NUMLOCK, VK_PAUSE, VK_PRIOR,
    VK_RCONTROL, VK_RETURN, VK_RIGHT, VK_RMENU, VK_RSHIFT, VK_RWIN, VK_SPACE, VK_TAB, VK_UP,
};

/// A scan code from 0xe000 is that of an extended key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PhysicalKey {
    pub code: VIRTUAL_KEY,
    pub scan: u16,
}

const fn key(code: VIRTUAL_KEY, scan: u16) -> PhysicalKey {
    PhysicalKey { code, scan }
}

const CTRL: PhysicalKey = key(VK_LCONTROL, 0x1d);
const ALT: PhysicalKey = key(VK_LMENU, 0x38);
const SHIFT: PhysicalKey = key(VK_LSHIFT, 0x2a);
const LOGO: PhysicalKey = key(VK_LWIN, 0xe05b);
/// Windows adds Ctrl to it by itself.
pub const ALT_GR: PhysicalKey = key(VK_RMENU, 0xe038);
pub const MODIFIER_KEYS: [PhysicalKey; 8] =
    [CTRL, ALT, SHIFT, LOGO, ALT_GR, key(VK_RCONTROL, 0xe01d), key(VK_RSHIFT, 0x36), key(VK_RWIN, 0xe05c)];

/// Sent as not extended, Home or Delete would be the keypad's, and Num Lock would undo their Shift.
const NAMED: [(Key, PhysicalKey); 17] = [
    (Key::Enter, key(VK_RETURN, 0x1c)),
    (Key::Tab, key(VK_TAB, 0x0f)),
    (Key::Space, key(VK_SPACE, 0x39)),
    (Key::Escape, key(VK_ESCAPE, 0x01)),
    (Key::Backspace, key(VK_BACK, 0x0e)),
    (Key::Delete, key(VK_DELETE, 0xe053)),
    (Key::Insert, key(VK_INSERT, 0xe052)),
    (Key::Home, key(VK_HOME, 0xe047)),
    (Key::End, key(VK_END, 0xe04f)),
    (Key::PageUp, key(VK_PRIOR, 0xe049)),
    (Key::PageDown, key(VK_NEXT, 0xe051)),
    (Key::Left, key(VK_LEFT, 0xe04b)),
    (Key::Right, key(VK_RIGHT, 0xe04d)),
    (Key::Up, key(VK_UP, 0xe048)),
    (Key::Down, key(VK_DOWN, 0xe050)),
    (Key::Menu, key(VK_APPS, 0xe05d)),
    // Its scan code has three bytes, which `SendInput` cannot carry.
    (Key::Pause, key(VK_PAUSE, 0)),
];
const FUNCTION_KEYS: u16 = 24;

impl PhysicalKey {
    pub fn is_extended(self) -> bool {
        self.scan >= 0xe000
    }
}

pub fn modifier_keys(Modifiers { ctrl, alt, shift, logo }: Modifiers) -> Vec<PhysicalKey> {
    [(ctrl, CTRL), (alt, ALT), (shift, SHIFT), (logo, LOGO)]
        .into_iter()
        .filter_map(|(is_held, key)| is_held.then_some(key))
        .collect()
}

pub fn is_down(code: VIRTUAL_KEY) -> bool {
    // SAFETY: it takes plain values.
    unsafe { GetAsyncKeyState(code.0.into()) < 0 }
}

pub fn is_caps_lock_on() -> bool {
    // SAFETY: it takes plain values.
    unsafe { GetKeyState(VK_CAPITAL.0.into()) & 1 != 0 }
}

pub fn is_num_lock_on() -> bool {
    // SAFETY: it takes plain values.
    unsafe { GetKeyState(VK_NUMLOCK.0.into()) & 1 != 0 }
}
