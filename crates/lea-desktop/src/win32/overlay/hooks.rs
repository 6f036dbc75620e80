//! Low-level hooks, in place only while a key is taken or a button shows. They get input in its order, before any
//! application does, and never get a message that a program posted.

use super::keys::{Disposition, KeyFilter};
use super::layers;
use crate::win32::input::{InjectedInput, Sender, is_sent_by_lea};
use crate::win32::keyboard::{Held, PhysicalKey, is_down};
use crate::win32::windows::Handle;
use crate::{OverlayEvent, OverlayEventHandler, locked};
use lea_core::Point;
use std::cell::{Cell, OnceCell};
use std::sync::{Arc, Mutex};
use windows::Win32::Foundation::{LPARAM, LRESULT, WPARAM};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::UI::Input::KeyboardAndMouse::VIRTUAL_KEY;
use windows::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, HC_ACTION, HHOOK, KBDLLHOOKSTRUCT, MSLLHOOKSTRUCT, SetWindowsHookExW, UnhookWindowsHookEx,
    WH_KEYBOARD_LL, WH_MOUSE_LL, WM_APP, WM_KEYDOWN, WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MBUTTONDOWN, WM_MOUSEHWHEEL,
    WM_MOUSEWHEEL, WM_RBUTTONDOWN, WM_SYSKEYDOWN, WM_XBUTTONDOWN,
};
use windows::core::Result;

pub const KEYS_CHANGED: u32 = WM_APP + 1;
const PRESSES: [u32; 6] =
    [WM_LBUTTONDOWN, WM_MBUTTONDOWN, WM_RBUTTONDOWN, WM_XBUTTONDOWN, WM_MOUSEWHEEL, WM_MOUSEHWHEEL];
/// No keyboard has it.
const NEUTRAL_KEY: PhysicalKey = PhysicalKey { code: VIRTUAL_KEY(0xe8), scan: 0 };

struct InputFilter {
    wake_window: Handle,
    keys: Arc<Mutex<KeyFilter>>,
    on_event: OverlayEventHandler,
    pressed: Cell<Option<&'static str>>,
}

thread_local! {
    static FILTER: OnceCell<InputFilter> = const { OnceCell::new() };
    /// Alt released with no key in between would open the application's menu.
    static IS_ALT_BARE: Cell<bool> = const { Cell::new(false) };
}

pub struct Hooks {
    installed: Vec<HHOOK>,
    keys: Arc<Mutex<KeyFilter>>,
    sender: Sender,
}

impl Hooks {
    pub fn new(
        wake_window: Handle,
        keys: Arc<Mutex<KeyFilter>>,
        on_event: OverlayEventHandler,
        sender: Sender,
    ) -> Self {
        let _ = FILTER.with(|filter| {
            filter.set(InputFilter { wake_window, keys: Arc::clone(&keys), on_event, pressed: Cell::default() })
        });
        Self { installed: Vec::new(), keys, sender }
    }

    /// Puts in new ones before removing the old, which the system may have dropped or a viewer overtaken.
    pub fn renew(&mut self) -> Result<()> {
        if IS_ALT_BARE.take() {
            let _ = self.sender.send(&[true, false].map(|is_press| InjectedInput::key(NEUTRAL_KEY, is_press)));
        }
        let (old, has_keys) = (self.installed.len(), locked(&self.keys).need_hooks());
        // SAFETY: both procedures live as long as the program, and run on this thread while it reads its messages.
        unsafe {
            let program = Some(GetModuleHandleW(None)?.into());
            if has_keys {
                self.installed.push(SetWindowsHookExW(WH_KEYBOARD_LL, Some(on_key), program, 0)?);
            }
            if has_keys || layers::have_buttons() {
                self.installed.push(SetWindowsHookExW(WH_MOUSE_LL, Some(on_mouse), program, 0)?);
            }
        }
        self.installed.drain(..old).for_each(remove);
        Ok(())
    }
}

impl Drop for Hooks {
    fn drop(&mut self) {
        self.installed.drain(..).for_each(remove);
    }
}

fn remove(hook: HHOOK) {
    // SAFETY: the system checks the handle.
    let _ = unsafe { UnhookWindowsHookEx(hook) };
}

impl InputFilter {
    /// Whether the key is kept from the application.
    fn key(&self, code: VIRTUAL_KEY, is_press: bool) -> bool {
        let (modifiers, was_down) = (Held::now(Default::default()).modifiers, is_down(code));
        let fate =
            self.change_keys(|keys| if is_press { keys.press(code, modifiers, was_down) } else { keys.release(code) });
        if let Disposition::Reported(chord) = fate {
            IS_ALT_BARE.set(modifiers.alt);
            self.wake_window.post(KEYS_CHANGED, 0, 0);
            (self.on_event)(OverlayEvent::Key(chord));
        }
        !matches!(fate, Disposition::Passed)
    }

    fn mouse(&self, kind: u32, at: Point) {
        if PRESSES.contains(&kind) {
            self.change_keys(|keys| keys.taken = None);
            self.pressed.set(layers::button_at(at).filter(|_| kind == WM_LBUTTONDOWN));
        } else if kind == WM_LBUTTONUP
            && let Some(id) = self.pressed.take().filter(|id| layers::button_at(at) == Some(*id))
        {
            (self.on_event)(OverlayEvent::Button(id));
        }
    }

    fn change_keys<T>(&self, change: impl FnOnce(&mut KeyFilter) -> T) -> T {
        let mut keys = locked(&self.keys);
        let (needed_hooks, outcome) = (keys.need_hooks(), change(&mut keys));
        if needed_hooks && !keys.need_hooks() {
            self.wake_window.post(KEYS_CHANGED, 0, 0);
        }
        outcome
    }
}

extern "system" fn on_key(code: i32, message: WPARAM, details: LPARAM) -> LRESULT {
    // SAFETY: with this code, `details` points to that structure.
    let key = (code == HC_ACTION as i32).then(|| unsafe { *(details.0 as *const KBDLLHOOKSTRUCT) });
    let is_press = [WM_KEYDOWN, WM_SYSKEYDOWN].contains(&(message.0 as u32));
    let is_kept = key.filter(|key| !is_sent_by_lea(key.dwExtraInfo)).is_some_and(|key| {
        FILTER.with(|filter| filter.get().is_some_and(|filter| filter.key(VIRTUAL_KEY(key.vkCode as u16), is_press)))
    });
    // A listener must still hear it, but the hook of a viewer that fills the screen would send it to the far end.
    let is_hidden = is_kept && Handle::foreground().is_some_and(Handle::fills_monitor);
    // SAFETY: all is passed on as it came.
    let next = (!is_hidden).then(|| unsafe { CallNextHookEx(None, code, message, details) });
    next.filter(|_| !is_kept).unwrap_or(LRESULT(1))
}

extern "system" fn on_mouse(code: i32, message: WPARAM, details: LPARAM) -> LRESULT {
    // SAFETY: with this code, `details` points to that structure.
    let mouse = (code == HC_ACTION as i32).then(|| unsafe { *(details.0 as *const MSLLHOOKSTRUCT) });
    if let Some(MSLLHOOKSTRUCT { pt, .. }) = mouse.filter(|mouse| !is_sent_by_lea(mouse.dwExtraInfo)) {
        FILTER.with(|filter| filter.get().map(|filter| filter.mouse(message.0 as u32, Point::new(pt.x, pt.y))));
    }
    // SAFETY: all is passed on as it came.
    unsafe { CallNextHookEx(None, code, message, details) }
}
