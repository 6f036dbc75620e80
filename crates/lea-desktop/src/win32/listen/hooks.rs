//! The hooks' own thread. All input on the desktop waits for it, so it only notes what cannot be asked later.

use crate::win32::input::{InjectedInput, NEUTRAL_KEY, Sender as InputSender, last_input, now};
use crate::win32::keyboard::{Held, MODIFIER_KEYS};
use crate::win32::windows::{Handle, Programs, in_front};
use lea_core::Point;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::time::Instant;
use windows::Win32::Foundation::{LPARAM, LRESULT, WPARAM};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::System::Threading::{GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_HIGHEST};
use windows::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, HC_ACTION, HHOOK, KBDLLHOOKSTRUCT, MSG, MSLLHOOKSTRUCT, MsgWaitForMultipleObjects, PM_REMOVE,
    PeekMessageW, QS_ALLINPUT, SetWindowsHookExW, UnhookWindowsHookEx, WH_KEYBOARD_LL, WH_MOUSE_LL, WM_KEYDOWN,
    WM_MOUSEMOVE, WM_SYSKEYDOWN,
};
use windows::core::Result;

const ROUND_MS: u32 = 100;
/// Windows waits no longer than this for a hook. It then passes the input on, and removes the hook without a word.
const TIMEOUT_MS: i32 = 1000;
const USUAL_TIMEOUT_MS: i32 = 300;
const PROBE_MS: i32 = 1000;
/// The system's clock moves in steps of 16 ms.
const SAME_INPUT_MS: i32 = 50;

pub struct HookEvent {
    pub raw: Raw,
    pub time: Instant,
    pub held: Held,
    /// A click closes its menu, and a key may close its dialog.
    pub window: Option<Handle>,
}

pub enum Raw {
    /// With whether it is a press.
    Key(KBDLLHOOKSTRUCT, bool),
    Mouse(u32, MSLLHOOKSTRUCT),
    Gap,
}

thread_local! {
    static QUEUE: RefCell<Option<Sender<HookEvent>>> = const { RefCell::new(None) };
    /// The modifiers that were heard to go down in such a viewer, which the system then knows nothing of.
    static PRESSED: Cell<Option<[bool; MODIFIER_KEYS.len()]>> = const { Cell::new(None) };
    static KEYS_HEARD: Cell<u64> = const { Cell::new(0) };
    static LAST_HEARD: Cell<u32> = const { Cell::new(0) };
}

/// Returns when it is stopped, or when the hooks cannot be put back. Either closes `queue`.
pub fn serve(queue: Sender<HookEvent>, ready: &Sender<Result<()>>, is_stopped: &AtomicBool) {
    QUEUE.set(Some(queue));
    // SAFETY: the handle stands for this thread.
    let _ = unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST) };
    let mut hooks = Hooks::install();
    let _ = ready.send(hooks.as_ref().map(drop).map_err(Clone::clone));
    let mut probe = Probe { programs: Programs::default(), last: now() };
    while !is_stopped.load(Relaxed) && hooks.as_mut().is_ok_and(|hooks| hooks.round(&mut probe).is_ok()) {}
    QUEUE.take();
}

struct Hooks {
    handles: [HHOOK; 2],
    installed: u32,
}

impl Hooks {
    fn install() -> Result<Self> {
        let mut hooks = Self { handles: Default::default(), installed: now() };
        LAST_HEARD.set(now());
        // SAFETY: both procedures live as long as the program, and run on this thread while it reads its messages.
        unsafe {
            let program = Some(GetModuleHandleW(None)?.into());
            hooks.handles[0] = SetWindowsHookExW(WH_KEYBOARD_LL, Some(on_key), program, 0)?;
            hooks.handles[1] = SetWindowsHookExW(WH_MOUSE_LL, Some(on_mouse), program, 0)?;
        }
        Ok(hooks)
    }

    /// Lets the hooks run for a moment. Then puts them back if there was input that they did not hear, or heard late.
    fn round(&mut self, probe: &mut Probe) -> Result<()> {
        let start = now();
        let after = |time: u32, other: u32| time.wrapping_sub(other) as i32;
        let passed_during_a_stall = |last: u32| {
            after(now(), start) > TIMEOUT_MS + ROUND_MS as i32
                && after(last, start) >= 0
                && after(now(), last) > SAME_INPUT_MS
        };
        // SAFETY: it takes plain values.
        unsafe { MsgWaitForMultipleObjects(None, false, ROUND_MS, QS_ALLINPUT) };
        // Asked first too, since input that still waits for the hooks would hide what went before it.
        let was_late = passed_during_a_stall(last_input());
        pump();
        let last = last_input();
        let was_late = was_late || passed_during_a_stall(last);
        let lags = || after(last, LAST_HEARD.get()) > SAME_INPUT_MS;
        if lags() {
            // That input may be on its way to the hooks.
            // SAFETY: it takes plain values.
            unsafe { MsgWaitForMultipleObjects(None, false, SAME_INPUT_MS as u32, QS_ALLINPUT) };
        }
        let is_unheard = lags() && {
            let heard = LAST_HEARD.get();
            pump();
            LAST_HEARD.get() == heard
        };
        // A viewer that fills the screen keeps every key from older hooks, so Léa's must stay the newest.
        let is_viewer = Handle::foreground().is_some_and(Handle::fills_monitor);
        if is_viewer && probe.is_kept_from_hooks() {
            report(Raw::Gap, None);
        }
        PRESSED.set(is_viewer.then(|| PRESSED.get().unwrap_or_default()));
        if was_late || is_unheard || (is_viewer && after(now(), self.installed) >= ROUND_MS as i32) {
            let were_intact = std::mem::replace(self, Self::install()?).remove();
            // Input to an administrator's window or to the lock screen is not heard either, and is no gap.
            if was_late
                || !were_intact
                || (is_unheard && (is_viewer || after(now(), start) > USUAL_TIMEOUT_MS + ROUND_MS as i32))
            {
                report(Raw::Gap, None);
            }
        }
        Ok(())
    }

    /// False if one was gone already.
    fn remove(&mut self) -> bool {
        // SAFETY: the system checks the handles.
        std::mem::take(&mut self.handles).map(|hook| unsafe { UnhookWindowsHookEx(hook) }.is_ok()) == [true; 2]
    }
}

impl Drop for Hooks {
    fn drop(&mut self) {
        self.remove();
    }
}

/// The system may not count a key that a hook has kept, so only sending one shows whether a viewer keeps them.
struct Probe {
    programs: Programs,
    last: u32,
}

impl Probe {
    fn is_kept_from_hooks(&mut self) -> bool {
        if (now().wrapping_sub(self.last) as i32) < PROBE_MS
            || !in_front(&self.programs).is_some_and(|window| window.is_remote())
        {
            return false;
        }
        let before = KEYS_HEARD.get();
        let was_sent = InputSender::new().send(&[InjectedInput::key(NEUTRAL_KEY, false)]).is_ok();
        self.last = now();
        // SAFETY: it takes plain values.
        unsafe { MsgWaitForMultipleObjects(None, false, SAME_INPUT_MS as u32, QS_ALLINPUT) };
        pump();
        was_sent && KEYS_HEARD.get() == before
    }
}

/// Runs the hooks for the input that waits.
fn pump() {
    let mut message = MSG::default();
    // SAFETY: `message` outlives the call, and this thread has no window to dispatch to.
    while unsafe { PeekMessageW(&mut message, None, 0, 0, PM_REMOVE) }.as_bool() {}
}

fn report(raw: Raw, window: Option<Handle>) {
    LAST_HEARD.set(now());
    let held = if matches!(raw, Raw::Mouse(WM_MOUSEMOVE, _)) {
        Held::default()
    } else {
        Held::now(PRESSED.get().unwrap_or_default())
    };
    if let (Raw::Key(key, is_press), Some(mut pressed)) = (&raw, PRESSED.get())
        && let Some(index) = MODIFIER_KEYS.iter().position(|modifier| u32::from(modifier.code.0) == key.vkCode)
    {
        pressed[index] = *is_press;
        PRESSED.set(Some(pressed));
    }
    QUEUE.with_borrow(|queue| {
        queue.as_ref().map(|queue| queue.send(HookEvent { raw, time: Instant::now(), held, window }).is_ok())
    });
}

extern "system" fn on_key(code: i32, message: WPARAM, details: LPARAM) -> LRESULT {
    // SAFETY: with this code, `details` points to that structure. All is passed on as it came.
    unsafe {
        if code == HC_ACTION as i32 {
            KEYS_HEARD.set(KEYS_HEARD.get() + 1);
            let is_press = [WM_KEYDOWN, WM_SYSKEYDOWN].contains(&(message.0 as u32));
            report(Raw::Key(*(details.0 as *const KBDLLHOOKSTRUCT), is_press), Handle::foreground());
        }
        CallNextHookEx(None, code, message, details)
    }
}

extern "system" fn on_mouse(code: i32, message: WPARAM, details: LPARAM) -> LRESULT {
    // SAFETY: with this code, `details` points to that structure. All is passed on as it came.
    unsafe {
        if code == HC_ACTION as i32 {
            let (kind, mouse) = (message.0 as u32, *(details.0 as *const MSLLHOOKSTRUCT));
            let window = if kind == WM_MOUSEMOVE { None } else { Handle::at(Point::new(mouse.pt.x, mouse.pt.y)) };
            report(Raw::Mouse(kind, mouse), window);
        }
        CallNextHookEx(None, code, message, details)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::win32::input::{Injector, Sender as Input};
    use std::time::Duration;

    #[test]
    fn a_hook_that_was_removed_is_put_back_and_the_gap_is_flagged() {
        let (queue, reports) = std::sync::mpsc::channel();
        QUEUE.set(Some(queue));
        let mut hooks = Hooks::install().unwrap();
        let probe = || Probe { programs: Programs::default(), last: now() };
        let hear_a_move = |hooks: &mut Hooks, x: i32| {
            std::thread::sleep(Duration::from_millis(120));
            let person = std::thread::spawn(move || Injector::new(Input::new()).move_pointer(Point::new(x, 40)));
            while !person.is_finished() {
                hooks.round(&mut probe()).unwrap();
            }
            hooks.round(&mut probe()).unwrap();
            reports.try_iter().map(|report| matches!(report.raw, Raw::Gap)).max()
        };
        assert_eq!(hear_a_move(&mut hooks, 30), Some(false));
        // SAFETY: the system checks the handle.
        unsafe { UnhookWindowsHookEx(hooks.handles[1]) }.unwrap();
        assert_eq!(hear_a_move(&mut hooks, 60), Some(true));
        assert_eq!(hear_a_move(&mut hooks, 90), Some(false));
    }
}
