//! Safe questions to a window. The system checks each handle, so one that has gone only gives empty answers.

use crate::WindowId;
use lea_core::{Point, Rect};
use std::time::Duration;
use windows::Win32::Foundation::{HWND, LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE, DwmGetWindowAttribute,
};
use windows::Win32::Graphics::Gdi::{GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow};
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, GetDpiForWindow, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::WindowsAndMessaging::{
    EnumWindows, FindWindowExW, GA_ROOT, GUITHREADINFO, GW_OWNER, GWL_EXSTYLE, GWL_STYLE, GetAncestor, GetClassNameW,
    GetForegroundWindow, GetGUIThreadInfo, GetMenu, GetMenuBarInfo, GetWindow, GetWindowInfo, GetWindowLongW,
    GetWindowPlacement, GetWindowTextW, GetWindowThreadProcessId, MENUBARINFO, OBJID_MENU, PostMessageW, SMTO_NORMAL,
    SendMessageTimeoutW, WINDOW_EX_STYLE, WINDOW_STYLE, WINDOWINFO, WINDOWPLACEMENT, WM_NULL, WS_CAPTION, WS_MINIMIZE,
    WS_VISIBLE, WindowFromPoint,
};
use windows::core::{BOOL, HSTRING, w};

/// Only 32 bits of a handle count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(u32);

impl From<WindowId> for Handle {
    fn from(id: WindowId) -> Self {
        Self(id.0.try_into().unwrap_or_default())
    }
}

impl Handle {
    pub fn new(raw: HWND) -> Option<Self> {
        (!raw.is_invalid()).then_some(Self(raw.0 as u32))
    }

    pub fn raw(self) -> HWND {
        HWND(self.0 as i32 as isize as *mut _)
    }

    pub fn id(self) -> WindowId {
        WindowId(self.0.into())
    }

    /// Every top-level window, from front to back.
    pub fn all() -> Vec<Self> {
        extern "system" fn add(window: HWND, list: LPARAM) -> BOOL {
            // SAFETY: `list` is the vector below, which nothing else touches during the call.
            unsafe { &mut *(list.0 as *mut Vec<Handle>) }.extend(Handle::new(window));
            true.into()
        }
        let mut list: Vec<Self> = Vec::new();
        // SAFETY: `add` runs on this thread, before the call returns.
        let _ = unsafe { EnumWindows(Some(add), LPARAM(&raw mut list as isize)) };
        list
    }

    /// Those in front of it, with the system's own panels and toasts, which [`Handle::all`] leaves out.
    pub fn in_front(self) -> impl Iterator<Item = Self> {
        // SAFETY: it takes plain values.
        let next =
            |last: Option<Self>| Self::new(unsafe { FindWindowExW(None, last.map(Self::raw), None, None) }.ok()?);
        // A window that moves meanwhile could make the walk endless.
        std::iter::successors(next(None), move |last| next(Some(*last)))
            .take(10_000)
            .take_while(move |other| *other != self)
    }

    pub fn foreground() -> Option<Self> {
        // SAFETY: it takes nothing.
        Self::new(unsafe { GetForegroundWindow() })
    }

    /// The top-level window that a click there would go to, on its frame or not.
    pub fn at(Point { x, y }: Point) -> Option<Self> {
        // SAFETY: both take plain values.
        Self::new(unsafe { GetAncestor(WindowFromPoint(POINT { x, y }), GA_ROOT) })
    }

    pub fn owner(self) -> Option<Self> {
        // SAFETY: it takes plain values.
        Self::new(unsafe { GetWindow(self.raw(), GW_OWNER) }.ok()?)
    }

    pub fn process(self) -> u32 {
        let mut process = 0;
        // SAFETY: `process` outlives the call.
        unsafe { GetWindowThreadProcessId(self.raw(), Some(&mut process)) };
        process
    }

    /// The thread that reads its keys, which in a Store application is not that of its frame.
    pub fn keyboard_thread(self) -> u32 {
        let mut info = GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
        // SAFETY: `info` states its size.
        unsafe {
            let _ = GetGUIThreadInfo(GetWindowThreadProcessId(self.raw(), None), &mut info);
            GetWindowThreadProcessId(Self::new(info.hwndFocus).unwrap_or(self).raw(), None)
        }
    }

    /// The process that draws in it. One system process owns the frames of all Store applications.
    pub fn content_process(self) -> u32 {
        // SAFETY: the class is a constant.
        let hosted = unsafe { FindWindowExW(Some(self.raw()), None, w!("Windows.UI.Core.CoreWindow"), None) };
        // While it is minimised, its content is a top-level window of the same title.
        let detached = || {
            let title = (self.class() == "ApplicationFrameWindow").then(|| HSTRING::from(self.title()))?;
            // SAFETY: the title outlives the call.
            Self::new(unsafe { FindWindowExW(None, None, w!("Windows.UI.Core.CoreWindow"), &title) }.ok()?)
        };
        hosted.ok().and_then(Self::new).or_else(detached).unwrap_or(self).process()
    }

    pub fn fills_monitor(self) -> bool {
        let mut info = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        // SAFETY: `info` states its size.
        unsafe { GetMonitorInfoW(MonitorFromWindow(self.raw(), MONITOR_DEFAULTTONEAREST), &mut info) }.as_bool()
            && !self.has_caption()
            && self.whole().encloses(rect(info.rcMonitor))
    }

    /// Screen pixels to one of its own: Windows enlarges a program that ignores its monitor's scale.
    pub fn scale_factor(self) -> f32 {
        let (mut across, mut down) = (0, 0);
        // SAFETY: both numbers outlive the call.
        let (found, own) = unsafe {
            let monitor = MonitorFromWindow(self.raw(), MONITOR_DEFAULTTONEAREST);
            (GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut across, &mut down), GetDpiForWindow(self.raw()))
        };
        if found.is_ok() && own != 0 { across as f32 / own as f32 } else { 1.0 }
    }

    /// No message goes to another program for it, so a frozen one cannot hold Léa up.
    pub fn title(self) -> String {
        // SAFETY: the slice carries its length.
        text(|buffer| unsafe { GetWindowTextW(self.raw(), buffer) })
    }

    pub fn class(self) -> String {
        // SAFETY: the slice carries its length.
        text(|buffer| unsafe { GetClassNameW(self.raw(), buffer) })
    }

    pub fn style(self) -> WINDOW_STYLE {
        // SAFETY: it takes plain values.
        WINDOW_STYLE(unsafe { GetWindowLongW(self.raw(), GWL_STYLE) } as u32)
    }

    pub fn extended_style(self) -> WINDOW_EX_STYLE {
        // SAFETY: it takes plain values.
        WINDOW_EX_STYLE(unsafe { GetWindowLongW(self.raw(), GWL_EXSTYLE) } as u32)
    }

    pub fn has_caption(self) -> bool {
        self.style().contains(WS_CAPTION)
    }

    pub fn is_minimised(self) -> bool {
        self.style().contains(WS_MINIMIZE)
    }

    /// On another virtual desktop, or suspended: Windows still calls it visible.
    pub fn is_cloaked(self) -> bool {
        self.attribute::<u32>(DWMWA_CLOAKED).is_some_and(|reasons| reasons != 0)
    }

    pub fn shows(self) -> bool {
        self.style() & (WS_VISIBLE | WS_MINIMIZE) == WS_VISIBLE && !self.is_cloaked()
    }

    /// Its whole box, its client area, and the width of its border.
    pub fn boxes(self) -> Option<(Rect, Rect, i32)> {
        let mut info = WINDOWINFO { cbSize: size_of::<WINDOWINFO>() as u32, ..Default::default() };
        // SAFETY: `info` states its size.
        unsafe { GetWindowInfo(self.raw(), &mut info) }.ok()?;
        Some((rect(info.rcWindow), rect(info.rcClient), info.cxWindowBorders as i32))
    }

    pub fn whole(self) -> Rect {
        self.boxes().map(|(whole, ..)| whole).unwrap_or_default()
    }

    /// Its box without the invisible margins.
    pub fn frame(self) -> Option<Rect> {
        self.attribute(DWMWA_EXTENDED_FRAME_BOUNDS).map(rect).filter(|frame| !frame.is_empty())
    }

    pub fn restored_box(self) -> Rect {
        let mut place = WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
        // SAFETY: `place` states its size.
        let _ = unsafe { GetWindowPlacement(self.raw(), &mut place) };
        rect(place.rcNormalPosition)
    }

    pub fn has_menu(self) -> bool {
        // SAFETY: it takes plain values.
        !unsafe { GetMenu(self.raw()) }.is_invalid()
    }

    pub fn menu_bar(self) -> Option<Rect> {
        let mut info = MENUBARINFO { cbSize: size_of::<MENUBARINFO>() as u32, ..Default::default() };
        // SAFETY: `info` states its size.
        unsafe { GetMenuBarInfo(self.raw(), OBJID_MENU, 0, &mut info) }.ok()?;
        Some(rect(info.rcBar)).filter(|bar| !bar.is_empty())
    }

    /// Whether its program reads a message within `timeout`.
    pub fn responds(self, timeout: Duration) -> bool {
        let milliseconds = timeout.as_millis() as u32;
        // SAFETY: the message is empty.
        unsafe { SendMessageTimeoutW(self.raw(), WM_NULL, WPARAM(0), LPARAM(0), SMTO_NORMAL, milliseconds, None) }.0
            != 0
    }

    /// Queues a message that holds no pointer, and does not wait for it.
    pub fn post(self, message: u32, first: usize, second: isize) -> bool {
        // SAFETY: the system refuses to post those of its messages that hold a pointer.
        unsafe { PostMessageW(Some(self.raw()), message, WPARAM(first), LPARAM(second)) }.is_ok()
    }

    /// `T` is the plain type that the system documents for `attribute`.
    fn attribute<T: Default>(self, attribute: DWMWINDOWATTRIBUTE) -> Option<T> {
        let mut value = T::default();
        // SAFETY: the size is that of `value`, for which any bits will do.
        unsafe { DwmGetWindowAttribute(self.raw(), attribute, (&raw mut value).cast(), size_of::<T>() as u32) }.ok()?;
        Some(value)
    }
}

pub fn rect(RECT { left, top, right, bottom }: RECT) -> Rect {
    Rect::from_edges(left, top, right, bottom)
}

pub(super) fn text(fill: impl FnOnce(&mut [u16]) -> i32) -> String {
    let mut buffer = [0; 1024];
    let length = fill(&mut buffer).clamp(0, 1024) as usize;
    String::from_utf16_lossy(&buffer[..length])
}
