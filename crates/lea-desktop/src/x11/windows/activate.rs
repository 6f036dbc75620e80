//! Bringing a window to the front.

use super::tree;
use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::{XResult, unless_gone};
use crate::x11::wait;
use std::thread::sleep;
use std::time::Duration;
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, InputFocus, MapState, StackMode,
};

const TIMEOUT: Duration = Duration::from_secs(3);
/// Managers obey a pager, where they may refuse an application that asks for the focus.
const FROM_PAGER: u32 = 2;
const EVERY_WORKSPACE: u32 = u32::MAX;
const ANIMATION_STEP: Duration = Duration::from_millis(80);
const LONGEST_OWNER_CHAIN: usize = 8;

pub fn activate(conn: &XConnection, window: Xid) -> XResult<()> {
    let attributes = unless_gone(conn.get_window_attributes(window)?.reply())?;
    // A popup is in front already, and many close when the focus moves.
    let Some(attributes) = attributes.filter(|attributes| !attributes.override_redirect) else { return Ok(()) };
    let is_gone = || -> XResult<bool> { Ok(unless_gone(conn.get_geometry(window)?.reply())?.is_none()) };
    if tree::manager(conn)?.is_some() {
        show_workspace_of(conn, window)?;
        ask_manager(conn, window, conn.atoms._NET_ACTIVE_WINDOW, FROM_PAGER)?;
        wait_for_manager(conn)?;
        wait::until(TIMEOUT, || Ok(focus_is_within(conn, window)? || is_gone()?))?;
        if attributes.map_state != MapState::VIEWABLE {
            wait_until_placed(conn, window)?;
        }
    } else {
        conn.map_window(window)?.ignore_error();
        conn.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?.ignore_error();
        wait::until(TIMEOUT, || {
            let focused = unless_gone(conn.set_input_focus(InputFocus::POINTER_ROOT, window, CURRENT_TIME)?.check())?;
            Ok(focused.is_some() || is_gone()?)
        })?;
    }
    Ok(())
}

fn show_workspace_of(conn: &XConnection, window: Xid) -> XResult<()> {
    let current = conn.property(conn.root, conn.atoms._NET_CURRENT_DESKTOP)?.number()?;
    match conn.property(window, conn.atoms._NET_WM_DESKTOP)?.number()? {
        Some(own) if own != EVERY_WORKSPACE && Some(own) != current => {
            ask_manager(conn, conn.root, conn.atoms._NET_CURRENT_DESKTOP, own)
        }
        _ => Ok(()),
    }
}

/// A restored window flies in from the task bar.
fn wait_until_placed(conn: &XConnection, window: Xid) -> XResult<()> {
    let origin = || -> XResult<_> {
        Ok(unless_gone(conn.translate_coordinates(window, conn.root, 0, 0)?.reply())?.map(|at| (at.dst_x, at.dst_y)))
    };
    wait::until(TIMEOUT, || {
        let before = origin()?;
        sleep(ANIMATION_STEP);
        Ok(origin()? == before)
    })?;
    Ok(())
}

fn ask_manager(conn: &XConnection, window: Xid, request: Atom, argument: u32) -> XResult<()> {
    let message = ClientMessageEvent::new(32, window, request, [argument, CURRENT_TIME, 0, 0, 0]);
    conn.send_event(false, conn.root, EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY, message)?;
    Ok(())
}

/// The focus proves nothing about a window that had it while covered. The manager answers in order,
/// so its answer to a harmless question shows that the raising is done.
fn wait_for_manager(conn: &XConnection) -> XResult<()> {
    let question = conn.atoms._NET_REQUEST_FRAME_EXTENTS;
    if conn.property(conn.root, conn.atoms._NET_SUPPORTED)?.numbers()?.contains(&question) {
        let probe = conn.create_hidden_window()?;
        ask_manager(conn, probe, question, 0)?;
        wait::until(TIMEOUT, || conn.property(probe, conn.atoms._NET_FRAME_EXTENTS)?.exists())?;
        conn.destroy_window(probe)?;
    }
    Ok(())
}

/// A window with a modal dialog passes the focus on to it.
fn focus_is_within(conn: &XConnection, window: Xid) -> XResult<bool> {
    let mut holder = tree::focused(conn)?;
    for _ in 0..LONGEST_OWNER_CHAIN {
        match holder {
            Some(other) if other != window => holder = conn.property(other, AtomEnum::WM_TRANSIENT_FOR)?.number()?,
            _ => break,
        }
    }
    Ok(holder == Some(window))
}
