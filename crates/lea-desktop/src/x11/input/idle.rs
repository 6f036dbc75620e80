//! How long the person's hands have rested. The server counts any input, so each Léa notes when hers ended.

use crate::x11::connection::XConnection;
use crate::x11::error::XResult;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use x11rb::protocol::screensaver::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt as _;

/// A batch may end on a pause, which the server does not count as input.
const SAME_INPUT_MS: u32 = 40;

pub fn idle(conn: &XConnection) -> XResult<Duration> {
    if !conn.has(screensaver::X11_EXTENSION_NAME)? {
        return Ok(Duration::ZERO);
    }
    let own = conn.property(conn.root, conn.atoms._LEA_LAST_INPUT)?.number()?;
    let idle = conn.screensaver_query_info(conn.root)?.reply()?.ms_since_user_input;
    let last = milliseconds(SystemTime::now()).wrapping_sub(idle);
    let is_own = own.is_some_and(|own| (own.wrapping_sub(last) as i32).unsigned_abs() <= SAME_INPUT_MS);
    Ok(if is_own { Duration::MAX } else { Duration::from_millis(idle.into()) })
}

pub(super) fn note_own_input(conn: &XConnection, time: SystemTime) -> XResult<()> {
    let name = conn.atoms._LEA_LAST_INPUT;
    conn.change_property32(PropMode::REPLACE, conn.root, name, AtomEnum::CARDINAL, &[milliseconds(time)])?;
    Ok(())
}

fn milliseconds(time: SystemTime) -> u32 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u32
}
