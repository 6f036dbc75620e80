//! Taking a few keys. At each press of one, the server freezes the keyboard until it is told to drop the key or to
//! pass it on. Every earlier press has come by then as a raw event, so the choice is never made too soon.

use crate::x11::connection::XConnection;
use crate::x11::error::XResult;
use crate::x11::keyboard::{self, Keymap};
use lea_core::Chord;
use x11rb::CURRENT_TIME;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xkb::{ConnectionExt as _, ID, PerClientFlag};
use x11rb::protocol::xproto::{Allow, ConnectionExt as _, Grab, GrabMode, KeyPressEvent, Keycode, ModMask};

#[derive(Default)]
pub struct KeyFilter {
    /// Each key with the exact modifiers, locks included, under which it gives a chord.
    taken: Vec<(Keycode, u8, Chord)>,
    modifier_keys: Vec<Keycode>,
    /// A taken key has just been pressed. Its grab comes next, unless it had other modifiers or a menu has the keyboard.
    announced: Option<Keycode>,
    /// The key that was reported, while the keyboard is kept to swallow its repeats.
    held: Option<Keycode>,
    reported: Option<Keycode>,
}

impl KeyFilter {
    pub fn take(&mut self, conn: &XConnection, chords: &[Chord]) -> XResult<()> {
        if chords.is_empty() {
            self.free(conn)?;
            return conn.sync();
        }
        conn.require(xinput::X11_EXTENSION_NAME)?;
        conn.use_xinput()?;
        // Otherwise each repeat comes with a made-up release.
        let (device, flag, none) = (ID::USE_CORE_KBD.into(), PerClientFlag::DETECTABLE_AUTO_REPEAT, 0u32.into());
        conn.xkb_per_client_flags(device, flag, flag, none, none, none)?.reply()?;
        let (keymap, group) = (Keymap::fetch(conn, device)?, conn.xkb_get_state(device)?.reply()?.group.into());
        let ways = |chord: &Chord| {
            let chord = *chord;
            keyboard::chord_variants(&keymap, group, chord).into_iter().map(move |(key, held)| (key, held, chord))
        };
        let wanted: Vec<_> = chords.iter().flat_map(ways).collect();

        select_presses(conn, true)?;
        for (key, modifiers, _) in self.taken.iter().filter(|way| !wanted.contains(way)) {
            conn.ungrab_key(*key, conn.root, (*modifiers).into())?;
        }
        for (key, modifiers, _) in &wanted {
            // It is refused if it is another program's shortcut, which applications do not get either.
            conn.grab_key(false, conn.root, (*modifiers).into(), *key, GrabMode::ASYNC, GrabMode::SYNC)?.ignore_error();
        }
        self.modifier_keys = keymap.keycodes().filter(|key| keymap.modifier_of(*key) != 0).collect();
        self.taken = wanted;
        conn.sync()
    }

    /// Returns the chord to report.
    pub fn follow(&mut self, conn: &XConnection, event: &Event, is_own: bool) -> XResult<Option<Chord>> {
        match event {
            Event::KeyPress(press) => return self.filter_press(conn, press),
            // That ends the grab, with nothing frozen.
            Event::KeyRelease(release) if self.held == Some(release.detail) => self.held = None,
            Event::KeyRelease(_) if self.held.is_some() => drop(conn.allow_events(Allow::SYNC_KEYBOARD, CURRENT_TIME)?),
            Event::XinputRawKeyPress(_) | Event::XinputRawKeyRelease(_) if self.announced.is_some() => {
                self.free(conn)?
            }
            _ if is_own => {}
            Event::XinputRawKeyPress(press) => match press.detail as Keycode {
                key if self.modifier_keys.contains(&key) || self.held == Some(key) => {}
                key if self.taken.iter().any(|(taken, ..)| *taken == key) => self.announced = Some(key),
                _ => self.free(conn)?,
            },
            Event::XinputRawButtonPress(_) => self.free(conn)?,
            _ => {}
        }
        Ok(None)
    }

    /// A press that was not announced is Léa's own, or repeats a key that was down before it was taken.
    fn filter_press(&mut self, conn: &XConnection, press: &KeyPressEvent) -> XResult<Option<Chord>> {
        let (key, modifiers) = (press.detail, u16::from(press.state) as u8);
        let way = self.taken.iter().find(|way| (way.0, way.1) == (key, modifiers));
        let chord = self.announced.take().filter(|announced| *announced == key).and(way).map(|way| way.2);
        if chord.is_some() {
            self.free(conn)?;
            (self.held, self.reported) = (Some(key), Some(key));
        }
        // Passing a key on ends the grab. A modifier need not be: the keys that follow carry it.
        self.held = self.held.filter(|held| *held == key || self.modifier_keys.contains(&key));
        let fate = if self.held.is_some() { Allow::SYNC_KEYBOARD } else { Allow::REPLAY_KEYBOARD };
        conn.allow_events(fate, CURRENT_TIME)?;
        Ok(chord)
    }

    fn free(&mut self, conn: &XConnection) -> XResult<()> {
        self.announced = None;
        if !std::mem::take(&mut self.taken).is_empty() {
            conn.ungrab_key(Grab::ANY, conn.root, ModMask::ANY)?;
            select_presses(conn, false)?;
        }
        Ok(())
    }

    pub fn is_released(&self, conn: &XConnection) -> XResult<bool> {
        let Some(reported) = self.reported else { return Ok(true) };
        let bits = conn.query_keymap()?.reply()?.keys;
        let is_down = |key: &Keycode| bits[usize::from(key / 8)] >> (key % 8) & 1 != 0;
        Ok(!self.modifier_keys.iter().chain([&reported]).any(is_down))
    }
}

fn select_presses(conn: &XConnection, is_wanted: bool) -> XResult<()> {
    let raw = XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE | XIEventMask::RAW_BUTTON_PRESS;
    let mask = vec![if is_wanted { raw } else { 0u32.into() }];
    conn.xinput_xi_select_events(
        conn.root,
        &[xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask }],
    )?;
    Ok(())
}
