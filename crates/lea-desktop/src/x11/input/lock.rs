//! One Léa at a time on a display. The lock is an X selection, which the server frees when its owner dies.

use super::Hands;
use crate::refusal;
use crate::x11::failure::Outcome;
use crate::x11::link::{Link, Xid};
use crate::x11::locked;
use std::sync::{Arc, Mutex};
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::{CURRENT_TIME, NONE};

pub struct Lock {
    /// Not the connection of the hands, which outlives a killed Léa.
    link: Link,
    owner: Xid,
    hands: Arc<Mutex<Hands>>,
}

impl Lock {
    pub fn is_held(link: &Link) -> Outcome<bool> {
        Ok(link.get_selection_owner(link.atoms._LEA_INPUT)?.reply()?.owner != NONE)
    }

    pub fn take(link: Link, hands: &Arc<Mutex<Hands>>) -> Outcome<Self> {
        let (selection, owner) = (link.atoms._LEA_INPUT, link.create_hidden_window()?);
        // Other clients wait meanwhile, so that two Léas cannot both find it free.
        link.grab_server()?;
        let is_free = !Self::is_held(&link)?;
        if is_free {
            link.set_selection_owner(owner, selection, CURRENT_TIME)?;
        }
        link.ungrab_server()?.check()?;
        if !is_free {
            return Err(refusal::busy().into());
        }
        locked(hands).adopt_bound_keys()?;
        locked(hands).is_locked = true;
        Ok(Self { link, owner, hands: Arc::clone(hands) })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut hands = locked(&self.hands);
        (hands.go_on, hands.is_locked) = (None, false);
        let _ = hands.return_borrowed_keys();
        let _ = hands.last_sent.map(|time| super::idle::note_own_input(&self.link, time));
        // Closing the connection would free it too, but only some time after this returns.
        if let Ok(destroyed) = self.link.destroy_window(self.owner) {
            let _ = destroyed.check();
        }
    }
}
