//! Each batch of input leaves between two messages, by which the overlay of any Léa tells it from a person's.

use crate::x11::connection::XConnection;
use crate::x11::error::XResult;
use std::time::{Duration, Instant};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask};

/// The second message never comes from a Léa that was killed with her keep-alive process.
const LONGEST_BATCH: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct OwnInput {
    since: Option<Instant>,
}

impl OwnInput {
    /// The messages go to those who select this on the root window, which nobody else has a reason to.
    pub const TAG_EVENT_MASK: EventMask = EventMask::VISIBILITY_CHANGE;

    pub(super) fn announce(conn: &XConnection, begins: bool) -> XResult<()> {
        let message = ClientMessageEvent::new(32, conn.root, conn.atoms._LEA_INPUT, [begins.into(), 0, 0, 0, 0]);
        conn.send_event(false, conn.root, Self::TAG_EVENT_MASK, message)?;
        Ok(())
    }

    /// Whether this event came during a batch.
    pub fn follow(&mut self, conn: &XConnection, event: &Event) -> bool {
        if let Event::ClientMessage(message) = event
            && message.type_ == conn.atoms._LEA_INPUT
        {
            self.since = (message.data.as_data32()[0] != 0).then(Instant::now);
        }
        self.since.is_some_and(|since| since.elapsed() < LONGEST_BATCH)
    }
}
