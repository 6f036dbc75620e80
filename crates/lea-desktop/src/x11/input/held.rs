//! Keys and buttons that someone else holds down, which would change the meaning of Léa's input.

use super::Injector;
use super::batch::Batch;
use super::keycode_remap::NEUTRAL_KEY;
use crate::errors;
use crate::x11::error::XResult;
use crate::x11::keyboard::State;
use crate::x11::wait;
use std::time::Duration;
use x11rb::protocol::xkb::{ConnectionExt as _, ID};
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode};

const ALL_BUTTONS: u16 = 0x1f00;

impl Injector {
    pub(super) fn keys_down(&self) -> XResult<Vec<Keycode>> {
        let bits = self.conn.query_keymap()?.reply()?.keys;
        Ok((0..=Keycode::MAX).filter(|key| bits[usize::from(key / 8)] >> (key % 8) & 1 != 0).collect())
    }

    /// Leaves no key down, and returns the locks that are on. Refuses if someone goes on typing.
    pub(super) fn free_keyboard(&mut self) -> XResult<State> {
        let held = self.keys_down()?;
        if !held.is_empty() {
            self.wait_or_release(&held)?;
        }
        let keyboard = ID::USE_CORE_KBD.into();
        let state = self.conn.xkb_get_state(keyboard)?.reply()?;
        if u16::from(state.base_mods) != 0 || state.base_group != 0 {
            return Err(errors::input_held().into());
        }
        if u16::from(state.latched_mods) != 0 {
            // Sticky keys would apply to the next key.
            let none = 0u8.into();
            self.conn.xkb_latch_lock_state(keyboard, none, none, false, 0.into(), state.latched_mods, false, 0)?;
        }
        Ok(State { modifiers: u16::from(state.locked_mods) as u8, group: state.locked_group.into() })
    }

    /// Released keys are not pressed again: the person may let go meanwhile, and they would stay down for ever.
    fn wait_or_release(&mut self, held: &[Keycode]) -> XResult<()> {
        let keymap = self.keymap()?;
        let mut down = Vec::new();
        let let_go = wait::until(crate::timing::PERSON_TIMEOUT, || {
            if self.should_continue.as_ref().is_some_and(|should_continue| !should_continue()) {
                return Err(errors::input_held().into());
            }
            down = self.keys_down()?;
            let is_typing = down.iter().any(|key| !held.contains(key) && keymap.modifier_of(*key) == 0);
            if is_typing { Err(errors::input_held().into()) } else { Ok(down.is_empty()) }
        })?;
        if let_go {
            return Ok(());
        }
        let mut batch = Batch::default();
        // Alt or Super released with no key in between would open a menu.
        if keymap.is_unused(NEUTRAL_KEY) {
            batch.tap(NEUTRAL_KEY);
        }
        for key in down {
            batch.release(key);
        }
        self.send(&batch)
    }

    /// False if a button is still down after `timeout`.
    pub(super) fn wait_for_buttons(&self, timeout: Duration) -> XResult<bool> {
        wait::until(
            timeout,
            || Ok(u16::from(self.conn.query_pointer(self.conn.root)?.reply()?.mask) & ALL_BUTTONS == 0),
        )
    }
}
