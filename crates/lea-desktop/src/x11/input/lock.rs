//! One Léa at a time on a display. The lock is an X selection, which the server frees when its owner dies.

use super::Injector;
use crate::errors;
use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::XResult;
use crate::x11::locked;
use std::sync::{Arc, Mutex};
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::{CURRENT_TIME, NONE};

pub struct Lock {
    /// Not the injector's connection, which outlives a killed Léa.
    conn: XConnection,
    owner: Xid,
    injector: Arc<Mutex<Injector>>,
}

impl Lock {
    pub fn is_held(conn: &XConnection) -> XResult<bool> {
        Ok(conn.get_selection_owner(conn.atoms._LEA_INPUT)?.reply()?.owner != NONE)
    }

    pub fn take(conn: XConnection, injector: &Arc<Mutex<Injector>>) -> XResult<Self> {
        let (selection, owner) = (conn.atoms._LEA_INPUT, conn.create_hidden_window()?);
        // Other clients wait meanwhile, so that two Léas cannot both find it free.
        conn.grab_server()?;
        let is_free = !Self::is_held(&conn)?;
        if is_free {
            conn.set_selection_owner(owner, selection, CURRENT_TIME)?;
        }
        conn.ungrab_server()?.check()?;
        if !is_free {
            return Err(errors::busy().into());
        }
        locked(injector).adopt_bound_keys()?;
        locked(injector).is_locked = true;
        Ok(Self { conn, owner, injector: Arc::clone(injector) })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut injector = locked(&self.injector);
        (injector.should_continue, injector.is_locked) = (None, false);
        let _ = injector.return_borrowed_keys();
        let _ = injector.last_sent.map(|time| super::idle::note_own_input(&self.conn, time));
        // Closing the connection would free it too, but only some time after this returns.
        if let Ok(destroyed) = self.conn.destroy_window(self.owner) {
            let _ = destroyed.check();
        }
    }
}
