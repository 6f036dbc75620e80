//! Where keys went at each point of the stream.

use super::stack::Stack;
use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::XResult;
use crate::x11::windows::tree::{self, Focus};
use lea_core::Point;
use std::collections::HashSet;
use x11rb::protocol::xproto::{FocusInEvent, Keycode, NotifyDetail, NotifyMode};

pub struct Keyboard {
    focus: Focus,
    /// A menu, a screen locker or a password prompt takes every key without moving the focus.
    grab: Grab,
    /// Who asked for a grab since the last input. A menu may get its grab before Léa can follow its focus events.
    grab_requester: Option<u32>,
    /// Each key with the connection that takes it.
    taken: HashSet<(u32, Keycode)>,
    /// The overlay that takes the key of the last input. Its grab keeps no other key from the application.
    filtering_overlay: Option<u32>,
}

enum Grab {
    Free,
    /// On a window created by this connection.
    By(u32),
    ByOtherClient,
}

impl Keyboard {
    pub fn fetch(conn: &XConnection) -> XResult<Self> {
        Ok(Self {
            focus: tree::focus(conn)?,
            grab: Grab::Free,
            grab_requester: None,
            taken: HashSet::new(),
            filtering_overlay: None,
        })
    }

    pub fn claimed(&mut self, conn: &XConnection, window: Xid) {
        // An overlay never asks for the whole keyboard.
        (self.grab_requester, self.filtering_overlay) = (Some(conn.creator(window)), None);
    }

    pub fn taken(&mut self, by: u32, key: Keycode) {
        self.taken.insert((by, key));
    }

    pub fn freed(&mut self, by: u32, key: Keycode) {
        self.taken.retain(|(taker, taken)| *taker != by || (key != 0 && *taken != key));
        self.filtering_overlay = self.filtering_overlay.filter(|filtering_overlay| *filtering_overlay != by);
    }

    /// `None` for any other input than the press of a key.
    pub fn pressed(&mut self, key: Option<Keycode>) {
        // A grab that this input sets off, such as a window manager's shortcut, is not the claimant's.
        self.grab_requester = None;
        self.filtering_overlay = self.taken.iter().find(|(_, taken)| Some(*taken) == key).map(|(taker, _)| *taker);
    }

    /// The focused window, unless another program has taken the keyboard from it.
    pub fn receiver(&self, conn: &XConnection, stack: &Stack, pointer: Point) -> Option<Xid> {
        let focused = match self.focus {
            Focus::Nowhere => None,
            Focus::UnderPointer => stack.window_at(pointer),
            Focus::Window(window) => Some(window),
        };
        focused.filter(|window| match self.grab {
            Grab::Free => true,
            Grab::By(connection) => connection == conn.creator(*window),
            Grab::ByOtherClient => false,
        })
    }

    pub fn entered(&mut self, conn: &XConnection, stack: &Stack, event: &FocusInEvent) {
        let passes_through = [NotifyDetail::VIRTUAL, NotifyDetail::NONLINEAR_VIRTUAL].contains(&event.detail);
        match event.mode {
            _ if event.detail == NotifyDetail::POINTER => {}
            NotifyMode::GRAB if self.filtering_overlay.is_some() && event.event == conn.root => self.grab = Grab::Free,
            NotifyMode::GRAB => self.grab = Grab::By(conn.creator(event.event)),
            NotifyMode::UNGRAB => self.grab = Grab::Free,
            _ if event.detail == NotifyDetail::NONE => self.focus = Focus::Nowhere,
            _ if event.event == conn.root && !passes_through => self.focus = Focus::UnderPointer,
            _ if stack.is_application_window(event.event) => self.focus = Focus::Window(event.event),
            _ => {}
        }
    }

    pub fn left(&mut self, conn: &XConnection, event: &FocusInEvent) {
        let holder = match self.focus {
            Focus::Window(window) => window,
            _ => conn.root,
        };
        let stays_inside = event.detail == NotifyDetail::INFERIOR && event.event != conn.root;
        match event.mode {
            NotifyMode::UNGRAB => self.grab = Grab::Free,
            _ if event.detail == NotifyDetail::POINTER || stays_inside => {}
            NotifyMode::GRAB => self.grab = self.grab_requester.map_or(Grab::ByOtherClient, Grab::By),
            _ if event.event == holder => self.focus = Focus::Nowhere,
            _ => {}
        }
    }
}
