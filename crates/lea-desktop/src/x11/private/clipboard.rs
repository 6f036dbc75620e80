//! A private display's own clipboard. `arboard` can reach only the session's, which belongs to the person.

use crate::x11::connection::XConnection;
use crate::x11::error::XResult;
use crate::x11::wait;
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

const TIMEOUT: Duration = Duration::from_secs(4);

/// No clipboard manager runs here to put the last text back.
pub fn blank(conn: &XConnection) -> XResult<()> {
    conn.set_selection_owner(NONE, conn.atoms.CLIPBOARD, CURRENT_TIME)?;
    conn.sync()
}

pub fn text(conn: &XConnection) -> XResult<Option<String>> {
    let (conn, atoms) = (conn.connect_again()?, conn.atoms);
    let window = conn.create_hidden_window()?;
    conn.convert_selection(window, atoms.CLIPBOARD, atoms.UTF8_STRING, atoms.CLIPBOARD, CURRENT_TIME)?;
    conn.flush()?;
    wait::until(TIMEOUT, || Ok(matches!(conn.poll_for_event()?, Some(Event::SelectionNotify(_)))))?;
    let reply = conn.get_property(false, window, atoms.CLIPBOARD, atoms.UTF8_STRING, 0, u32::MAX / 4)?.reply()?;
    Ok(String::from_utf8(reply.value).ok().filter(|_| reply.type_ == atoms.UTF8_STRING))
}
