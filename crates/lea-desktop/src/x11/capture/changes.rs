//! Knowing when to look again. A thread sleeps on a connection of its own and wakes whoever waits.

use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::{self, XResult};
use crate::x11::locked;
use std::collections::HashSet;
use std::mem;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;
use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{self, ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, EventMask};

pub struct Changes(Arc<Shared>);

struct Shared {
    conn: XConnection,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    happened: u64,
    reported: u64,
    /// These stay silent until they are reset, so an animation costs nothing while nobody waits.
    fired: Vec<Damage>,
    watched: HashSet<Xid>,
    lost: bool,
}

impl Changes {
    pub fn start(conn: XConnection) -> XResult<Self> {
        conn.require(damage::X11_EXTENSION_NAME)?;
        conn.damage_query_version(1, 1)?.reply()?;
        conn.select(conn.root, EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE)?;
        let shared = Arc::new(Shared { conn, state: Mutex::default(), changed: Condvar::new() });
        shared.report_drawing(shared.conn.root)?;
        for top in shared.conn.query_tree(shared.conn.root)?.reply()?.children {
            shared.follow(top)?;
        }
        shared.follow_managed_windows()?;
        shared.conn.sync()?;
        let reader = Arc::clone(&shared);
        thread::Builder::new().name("x11-changes".into()).spawn(move || {
            while reader.read_event().is_ok() {}
            locked(&reader.state).lost = true;
            reader.changed.notify_all();
        })?;
        Ok(Self(shared))
    }

    /// Also reports drawing in the covered parts of this window, which never reaches the screen.
    pub fn watch(&self, window: Xid) -> XResult<()> {
        if locked(&self.0.state).watched.insert(window) {
            self.0.follow(window)?;
            self.0.report_drawing(window)?;
            self.0.conn.sync()?;
        }
        Ok(())
    }

    pub fn wait(&self, timeout: Duration) -> XResult<bool> {
        let Shared { conn, state, changed } = &*self.0;
        let state = locked(state);
        let reported = state.reported;
        let waited = changed.wait_timeout_while(state, timeout, |state| state.happened == reported && !state.lost);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        if state.lost {
            return Err(error::display_lost());
        }
        state.reported = state.happened;
        let (has_changed, fired) = (state.happened != reported, mem::take(&mut state.fired));
        drop(state);
        for damage in &fired {
            conn.damage_subtract(*damage, NONE, NONE)?.ignore_error();
        }
        if !fired.is_empty() {
            // Whatever is drawn after the caller's next capture must be reported.
            conn.sync()?;
        }
        Ok(has_changed)
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        self.0.conn.shut_down();
    }
}

impl Shared {
    fn report_drawing(&self, window: Xid) -> XResult<()> {
        self.conn.damage_create(self.conn.generate_id()?, window, ReportLevel::NON_EMPTY)?.ignore_error();
        Ok(())
    }

    fn follow(&self, window: Xid) -> XResult<()> {
        self.conn.select(window, EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE)
    }

    fn follow_managed_windows(&self) -> XResult<()> {
        let managed = self.conn.property(self.conn.root, self.conn.atoms._NET_CLIENT_LIST)?.numbers()?;
        managed.into_iter().try_for_each(|window| self.follow(window))
    }

    fn read_event(&self) -> XResult<()> {
        let atoms = &self.conn.atoms;
        let telling = [
            AtomEnum::WM_NAME.into(),
            atoms._NET_WM_NAME,
            atoms._NET_WM_STATE,
            atoms._NET_ACTIVE_WINDOW,
            atoms._NET_CLIENT_LIST,
            atoms._NET_CLIENT_LIST_STACKING,
        ];
        self.conn.flush()?;
        let fired = match self.conn.wait_for_event()? {
            Event::DamageNotify(event) => Some(event.damage),
            Event::PropertyNotify(event) if telling.contains(&event.atom) => None,
            Event::MapNotify(_) | Event::UnmapNotify(_) | Event::ConfigureNotify(_) => None,
            // Every application window starts as a child of the root. Numbers are reused.
            Event::CreateNotify(event) => {
                locked(&self.state).watched.remove(&event.window);
                return self.follow(event.window);
            }
            Event::DestroyNotify(event) => {
                locked(&self.state).watched.remove(&event.window);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let mut state = locked(&self.state);
        state.fired.extend(fired);
        state.happened += 1;
        self.changed.notify_all();
        Ok(())
    }
}
