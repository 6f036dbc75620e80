//! Input posted to a window. Only the wheel is: a control answers a click, and a dialog Tab or Alt, by calling
//! `SetFocus`, which activates its window.

use super::tree::is_classic;
use super::windows::Handle;
use crate::timing::NOTCH_MS;
use crate::{InputEvent, PostCapabilities, errors};
use lea_core::{Code, Error, Point, Result, msg};
use std::thread::sleep;
use std::time::Duration;
use windows::Win32::UI::WindowsAndMessaging::{WHEEL_DELTA, WM_MOUSEHWHEEL, WM_MOUSEMOVE, WM_MOUSEWHEEL};

/// The system's other classes. Browsers and WPF look where the real pointer is instead.
const COMMON_CONTROLS: [&str; 11] = [
    "#32770",
    "Button",
    "Static",
    "ScrollBar",
    "SysHeader32",
    "SysListView32",
    "SysTabControl32",
    "SysTreeView32",
    "ToolbarWindow32",
    "msctls_progress32",
    "msctls_statusbar32",
];

pub fn post_capabilities(window: Handle) -> PostCapabilities {
    PostCapabilities {
        wheel: window.shown_children().next().is_some() && holds_only_known(window),
        ..PostCapabilities::default()
    }
}

fn holds_only_known(window: Handle) -> bool {
    let is_known = |child: Handle| is_classic(child) || COMMON_CONTROLS.contains(&child.class().as_str());
    window.shown_children().all(|child| is_known(child) && holds_only_known(child))
}

pub fn post(window: Handle, input: InputEvent) -> Result<()> {
    match input {
        InputEvent::Move(to) => {
            let control = control_at(window, to)?;
            deliver(control, WM_MOUSEMOVE, 0, to - control.client().origin())
        }
        InputEvent::Scroll { at, notches } => {
            let control = control_at(window, at)?;
            for (count, message) in [(notches.y, WM_MOUSEWHEEL), (notches.x, WM_MOUSEHWHEEL)] {
                let turn = (count.signum() * WHEEL_DELTA as i32) as u16;
                for _ in 0..count.unsigned_abs() {
                    deliver(control, message, usize::from(turn) << 16, at)?;
                    sleep(Duration::from_millis(NOTCH_MS.into()));
                }
            }
            Ok(())
        }
        _ => Err(needs_foreground()),
    }
}

/// The innermost that the pointer would reach. Of two that overlap, the larger is a group's frame or a page.
fn control_at(window: Handle, at: Point) -> Result<Handle> {
    if window.is_disabled() || !window.whole().contains(at) {
        return Err(errors::not_posted());
    }
    let inner = |parent: &Handle| {
        let children = parent.shown_children().filter(|child| !child.is_disabled() && child.whole().contains(at));
        children.min_by_key(|child| child.whole().area())
    };
    Ok(std::iter::successors(Some(window), inner).last().unwrap_or(window))
}

fn deliver(control: Handle, message: u32, first: usize, Point { x, y }: Point) -> Result<()> {
    let place = u32::from(y as u16) << 16 | u32::from(x as u16);
    control.post(message, first, place as isize).then_some(()).ok_or_else(errors::not_posted)
}

fn needs_foreground() -> Error {
    Error::stopped(
        Code::NeedsForeground,
        msg!(
            "On Windows, clicks and keys only reach a window that is in front.",
            "Sous Windows, les clics et les touches n'atteignent qu'une fenêtre au premier plan."
        ),
        msg!("Run this step in the foreground.", "Exécutez cette étape au premier plan."),
    )
}
