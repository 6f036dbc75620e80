//! Questions about the windows inside a window. None of them sends a message.

use super::handle::{Handle, text};
use lea_core::Rect;
use windows::Win32::UI::WindowsAndMessaging::{
    GA_PARENT, GA_ROOT, GUITHREADINFO, GW_CHILD, GW_HWNDNEXT, GetAncestor, GetDlgCtrlID, GetGUIThreadInfo, GetWindow,
    GetWindowThreadProcessId, RealGetWindowClassW, WS_CHILD, WS_DISABLED, WS_VISIBLE,
};

/// A window that moves meanwhile could make a walk endless.
const MOST_CHILDREN: usize = 2000;
const DEEPEST: usize = 100;

impl Handle {
    /// From front to back, which is also the order of Tab.
    pub fn children(self) -> impl Iterator<Item = Self> {
        // SAFETY: it takes plain values.
        let step = |from: Self, way| Self::new(unsafe { GetWindow(from.raw(), way) }.ok()?);
        std::iter::successors(step(self, GW_CHILD), move |last| step(*last, GW_HWNDNEXT)).take(MOST_CHILDREN)
    }

    pub fn shown_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.style().contains(WS_VISIBLE) && !child.whole().is_empty())
    }

    /// `None` for a top-level window.
    pub fn parent(self) -> Option<Self> {
        // SAFETY: it takes plain values.
        Self::new(unsafe { GetAncestor(self.raw(), GA_PARENT) }).filter(|_| self.style().contains(WS_CHILD))
    }

    /// Itself, then each window around it up to the top-level one.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |window| window.parent()).take(DEEPEST)
    }

    /// `None` once it has gone.
    pub fn root(self) -> Option<Self> {
        // SAFETY: it takes plain values.
        Self::new(unsafe { GetAncestor(self.raw(), GA_ROOT) })
    }

    pub fn client(self) -> Rect {
        self.boxes().map(|(_, client, _)| client).unwrap_or_default()
    }

    /// The class that its own was made from, where the system knows it.
    pub fn base_class(self) -> String {
        // SAFETY: the slice carries its length.
        text(|buffer| unsafe { RealGetWindowClassW(self.raw(), buffer) } as i32)
    }

    /// By which its parent knows it.
    pub fn number(self) -> u16 {
        // SAFETY: it takes plain values.
        unsafe { GetDlgCtrlID(self.raw()) as u16 }
    }

    pub fn is_disabled(self) -> bool {
        self.style().contains(WS_DISABLED)
    }

    pub fn has_focus(self) -> bool {
        let mut info = GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
        // SAFETY: `info` states its size.
        let _ = unsafe { GetGUIThreadInfo(GetWindowThreadProcessId(self.raw(), None), &mut info) };
        Self::new(info.hwndFocus) == Some(self)
    }
}
