//! Lending unused keycodes to characters that the layout lacks.
//!
//! Applications look a key up when they get round to it, in the keymap of that moment. So a binding stays
//! as long as it can, and changes only once they have read their keys. Bindings are listed on the root window,
//! where the next Léa finds those of one that was killed.

use super::Injector;
use crate::x11::connection::Xid;
use crate::x11::error::XResult;
use crate::x11::keyboard::{self, KeyRequest, Keymap, State};
use crate::x11::wait;
use crate::x11::windows::tree;
use kbvm::Keysym;
use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::thread::sleep;
use std::time::{Duration, Instant};
use x11rb::protocol::xinput;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, KEY_RELEASE_EVENT, Keycode, PropMode};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::ConnectionExt as _;

/// Never bound: xdotool borrows it, and some toolkits take it for no key at all.
pub const NEUTRAL_KEY: Keycode = 8;
/// The time left to an application that cannot say whether it has read its keys.
const NO_PING_GRACE: Duration = Duration::from_millis(700);
/// An input method may look a key up just after its application has.
const SHORT_GRACE: Duration = Duration::from_millis(40);
/// How far to look ahead for characters to bind together, since applications reload the keymap at each change.
pub(super) const LOOK_AHEAD: usize = 200;

#[derive(Default)]
pub struct Borrowed {
    /// When each key that this injector borrowed was last pressed, if it was.
    last_use: BTreeMap<Keycode, Option<Instant>>,
    /// The windows that may not have read those presses yet.
    readers: HashSet<Option<Xid>>,
}

impl Injector {
    /// Unused keys first, then bound ones from the longest idle.
    pub(super) fn spare_keys(&self, keymap: &Keymap) -> XResult<Vec<Keycode>> {
        let mut bound: Vec<Keycode> = self.bindings(keymap)?.into_keys().collect();
        bound.sort_by_key(|key| self.borrowed.last_use.get(key).copied().flatten());
        Ok(keymap.keycodes().filter(|key| *key != NEUTRAL_KEY && keymap.is_unused(*key)).chain(bound).collect())
    }

    /// Binds as many of the missing characters of `coming` as there is room for, the nearest first.
    pub(super) fn bind_spare_keys(&mut self, keymap: &Keymap, coming: &[KeyRequest]) -> XResult<()> {
        let mut spare = self.spare_keys(keymap)?;
        let (mut after, mut changes) = (keymap.clone(), Vec::new());
        for wanted in coming.iter().take(LOOK_AHEAD) {
            match (keyboard::plan(&after, State::default(), *wanted), spare.first()) {
                (_, None) => break,
                (Some(stroke), _) => spare.retain(|key| *key != stroke.key),
                (None, Some(&key)) => {
                    spare.remove(0);
                    after.rebind(key, wanted.goal.binding());
                    changes.push((key, wanted.goal.binding()));
                }
            }
        }
        if changes.iter().any(|(key, _)| !keymap.is_unused(*key)) {
            self.wait_for_readers()?;
        }
        let mut bindings = self.bindings(keymap)?;
        bindings.extend(changes.iter().map(|(key, symbols)| (*key, symbols[0])));
        self.list_bindings(&bindings)?;
        for (key, symbols) in changes {
            self.conn.change_keyboard_mapping(1, key, 2, &symbols.map(|symbol| symbol.0))?;
            self.borrowed.last_use.insert(key, None);
        }
        self.announce_keymap()
    }

    /// Chromium rereads the keymap only when another keyboard is used. Releasing a key that is not down,
    /// on a real keyboard and then on XTEST's, counts as that and sends no key to anyone.
    fn announce_keymap(&self) -> XResult<()> {
        let devices = self.conn.devices()?;
        let Some(own) = devices.iter().find(|device| device.deviceid == self.keyboard) else { return Ok(()) };
        let other = devices.iter().find(|device| {
            (device.type_, device.attachment) == (own.type_, own.attachment) && device.deviceid != own.deviceid
        });
        let Some(other) = other.and_then(|device| i8::try_from(device.deviceid).ok()) else { return Ok(()) };
        let device_key_release =
            self.conn.require(xinput::X11_EXTENSION_NAME)?.first_event + xinput::DEVICE_KEY_RELEASE_EVENT;
        for (kind, device) in [(device_key_release, other as u8), (KEY_RELEASE_EVENT, 0)] {
            self.conn.xtest_fake_input(kind, NEUTRAL_KEY, 0, x11rb::NONE, 0, 0, device)?.ignore_error();
        }
        Ok(())
    }

    /// To be called just before `key` is pressed.
    pub(super) fn note_use(&mut self, key: Keycode) -> XResult<()> {
        if self.borrowed.last_use.contains_key(&key) {
            self.note_reader(key, tree::focused(&self.conn)?);
        }
        Ok(())
    }

    pub(super) fn note_reader(&mut self, key: Keycode, reader: Option<Xid>) {
        if let Some(last_use) = self.borrowed.last_use.get_mut(&key) {
            *last_use = Some(Instant::now());
            self.borrowed.readers.insert(reader);
        }
    }

    /// Takes charge of the keys that a killed Léa left bound.
    pub(super) fn adopt_bound_keys(&mut self) -> XResult<()> {
        for key in self.bindings(&self.keymap()?)?.into_keys() {
            self.borrowed.last_use.entry(key).or_default();
        }
        Ok(())
    }

    pub(super) fn return_borrowed_keys(&mut self) -> XResult<()> {
        if self.borrowed.last_use.is_empty() {
            return Ok(());
        }
        self.wait_for_readers()?;
        let mut bindings = self.bindings(&self.keymap()?)?;
        for key in mem::take(&mut self.borrowed.last_use).into_keys() {
            if bindings.remove(&key).is_some() {
                self.conn.change_keyboard_mapping(1, key, 1, &[x11rb::NO_SYMBOL])?;
            }
        }
        self.list_bindings(&bindings)?;
        self.conn.sync()
    }

    fn wait_for_readers(&mut self) -> XResult<()> {
        let Some(last_use) = self.borrowed.last_use.values().flatten().max().copied() else { return Ok(()) };
        for reader in mem::take(&mut self.borrowed.readers) {
            let caught_up = reader.map_or(Ok(false), |window| wait::until_input_read(&self.conn, window))?;
            sleep(if caught_up { SHORT_GRACE } else { NO_PING_GRACE.saturating_sub(last_use.elapsed()) });
        }
        Ok(())
    }

    /// The listed bindings that still hold: a change of layout wipes them.
    fn bindings(&self, keymap: &Keymap) -> XResult<BTreeMap<Keycode, Keysym>> {
        let listed = self.conn.property(self.conn.root, self.conn.atoms._LEA_SPARE_KEYS)?.numbers()?;
        let pairs = listed.as_chunks().0.iter().map(|[key, symbol]| (*key as Keycode, Keysym(*symbol)));
        Ok(pairs.filter(|(key, symbol)| keymap.symbol(*key, State::default()) == Some(*symbol)).collect())
    }

    fn list_bindings(&self, bindings: &BTreeMap<Keycode, Keysym>) -> XResult<()> {
        let (root, name) = (self.conn.root, self.conn.atoms._LEA_SPARE_KEYS);
        let numbers: Vec<u32> = bindings.iter().flat_map(|(key, symbol)| [u32::from(*key), symbol.0]).collect();
        if numbers.is_empty() {
            self.conn.delete_property(root, name)?;
        } else {
            self.conn.change_property32(PropMode::REPLACE, root, name, AtomEnum::CARDINAL, &numbers)?;
        }
        Ok(())
    }
}
