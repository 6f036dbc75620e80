//! Text and shortcuts, as the keys of the layout where it has them, and otherwise as Unicode.

use super::{InjectedInput, Injector};
use crate::win32::keyboard::{ALT_GR, Stroke, alt_code, is_caps_lock_on, is_num_lock_on};
use crate::win32::windows::{Handle, wait_input_idle};
use crate::{Viewer, errors, locked};
use lea_core::{Chord, Code, Error, Key, Result, msg};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

const LEAST_PACE: Duration = Duration::from_millis(5);

const BETWEEN_QUESTIONS: Duration = Duration::from_millis(20);
const LONGEST_BACKLOG: Duration = Duration::from_secs(2);
/// Chinese, Japanese and Korean, where an input method would take the keys.
const COMPOSED_LANGUAGES: [u16; 3] = [0x04, 0x11, 0x12];

/// `injector` is free while `should_continue` runs, which may use the desktop.
pub fn type_text(
    injector: &Mutex<Injector>,
    text: &str,
    pace: Duration,
    viewer: Option<Viewer>,
    should_continue: &mut dyn FnMut() -> bool,
) -> Result<usize> {
    locked(injector).check_typable(text, viewer)?;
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
        locked(injector).type_character(character, viewer)?;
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

    pub fn check_typable(&mut self, text: &str, through: Option<Viewer>) -> Result<()> {
        let layout = self.layouts.of(Handle::foreground());
        let has_keys =
            |sign| layout.plan_character(sign, is_caps_lock_on()).is_some() || alt_code(sign, true).is_some();
        text.chars().filter(|sign| !['\t', '\n', '\r'].contains(sign)).try_for_each(|sign| match sign {
            _ if sign.is_control() => Err(errors::control_character(sign)),
            _ if through == Some(Viewer::Keys) && !has_keys(sign) => Err(errors::no_remote_key(sign)),
            _ => Ok(()),
        })
    }

    fn type_character(&mut self, character: char, viewer: Option<Viewer>) -> Result<()> {
        let (window, caps_lock) = (Handle::foreground(), is_caps_lock_on());
        let layout = self.layouts.of(window);
        let keys = match character {
            '\n' | '\r' => return self.press(Chord::plain(Key::Enter), viewer.is_some()),
            '\t' => return self.press(Chord::plain(Key::Tab), viewer.is_some()),
            _ => layout.plan_character(character, caps_lock),
        };
        // A console does not tell its layout, and many programs take AltGr for a shortcut.
        let is_plain = |strokes: &[Stroke]| {
            matches!(strokes, [only] if !only.held.contains(&ALT_GR))
                && !caps_lock
                && !COMPOSED_LANGUAGES.contains(&(layout.language & 0x3ff))
                && window.is_some_and(|window| window.class() != "ConsoleWindowClass")
        };
        match keys {
            Some(strokes) if viewer.is_some() || is_plain(&strokes) => self.send_strokes(&strokes, viewer.is_some()),
            None if viewer == Some(Viewer::Keys) => {
                let moves = alt_code(character, is_num_lock_on()).ok_or_else(|| errors::no_remote_key(character))?;
                self.send_keys(
                    moves.into_iter().map(|(key, is_press)| (InjectedInput::key(key, is_press), is_press)),
                    true,
                )
            }
            _ => self.send_packet(character, window),
        }
    }

    /// Returns once the program has read it. Unicode characters that wait in a queue can all turn into the last one, and
    /// Windows 11's Notepad lets them wait after each space. Keys are safe from that.
    fn send_packet(&mut self, character: char, window: Option<Handle>) -> Result<()> {
        let units = character.encode_utf16(&mut [0; 2]).to_vec();
        self.send(
            &units
                .iter()
                .flat_map(|unit| [true, false].map(|is_press| InjectedInput::unit(*unit, is_press)))
                .collect::<Vec<_>>(),
        )?;
        // After it, since the caller checks the focus just before each character.
        let (start, mut quick_answers) = (Instant::now(), 0);
        // A question overtakes the keys that wait, so only a program that answers at once, twice, has read them.
        while quick_answers < 2 && start.elapsed() < LONGEST_BACKLOG {
            sleep(BETWEEN_QUESTIONS);
            let asked = Instant::now();
            window.into_iter().for_each(wait_input_idle);
            quick_answers = if asked.elapsed() < BETWEEN_QUESTIONS { quick_answers + 1 } else { 0 };
        }
        Ok(())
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
