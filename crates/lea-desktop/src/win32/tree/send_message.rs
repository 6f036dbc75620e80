//! Messages to another program, which share one deadline.

use crate::accessibility::DEADLINE;
use crate::win32::windows::{Handle, rect};
use lea_core::Rect;
use std::time::{Duration, Instant};
use windows::Win32::Foundation::{LPARAM, RECT, WPARAM};
use windows::Win32::UI::Controls::EM_REPLACESEL;
use windows::Win32::UI::WindowsAndMessaging::{
    LB_GETITEMRECT, SMTO_ABORTIFHUNG, SendMessageTimeoutW, WM_GETTEXT, WM_GETTEXTLENGTH,
};
use windows::core::HSTRING;

/// In UTF-16 units.
const LONGEST_TEXT: usize = 1 << 22;
/// A list is not told the size of the buffer, and its item may change after it has given its length.
const SPARE_ROOM: usize = 1 << 15;

#[derive(Clone, Copy)]
pub struct Messenger {
    deadline: Instant,
}

impl Messenger {
    pub fn new() -> Self {
        Self { deadline: Instant::now() + DEADLINE }
    }

    /// Leaves time for something else afterwards.
    pub fn shortened(self) -> Self {
        Self { deadline: self.deadline - self.left() / 5 }
    }

    pub fn left(self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// An answer may then be missing for lack of time.
    pub fn is_late(self) -> bool {
        self.left().as_millis() == 0
    }

    /// For a message that takes and gives only numbers.
    pub fn ask(self, window: Handle, message: u32, first: isize, second: isize) -> Option<i32> {
        let (timeout, mut answer) = (Some(self.left().as_millis() as u32).filter(|left| *left > 0)?, 0);
        let (first, second) = (WPARAM(first as usize), LPARAM(second));
        // SAFETY: only the methods below pass a pointer, to what the message documents. The system copies it to and
        // from the other process during the call, and never after it.
        let sent = unsafe {
            SendMessageTimeoutW(window.raw(), message, first, second, SMTO_ABORTIFHUNG, timeout, Some(&mut answer))
        };
        (sent.0 != 0).then_some(answer as i32)
    }

    pub fn text(self, window: Handle) -> Option<Vec<u16>> {
        let length = usize::try_from(self.ask(window, WM_GETTEXTLENGTH, 0, 0)?).ok()?;
        let mut buffer = vec![0; Some(length).filter(|length| *length <= LONGEST_TEXT)? + 1];
        let copied = self.ask(window, WM_GETTEXT, buffer.len() as isize, buffer.as_mut_ptr() as isize)?;
        buffer.truncate(usize::try_from(copied).ok()?);
        Some(buffer)
    }

    /// `messages` are those for its length and for its text.
    pub fn item_text(self, list: Handle, messages: [u32; 2], index: i32) -> Option<String> {
        let length = usize::try_from(self.ask(list, messages[0], index as isize, 0)?).ok()?;
        let mut buffer = vec![0; Some(length).filter(|length| *length <= LONGEST_TEXT)? + SPARE_ROOM];
        let copied = self.ask(list, messages[1], index as isize, buffer.as_mut_ptr() as isize)?;
        Some(String::from_utf16_lossy(buffer.get(..usize::try_from(copied).ok()?)?))
    }

    /// On the screen, even if that is outside the list.
    pub fn item_box(self, list: Handle, index: i32) -> Option<Rect> {
        let mut place = RECT::default();
        self.ask(list, LB_GETITEMRECT, index as isize, &raw mut place as isize).filter(|answer| *answer >= 0)?;
        Some(rect(place).zoomed(list.scale_factor()).moved(list.client().origin()))
    }

    pub fn replace_selection(self, field: Handle, text: &str) -> Option<()> {
        let (text, can_undo) = (HSTRING::from(text), 1);
        self.ask(field, EM_REPLACESEL, can_undo, text.as_ptr() as isize).map(drop)
    }
}
