//! What a key press means to the application that receives it.

use super::layout::{KeyOutput, Layout, Level};
use super::{FUNCTION_KEYS, MODIFIER_KEYS, NAMED, is_caps_lock_on, is_down};
use crate::Event;
use lea_core::{Chord, Key, Modifiers};
use windows::Win32::Globalization::{CP_ACP, CP_OEMCP, MULTI_BYTE_TO_WIDE_CHAR_FLAGS, MultiByteToWideChar};
use windows::Win32::UI::Input::KeyboardAndMouse::{VIRTUAL_KEY, VK_CANCEL, VK_F1, VK_LMENU, VK_NUMPAD0};

#[derive(Clone, Copy, Debug, Default)]
pub struct Held {
    pub modifiers: Modifiers,
    pub right_alt: bool,
    pub caps_lock: bool,
}

impl Held {
    /// The system is asked each time, since a release on the lock screen is never heard. `also` adds to its answer
    /// for each of [`MODIFIER_KEYS`].
    pub fn now(also: [bool; MODIFIER_KEYS.len()]) -> Self {
        let [ctrl, alt, shift, logo, right_alt, right_ctrl, right_shift, right_logo] =
            std::array::from_fn(|index| also[index] || is_down(MODIFIER_KEYS[index].code));
        let (ctrl, alt, shift, logo) = (ctrl || right_ctrl, alt || right_alt, shift || right_shift, logo || right_logo);
        Self { modifiers: Modifiers { ctrl, alt, shift, logo }, right_alt, caps_lock: is_caps_lock_on() }
    }
}

#[derive(Default)]
pub struct Decoder {
    accent: Option<char>,
    /// The digits of a code such as Alt+144, by which French keyboards give É.
    alt_code: String,
    high_surrogate: Option<u16>,
}

impl Decoder {
    pub fn press(&mut self, layout: &Layout, code: VIRTUAL_KEY, held: Held) -> Vec<Event> {
        let Modifiers { ctrl, alt, shift, logo } = held.modifiers;
        if MODIFIER_KEYS.iter().any(|key| key.code == code) {
            return vec![Event::Started];
        } else if let Some(digit) = code.0.checked_sub(VK_NUMPAD0.0).filter(|digit| *digit <= 9 && alt && !ctrl) {
            self.alt_code += &digit.to_string();
            return vec![Event::Started];
        }
        self.alt_code.clear();
        let alt_gr = ctrl && alt && (held.right_alt || !shift);
        let gives_text = !logo && (alt_gr || !(ctrl || alt));
        match (
            layout.sign(code, Level { shift, alt_gr, caps_lock: held.caps_lock }).filter(|_| gives_text),
            self.accent,
        ) {
            (Some(KeyOutput::Dead(accent)), None) => {
                self.accent = Some(accent);
                vec![Event::Started]
            }
            (Some(KeyOutput::Plain(sign)), None) => vec![Event::Typed(sign.into())],
            // Windows types both when the accent does not fit.
            (Some(KeyOutput::Plain(sign) | KeyOutput::Dead(sign)), Some(accent)) => {
                self.accent = None;
                vec![Event::Typed(layout.accented(accent, sign).map_or(format!("{accent}{sign}"), String::from))]
            }
            (None, _) => {
                let chord = shortcut(layout, code, held.modifiers);
                let ends_accent = chord
                    .is_some_and(|chord| matches!(chord.key, Key::Enter | Key::Tab | Key::Backspace | Key::Escape));
                let accent = self.accent.take_if(|_| ends_accent).map(|accent| Event::Typed(accent.into()));
                accent.into_iter().chain([chord.map_or(Event::Started, Event::Key)]).collect()
            }
        }
    }

    pub fn release(&mut self, code: VIRTUAL_KEY) -> Option<Event> {
        let digits = (code == VK_LMENU).then(|| std::mem::take(&mut self.alt_code))?;
        let (page, mut unit) = (if digits.starts_with('0') { CP_ACP } else { CP_OEMCP }, [0]);
        let byte = digits.parse::<u32>().ok()? as u8;
        // SAFETY: both buffers carry their lengths.
        unsafe { MultiByteToWideChar(page, MULTI_BYTE_TO_WIDE_CHAR_FLAGS(0), &[byte], Some(&mut unit)) };
        self.unit(unit[0])
    }

    /// Text that a program sends, such as the touch keyboard or a remote desktop's server.
    pub fn unit(&mut self, unit: u16) -> Option<Event> {
        let text = String::from_utf16(&self.high_surrogate.take().into_iter().chain([unit]).collect::<Vec<_>>()).ok();
        self.high_surrogate = Some(unit).filter(|unit| (0xd800..0xdc00).contains(unit));
        match text?.as_str() {
            "\r" | "\n" => Some(Event::Key(Chord::plain(Key::Enter))),
            "\t" => Some(Event::Key(Chord::plain(Key::Tab))),
            text => (!text.contains(char::is_control)).then(|| Event::Typed(text.into())),
        }
    }
}

/// A digit is the same from the keypad, and from AZERTY's top row with Shift or without.
pub fn chord_of(layout: &Layout, code: VIRTUAL_KEY, modifiers: Modifiers) -> Option<Chord> {
    if let Some(digit) = code.0.checked_sub(VK_NUMPAD0.0).and_then(|digit| char::from_digit(digit.into(), 10)) {
        return Some(Chord { modifiers, key: Key::Character(digit) });
    }
    let shifted = layout.sign(code, Level { shift: true, ..Level::default() });
    let shift = modifiers.shift && !matches!(shifted, Some(KeyOutput::Plain('0'..='9')));
    shortcut(layout, code, Modifiers { shift, ..modifiers })
}

fn shortcut(layout: &Layout, code: VIRTUAL_KEY, modifiers: Modifiers) -> Option<Chord> {
    let key = match code.0.checked_sub(VK_F1.0).filter(|index| *index < FUNCTION_KEYS) {
        Some(index) => Key::Function(index as u8 + 1),
        // With Ctrl, Pause becomes Break.
        None if code == VK_CANCEL => Key::Pause,
        None => match (NAMED.iter().find(|(_, key)| key.code == code), char::from(code.0 as u8)) {
            (Some((named, _)), _) => *named,
            (None, sign @ ('0'..='9' | 'A'..='Z')) => Key::Character(sign.to_ascii_lowercase()),
            (None, _) => {
                let (KeyOutput::Plain(sign) | KeyOutput::Dead(sign)) = layout.sign(code, Level::default())?;
                Key::Character(sign)
            }
        },
    };
    Some(Chord { modifiers, key })
}
