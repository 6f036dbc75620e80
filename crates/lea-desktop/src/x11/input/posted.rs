//! Events sent to one window with `SendEvent`. The server moves nothing, so the window is told by other such
//! events that the pointer and the focus have come.

use super::Injector;
use crate::background::InputEvent;
use crate::timing::{DRAG_STEP_MS, HOLD_MS, MOST_CLICKS, NOTCH_MS, Press, drag_path};
use crate::x11::connection::Xid;
use crate::x11::error::{self, XResult, unless_gone};
use crate::x11::keyboard::{self, KeyRequest, Keymap, State};
use crate::x11::wait;
use crate::x11::windows::tree;
use lea_core::{Button, Modifiers, Point};
use std::thread::sleep;
use std::time::{Duration, Instant};
use x11rb::NONE;
use x11rb::protocol::xkb::ID;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, ENTER_NOTIFY_EVENT, EnterNotifyEvent, EventMask,
    FOCUS_IN_EVENT, FOCUS_OUT_EVENT, FocusInEvent, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyPressEvent,
    LEAVE_NOTIFY_EVENT, MOTION_NOTIFY_EVENT, NotifyDetail, NotifyMode,
};

const LEFT: u8 = 1;
/// In an event's state, the bit of the first button. The others follow.
const FIRST_BUTTON_HELD: u16 = 1 << 8;
const SAME_SCREEN: u8 = 2;

/// What windows have been led to believe.
#[derive(Default)]
pub struct SyntheticFocus {
    focus: Option<Xid>,
    pointer: Option<PointerTarget>,
    /// The server's time, in milliseconds.
    time: u32,
}

/// A point, and the innermost window at it.
#[derive(Clone, Copy)]
struct PointerTarget {
    window: Xid,
    on_screen: Point,
    inside: Point,
}

impl Injector {
    /// Whether posting `input` would change the keymap, which takes the lock.
    pub fn lacks_a_key(&self, input: InputEvent) -> XResult<bool> {
        let Some(&first) = wanted(input)?.first() else { return Ok(false) };
        Ok(keyboard::plan(&self.live_keymap()?, State::default(), first).is_none())
    }

    /// A popup never has the focus.
    pub fn post(&mut self, window: Xid, is_popup: bool, input: InputEvent) -> XResult<()> {
        self.synthetic_focus.time = self.conn.server_time()?;
        if !is_popup && !matches!(input, InputEvent::Move(_)) {
            self.fake_focus(window)?;
        }
        match input {
            InputEvent::Move(to) => drop(self.fake_pointer(window, to)?),
            InputEvent::Click { at, button, count, held } => {
                self.last_press.iter().for_each(|last| last.wait_apart(at, super::pointer::DOUBLE_CLICK_TIME));
                self.synthetic_focus.time = self.conn.server_time()?;
                let (spot, state) = (self.fake_pointer(window, at)?, self.state_of(held)?);
                let button = match button {
                    Button::Left => LEFT,
                    Button::Middle => 2,
                    Button::Right => 3,
                };
                for click in 0..count.min(MOST_CLICKS) {
                    // Chromium takes two presses with one time for the same press.
                    self.pause(if click > 0 { HOLD_MS } else { 0 })?;
                    self.post_click(spot, button, state)?;
                }
                self.last_press = Some(Press { at, time: Instant::now() });
            }
            InputEvent::Drag { from, to } => self.post_drag(window, from, to)?,
            InputEvent::Scroll { at, notches } => {
                let spot = self.fake_pointer(window, at)?;
                for (count, [forth, back]) in [(notches.y, [4, 5]), (notches.x, [7, 6])] {
                    for _ in 0..count.unsigned_abs() {
                        self.post_click(spot, if count > 0 { forth } else { back }, 0)?;
                        self.pause(NOTCH_MS)?;
                    }
                }
            }
            InputEvent::Key(_) | InputEvent::Character(_) => self.post_key(window, &wanted(input)?)?,
        }
        self.conn.sync()
    }

    pub fn end_synthetic_focus(&mut self) -> XResult<()> {
        if let Some(spot) = self.synthetic_focus.pointer.take() {
            self.cross(LEAVE_NOTIFY_EVENT, spot)?;
        }
        self.leave_focus()?;
        self.conn.sync()
    }

    fn fake_focus(&mut self, window: Xid) -> XResult<()> {
        if self.synthetic_focus.focus != Some(window) && tree::focused(&self.conn)? != Some(window) {
            self.leave_focus()?;
            self.synthetic_focus.focus = Some(window);
            self.tell_focus(FOCUS_IN_EVENT, window)?;
            // A window that gets a click before it has taken this in asks for the real focus.
            if wait::takes_pings(&self.conn, window)? {
                wait::until_input_read(&self.conn, window)?;
            }
        }
        Ok(())
    }

    fn leave_focus(&mut self) -> XResult<()> {
        match self.synthetic_focus.focus.take() {
            Some(window) if tree::focused(&self.conn)? != Some(window) => self.tell_focus(FOCUS_OUT_EVENT, window),
            _ => Ok(()),
        }
    }

    fn tell_focus(&self, response_type: u8, window: Xid) -> XResult<()> {
        let (detail, mode) = (NotifyDetail::NONLINEAR, NotifyMode::NORMAL);
        self.deliver(window, FocusInEvent { response_type, detail, sequence: 0, event: window, mode })
    }

    fn fake_pointer(&mut self, window: Xid, at: Point) -> XResult<PointerTarget> {
        let (mut spot, mut next) = (PointerTarget { window, on_screen: at, inside: at }, window);
        while next != NONE {
            let found = self.conn.translate_coordinates(self.conn.root, next, at.x as i16, at.y as i16)?.reply();
            let Some(found) = unless_gone(found)? else { break };
            (spot.window, spot.inside, next) = (next, Point::new(found.dst_x.into(), found.dst_y.into()), found.child);
        }
        match self.synthetic_focus.pointer.replace(spot) {
            Some(old) if old.window == spot.window => {}
            old => {
                old.iter().try_for_each(|old| self.cross(LEAVE_NOTIFY_EVENT, *old))?;
                self.cross(ENTER_NOTIFY_EVENT, spot)?;
            }
        }
        // Menus and lists choose their item from a motion inside them.
        self.post_event(MOTION_NOTIFY_EVENT, 0, spot.moved(Point::new(-1, 0)), 0)?;
        self.post_event(MOTION_NOTIFY_EVENT, 0, spot, 0).map(|()| spot)
    }

    fn post_click(&self, spot: PointerTarget, button: u8, state: u16) -> XResult<()> {
        self.post_event(BUTTON_PRESS_EVENT, button, spot, state)?;
        let held = if button <= 5 { FIRST_BUTTON_HELD << (button - 1) } else { 0 };
        self.post_event(BUTTON_RELEASE_EVENT, button, spot, state | held)
    }

    /// The window of the press gets the rest, as under the server's own grab.
    fn post_drag(&mut self, window: Xid, from: Point, to: Point) -> XResult<()> {
        let spot = self.fake_pointer(window, from)?;
        self.post_event(BUTTON_PRESS_EVENT, LEFT, spot, 0)?;
        for at in drag_path(from, to) {
            self.pause(DRAG_STEP_MS)?;
            self.post_event(MOTION_NOTIFY_EVENT, 0, spot.moved(at - from), FIRST_BUTTON_HELD)?;
        }
        self.post_event(BUTTON_RELEASE_EVENT, LEFT, spot.moved(to - from), FIRST_BUTTON_HELD)
    }

    fn post_key(&mut self, window: Xid, coming: &[KeyRequest]) -> XResult<()> {
        let Some(&first) = coming.first() else { return Ok(()) };
        let mut keymap = self.live_keymap()?;
        if keyboard::plan(&keymap, State::default(), first).is_none() {
            self.bind_spare_keys(&keymap, coming)?;
            keymap = self.live_keymap()?;
        }
        let stroke = keyboard::plan(&keymap, State::default(), first).ok_or_else(|| error::no_key_for(first))?;
        self.note_reader(stroke.key, Some(window));
        let modifiers = stroke.held.iter().fold(0, |modifiers, key| modifiers | keymap.modifier_of(*key));
        let state = u16::from(modifiers) | u16::from(stroke.locks.group) << 13;
        let spot = PointerTarget { window, on_screen: Point::default(), inside: Point::default() };
        [KEY_PRESS_EVENT, KEY_RELEASE_EVENT]
            .into_iter()
            .try_for_each(|kind| self.post_event(kind, stroke.key, spot, state))
    }

    /// That of whichever keyboard was last used, by which programs read a posted key.
    fn live_keymap(&self) -> XResult<Keymap> {
        Keymap::fetch(&self.conn, ID::USE_CORE_KBD.into())
    }

    fn state_of(&self, held: Modifiers) -> XResult<u16> {
        if held.is_empty() {
            return Ok(0);
        }
        let keymap = self.live_keymap()?;
        let keys = keyboard::modifier_keys(&keymap, 0, held).unwrap_or_default();
        Ok(keys.into_iter().fold(0, |state, key| state | u16::from(keymap.modifier_of(key))))
    }

    fn pause(&mut self, milliseconds: u32) -> XResult<()> {
        self.conn.sync()?;
        sleep(Duration::from_millis(milliseconds.into()));
        self.synthetic_focus.time = self.synthetic_focus.time.wrapping_add(milliseconds);
        Ok(())
    }

    /// Keys, buttons and motions share one layout.
    fn post_event(&self, response_type: u8, detail: u8, spot: PointerTarget, state: u16) -> XResult<()> {
        let [root_x, root_y, event_x, event_y] = spot.coordinates();
        let (time, root, event, state) = (self.synthetic_focus.time, self.conn.root, spot.window, state.into());
        let (sequence, child, same_screen) = (0, NONE, true);
        self.deliver(
            spot.window,
            KeyPressEvent {
                response_type,
                detail,
                sequence,
                time,
                root,
                event,
                child,
                root_x,
                root_y,
                event_x,
                event_y,
                state,
                same_screen,
            },
        )
    }

    fn cross(&self, response_type: u8, spot: PointerTarget) -> XResult<()> {
        let [root_x, root_y, event_x, event_y] = spot.coordinates();
        let (time, root, event, detail) =
            (self.synthetic_focus.time, self.conn.root, spot.window, NotifyDetail::NONLINEAR);
        let same_screen_focus = SAME_SCREEN;
        self.deliver(
            spot.window,
            EnterNotifyEvent {
                response_type,
                detail,
                time,
                root,
                event,
                root_x,
                root_y,
                event_x,
                event_y,
                same_screen_focus,
                ..Default::default()
            },
        )
    }

    fn deliver(&self, window: Xid, event: impl Into<[u8; 32]>) -> XResult<()> {
        self.conn.send_event(false, window, EventMask::NO_EVENT, event)?.ignore_error();
        Ok(())
    }
}

impl PointerTarget {
    fn moved(self, by: Point) -> Self {
        Self { on_screen: self.on_screen + by, inside: self.inside + by, ..self }
    }

    fn coordinates(self) -> [i16; 4] {
        [self.on_screen.x, self.on_screen.y, self.inside.x, self.inside.y].map(|length| length as i16)
    }
}

fn wanted(input: InputEvent) -> XResult<Vec<KeyRequest>> {
    match input {
        InputEvent::Key(chord) => Ok(vec![KeyRequest::chord(chord)?]),
        InputEvent::Character(text) => {
            text.chars().take(super::keycode_remap::LOOK_AHEAD).map(KeyRequest::character).collect()
        }
        _ => Ok(Vec::new()),
    }
}
