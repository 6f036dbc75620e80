//! The keys that a typist would press, for a viewer that passes nothing else on: no borrowed key, no other layout.

use super::compose::dead_key_for;
use super::keymap::{CAPS_LOCK, Keymap, State};
use super::plan::{Goal, KeyRequest, Stroke, is_on_every_keyboard, plan_under};

/// The strokes differ from `locks` by Caps Lock alone. `None` when the active layout cannot give `wanted`.
pub fn plan_by_hand(keymap: &Keymap, locks: State, wanted: KeyRequest) -> Option<Vec<Stroke>> {
    let plain = locks.without(CAPS_LOCK);
    let Some(character) = wanted.typed_character() else { return Some(vec![plan_under(keymap, plain, wanted)?]) };
    let stroke =
        |goal| plan_under(keymap, plain, KeyRequest::plain(goal)).filter(|stroke| is_on_every_keyboard(stroke.key));
    if let Some(direct) = stroke(Goal::Character(character)) {
        return Some(vec![direct]);
    }
    let with_dead_key = dead_key_for(character)
        .and_then(|(dead, base)| Some(vec![stroke(Goal::Symbol(dead))?, stroke(Goal::Character(base))?]));
    let with_caps_lock = || {
        let small = character.to_lowercase().next().filter(|small| small.to_uppercase().eq([character]))?;
        let capital = Stroke { locks: plain.with(CAPS_LOCK), ..stroke(Goal::Character(small))? };
        let found = keymap.lookup(capital.key, capital.locks).filter(|_| capital.held.is_empty())?;
        (found.symbol.char() == Some(if found.capitalised { small } else { character })).then(|| vec![capital])
    };
    // Caps Lock comes last: xrdp often leaves it on when FreeRDP turns it off.
    with_dead_key.or_else(with_caps_lock)
}
