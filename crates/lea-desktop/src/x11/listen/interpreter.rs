//! From the recorded stream to what the person did.

use super::clock::ServerClock;
use super::focus::Keyboard;
use super::layout::Layout;
use super::stack::Stack;
use super::stream::{Item, Packet};
use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::XResult;
use crate::x11::keyboard::{self, Composer, State};
use crate::{Event, UserEvent, WindowId};
use lea_core::{Button, Point};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Instant;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, ConnectionExt, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT, Mapping,
};

pub struct Interpreter {
    conn: Arc<XConnection>,
    clock: ServerClock,
    stack: Stack,
    keyboard: Keyboard,
    layout: Layout,
    composer: Composer,
    /// An accent stays pending in the window where it was typed.
    composing_in: Option<Xid>,
    /// What each physical button is to applications.
    button_map: Vec<u8>,
    /// Modifier keys that are down. A click held back by the window manager is recorded without them.
    held: u8,
    pointer: Point,
    own_input: Option<(u8, u8, Point)>,
}

/// The server's key, button and motion events, which differ only in their type.
struct Input {
    kind: u8,
    detail: u8,
    state: State,
    at: Point,
    server_ms: u32,
}

impl Interpreter {
    pub fn new(conn: Arc<XConnection>, first: &Packet) -> XResult<Self> {
        let button_map = conn.get_pointer_mapping()?.reply()?.map;
        Ok(Self {
            clock: ServerClock::new(first.server_ms, first.arrived),
            composer: Composer::of_this_system(),
            stack: Stack::fetch(&conn)?,
            keyboard: Keyboard::fetch(&conn)?,
            layout: Layout::fetch(conn.connect_again()?)?,
            composing_in: None,
            button_map,
            held: 0,
            pointer: conn.pointer()?,
            own_input: None,
            conn,
        })
    }

    pub fn run(&mut self, packets: &Receiver<Packet>, heard: &Sender<UserEvent>) -> XResult<()> {
        while let Ok(first) = packets.recv() {
            for packet in [first].into_iter().chain(packets.try_iter()) {
                for item in packet.items {
                    if self.follow(item, packet.arrived)?.is_some_and(|event| heard.send(event).is_err()) {
                        return Ok(());
                    }
                }
            }
            // A new layout is fetched now: by the next key it may have changed again.
            self.layout.keymap()?;
            self.conn.flush()?;
        }
        Ok(())
    }

    fn follow(&mut self, item: Item, arrived: Instant) -> XResult<Option<UserEvent>> {
        match item {
            Item::OwnInput { kind, detail, at } => self.own_input = Some((kind, detail, at)),
            Item::Rebound { key, symbols } => self.layout.rebind(key, &symbols),
            Item::Taken { by, key } => self.keyboard.taken(by, key),
            Item::Freed { by, key } => self.keyboard.freed(by, key),
            Item::Claimed(window) => self.keyboard.claimed(&self.conn, window),
            Item::LayoutLoaded => self.layout.replaced(),
            Item::Event(XEvent::MappingNotify(change)) if change.request == Mapping::POINTER => {
                self.button_map = self.conn.get_pointer_mapping()?.reply()?.map;
            }
            Item::Event(XEvent::MappingNotify(_)) => self.layout.changed(),
            Item::Event(XEvent::FocusIn(event)) => self.keyboard.entered(&self.conn, &self.stack, &event),
            Item::Event(XEvent::FocusOut(event)) => self.keyboard.left(&self.conn, &event),
            Item::Event(event) => match Input::of(&event) {
                Some(input) => return self.interpret(&input, arrived),
                None => self.stack.follow(&self.conn, &event)?,
            },
        }
        Ok(None)
    }

    fn interpret(&mut self, input: &Input, arrived: Instant) -> XResult<Option<UserEvent>> {
        let is_own = self.own_input.take().is_some_and(|(kind, detail, at)| {
            kind == input.kind && if kind == MOTION_NOTIFY_EVENT { at == input.at } else { detail == input.detail }
        });
        self.keyboard.pressed((input.kind == KEY_PRESS_EVENT).then_some(input.detail));
        let has_moved = self.track(input)?;
        let meaning = match input.kind {
            _ if is_own => None,
            KEY_PRESS_EVENT => self.key(input)?,
            KEY_RELEASE_EVENT => None,
            MOTION_NOTIFY_EVENT => has_moved.then_some((Event::Moved(input.at), None)),
            _ => self.button(input)?.map(|event| (event, self.stack.window_at(input.at))),
        };
        let time = self.clock.instant_of(input.server_ms, arrived);
        Ok(meaning.map(|(event, window)| UserEvent { event, time, window: window.map(|xid| WindowId(xid.into())) }))
    }

    /// Follows the pointer and the modifiers, whoever works them. True when the pointer has moved.
    fn track(&mut self, input: &Input) -> XResult<bool> {
        let before = self.pointer;
        match input.kind {
            KEY_PRESS_EVENT | KEY_RELEASE_EVENT => {
                let own = self.layout.keymap()?.modifier_of(input.detail);
                let after =
                    if input.kind == KEY_PRESS_EVENT { input.state.with(own) } else { input.state.without(own) };
                self.held = after.modifiers;
            }
            _ => self.pointer = input.at,
        }
        Ok(self.pointer != before)
    }

    fn key(&mut self, input: &Input) -> XResult<Option<(Event, Option<Xid>)>> {
        let window = self.keyboard.receiver(&self.conn, &self.stack, input.at);
        if std::mem::replace(&mut self.composing_in, window) != window {
            self.composer.reset();
        }
        let keymap = self.layout.keymap()?;
        let event = keyboard::decode(keymap, &mut self.composer, input.detail, input.state);
        Ok(Some(event.map_or((Event::Started, None), |event| (event, window))))
    }

    fn button(&mut self, input: &Input) -> XResult<Option<Event>> {
        let (at, is_press) = (input.at, input.kind == BUTTON_PRESS_EVENT);
        let logical = self.button_map.get(usize::from(input.detail).wrapping_sub(1)).copied().unwrap_or(input.detail);
        let wheel = |x, y| Ok(is_press.then_some(Event::Scrolled { at, notches: Point::new(x, y) }));
        let button = match logical {
            1 => Button::Left,
            2 => Button::Middle,
            3 => Button::Right,
            4 => return wheel(0, 1),
            5 => return wheel(0, -1),
            6 => return wheel(-1, 0),
            7 => return wheel(1, 0),
            _ => return Ok(None),
        };
        if !is_press {
            return Ok(Some(Event::Released { at, button }));
        }
        self.composer.reset();
        let held = keyboard::modifiers(self.layout.keymap()?, input.state.with(self.held));
        Ok(Some(Event::Pressed { at, button, held }))
    }
}

impl Input {
    fn of(event: &XEvent) -> Option<Self> {
        macro_rules! input {
            ($event:ident, $detail:expr) => {
                Some(Self {
                    kind: $event.response_type,
                    detail: $detail,
                    state: State::of_event($event.state.into()),
                    at: Point::new($event.root_x.into(), $event.root_y.into()),
                    server_ms: $event.time,
                })
            };
        }
        match event {
            XEvent::KeyPress(key) | XEvent::KeyRelease(key) => input!(key, key.detail),
            XEvent::ButtonPress(button) | XEvent::ButtonRelease(button) => input!(button, button.detail),
            XEvent::MotionNotify(motion) => input!(motion, 0),
            _ => None,
        }
    }
}
