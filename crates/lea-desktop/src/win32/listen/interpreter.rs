//! From the hooks' reports to what the person did.

use super::hooks::{HookEvent, Raw};
use crate::win32::keyboard::{Decoder, Held, Layouts};
use crate::win32::windows::{Handle, is_in_content};
use crate::{Event, UserEvent};
use lea_core::{Button, Point};
use std::collections::VecDeque;
use windows::Win32::UI::Input::KeyboardAndMouse::{VIRTUAL_KEY, VK_PACKET};
use windows::Win32::UI::WindowsAndMessaging::{
    KBDLLHOOKSTRUCT, MSLLHOOKSTRUCT, WHEEL_DELTA, WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MBUTTONDOWN, WM_MBUTTONUP,
    WM_MOUSEHWHEEL, WM_MOUSEMOVE, WM_MOUSEWHEEL, WM_RBUTTONDOWN, WM_RBUTTONUP,
};

/// A virtual machine or a remote client may report Léa's last few moves back as the mouse's own.
const ECHOED_MOVES: usize = 16;
/// The scan code of the Ctrl that Windows adds to AltGr, without the sender's tag.
const ADDED_CTRL: u32 = 0x21d;

pub struct Interpreter {
    own_tag: usize,
    layouts: Layouts,
    decoder: Decoder,
    own_moves: VecDeque<Point>,
    pointer: Option<Point>,
    /// A touchpad turns the wheel by parts of a notch.
    wheel: Point,
}

impl Interpreter {
    pub fn new(own_tag: usize) -> Self {
        let (decoder, own_moves, pointer, wheel) = Default::default();
        Self { own_tag, layouts: Layouts::installed(), decoder, own_moves, pointer, wheel }
    }

    pub fn interpret(&mut self, HookEvent { raw, time, held, mut window }: HookEvent) -> Vec<UserEvent> {
        let events = match raw {
            Raw::Gap => vec![Event::Missed],
            Raw::Key(key, _) if key.dwExtraInfo == self.own_tag || key.scanCode == ADDED_CTRL => Vec::new(),
            Raw::Key(key, is_press) => self.key(&key, is_press, held, window),
            Raw::Mouse(kind, mouse) => {
                let at = Point::new(mouse.pt.x, mouse.pt.y);
                // A window that has gone since was closed by this very click.
                window = window.filter(|window| !window.shows() || is_in_content(*window, at));
                self.mouse(kind, &mouse, at, held).into_iter().collect()
            }
        };
        events.into_iter().map(|event| UserEvent { event, time, window: window.map(Handle::id) }).collect()
    }

    fn key(&mut self, key: &KBDLLHOOKSTRUCT, is_press: bool, held: Held, window: Option<Handle>) -> Vec<Event> {
        match (VIRTUAL_KEY(key.vkCode as u16), is_press) {
            (code, false) => self.decoder.release(code).into_iter().collect(),
            (VK_PACKET, true) => self.decoder.unit(key.scanCode as u16).into_iter().collect(),
            (code, true) => self.decoder.press(&self.layouts.of(window), code, held),
        }
    }

    fn mouse(&mut self, kind: u32, mouse: &MSLLHOOKSTRUCT, at: Point, held: Held) -> Option<Event> {
        let has_moved = self.pointer.replace(at) != Some(at);
        if mouse.dwExtraInfo == self.own_tag {
            self.own_moves.truncate(ECHOED_MOVES);
            self.own_moves.push_front(at);
            return None;
        }
        let pressed = |button| Some(Event::Pressed { at, button, held: held.modifiers });
        let (released, turn) =
            (|button| Some(Event::Released { at, button }), i32::from((mouse.mouseData >> 16) as i16));
        match kind {
            WM_MOUSEMOVE => (has_moved && !self.own_moves.contains(&at)).then_some(Event::Moved(at)),
            WM_LBUTTONDOWN => pressed(Button::Left),
            WM_MBUTTONDOWN => pressed(Button::Middle),
            WM_RBUTTONDOWN => pressed(Button::Right),
            WM_LBUTTONUP => released(Button::Left),
            WM_MBUTTONUP => released(Button::Middle),
            WM_RBUTTONUP => released(Button::Right),
            WM_MOUSEWHEEL => Some(self.turned(at, Point::new(0, turn))),
            WM_MOUSEHWHEEL => Some(self.turned(at, Point::new(turn, 0))),
            _ => None,
        }
    }

    fn turned(&mut self, at: Point, turn: Point) -> Event {
        let (Point { x, y }, notch) = (self.wheel + turn, WHEEL_DELTA as i32);
        self.wheel = Point::new(x % notch, y % notch);
        let notches = Point::new(x / notch, y / notch);
        if notches == Point::default() { Event::Started } else { Event::Scrolled { at, notches } }
    }
}
