//! Which keys of a layout give a character or a shortcut.

use super::layout::{KeyOutput, Layout, Level};
use super::{ALT, ALT_GR, FUNCTION_KEYS, NAMED, PhysicalKey, SHIFT, modifier_keys};
use lea_core::{Chord, Key, Modifiers};
use windows::Win32::UI::Input::KeyboardAndMouse::{VIRTUAL_KEY, VK_DIVIDE, VK_F1, VK_NUMLOCK, VK_NUMPAD0};

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub held: Vec<PhysicalKey>,
    pub key: PhysicalKey,
}

impl Layout {
    /// One stroke, or a dead key and another.
    pub fn plan_character(&self, character: char, caps_lock: bool) -> Option<Vec<Stroke>> {
        let stroke = |(key, level, _): &(PhysicalKey, Level, KeyOutput)| {
            let held = [(level.alt_gr, ALT_GR), (level.shift, SHIFT)].into_iter().filter(|(is_held, _)| *is_held);
            Stroke { held: held.map(|(_, key)| key).collect(), key: *key }
        };
        if let Some(own) = self.usable(caps_lock).find(|(.., sign)| *sign == KeyOutput::Plain(character)) {
            return Some(vec![stroke(own)]);
        }
        self.usable(caps_lock).find_map(|dead| {
            let KeyOutput::Dead(accent) = dead.2 else { return None };
            let completes =
                |sign: KeyOutput| matches!(sign, KeyOutput::Plain(next) if self.accented(accent, next) == Some(character));
            Some(vec![stroke(dead), stroke(self.usable(caps_lock).find(|(.., sign)| completes(*sign))?)])
        })
    }

    pub fn plan_chord(&self, Chord { modifiers, key }: Chord) -> Option<Stroke> {
        let by_code = |code: u16| Some((PhysicalKey { code: VIRTUAL_KEY(code), scan: *self.scans.get(&code)? }, false));
        let (key, needs_shift) = match key {
            Key::Function(number) => {
                by_code(VK_F1.0 + u16::from(number).checked_sub(1).filter(|index| *index < FUNCTION_KEYS)?)?
            }
            // Shortcuts go by these codes in every layout, be it AZERTY or Cyrillic.
            Key::Character(sign) if sign.is_ascii_alphanumeric() => by_code(sign.to_ascii_uppercase() as u16)?,
            Key::Character(sign) => {
                let gives = |(_, level, own): &&(_, Level, KeyOutput)| {
                    !level.alt_gr && [KeyOutput::Plain(sign), KeyOutput::Dead(sign)].contains(own)
                };
                self.usable(false).find(gives).map(|(key, level, _)| (*key, level.shift))?
            }
            named => (NAMED.iter().find(|(own, _)| *own == named)?.1, false),
        };
        Some(Stroke { held: modifier_keys(Modifiers { shift: modifiers.shift || needs_shift, ..modifiers }), key })
    }

    /// The keypad depends on Num Lock at the far end.
    fn usable(&self, caps_lock: bool) -> impl Iterator<Item = &(PhysicalKey, Level, KeyOutput)> {
        self.signs.iter().filter(move |(key, level, _)| {
            level.caps_lock == caps_lock && key.scan != 0 && !(VK_NUMPAD0.0..=VK_DIVIDE.0).contains(&key.code.0)
        })
    }
}

/// Alt and four digits of the keypad, by which a French typist gives Windows an É: each key, and whether it goes down.
/// `None` outside Windows-1252.
pub fn alt_code(character: char, is_num_lock_on: bool) -> Option<Vec<(PhysicalKey, bool)>> {
    const KEYPAD: [u16; 10] = [0x52, 0x4f, 0x50, 0x51, 0x4b, 0x4c, 0x4d, 0x47, 0x48, 0x49];
    let text = character.to_string();
    let (bytes, _, false) = encoding_rs::WINDOWS_1252.encode(&text) else { return None };
    let tap = |code, scan| [true, false].map(|is_press| (PhysicalKey { code: VIRTUAL_KEY(code), scan }, is_press));
    let digits = [0, bytes[0] / 100, bytes[0] / 10 % 10, bytes[0] % 10];
    let digits = digits.into_iter().flat_map(|digit| tap(VK_NUMPAD0.0 + u16::from(digit), KEYPAD[usize::from(digit)]));
    // Without Num Lock they would be arrows.
    let toggle = || tap(VK_NUMLOCK.0, 0x45).into_iter().filter(|_| !is_num_lock_on);
    Some(toggle().chain([(ALT, true)]).chain(digits).chain([(ALT, false)]).chain(toggle()).collect())
}
