//! Reaching a window without the real pointer and keyboard: through its tree, or by posted messages.

use super::windows::Handle;
use super::{Win32, posted};
use crate::{
    Accessibility, Background, Element, InputEvent, NodeId, PostCapabilities, Request, Tree, Window, WindowId, errors,
};
use lea_core::{Rect, Result};
use windows::Win32::UI::WindowsAndMessaging::{SC_CLOSE, WM_SYSCOMMAND};

impl Accessibility for Win32 {
    fn tree(&self, window: &Window, _changed: Option<&[Rect]>) -> Option<Tree> {
        window.visible.then(|| self.trees.tree(window))?
    }

    fn node(&self, id: &NodeId) -> Option<Element> {
        self.trees.node(id)
    }

    fn items(&self, id: &NodeId) -> Vec<Element> {
        self.trees.items(id).unwrap_or_default()
    }

    fn request(&self, id: &NodeId, request: Request) {
        self.trees.request(id, request);
    }
}

impl Background for Win32 {
    fn post_capabilities(&self, window: &Window) -> PostCapabilities {
        if window.is_remote() { PostCapabilities::default() } else { posted::post_capabilities(window.id.into()) }
    }

    fn post(&self, window: &Window, input: InputEvent) -> Result<()> {
        self.session.check_access(window)?;
        posted::post(window.id.into(), input)
    }

    /// No window is told that it has the focus.
    fn end_posting(&self) {}

    fn close(&self, window: WindowId) -> Result<()> {
        let window = Handle::from(window);
        // Under a modal dialog, the close button does nothing.
        let is_moot = window.root().is_none() || window.is_disabled();
        if is_moot || window.post(WM_SYSCOMMAND, SC_CLOSE as usize, 0) { Ok(()) } else { Err(errors::not_posted()) }
    }
}
