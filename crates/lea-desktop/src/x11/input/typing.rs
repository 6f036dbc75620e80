//! Text and shortcuts.

use super::Hands;
use super::batch::Batch;
use crate::x11::failure::{self, Outcome};
use crate::x11::keyboard::{self, State, Stroke, Wanted};
use crate::x11::link::Xid;
use crate::x11::locked;
use lea_core::Chord;
use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

/// `hands` is free while `go_on` runs, which may use the desktop.
pub fn type_text(hands: &Mutex<Hands>, text: &str, pace: Duration, go_on: &mut dyn FnMut() -> bool) -> Outcome<usize> {
    let wanted = locked(hands).check_typable(text)?;
    let characters: Vec<char> = text.chars().collect();
    for index in 0..wanted.len() {
        if characters[..=index].ends_with(&['\r', '\n']) {
            continue;
        }
        if index > 0 {
            sleep(pace);
        }
        if !strike_if(hands, &wanted[index..], go_on)? {
            return Ok(index);
        }
    }
    Ok(wanted.len())
}

pub fn press_if(hands: &Mutex<Hands>, chord: Chord, go_on: &mut dyn FnMut() -> bool) -> Outcome<bool> {
    strike_if(hands, &[Wanted::chord(chord)?], go_on)
}

/// Getting ready can take a while, so `go_on` has the last word. It may also explain a refusal: the stop key.
/// It is asked again if the keyboard has moved since, as to a dialog whose button the key would press.
fn strike_if(hands: &Mutex<Hands>, coming: &[Wanted], go_on: &mut dyn FnMut() -> bool) -> Outcome<bool> {
    loop {
        let ready = locked(hands).prepare(coming);
        let focus = locked(hands).focus()?;
        if !go_on() {
            return Ok(false);
        }
        ready?;
        if locked(hands).strike(coming, Some(focus))? {
            return Ok(true);
        }
    }
}

impl Hands {
    pub fn check_typable(&self, text: &str) -> Outcome<Vec<Wanted>> {
        let wanted = text.chars().map(Wanted::character).collect::<Outcome<Vec<_>>>()?;
        let keymap = self.keymap()?;
        if self.spare_keys(&keymap)?.is_empty() {
            let mut seen = HashSet::new();
            for (character, wanted) in text.chars().zip(&wanted).filter(|(character, _)| seen.insert(*character)) {
                keyboard::plan(&keymap, State::default(), *wanted).ok_or_else(|| failure::no_key_for(character))?;
            }
        }
        Ok(wanted)
    }

    pub fn press(&mut self, chord: Chord) -> Outcome<()> {
        self.strike(&[Wanted::chord(chord)?], None).map(drop)
    }

    /// Frees the keyboard and finds or binds a key for the first of `coming`. Returns the locks that are on too.
    fn prepare(&mut self, coming: &[Wanted]) -> Outcome<(State, Stroke)> {
        let (mut locks, mut keymap) = (self.free_keyboard()?, self.keymap()?);
        if let Some(stroke) = keyboard::plan(&keymap, locks, coming[0]) {
            return Ok((locks, stroke));
        }
        self.bind_spare_keys(&keymap, coming)?;
        (locks, keymap) = (self.free_keyboard()?, self.keymap()?);
        Ok((locks, keyboard::plan(&keymap, locks, coming[0]).ok_or_else(|| failure::no_key_for(coming[0]))?))
    }

    fn strike(&mut self, coming: &[Wanted], focus: Option<Xid>) -> Outcome<bool> {
        let (locks, stroke) = self.prepare(coming)?;
        self.note_use(stroke.key)?;
        self.send_to(
            focus,
            Batch::default()
                .with_locks(locks, stroke.locks, |batch| batch.with_keys(&stroke.held, |batch| batch.tap(stroke.key))),
        )
    }
}
