//! Short waits on other programs.

use super::connection::{XConnection, Xid};
use super::error::{XResult, unless_gone};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

const PING_TIMEOUT: Duration = Duration::from_secs(10);
/// Shorter, since a program that animates may never sleep.
const PROCESS_TIMEOUT: Duration = Duration::from_secs(4);

/// How long a process that was busy must then sleep to count as idle.
const IDLE_TIME: Duration = Duration::from_millis(150);

pub fn until(timeout: Duration, holds: impl FnMut() -> XResult<bool>) -> XResult<bool> {
    crate::timing::until(timeout, holds)
}

pub fn takes_pings(conn: &XConnection, window: Xid) -> XResult<bool> {
    Ok(conn.property(window, conn.atoms.WM_PROTOCOLS)?.numbers()?.contains(&conn.atoms._NET_WM_PING))
}

/// Waits until the program that owns `window` has read every event sent to it so far, by queueing a ping behind them.
/// False when that is not certain: it takes no pings, it is frozen, or the window has gone.
pub fn until_input_read(conn: &XConnection, window: Xid) -> XResult<bool> {
    let atoms = conn.atoms;
    if !takes_pings(conn, window)? {
        // Tk, for one.
        until_idle(conn, window, PROCESS_TIMEOUT)?;
        return Ok(false);
    }
    // The answer goes to the root window, among events that no lasting connection should have to sort.
    // Qt addresses it with the first mask, and other toolkits with the second.
    let conn = conn.connect_again()?;
    conn.select(conn.root, EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY)?;
    let ping = [atoms._NET_WM_PING, conn.generate_id()?, window, 0, 0];
    let message = ClientMessageEvent::new(32, window, atoms.WM_PROTOCOLS, ping);
    conn.send_event(false, window, EventMask::NO_EVENT, message)?.ignore_error();
    let mut answered = false;
    until(PING_TIMEOUT, || {
        let gone = unless_gone(conn.get_geometry(window)?.reply())?.is_none();
        while let Some(event) = conn.poll_for_event()? {
            answered |= matches!(event, Event::ClientMessage(answer) if answer.data.as_data32()[..2] == ping[..2]);
        }
        Ok(answered || gone)
    })?;
    Ok(answered)
}

/// Waits for the window's process to fall asleep, which it rarely does with events left to read.
pub fn until_idle(conn: &XConnection, window: Xid, timeout: Duration) -> XResult<()> {
    if let Some(process) = conn.processes()?.get(&conn.creator(window)) {
        // It also sleeps for an instant whenever it asks the server something, so one glance is not enough.
        let mut last_busy: Option<Instant> = None;
        until(timeout, || {
            if is_busy(*process) {
                last_busy = Some(Instant::now());
            }
            Ok(last_busy.is_none_or(|time| time.elapsed() >= IDLE_TIME))
        })?;
    }
    Ok(())
}

/// Running, waiting for a processor or a disk, or suspended.
fn is_busy(process: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    status.rsplit_once(") ").is_some_and(|(_name, rest)| rest.starts_with(['R', 'D', 'T']))
}
