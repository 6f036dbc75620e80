//! Text and shortcuts: as Unicode, or for a viewer as the paced keys of its layout.

use super::{InjectedInput, Injector};
use crate::win32::keyboard::{Stroke, is_caps_lock_on};
use crate::win32::windows::Handle;
use crate::{errors, locked};
use lea_core::{Chord, Code, Error, Key, Result, msg};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

/// The Notepad of Windows 11 garbles text that comes faster.
const LEAST_PACE: Duration = Duration::from_millis(5);

pub fn check_typable(text: &str) -> Result<()> {
    let control = text.chars().find(|sign| sign.is_control() && !['\t', '\n', '\r'].contains(sign));
    control.map_or(Ok(()), |sign| Err(errors::control_character(sign)))
}

/// `injector` is free while `should_continue` runs, which may use the desktop.
pub fn type_text(
    injector: &Mutex<Injector>,
    text: &str,
    pace: Duration,
    is_remote: bool,
    should_continue: &mut dyn FnMut() -> bool,
) -> Result<usize> {
    check_typable(text)?;
    let mut previous = None;
    for (index, character) in text.chars().enumerate() {
        match previous.replace(character) {
            Some('\r') if character == '\n' => continue,
            Some(_) => sleep(pace.max(LEAST_PACE)),
            None => {}
        }
        if !may_send(injector, should_continue)? {
            return Ok(index);
        }
        locked(injector).type_character(character, is_remote)?;
    }
    Ok(text.chars().count())
}

pub fn press_if(
    injector: &Mutex<Injector>,
    chord: Chord,
    is_remote: bool,
    should_continue: &mut dyn FnMut() -> bool,
) -> Result<bool> {
    if may_send(injector, should_continue)? {
        locked(injector).press(chord, is_remote).map(|()| true)
    } else {
        Ok(false)
    }
}

/// Getting ready can take a while, so `should_continue` has the last word. It may also explain a refusal: the stop key.
fn may_send(injector: &Mutex<Injector>, should_continue: &mut dyn FnMut() -> bool) -> Result<bool> {
    let ready = locked(injector).free_keyboard();
    if should_continue() { ready.map(|()| true) } else { Ok(false) }
}

impl Injector {
    pub fn press(&mut self, chord: Chord, is_remote: bool) -> Result<()> {
        let stroke = self.layouts.of(Handle::foreground()).plan_chord(chord).ok_or_else(|| no_key_for(chord))?;
        self.free_keyboard()?;
        self.send_strokes(&[stroke], is_remote)
    }

    fn type_character(&mut self, character: char, is_remote: bool) -> Result<()> {
        let keys = match character {
            '\n' | '\r' => return self.press(Chord::plain(Key::Enter), is_remote),
            '\t' => return self.press(Chord::plain(Key::Tab), is_remote),
            _ if is_remote => self.layouts.of(Handle::foreground()).plan_character(character, is_caps_lock_on()),
            _ => None,
        };
        // Some viewers pass on a character that has no key, and reading back shows whether this one did.
        let Some(strokes) = keys else {
            let units = character.encode_utf16(&mut [0; 2]).to_vec();
            return self.send(
                &units
                    .iter()
                    .flat_map(|unit| [true, false].map(|is_press| InjectedInput::unit(*unit, is_press)))
                    .collect::<Vec<_>>(),
            );
        };
        self.send_strokes(&strokes, true)
    }

    fn send_strokes(&self, strokes: &[Stroke], is_remote: bool) -> Result<()> {
        let moves = strokes.iter().flat_map(|Stroke { held, key }| {
            let presses = held.iter().chain([key]).map(|key| (*key, true));
            presses.chain([key].into_iter().chain(held.iter().rev()).map(|key| (*key, false)))
        });
        self.send_keys(moves.map(|(key, is_press)| (InjectedInput::key(key, is_press), is_press)), is_remote)
    }
}

fn no_key_for(chord: Chord) -> Error {
    Error::bad_input(
        Code::Untypable,
        msg!(
            "The window's keyboard layout has no key for `{chord}`.",
            "La disposition du clavier de la fenêtre n'a pas de touche pour `{chord}`."
        ),
        msg!(
            "Choose the layout that the task was taught with.",
            "Choisissez la disposition avec laquelle la tâche a été apprise."
        ),
    )
}
