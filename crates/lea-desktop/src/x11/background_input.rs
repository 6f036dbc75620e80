//! Reaching a window without the real pointer and keyboard: through its tree, or by posted events.

use super::connection::Xid;
use super::input::Lock;
use super::{X11, process_of, toolkit};
use crate::{
    Accessibility, Background, Element, InputEvent, NodeId, PostCapabilities, Request, Tree, Window, WindowId,
    WindowRole, locked,
};
use lea_core::{Rect, Result};
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask};

impl X11 {
    /// Whether there is an accessibility bus.
    pub(super) fn reaches_trees(&self) -> bool {
        let announced = || self.conn.property(self.conn.root, self.conn.atoms.AT_SPI_BUS).ok()?.strings().ok()?.pop();
        locked(&self.trees).connect(announced)
    }
}

impl Accessibility for X11 {
    fn tree(&self, window: &Window, changed: Option<&[Rect]>) -> Option<Tree> {
        self.reaches_trees().then(|| locked(&self.trees).tree(window, process_of(window), changed))?
    }

    fn node(&self, id: &NodeId) -> Option<Element> {
        locked(&self.trees).node(id)
    }

    fn items(&self, id: &NodeId) -> Vec<Element> {
        locked(&self.trees).items(id)
    }

    fn request(&self, id: &NodeId, request: Request) {
        locked(&self.trees).request(id, request);
    }
}

impl Background for X11 {
    fn post_capabilities(&self, window: &Window) -> PostCapabilities {
        if window.is_remote() {
            return PostCapabilities::default();
        }
        *locked(&self.toolkits).entry(window.client).or_insert_with(|| toolkit::post_capabilities(process_of(window)))
    }

    fn post(&self, window: &Window, input: InputEvent) -> Result<()> {
        let Ok(xid) = Xid::try_from(window.id.0) else { return Ok(()) };
        let needs_lock = {
            let injector = locked(&self.injector);
            !injector.is_locked && injector.lacks_a_key(input)?
        };
        if needs_lock {
            *locked(&self.keymap_lock) = Some(Lock::take(self.conn.connect_again()?, &self.injector)?);
        }
        Ok(locked(&self.injector).post(xid, window.role == WindowRole::Popup, input)?)
    }

    fn end_posting(&self) {
        let _ = locked(&self.injector).end_synthetic_focus();
        locked(&self.keymap_lock).take();
    }

    fn close(&self, window: WindowId) -> Result<()> {
        let (Ok(xid), atoms) = (Xid::try_from(window.0), self.conn.atoms) else { return Ok(()) };
        let message = ClientMessageEvent::new(32, xid, atoms.WM_PROTOCOLS, [atoms.WM_DELETE_WINDOW, 0, 0, 0, 0]);
        let sent =
            self.conn.send_event(false, xid, EventMask::NO_EVENT, message).map_err(super::error::XError::from)?;
        sent.ignore_error();
        Ok(self.conn.sync()?)
    }
}
