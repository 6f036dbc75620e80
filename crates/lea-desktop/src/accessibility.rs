//! What programs say of their own controls, and what they do on request. Boxes are in screen pixels.

use crate::Window;
use lea_core::{Element, NodeId, Rect};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A program that takes longer over one question is taken for frozen, and read from its pixels.
pub const DEADLINE: Duration = Duration::from_millis(1000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request<'a> {
    /// What a click does to a button, link, toggle or menu item.
    Press,
    SetText(&'a str),
    Append(&'a str),
    /// Makes it the control that posted keys go to.
    Focus,
    /// Chooses a row, a tab, or an option of a list that may be closed.
    Select,
    Open(bool),
}

/// A [`Request`] that owns its text, for another thread or process.
#[cfg(windows)]
#[derive(Serialize, Deserialize)]
pub(crate) enum OwnedRequest {
    Press,
    SetText(String),
    Append(String),
    Focus,
    Select,
    Open(bool),
}

#[cfg(windows)]
impl OwnedRequest {
    pub fn of(request: Request) -> Self {
        match request {
            Request::Press => Self::Press,
            Request::SetText(text) => Self::SetText(text.to_owned()),
            Request::Append(text) => Self::Append(text.to_owned()),
            Request::Focus => Self::Focus,
            Request::Select => Self::Select,
            Request::Open(is_open) => Self::Open(is_open),
        }
    }

    pub fn borrowed(&self) -> Request<'_> {
        match self {
            Self::Press => Request::Press,
            Self::SetText(text) => Request::SetText(text),
            Self::Append(text) => Request::Append(text),
            Self::Focus => Request::Focus,
            Self::Select => Request::Select,
            Self::Open(is_open) => Request::Open(*is_open),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    /// The controls and texts that show, without their containers, nor the items of menus and drop-down lists.
    pub nodes: Vec<Element>,
    /// How many more were met that are scrolled out of view.
    pub out_of_view: usize,
    /// The window is a dialog that keeps input from its owner.
    pub is_modal: bool,
    /// Time ran out, so some controls may be missing.
    pub is_partial: bool,
}

/// Each call returns within about [`DEADLINE`], whatever the program does.
pub trait Accessibility {
    /// `None` when the window offers no tree, or none in time. `changed` are the areas drawn since the last call
    /// for this window: the rest may be given as it was then.
    fn tree(&self, window: &Window, changed: Option<&[Rect]>) -> Option<Tree>;
    /// As it is now; `None` if it has gone.
    fn node(&self, id: &NodeId) -> Option<Element>;
    /// The items of a menu, or the options of a list, open or not.
    fn items(&self, id: &NodeId) -> Vec<Element>;
    /// Sends the request once. Only reading the node again tells whether it was carried out.
    fn request(&self, id: &NodeId, request: Request);
}
