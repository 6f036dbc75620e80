//! Text and shortcuts.

use super::Injector;
use super::batch::Batch;
use crate::x11::connection::Xid;
use crate::x11::error::{self, XResult};
use crate::x11::keyboard::{self, KeyRequest, Keymap, State, Stroke};
use crate::x11::locked;
use crate::x11::windows::tree;
use crate::{Viewer, errors};
use lea_core::Chord;
use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;
use x11rb::protocol::xkb::{ConnectionExt as _, ID};
use x11rb::protocol::xproto::AtomEnum;

/// Within one character, for a viewer.
const BETWEEN_STROKES_MS: u32 = 8;

/// `injector` is free while `should_continue` runs, which may use the desktop.
pub fn type_text(
    injector: &Mutex<Injector>,
    text: &str,
    pace: Duration,
    should_continue: &mut dyn FnMut() -> bool,
) -> XResult<usize> {
    let viewer = locked(injector).viewer()?;
    let wanted = locked(injector).check_typable(text, viewer)?;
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
    /// What has the keyboard, if that is a viewer.
    fn viewer(&self) -> XResult<Option<Viewer>> {
        let Some(window) = tree::focused(&self.conn)? else { return Ok(None) };
        Ok(self.conn.property(window, AtomEnum::WM_CLASS)?.strings()?.get(1).and_then(|program| Viewer::of(program)))
    }

    pub fn check_typable(&self, text: &str, through: Option<Viewer>) -> XResult<Vec<KeyRequest>> {
        let wanted = text.chars().map(KeyRequest::character).collect::<XResult<Vec<_>>>()?;
        let keymap = self.keymap()?;
        if through == Some(Viewer::Keys) {
            let group = self.conn.xkb_get_state(ID::USE_CORE_KBD.into())?.reply()?.locked_group.into();
            let is_missing = |wanted: &&KeyRequest| {
                keyboard::plan_by_hand(&keymap, State { modifiers: 0, group }, **wanted).is_none()
            };
            if let Some(missing) = wanted.iter().find(is_missing) {
                return Err(errors::no_remote_key(missing).into());
            }
        } else if self.spare_keys(&keymap)?.is_empty() {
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

    /// Frees the keyboard, and finds or binds the keys for the first of `coming`.
    fn prepare(&mut self, coming: &[KeyRequest]) -> XResult<Batch> {
        let (mut locks, mut keymap) = (self.free_keyboard()?, self.keymap()?);
        if let Some(viewer) = self.viewer()? {
            match keyboard::plan_by_hand(&keymap, locks, coming[0])
                .and_then(|strokes| by_hand(&keymap, locks, &strokes))
            {
                Some(batch) => return Ok(batch),
                None if viewer == Viewer::Keys => return Err(errors::no_remote_key(coming[0]).into()),
                None => {}
            }
        }
        if keyboard::plan(&keymap, locks, coming[0]).is_none() {
            self.bind_spare_keys(&keymap, coming)?;
            (locks, keymap) = (self.free_keyboard()?, self.keymap()?);
        }
        let stroke = keyboard::plan(&keymap, locks, coming[0]).ok_or_else(|| error::no_key_for(coming[0]))?;
        self.note_use(stroke.key)?;
        let mut batch = Batch::default();
        batch.with_locks(locks, stroke.locks, |batch| batch.with_keys(&stroke.held, |batch| batch.tap(stroke.key)));
        Ok(batch)
    }

    fn send_keys(&mut self, coming: &[KeyRequest], focus: Option<Xid>) -> XResult<bool> {
        let batch = self.prepare(coming)?;
        self.send_to(focus, &batch)
    }
}

/// A viewer learns of Caps Lock only from its key. `None` if that is needed, and the layout has none.
fn by_hand(keymap: &Keymap, locks: State, strokes: &[Stroke]) -> Option<Batch> {
    let mut batch = Batch::default();
    let toggle = if strokes[0].locks == locks { None } else { Some(keymap.caps_lock_key()?) };
    toggle.map(|key| batch.tap(key).pause(BETWEEN_STROKES_MS));
    for stroke in strokes {
        batch.with_keys(&stroke.held, |batch| batch.tap(stroke.key)).pause(BETWEEN_STROKES_MS);
    }
    toggle.map(|key| batch.tap(key));
    Some(batch)
}
