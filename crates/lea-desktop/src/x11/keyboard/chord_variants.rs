//! Every way in which a person may press a chord.

use super::keymap::{CAPS_LOCK, CONTROL, Keymap, SHIFT, State};
use super::names::{key_of_symbol, printable};
use kbvm::syms;
use lea_core::{Chord, Key, Modifiers};
use x11rb::protocol::xproto::Keycode;

/// Each key with its modifiers and locks. A letter that the active layout lacks is looked for in the others.
pub fn chord_variants(keymap: &Keymap, group: u8, chord: Chord) -> Vec<(Keycode, u8)> {
    let groups = [group].into_iter().chain(0..keymap.groups());
    groups.map(|group| variants_in(keymap, group, chord)).find(|ways| !ways.is_empty()).unwrap_or_default()
}

fn variants_in(keymap: &Keymap, group: u8, chord: Chord) -> Vec<(Keycode, u8)> {
    let Modifiers { ctrl, alt, shift, logo } = chord.modifiers;
    let [alt_bit, logo_bit, num_lock] =
        [syms::Alt_L, syms::Super_L, syms::Num_Lock].map(|key| keymap.modifier_for(key));
    let held = [(ctrl, CONTROL), (alt, alt_bit), (shift, SHIFT), (logo, logo_bit)];
    let held = held.into_iter().filter(|(is_held, _)| *is_held).fold(0, |all, (_, bit)| all | bit);
    let is_digit = matches!(chord.key, Key::Character('0'..='9'));
    let mut ways = Vec::new();
    for key in keymap.keycodes() {
        let symbol = |modifiers| keymap.symbol(key, State { modifiers, group });
        let gives_it = |modifiers| {
            let character = |symbol| printable(symbol).map(Key::Character);
            symbol(modifiers).and_then(|symbol| key_of_symbol(symbol).or_else(|| character(symbol))) == Some(chord.key)
        };
        // The digits of AZERTY's top row count with Shift and without.
        let is_shifted_digit = is_digit && gives_it(SHIFT) && symbol(0).is_some_and(|symbol| !symbol.is_keypad());
        for locks in [0, CAPS_LOCK, num_lock, CAPS_LOCK | num_lock] {
            ways.extend((is_shifted_digit || gives_it(locks & num_lock)).then_some((key, held | locks)));
            ways.extend(is_shifted_digit.then_some((key, held | locks | SHIFT)));
        }
    }
    ways
}
