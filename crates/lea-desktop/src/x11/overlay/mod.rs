//! The overlay's windows and keys. They live on one connection, whose events a thread of its own follows in order.

mod keys;
mod layers;
mod monitors;
mod session_bus;

pub use layers::CLICK_THROUGH_ORIGIN;
pub use monitors::monitors;
pub use session_bus::notify;

use super::connection::{XConnection, Xid};
use super::error::{self, XResult};
use super::input::OwnInput;
use super::{keyboard, wait};
use crate::overlay::RELEASE_TIMEOUT;
use crate::{Layer, Monitor, OverlayBackend, OverlayEvent, OverlayEventHandler, locked};
use keys::KeyFilter;
use layers::Layers;
use lea_core::{Chord, Point, Result};
use session_bus::SessionBus;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ButtonPressEvent, ClientMessageEvent, ConnectionExt as _, EventMask};

const LEFT_BUTTON: u8 = 1;

pub struct X11Overlay {
    shared: Arc<Shared>,
    commands: Sender<Command>,
    /// A message to it wakes the thread for the next command.
    wake_window: Xid,
    session: SessionBus,
}

/// The keys to take, and where to say that it is done.
type Command = (Vec<Chord>, Sender<XResult<()>>);

struct Shared {
    conn: XConnection,
    layers: Mutex<Layers>,
    keys: Mutex<KeyFilter>,
}

impl X11Overlay {
    pub fn open(conn: XConnection, is_desk: bool, on_event: OverlayEventHandler) -> XResult<Self> {
        keyboard::use_xkb(&conn)?;
        conn.select(conn.root, EventMask::SUBSTRUCTURE_NOTIFY | OwnInput::TAG_EVENT_MASK)?;
        let (wake_window, session) = (conn.create_hidden_window()?, SessionBus::of(&conn, is_desk));
        let shared = Arc::new(Shared { layers: Mutex::new(Layers::new(&conn)?), keys: Mutex::default(), conn });
        let (reader, (commands, ordered)) = (Arc::clone(&shared), channel());
        thread::Builder::new().name("x11-glass".into()).spawn(move || {
            let _ = reader.follow(wake_window, &ordered, &on_event);
            // The server then thaws the keyboard, if it was waiting for a word on some key.
            reader.conn.shut_down();
        })?;
        Ok(Self { shared, commands, wake_window, session })
    }

    /// The thread does it, so that a key is filtered by the set that was in force when it was pressed.
    fn command(&self, keys: &[Chord]) -> XResult<()> {
        let (conn, (done, outcome)) = (&self.shared.conn, channel());
        self.commands.send((keys.to_vec(), done)).map_err(|_| error::display_lost())?;
        let ring = ClientMessageEvent::new(32, self.wake_window, conn.atoms._LEA_OVERLAY, [0; 5]);
        conn.send_event(false, self.wake_window, EventMask::NO_EVENT, ring)?;
        conn.flush()?;
        outcome.recv().map_err(|_| error::display_lost())?
    }
}

impl Shared {
    fn follow(&self, wake_window: Xid, commands: &Receiver<Command>, on_event: &OverlayEventHandler) -> XResult<()> {
        let (conn, mut own_input, mut pressed) = (&self.conn, OwnInput::default(), None);
        loop {
            conn.flush()?;
            let event = conn.wait_for_event()?;
            let is_own = own_input.follow(conn, &event);
            let reply = match &event {
                Event::ClientMessage(ring) if ring.window == wake_window => {
                    for (keys, done) in commands.try_iter() {
                        let _ = done.send(locked(&self.keys).take(conn, &keys));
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
                    locked(&self.layers).stay_on_top(conn)?;
                    None
                }
                _ => locked(&self.keys).follow(conn, &event, is_own)?.map(OverlayEvent::Key),
            };
            if let Some(reply) = reply {
                on_event(reply);
            }
        }
    }

    fn button(&self, event: &ButtonPressEvent) -> Option<&'static str> {
        let at = Point::new(event.root_x.into(), event.root_y.into());
        locked(&self.layers).button_at(at).filter(|_| event.detail == LEFT_BUTTON)
    }
}

impl OverlayBackend for X11Overlay {
    fn show(&self, layers: &[Arc<Layer>]) -> Result<()> {
        Ok(locked(&self.shared.layers).show(&self.shared.conn, layers)?)
    }

    fn take_keys(&self, keys: &[Chord]) -> Result<()> {
        Ok(self.command(keys)?)
    }

    fn wait_for_release(&self) {
        let _ = wait::until(RELEASE_TIMEOUT, || locked(&self.shared.keys).is_released(&self.shared.conn));
    }

    fn monitors(&self) -> Result<Vec<Monitor>> {
        Ok(monitors::monitors(&self.shared.conn)?)
    }

    fn prefers_dark(&self) -> bool {
        self.session.prefers_dark().unwrap_or_else(|| monitors::has_dark_theme(&self.shared.conn).unwrap_or(false))
    }

    fn notify(&self, title: &str, text: &str) -> bool {
        self.session.notify(title, text)
    }
}

impl Drop for X11Overlay {
    fn drop(&mut self) {
        // Closing the connection would do both, but some time later, and lose a key that is being filtered.
        let _ = (self.command(&[]), self.show(&[]));
        self.shared.conn.shut_down();
    }
}
