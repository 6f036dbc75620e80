//! What a window is to a person, from its class and its styles.

use super::Handle;
use crate::WindowRole;
use crate::win32::overlay::is_layer;
use windows::Win32::UI::WindowsAndMessaging::{
    WINDOW_EX_STYLE, WINDOW_STYLE, WS_CAPTION, WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW, WS_EX_TRANSPARENT, WS_VISIBLE,
};

/// With the stand-in for a window that has stopped answering.
const SHELL: [&str; 7] =
    ["Progman", "WorkerW", "Shell_TrayWnd", "Shell_SecondaryTrayWnd", "SysShadow", "Button", "Ghost"];
/// The system's menu, and the list of its drop-down box.
const POPUPS: [&str; 2] = ["#32768", "ComboLBox"];
/// Parts of the classes of the strips that Office and others put around a window.
const DECORATIONS: [&str; 3] = ["bordereffect", "dropshadow", "glowwindow"];
/// Store applications leave these behind, cloaked, when they are suspended.
const STORE_WINDOWS: [&str; 2] = ["Windows.UI.Core.CoreWindow", "ApplicationFrameWindow"];

pub struct WindowTraits {
    class: String,
    pub title: String,
    style: WINDOW_STYLE,
    extended: WINDOW_EX_STYLE,
    pub owner: Option<Handle>,
}

impl WindowTraits {
    pub fn of(handle: Handle) -> Option<Self> {
        let style = Some(handle.style()).filter(|style| style.contains(WS_VISIBLE) && !is_layer(handle))?;
        let class = Some(handle.class()).filter(|class| !(STORE_WINDOWS.contains(&&**class) && handle.is_cloaked()))?;
        // Delphi and Visual Basic give all of a program's windows an owner that has no size.
        let owner = handle.owner().filter(|owner| owner.style().contains(WS_VISIBLE) && !owner.whole().is_empty());
        Some(Self { class, title: handle.title(), style, extended: handle.extended_style(), owner })
    }

    pub fn role(&self) -> Option<WindowRole> {
        let (class, has) = (self.class.as_str(), |style| self.extended.contains(style));
        let is_tip = class.to_lowercase().contains("tooltip") || class.ends_with("HintWindow");
        let is_passing = has(WS_EX_TOOLWINDOW) || has(WS_EX_NOACTIVATE) || self.title.is_empty();
        match self.style.contains(WS_CAPTION) {
            _ if SHELL.contains(&class) => None,
            false if DECORATIONS.iter().any(|part| class.to_lowercase().contains(part)) => None,
            _ if POPUPS.contains(&class) => Some(WindowRole::Popup),
            // Clicks go through it.
            false if is_tip || has(WS_EX_TRANSPARENT) => Some(WindowRole::Tooltip),
            false if is_passing => Some(WindowRole::Popup),
            _ if self.owner.is_some() => Some(WindowRole::Dialog),
            _ => Some(WindowRole::Main),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WindowId;
    use windows::Win32::UI::WindowsAndMessaging::{WS_BORDER, WS_OVERLAPPEDWINDOW, WS_POPUP};

    #[test]
    fn each_sort_of_window_has_its_role() {
        let plain = WINDOW_EX_STYLE(0);
        for (class, title, style, extended, is_owned, role) in [
            ("Notepad", "Untitled", WS_OVERLAPPEDWINDOW, plain, false, Some(WindowRole::Main)),
            ("TscShellContainerClass", "Ward 3", WS_POPUP, plain, false, Some(WindowRole::Main)),
            ("#32770", "", WS_POPUP | WS_CAPTION, plain, true, Some(WindowRole::Dialog)),
            ("HwndWrapper", "Confirm", WS_POPUP, plain, true, Some(WindowRole::Dialog)),
            ("#32768", "", WS_POPUP, WS_EX_TOOLWINDOW, false, Some(WindowRole::Popup)),
            ("Qt5QWindowPopup", "orders", WS_POPUP | WS_BORDER, WS_EX_TOOLWINDOW, true, Some(WindowRole::Popup)),
            ("tooltips_class32", "", WS_POPUP, WS_EX_TOOLWINDOW, true, Some(WindowRole::Tooltip)),
            ("Overlay", "Overlay", WS_POPUP, WS_EX_TRANSPARENT, false, Some(WindowRole::Tooltip)),
            ("MSO_BORDEREFFECT_WINDOW_CLASS", "", WS_POPUP, WS_EX_TOOLWINDOW, true, None),
            ("Shell_TrayWnd", "", WS_POPUP, WS_EX_TOOLWINDOW, false, None),
        ] {
            let owner = is_owned.then(|| WindowId(2).into());
            assert_eq!(
                WindowTraits { class: class.into(), title: title.into(), style, extended, owner }.role(),
                role,
                "{class}"
            );
        }
    }
}
