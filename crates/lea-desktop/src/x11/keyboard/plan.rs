//! Choosing the keys that give a character or a shortcut.

use super::keymap::{CAPS_LOCK, Keymap, SHIFT, State};
use super::names;
use crate::errors;
use crate::x11::error::{self, XResult};
use kbvm::{Keysym, syms};
use lea_core::{Chord, Key, Modifiers};
use std::fmt;
use x11rb::protocol::xproto::Keycode;

/// Keys past this one are missing from some keyboards, and remote desktops may not pass them on.
const END_OF_MAIN_BLOCK: Keycode = 65;
const BESIDE_LEFT_SHIFT: Keycode = 94;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Character(char),
    Symbol(Keysym),
}

/// One character or shortcut to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyRequest {
    pub goal: Goal,
    held: Modifiers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stroke {
    /// The locks and the group to be in while the keys are pressed.
    pub locks: State,
    /// Modifier keys, in the order to press them.
    pub held: Vec<Keycode>,
    pub key: Keycode,
}

impl KeyRequest {
    pub fn character(character: char) -> XResult<Self> {
        let goal = match character {
            '\n' | '\r' => Goal::Symbol(syms::Return),
            '\t' => Goal::Symbol(syms::Tab),
            _ if character.is_control() => return Err(errors::control_character(character).into()),
            _ => Goal::Character(character),
        };
        Ok(Self { goal, held: Modifiers::NONE })
    }

    pub(super) fn plain(goal: Goal) -> Self {
        Self { goal, held: Modifiers::NONE }
    }

    /// `None` for a shortcut, and for a key that gives no text.
    pub(super) fn typed_character(self) -> Option<char> {
        if let (Goal::Character(character), true) = (self.goal, self.held.is_empty()) { Some(character) } else { None }
    }

    pub fn chord(chord: Chord) -> XResult<Self> {
        let goal = match chord.key {
            Key::Character(character) => Self::character(character)?.goal,
            key => Goal::Symbol(names::symbol_of_key(key).ok_or_else(|| error::no_key_for(chord))?),
        };
        Ok(Self { goal, held: chord.modifiers })
    }
}

impl Goal {
    /// The plain and shifted symbols for a spare key. A lone capital would be taken for its small letter.
    pub fn binding(self) -> [Keysym; 2] {
        match self {
            Goal::Character(character) => {
                [character.to_ascii_lowercase(), character.to_ascii_uppercase()].map(names::symbol_of_character)
            }
            Goal::Symbol(symbol) => [symbol; 2],
        }
    }

    fn is_met_by(self, keymap: &Keymap, key: Keycode, state: State) -> bool {
        keymap.lookup(key, state).is_some_and(|found| match self {
            Goal::Symbol(symbol) => found.symbol == symbol,
            // Toolkits disagree on what they capitalise, so that is never relied on. Keypad keys vary with the locale.
            Goal::Character(character) => {
                found.symbol.char() == Some(character)
                    && !found.symbol.is_keypad()
                    && !(found.capitalised && character.to_uppercase().ne([character]))
            }
        })
    }
}

pub(super) fn is_on_every_keyboard(key: Keycode) -> bool {
    key <= END_OF_MAIN_BLOCK || key == BESIDE_LEFT_SHIFT
}

/// The plainest way to send `wanted` while `locks` are on; `None` when the keymap has no key for it.
pub fn plan(keymap: &Keymap, locks: State, wanted: KeyRequest) -> Option<Stroke> {
    let plain = locks.neutral_for_clicks(keymap).without(CAPS_LOCK);
    // Some toolkits take Ctrl+S under Caps Lock for another shortcut.
    let preferred = if wanted.held.is_empty() { locks.neutral_for_clicks(keymap) } else { plain };
    let groups = [locks.group].into_iter().chain((0..keymap.groups()).filter(|group| *group != locks.group));
    groups
        .flat_map(|group| [State { group, ..preferred }, State { group, ..plain }])
        .find_map(|locks| plan_under(keymap, locks, wanted))
}

pub(super) fn plan_under(keymap: &Keymap, locks: State, wanted: KeyRequest) -> Option<Stroke> {
    // Searched from the end, since the real AltGr key comes after a virtual one.
    let alt_gr = keymap.keycodes().rfind(|key| keymap.symbol(*key, locks) == Some(syms::ISO_Level3_Shift));
    let third_level = alt_gr.map_or(0, |_| keymap.modifier_for(syms::ISO_Level3_Shift));
    let (key, level) = ([0, SHIFT, third_level, third_level | SHIFT].into_iter())
        .flat_map(|level| keymap.keycodes().map(move |key| (key, level)))
        .filter(|(key, level)| wanted.goal.is_met_by(keymap, *key, locks.with(*level)) && keymap.modifier_of(*key) == 0)
        .min_by_key(|(key, _)| (*key > END_OF_MAIN_BLOCK, !is_on_every_keyboard(*key)))?;
    // AltGr goes down first: on some layouts Shift then AltGr is Compose.
    let mut held = Vec::from_iter(alt_gr.filter(|_| level & third_level != 0));
    let shift = wanted.held.shift || level & SHIFT != 0;
    held.extend(modifier_keys(keymap, locks.group, Modifiers { shift, ..wanted.held })?);
    Some(Stroke { locks, held, key })
}

/// `None` when the keymap lacks one of them.
pub fn modifier_keys(keymap: &Keymap, group: u8, held: Modifiers) -> Option<Vec<Keycode>> {
    let choices = [
        (held.ctrl, [syms::Control_L, syms::Control_R]),
        (held.alt, [syms::Alt_L, syms::Alt_R]),
        (held.logo, [syms::Super_L, syms::Super_R]),
        (held.shift, [syms::Shift_L, syms::Shift_R]),
    ];
    let key_for =
        |symbol| keymap.keycodes().find(|key| keymap.symbol(*key, State { modifiers: 0, group }) == Some(symbol));
    choices
        .into_iter()
        .filter(|(needed, _)| *needed)
        .map(|(_, symbols)| symbols.into_iter().find_map(key_for))
        .collect()
}

impl fmt::Display for KeyRequest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = match self.goal {
            Goal::Character(character) => Key::Character(character),
            Goal::Symbol(symbol) => names::key_of_symbol(symbol).ok_or(fmt::Error)?,
        };
        Chord { modifiers: self.held, key }.fmt(out)
    }
}
