//! Where keys went at each point of the stream.

use super::stack::Stack;
use crate::x11::failure::Outcome;
use crate::x11::link::{Link, Xid};
use crate::x11::windows::tree::{self, Focus};
use lea_core::Point;
use std::collections::HashSet;
use x11rb::protocol::xproto::{FocusInEvent, Keycode, NotifyDetail, NotifyMode};

pub struct Keyboard {
    focus: Focus,
    /// A menu, a screen locker or a password prompt takes every key without moving the focus.
    grab: Grab,
    /// Who asked for a grab since the last input. A menu may get its grab before Léa can follow its focus events.
    claimant: Option<u32>,
    /// Each key with the connection that takes it.
    taken: HashSet<(u32, Keycode)>,
    /// The overlay that takes the key of the last input. Its grab keeps no other key from the application.
    judge: Option<u32>,
}

enum Grab {
    Free,
    /// On a window created by this connection.
    By(u32),
    ByStranger,
}

impl Keyboard {
    pub fn fetch(link: &Link) -> Outcome<Self> {
        Ok(Self { focus: tree::focus(link)?, grab: Grab::Free, claimant: None, taken: HashSet::new(), judge: None })
    }

    pub fn claimed(&mut self, link: &Link, window: Xid) {
        // An overlay never asks for the whole keyboard.
        (self.claimant, self.judge) = (Some(link.creator(window)), None);
    }

    pub fn taken(&mut self, by: u32, key: Keycode) {
        self.taken.insert((by, key));
    }

    pub fn freed(&mut self, by: u32, key: Keycode) {
        self.taken.retain(|(taker, taken)| *taker != by || (key != 0 && *taken != key));
        self.judge = self.judge.filter(|judge| *judge != by);
    }

    /// `None` for any other input than the press of a key.
    pub fn pressed(&mut self, key: Option<Keycode>) {
        // A grab that this input sets off, such as a window manager's shortcut, is not the claimant's.
        self.claimant = None;
        self.judge = self.taken.iter().find(|(_, taken)| Some(*taken) == key).map(|(taker, _)| *taker);
    }

    /// The focused window, unless another program has taken the keyboard from it.
    pub fn receiver(&self, link: &Link, stack: &Stack, pointer: Point) -> Option<Xid> {
        let focused = match self.focus {
            Focus::Nowhere => None,
            Focus::UnderPointer => stack.window_at(pointer),
            Focus::Window(window) => Some(window),
        };
        focused.filter(|window| match self.grab {
            Grab::Free => true,
            Grab::By(connection) => connection == link.creator(*window),
            Grab::ByStranger => false,
        })
    }

    pub fn entered(&mut self, link: &Link, stack: &Stack, event: &FocusInEvent) {
        let passes_through = [NotifyDetail::VIRTUAL, NotifyDetail::NONLINEAR_VIRTUAL].contains(&event.detail);
        match event.mode {
            _ if event.detail == NotifyDetail::POINTER => {}
            NotifyMode::GRAB if self.judge.is_some() && event.event == link.root => self.grab = Grab::Free,
            NotifyMode::GRAB => self.grab = Grab::By(link.creator(event.event)),
            NotifyMode::UNGRAB => self.grab = Grab::Free,
            _ if event.detail == NotifyDetail::NONE => self.focus = Focus::Nowhere,
            _ if event.event == link.root && !passes_through => self.focus = Focus::UnderPointer,
            _ if stack.is_application_window(event.event) => self.focus = Focus::Window(event.event),
            _ => {}
        }
    }

    pub fn left(&mut self, link: &Link, event: &FocusInEvent) {
        let holder = match self.focus {
            Focus::Window(window) => window,
            _ => link.root,
        };
        let stays_inside = event.detail == NotifyDetail::INFERIOR && event.event != link.root;
        match event.mode {
            NotifyMode::UNGRAB => self.grab = Grab::Free,
            _ if event.detail == NotifyDetail::POINTER || stays_inside => {}
            NotifyMode::GRAB => self.grab = self.claimant.map_or(Grab::ByStranger, Grab::By),
            _ if event.event == holder => self.focus = Focus::Nowhere,
            _ => {}
        }
    }
}
