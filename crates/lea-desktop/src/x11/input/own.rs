//! Each batch of input leaves between two messages, by which the overlay of any Léa tells it from a person's.

use crate::x11::failure::Outcome;
use crate::x11::link::Link;
use std::time::{Duration, Instant};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask};

/// The second message never comes from a Léa that was killed with her keeper.
const LONGEST_BATCH: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct OwnInput {
    since: Option<Instant>,
}

impl OwnInput {
    /// The messages go to those who select this on the root window, which nobody else has a reason to.
    pub const AUDIENCE: EventMask = EventMask::VISIBILITY_CHANGE;

    pub(super) fn announce(link: &Link, begins: bool) -> Outcome<()> {
        let message = ClientMessageEvent::new(32, link.root, link.atoms._LEA_INPUT, [begins.into(), 0, 0, 0, 0]);
        link.send_event(false, link.root, Self::AUDIENCE, message)?;
        Ok(())
    }

    /// Whether this event came during a batch.
    pub fn follow(&mut self, link: &Link, event: &Event) -> bool {
        if let Event::ClientMessage(message) = event
            && message.type_ == link.atoms._LEA_INPUT
        {
            self.since = (message.data.as_data32()[0] != 0).then(Instant::now);
        }
        self.since.is_some_and(|since| since.elapsed() < LONGEST_BATCH)
    }
}
