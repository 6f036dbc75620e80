//! The overlay's windows and keys. They live on one connection, whose events a thread of its own follows in order.

mod keys;
mod looks;
mod panes;
mod session;

pub use panes::BIRTHPLACE;

use super::failure::{self, Outcome};
use super::input::OwnInput;
use super::link::{Link, Xid};
use super::{keyboard, wait};
use crate::glass::RELEASE_PATIENCE;
use crate::{Layer, Monitor, OverlayBackend, OverlayEvent, Replies, locked};
use keys::Keys;
use lea_core::{Chord, Point, Result};
use panes::Panes;
use session::Session;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ButtonPressEvent, ClientMessageEvent, ConnectionExt as _, EventMask};

const LEFT_BUTTON: u8 = 1;

pub struct X11Glass {
    shared: Arc<Shared>,
    orders: Sender<Order>,
    /// A message to it wakes the thread for the next order.
    bell: Xid,
    session: Session,
}

/// The keys to take, and where to say that it is done.
type Order = (Vec<Chord>, Sender<Outcome<()>>);

struct Shared {
    link: Link,
    panes: Mutex<Panes>,
    keys: Mutex<Keys>,
}

impl X11Glass {
    pub fn open(link: Link, replies: Replies) -> Outcome<Self> {
        keyboard::use_xkb(&link)?;
        link.select(link.root, EventMask::SUBSTRUCTURE_NOTIFY | OwnInput::AUDIENCE)?;
        let (bell, session) = (link.create_hidden_window()?, Session::of(&link));
        let shared = Arc::new(Shared { panes: Mutex::new(Panes::new(&link)?), keys: Mutex::default(), link });
        let (reader, (orders, ordered)) = (Arc::clone(&shared), channel());
        thread::Builder::new().name("x11-glass".into()).spawn(move || {
            let _ = reader.follow(bell, &ordered, &replies);
            // The server then thaws the keyboard, if it was waiting for a word on some key.
            reader.link.hang_up();
        })?;
        Ok(Self { shared, orders, bell, session })
    }

    /// The thread does it, so that a key is judged by the set that was in force when it was pressed.
    fn order(&self, keys: &[Chord]) -> Outcome<()> {
        let (link, (done, outcome)) = (&self.shared.link, channel());
        self.orders.send((keys.to_vec(), done)).map_err(|_| failure::display_lost())?;
        let ring = ClientMessageEvent::new(32, self.bell, link.atoms._LEA_OVERLAY, [0; 5]);
        link.send_event(false, self.bell, EventMask::NO_EVENT, ring)?;
        link.flush()?;
        outcome.recv().map_err(|_| failure::display_lost())?
    }
}

impl Shared {
    fn follow(&self, bell: Xid, orders: &Receiver<Order>, replies: &Replies) -> Outcome<()> {
        let (link, mut own_input, mut pressed) = (&self.link, OwnInput::default(), None);
        loop {
            link.flush()?;
            let event = link.wait_for_event()?;
            let is_own = own_input.follow(link, &event);
            let reply = match &event {
                Event::ClientMessage(ring) if ring.window == bell => {
                    for (keys, done) in orders.try_iter() {
                        let _ = done.send(locked(&self.keys).take(link, &keys));
                    }
                    None
                }
                _ if event.sent_event() => None,
                Event::ButtonPress(press) => {
                    pressed = self.button(press).filter(|_| !is_own);
                    None
                }
                Event::ButtonRelease(release) => {
                    pressed.take().filter(|id| !is_own && self.button(release) == Some(*id)).map(OverlayEvent::Button)
                }
                Event::MapNotify(_) | Event::ConfigureNotify(_) => {
                    locked(&self.panes).stay_on_top(link)?;
                    None
                }
                _ => locked(&self.keys).follow(link, &event, is_own)?.map(OverlayEvent::Key),
            };
            if let Some(reply) = reply {
                replies(reply);
            }
        }
    }

    fn button(&self, event: &ButtonPressEvent) -> Option<&'static str> {
        let at = Point::new(event.root_x.into(), event.root_y.into());
        locked(&self.panes).button_at(at).filter(|_| event.detail == LEFT_BUTTON)
    }
}

impl OverlayBackend for X11Glass {
    fn show(&self, panes: &[Arc<Layer>]) -> Result<()> {
        Ok(locked(&self.shared.panes).show(&self.shared.link, panes)?)
    }

    fn take_keys(&self, keys: &[Chord]) -> Result<()> {
        Ok(self.order(keys)?)
    }

    fn wait_for_release(&self) {
        let _ = wait::until(RELEASE_PATIENCE, || locked(&self.shared.keys).is_released(&self.shared.link));
    }

    fn monitors(&self) -> Result<Vec<Monitor>> {
        Ok(looks::monitors(&self.shared.link)?)
    }

    fn prefers_dark(&self) -> bool {
        self.session.prefers_dark().unwrap_or_else(|| looks::has_dark_theme(&self.shared.link).unwrap_or(false))
    }

    fn notify(&self, title: &str, text: &str) -> bool {
        self.session.notify(title, text)
    }
}

impl Drop for X11Glass {
    fn drop(&mut self) {
        // Hanging up would do both, but some time later, and lose a key that is being judged.
        let _ = (self.order(&[]), self.show(&[]));
        self.shared.link.hang_up();
    }
}
