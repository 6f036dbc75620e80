//! Text and shortcuts.

use super::Injector;
use super::batch::Batch;
use crate::x11::connection::Xid;
use crate::x11::error::{self, XResult};
use crate::x11::keyboard::{self, KeyRequest, State, Stroke};
use crate::x11::locked;
use lea_core::Chord;
use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

/// `injector` is free while `should_continue` runs, which may use the desktop.
pub fn type_text(
    injector: &Mutex<Injector>,
    text: &str,
    pace: Duration,
    should_continue: &mut dyn FnMut() -> bool,
) -> XResult<usize> {
    let wanted = locked(injector).check_typable(text)?;
    let characters: Vec<char> = text.chars().collect();
    for index in 0..wanted.len() {
        if characters[..=index].ends_with(&['\r', '\n']) {
            continue;
        }
        if index > 0 {
            sleep(pace);
        }
        if !send_keys_if(injector, &wanted[index..], should_continue)? {
            return Ok(index);
        }
    }
    Ok(wanted.len())
}

pub fn press_if(injector: &Mutex<Injector>, chord: Chord, should_continue: &mut dyn FnMut() -> bool) -> XResult<bool> {
    send_keys_if(injector, &[KeyRequest::chord(chord)?], should_continue)
}

/// Getting ready can take a while, so `should_continue` has the last word. It may also explain a refusal: the stop key.
/// It is asked again if the keyboard has moved since, as to a dialog whose button the key would press.
fn send_keys_if(
    injector: &Mutex<Injector>,
    coming: &[KeyRequest],
    should_continue: &mut dyn FnMut() -> bool,
) -> XResult<bool> {
    loop {
        let ready = locked(injector).prepare(coming);
        let focus = locked(injector).focus()?;
        if !should_continue() {
            return Ok(false);
        }
        ready?;
        if locked(injector).send_keys(coming, Some(focus))? {
            return Ok(true);
        }
    }
}

impl Injector {
    pub fn check_typable(&self, text: &str) -> XResult<Vec<KeyRequest>> {
        let wanted = text.chars().map(KeyRequest::character).collect::<XResult<Vec<_>>>()?;
        let keymap = self.keymap()?;
        if self.spare_keys(&keymap)?.is_empty() {
            let mut seen = HashSet::new();
            for (character, wanted) in text.chars().zip(&wanted).filter(|(character, _)| seen.insert(*character)) {
                keyboard::plan(&keymap, State::default(), *wanted).ok_or_else(|| error::no_key_for(character))?;
            }
        }
        Ok(wanted)
    }

    pub fn press(&mut self, chord: Chord) -> XResult<()> {
        self.send_keys(&[KeyRequest::chord(chord)?], None).map(drop)
    }

    /// Frees the keyboard and finds or binds a key for the first of `coming`. Returns the locks that are on too.
    fn prepare(&mut self, coming: &[KeyRequest]) -> XResult<(State, Stroke)> {
        let (mut locks, mut keymap) = (self.free_keyboard()?, self.keymap()?);
        if let Some(stroke) = keyboard::plan(&keymap, locks, coming[0]) {
            return Ok((locks, stroke));
        }
        self.bind_spare_keys(&keymap, coming)?;
        (locks, keymap) = (self.free_keyboard()?, self.keymap()?);
        Ok((locks, keyboard::plan(&keymap, locks, coming[0]).ok_or_else(|| error::no_key_for(coming[0]))?))
    }

    fn send_keys(&mut self, coming: &[KeyRequest], focus: Option<Xid>) -> XResult<bool> {
        let (locks, stroke) = self.prepare(coming)?;
        self.note_use(stroke.key)?;
        self.send_to(
            focus,
            Batch::default()
                .with_locks(locks, stroke.locks, |batch| batch.with_keys(&stroke.held, |batch| batch.tap(stroke.key))),
        )
    }
}
