//! Input that leaves the process in one write. Every press has its release in the same batch,
//! and pauses are taken by the server, so nothing that happens to Léa can come between the two.

use super::keepalive::KeepAlive;
use super::{Injector, OwnInput};
use crate::errors;
use crate::x11::connection::Xid;
use crate::x11::error::XResult;
use crate::x11::keyboard::State;
use lea_core::Point;
use std::mem;
use std::time::SystemTime;
use x11rb::protocol::xkb::{ConnectionExt as _, ID};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode,
    MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;

#[derive(Default)]
pub struct Batch {
    steps: Vec<Step>,
    next_pause_ms: u32,
}

enum Step {
    Event { kind: u8, detail: u8, at: Point, pause_ms: u32 },
    Locks { from: State, to: State },
}

impl Batch {
    /// Delays the next event.
    pub fn pause(&mut self, milliseconds: u32) -> &mut Self {
        self.next_pause_ms += milliseconds;
        self
    }

    pub fn move_to(&mut self, at: Point) -> &mut Self {
        self.event(MOTION_NOTIFY_EVENT, 0, at)
    }

    pub fn with_button(&mut self, button: u8, meanwhile: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.event(BUTTON_PRESS_EVENT, button, Point::default());
        meanwhile(self).event(BUTTON_RELEASE_EVENT, button, Point::default())
    }

    pub fn with_keys(&mut self, keys: &[Keycode], meanwhile: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        for key in keys {
            self.event(KEY_PRESS_EVENT, *key, Point::default());
        }
        keys.iter().rev().fold(meanwhile(self), |batch, key| batch.release(*key))
    }

    pub fn tap(&mut self, key: Keycode) -> &mut Self {
        self.with_keys(&[key], |batch| batch)
    }

    pub fn release(&mut self, key: Keycode) -> &mut Self {
        self.event(KEY_RELEASE_EVENT, key, Point::default())
    }

    /// Changes the locks and the group, and puts them back.
    pub fn with_locks(
        &mut self,
        usual: State,
        needed: State,
        meanwhile: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        if usual == needed {
            return meanwhile(self);
        }
        self.steps.push(Step::Locks { from: usual, to: needed });
        meanwhile(self).steps.push(Step::Locks { from: needed, to: usual });
        self
    }

    fn event(&mut self, kind: u8, detail: u8, at: Point) -> &mut Self {
        self.steps.push(Step::Event { kind, detail, at, pause_ms: mem::take(&mut self.next_pause_ms) });
        self
    }
}

impl Injector {
    /// Returns once the server has carried the batch out. The connection's buffer holds 400 steps, far above any batch.
    pub(super) fn send(&mut self, batch: &Batch) -> XResult<()> {
        self.send_to(None, batch).map(drop)
    }

    pub(super) fn focus(&self) -> XResult<Xid> {
        Ok(self.conn.get_input_focus()?.reply()?.focus)
    }

    /// False, with nothing sent, if the keyboard has left `focus`.
    pub(super) fn send_to(&mut self, focus: Option<Xid>, batch: &Batch) -> XResult<bool> {
        if self.keepalive.is_none() {
            // Without a shell, input still works; only a kill in the middle of a batch is not covered.
            self.keepalive = KeepAlive::start(&self.conn).ok();
        }
        let conn = &self.conn;
        conn.sync()?;
        if self.should_continue.as_ref().is_some_and(|should_continue| !should_continue()) {
            return Err(errors::input_held().into());
        }
        if focus.is_some() && focus != Some(self.focus()?) {
            return Ok(false);
        }
        OwnInput::announce(conn, true)?;
        for step in &batch.steps {
            match *step {
                Step::Event { kind, detail, at, pause_ms } => {
                    conn.xtest_fake_input(kind, detail, pause_ms, conn.root, at.x as i16, at.y as i16, 0)?
                }
                Step::Locks { from, to } => {
                    let changed = from.modifiers ^ to.modifiers;
                    let (affected, on) = (changed.into(), (to.modifiers & changed).into());
                    let (keyboard, regroup) = (ID::USE_CORE_KBD.into(), from.group != to.group);
                    conn.xkb_latch_lock_state(keyboard, affected, on, regroup, to.group.into(), 0u8.into(), false, 0)?
                }
            };
        }
        OwnInput::announce(conn, false)?;
        conn.sync()?;
        self.last_sent = Some(SystemTime::now());
        conn.discard_events().map(|()| true)
    }
}
