//! The one call that injects input, tagged so that Léa knows it when she hears it.

use crate::locked;
use crate::win32::keyboard::PhysicalKey;
use crate::win32::session;
use lea_core::{Point, Rect, Result};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use windows::Win32::System::SystemInformation::GetTickCount;
use windows::Win32::UI::Input::KeyboardAndMouse::{
    GetLastInputInfo, INPUT, INPUT_0, INPUT_KEYBOARD, INPUT_MOUSE, KEYBD_EVENT_FLAGS, KEYBDINPUT,
    KEYEVENTF_EXTENDEDKEY, KEYEVENTF_KEYUP, KEYEVENTF_SCANCODE, KEYEVENTF_UNICODE, LASTINPUTINFO, MOUSE_EVENT_FLAGS,
    MOUSEEVENTF_ABSOLUTE, MOUSEEVENTF_MOVE, MOUSEEVENTF_VIRTUALDESK, MOUSEINPUT, SendInput, VIRTUAL_KEY,
};

/// "LE" in the upper half. Touch and pen input have a signature of their own there.
const SIGNATURE: usize = 0x4c45_0000;
/// The system's clock moves in steps of 16 ms.
const SAME_INPUT_MS: i32 = 40;

#[derive(Clone, Copy)]
pub enum InjectedInput {
    Keyboard(KEYBDINPUT),
    Mouse(MOUSEINPUT),
}

impl InjectedInput {
    pub fn key(key: PhysicalKey, is_press: bool) -> Self {
        let extended = if key.is_extended() { KEYEVENTF_EXTENDEDKEY } else { KEYBD_EVENT_FLAGS(0) };
        Self::keyboard(key.code, key.scan & 0xff, extended, is_press)
    }

    /// A viewer passes on the key's place, and not its meaning.
    pub fn by_scan_code(self) -> Self {
        match self {
            Self::Keyboard(input) if input.wScan != 0 => {
                Self::Keyboard(KEYBDINPUT { dwFlags: input.dwFlags | KEYEVENTF_SCANCODE, ..input })
            }
            other => other,
        }
    }

    pub fn unit(unit: u16, is_press: bool) -> Self {
        Self::keyboard(VIRTUAL_KEY(0), unit, KEYEVENTF_UNICODE, is_press)
    }

    pub fn mouse(flags: MOUSE_EVENT_FLAGS, data: i32) -> Self {
        Self::Mouse(MOUSEINPUT { dwFlags: flags, mouseData: data as u32, ..Default::default() })
    }

    pub fn move_to(point: Point) -> Self {
        let Point { x, y } = normalised(point, session::screen());
        let flags = MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK;
        Self::Mouse(MOUSEINPUT { dx: x, dy: y, dwFlags: flags, ..Default::default() })
    }

    fn keyboard(code: VIRTUAL_KEY, scan: u16, flags: KEYBD_EVENT_FLAGS, is_press: bool) -> Self {
        let flags = if is_press { flags } else { flags | KEYEVENTF_KEYUP };
        Self::Keyboard(KEYBDINPUT { wVk: code, wScan: scan, dwFlags: flags, ..Default::default() })
    }
}

#[derive(Clone)]
pub struct Sender {
    tag: usize,
    last_sent: Arc<Mutex<Option<u32>>>,
}

impl Sender {
    pub fn new() -> Self {
        Self { tag: SIGNATURE | usize::from(fastrand::u16(..)), last_sent: Arc::default() }
    }

    pub fn tag(&self) -> usize {
        self.tag
    }

    pub fn send(&self, inputs: &[InjectedInput]) -> Result<()> {
        let tagged = |input: &InjectedInput| match *input {
            InjectedInput::Keyboard(key) => {
                INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki: KEYBDINPUT { dwExtraInfo: self.tag, ..key } } }
            }
            InjectedInput::Mouse(mouse) => {
                INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi: MOUSEINPUT { dwExtraInfo: self.tag, ..mouse } } }
            }
        };
        let inputs: Vec<INPUT> = inputs.iter().map(tagged).collect();
        // SAFETY: each union holds the member that its type names.
        let sent = unsafe { SendInput(&inputs, size_of::<INPUT>() as i32) };
        *locked(&self.last_sent) = Some(now());
        if sent as usize == inputs.len() { Ok(()) } else { Err(session::unavailable()) }
    }

    /// An input that does nothing.
    pub fn send_no_op(&self) -> Result<()> {
        self.send(&[InjectedInput::mouse(MOUSE_EVENT_FLAGS(0), 0)])
    }

    /// The system counts Léa's input too.
    pub fn idle(&self) -> Duration {
        let last = last_input();
        match *locked(&self.last_sent) {
            Some(own) if (last.wrapping_sub(own) as i32).abs() <= SAME_INPUT_MS => Duration::MAX,
            _ => Duration::from_millis(now().wrapping_sub(last).into()),
        }
    }
}

/// Whether an input with this tag was sent by some Léa.
pub fn is_sent_by_lea(tag: usize) -> bool {
    tag & !0xffff == SIGNATURE
}

/// Milliseconds on the system's clock, which wraps round.
pub fn now() -> u32 {
    // SAFETY: it takes nothing.
    unsafe { GetTickCount() }
}

pub fn last_input() -> u32 {
    let mut info = LASTINPUTINFO { cbSize: size_of::<LASTINPUTINFO>() as u32, dwTime: now() };
    // SAFETY: `info` states its size.
    let _ = unsafe { GetLastInputInfo(&mut info) };
    info.dwTime
}

/// From 0 to 65,535 across all monitors. The middle of the pixel survives the system's rounding.
fn normalised(point: Point, screen: Rect) -> Point {
    let along = |offset: i32, length: i32| ((i64::from(offset) * 65_536 + 32_768) / i64::from(length.max(1))) as i32;
    Point::new(along(point.x - screen.x, screen.width), along(point.y - screen.y, screen.height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_is_reached_on_monitors_at_negative_coordinates() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let screen =
                Rect::new(random.i32(-7680..=0), random.i32(-2160..=0), random.i32(640..16_000), random.i32(480..5000));
            let point = screen.clamp(screen.origin() + Point::new(random.i32(-500..17_000), random.i32(-500..5500)));
            let Point { x, y } = normalised(point, screen);
            assert!((0..65_536).contains(&x) && (0..65_536).contains(&y));
            assert_eq!(screen.origin() + Point::new((x * screen.width) >> 16, (y * screen.height) >> 16), point);
        }
    }
}
