//! Bringing a window to the front, and waiting for its program.

use super::{Handle, content, role};
use crate::WindowRole;
use crate::timing::until;
use crate::win32::input::Sender;
use lea_core::Result;
use std::thread::sleep;
use std::time::Duration;
use windows::Win32::UI::WindowsAndMessaging::{
    GetLastActivePopup, HWND_TOP, SW_RESTORE, SWP_ASYNCWINDOWPOS, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE,
    SetForegroundWindow, SetWindowPos, ShowWindowAsync, WS_DISABLED,
};

const TIMEOUT: Duration = Duration::from_secs(3);
const READING_TIMEOUT: Duration = Duration::from_secs(10);
/// Restoring and raising are animated, and the window is then painted.
const ANIMATION: Duration = Duration::from_millis(250);

pub fn activate(window: Handle, sender: &Sender) -> Result<()> {
    // A popup is in front already, and many close when the focus moves.
    if !matches!(role(window), Some(WindowRole::Main | WindowRole::Dialog)) {
        return Ok(());
    }
    let is_gone = || content(window).is_empty();
    if window.is_minimised() {
        // SAFETY: it takes plain values.
        let _ = unsafe { ShowWindowAsync(window.raw(), SW_RESTORE) };
        until(TIMEOUT, || Result::Ok(!window.is_minimised() || is_gone()))?;
    }
    // Only the first owner knows which of its dialogs is the last.
    let root = std::iter::successors(Some(window), |window| window.owner()).take(16).last().unwrap_or(window);
    // SAFETY: it takes plain values.
    let dialog = Handle::new(unsafe { GetLastActivePopup(root.raw()) });
    let front = dialog.filter(|_| window.style().contains(WS_DISABLED)).unwrap_or(window);
    // SAFETY: it takes plain values.
    let ask = || unsafe { SetForegroundWindow(front.raw()) }.as_bool();
    if !ask() {
        // Windows lets the program that gave the last input choose the foreground.
        sender.send_no_op()?;
        ask();
    }
    let only_raise = SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE | SWP_ASYNCWINDOWPOS;
    // SAFETY: it takes plain values.
    let _ = unsafe { SetWindowPos(front.raw(), Some(HWND_TOP), 0, 0, 0, 0, only_raise) };
    until(TIMEOUT, || Result::Ok((Handle::foreground() == Some(front) && window.shows()) || is_gone()))?;
    wait_input_idle(front);
    sleep(ANIMATION);
    Ok(())
}

/// A sent message overtakes queued input, so it only shows that the program is reading. It is asked twice, with time
/// between for it to empty its queue.
pub fn wait_input_idle(window: Handle) {
    if window.responds(READING_TIMEOUT) {
        sleep(Duration::from_millis(1));
        window.responds(READING_TIMEOUT);
    }
}
