//! Clicks, drags and the wheel.

use super::{InjectedInput, Injector};
use crate::timing::{
    DRAG_STEP_MS, DROP_MS, HOLD_MS, HOVER_MS, MOST_CLICKS, NOTCH_MS, PERSON_TIMEOUT, Press, drag_path, pauses, until,
};
use crate::win32::keyboard::{is_down, modifier_keys};
use crate::win32::session::{self, metric};
use crate::{Pace, errors};
use lea_core::{Button, Modifiers, Point, Result};
use std::time::{Duration, Instant};
use windows::Win32::Foundation::POINT;
use windows::Win32::Graphics::Gdi::{MONITOR_DEFAULTTONULL, MonitorFromPoint};
use windows::Win32::UI::Input::KeyboardAndMouse::{
    GetDoubleClickTime, MOUSEEVENTF_HWHEEL, MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP, MOUSEEVENTF_MIDDLEDOWN,
    MOUSEEVENTF_MIDDLEUP, MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP, MOUSEEVENTF_WHEEL, VK_LBUTTON, VK_MBUTTON,
    VK_RBUTTON,
};
use windows::Win32::UI::WindowsAndMessaging::{GetCursorPos, SM_SWAPBUTTON, SetCursorPos, WHEEL_DELTA};

const ARRIVAL: Duration = Duration::from_millis(50);

pub fn pointer() -> Result<Point> {
    let mut point = POINT::default();
    // SAFETY: `point` outlives the call.
    unsafe { GetCursorPos(&mut point) }.map_err(|_| session::unavailable())?;
    Ok(Point::new(point.x, point.y))
}

impl Injector {
    pub fn move_pointer(&self, to: Point) -> Result<()> {
        self.exact_move(to).map(drop)
    }

    /// Gives the input that puts the pointer exactly there, if one does.
    fn exact_move(&self, to: Point) -> Result<Option<InjectedInput>> {
        check_on_screen(to)?;
        let (input, has_arrived) = (InjectedInput::move_to(to), || until(ARRIVAL, || Result::Ok(pointer()? == to)));
        self.send(&[step_beside(to)])?;
        // Only this call moves the pointer that the person sees, when another system draws it.
        place_pointer(to);
        self.send(&[input])?;
        if has_arrived()? {
            return Ok(Some(input));
        }
        // Between monitors of different scales the move may fall short, and a program may confine the pointer.
        self.check_cancelled()?;
        place_pointer(to);
        if has_arrived()? { Ok(None) } else { Err(errors::off_screen(to)) }
    }

    pub fn click(
        &mut self,
        at: Point,
        button: Button,
        count: u8,
        held: Modifiers,
        pace: Pace,
        is_remote: bool,
    ) -> Result<()> {
        let ((before, after), keys) = (pauses(pace), modifier_keys(held));
        let aim = self.approach(at, before)?;
        let clicks = (0..count.min(MOST_CLICKS)).flat_map(|_| inputs(button).into_iter().zip([true, false]));
        let modifiers = |is_press: bool| keys.iter().map(move |key| (InjectedInput::key(*key, is_press), is_press));
        let presses = modifiers(true).chain(aim.map(|aim| (aim, true))).chain(clicks);
        self.send_keys(presses.chain(modifiers(false).rev()), is_remote)?;
        self.last_press = Some(Press { at, time: Instant::now() });
        pause(after);
        Ok(())
    }

    /// Once begun it is finished, since a drop anywhere else could do harm.
    pub fn drag(&mut self, from: Point, to: Point) -> Result<()> {
        check_on_screen(to)?;
        let aim = self.approach(from, HOVER_MS)?;
        let [press, release] = inputs(Button::Left);
        self.send(&aim.into_iter().chain([press]).collect::<Vec<_>>())?;
        self.last_press = Some(Press { at: from, time: Instant::now() });
        pause(HOLD_MS);
        let moved = drag_path(from, to).try_for_each(|at| {
            pause(DRAG_STEP_MS);
            self.sender.send(&[InjectedInput::move_to(at)])
        });
        pause(DROP_MS);
        self.sender.send(&[release]).and(moved)
    }

    pub fn scroll(&mut self, at: Point, notches: Point) -> Result<()> {
        self.last_press = None;
        self.approach(at, HOVER_MS)?;
        for (wheel, count) in [(MOUSEEVENTF_WHEEL, notches.y), (MOUSEEVENTF_HWHEEL, notches.x)] {
            for _ in 0..count.unsigned_abs() {
                self.send(&[InjectedInput::mouse(wheel, count.signum() * WHEEL_DELTA as i32)])?;
                pause(NOTCH_MS);
            }
        }
        Ok(())
    }

    /// Menus and lists choose their item from a motion inside them, so the pointer comes from one pixel away.
    /// The result is to be sent with the press, so that no jolt comes between.
    fn approach(&self, at: Point, pause_ms: u32) -> Result<Option<InjectedInput>> {
        check_on_screen(at)?;
        if let Some(last) = self.last_press {
            // SAFETY: it takes nothing.
            last.wait_apart(at, Duration::from_millis(u64::from(unsafe { GetDoubleClickTime() }) + 100));
        }
        if !until(PERSON_TIMEOUT, || Result::Ok(![VK_LBUTTON, VK_MBUTTON, VK_RBUTTON].into_iter().any(is_down)))? {
            return Err(errors::input_held());
        }
        self.free_keyboard()?;
        self.send(&[step_beside(at)])?;
        pause(pause_ms);
        let aim = self.exact_move(at)?;
        pause(pause_ms);
        if aim.is_some() || pointer()? == at { Ok(aim) } else { Err(errors::input_held()) }
    }
}

fn step_beside(point: Point) -> InjectedInput {
    InjectedInput::move_to(session::screen().clamp(point - Point::new(1, 0)))
}

fn place_pointer(at: Point) {
    // SAFETY: it takes plain values.
    let _ = unsafe { SetCursorPos(at.x, at.y) };
}

/// Its press and its release. Injected buttons are swapped like a left-handed mouse's.
fn inputs(button: Button) -> [InjectedInput; 2] {
    let flags = match (button, metric(SM_SWAPBUTTON) != 0) {
        (Button::Middle, _) => [MOUSEEVENTF_MIDDLEDOWN, MOUSEEVENTF_MIDDLEUP],
        (Button::Left, false) | (Button::Right, true) => [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP],
        _ => [MOUSEEVENTF_RIGHTDOWN, MOUSEEVENTF_RIGHTUP],
    };
    flags.map(|flag| InjectedInput::mouse(flag, 0))
}

/// Monitors of different sizes leave gaps, from which the pointer would jump to the nearest edge.
fn check_on_screen(point: Point) -> Result<()> {
    // SAFETY: it takes plain values.
    let monitor = unsafe { MonitorFromPoint(POINT { x: point.x, y: point.y }, MONITOR_DEFAULTTONULL) };
    if monitor.is_invalid() { Err(errors::off_screen(point)) } else { Ok(()) }
}

fn pause(milliseconds: u32) {
    std::thread::sleep(Duration::from_millis(milliseconds.into()));
}
