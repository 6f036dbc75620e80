//! What programs do on real Windows, and Wine's do not. Each is a twist:
//!
//! - `notepad`: pauses after a space, and garbles Unicode characters that wait together, as Windows 11's Notepad does.
//! - `overlay`: adds a full-screen window that clicks go through, as a graphics driver does.
//! - `strips`: adds Office's border windows.
//! - `frame` and `core`: are the two windows of a minimised Store application.
//! - `viewer`: fills the screen, and keeps every key from other hooks, as mstsc does.
//! - `mute`: never gives its tree, and goes on answering other messages.

use crate::window::{append, has_twist};
use std::cell::Cell;
use std::time::Duration;
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::Graphics::Gdi::{CreateRectRgn, SetWindowRgn};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::System::SystemInformation::GetTickCount;
use windows::Win32::UI::Input::KeyboardAndMouse::{VK_PACKET, VK_SPACE};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{PCWSTR, w};

thread_local! {
    static LAST_PACKET_READ: Cell<u32> = const { Cell::new(0) };
    static HOOK: Cell<Option<HHOOK>> = const { Cell::new(None) };
}

pub fn class() -> PCWSTR {
    match () {
        _ if has_twist("frame") => w!("ApplicationFrameWindow"),
        _ if has_twist("core") => w!("Windows.UI.Core.CoreWindow"),
        _ => w!("Form"),
    }
}

pub fn prepare(form: HWND) {
    extern "system" fn plain(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
        // SAFETY: the message is passed on as it came.
        unsafe { DefWindowProcW(window, message, first, second) }
    }
    // SAFETY: the names are constants, and the other arguments plain values.
    unsafe {
        let (width, height) = (GetSystemMetrics(SM_CXSCREEN), GetSystemMetrics(SM_CYSCREEN));
        let add = |name, [x, y, width, height]: [i32; 4], owner| {
            RegisterClassW(&WNDCLASSW { lpfnWndProc: Some(plain), lpszClassName: name, ..Default::default() });
            let extended = WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE | WS_EX_TOPMOST;
            CreateWindowExW(extended, name, None, WS_POPUP, x, y, width, height, owner, None, None, None).unwrap()
        };
        if has_twist("overlay") {
            let overlay = add(w!("CEF-OSC-WIDGET"), [0, 0, width, height], None);
            // Wine ignores a layered window's transparent pixels when it looks for the window under a point.
            SetWindowRgn(overlay, Some(CreateRectRgn(0, 0, 2, 2)), false);
            let _ = ShowWindow(overlay, SW_SHOWNOACTIVATE);
        }
        for place in [[112, 92, 446, 8], [112, 490, 446, 8], [112, 100, 8, 390], [550, 100, 8, 390]]
            .into_iter()
            .filter(|_| has_twist("strips"))
        {
            let _ = ShowWindow(add(w!("MSO_BORDEREFFECT_WINDOW_CLASS"), place, Some(form)), SW_SHOWNOACTIVATE);
        }
        if has_twist("viewer") {
            SetWindowLongW(form, GWL_STYLE, WS_POPUP.0 as i32);
            SetWindowPos(form, None, 0, 0, width, height, SWP_FRAMECHANGED).unwrap();
            SetTimer(None, 0, 10, Some(hook_again));
        }
    }
}

extern "system" fn hook_again(_: HWND, _: u32, _: usize, _: u32) {
    extern "system" fn swallow(_: i32, message: WPARAM, _: LPARAM) -> LRESULT {
        if message.0 as u32 == WM_KEYDOWN {
            append("presses.log", "swallowed");
        }
        LRESULT(1)
    }
    // SAFETY: the procedure lives as long as the program, and the system checks the handle.
    unsafe {
        let hook = SetWindowsHookExW(WH_KEYBOARD_LL, Some(swallow), GetModuleHandleW(None).ok().map(Into::into), 0);
        HOOK.replace(hook.ok()).map(|old| UnhookWindowsHookEx(old));
    }
}

/// For each message of the queue, before it is handled.
pub fn read(message: &mut MSG) {
    if message.message != WM_KEYDOWN || !has_twist("notepad") {
        return;
    }
    if message.wParam.0 == usize::from(VK_SPACE.0) {
        std::thread::sleep(Duration::from_millis(150));
    } else if message.wParam.0 == usize::from(VK_PACKET.0)
        // SAFETY: it takes nothing.
        && message.time < LAST_PACKET_READ.replace(unsafe { GetTickCount() })
    {
        (message.message, message.wParam) = (WM_CHAR, WPARAM('?' as usize));
    }
}

/// Instead of answering `WM_GETOBJECT`.
pub fn stay_mute() {
    append("commands.log", "tree asked");
    crate::window::serve();
}
