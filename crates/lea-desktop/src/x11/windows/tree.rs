//! Telling an application's window from the frame around it and the widgets inside it.

use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::{XResult, unless_gone};
use lea_core::Point;
use x11rb::NONE;
use x11rb::protocol::xproto::{ConnectionExt, InputFocus, WindowClass};

/// How deep window managers nest a window in its frame.
const DEEPEST_FRAME: usize = 3;

/// The identifying window of the running EWMH window manager.
pub fn manager(conn: &XConnection) -> XResult<Option<Xid>> {
    let check = conn.atoms._NET_SUPPORTING_WM_CHECK;
    let Some(window) = conn.property(conn.root, check)?.number()? else { return Ok(None) };
    // A manager that died leaves the root's property behind.
    Ok(conn.property(window, check)?.number()?.filter(|own| *own == window))
}

/// The application's window in a child of the root: the one it frames, or else itself.
/// `None` for the manager's own windows, for the overlay's, for invisible ones, and once it has gone.
pub fn content_of(conn: &XConnection, top: Xid) -> XResult<Option<Xid>> {
    let (overlay, attributes) = (conn.property(top, conn.atoms._LEA_OVERLAY)?, conn.get_window_attributes(top)?);
    if let Some(managed) = managed_inside(conn, top)? {
        return Ok(Some(managed));
    }
    let draws = unless_gone(attributes.reply())?.is_some_and(|window| window.class != WindowClass::INPUT_ONLY);
    let is_managers = manager(conn)?.is_some_and(|manager| conn.creator(manager) == conn.creator(top));
    Ok((draws && !is_managers && !overlay.exists()?).then_some(top))
}

fn managed_inside(conn: &XConnection, top: Xid) -> XResult<Option<Xid>> {
    let mut level = vec![top];
    for _ in 0..=DEEPEST_FRAME {
        let ask = |window: Xid| Ok((window, conn.property(window, conn.atoms.WM_STATE)?, conn.query_tree(window)?));
        let asked = level.drain(..).map(ask).collect::<XResult<Vec<_>>>()?;
        for (window, state, tree) in asked {
            if state.exists()? {
                return Ok(Some(window));
            }
            level.extend(unless_gone(tree.reply())?.into_iter().flat_map(|tree| tree.children));
        }
    }
    Ok(None)
}

pub fn window_at(conn: &XConnection, point: Point) -> XResult<Option<Xid>> {
    let (Ok(x), Ok(y)) = (i16::try_from(point.x), i16::try_from(point.y)) else { return Ok(None) };
    let child_of = |window| -> XResult<Option<Xid>> {
        let found = unless_gone(conn.translate_coordinates(conn.root, window, x, y)?.reply())?;
        Ok(found.map(|found| found.child).filter(|child| *child != NONE))
    };
    if !conn.screen()?.contains(point) {
        return Ok(None);
    }
    let Some(mut window) = child_of(conn.root)? else { return Ok(None) };
    let Some(content) = content_of(conn, window)? else { return Ok(None) };
    while window != content {
        let Some(child) = child_of(window)? else { return Ok(None) };
        window = child;
    }
    Ok(Some(content))
}

pub enum Focus {
    Nowhere,
    /// Keys go to whatever is under the pointer, as they do without a window manager.
    UnderPointer,
    Window(Xid),
}

pub fn focus(conn: &XConnection) -> XResult<Focus> {
    let mut window = conn.get_input_focus()?.reply()?.focus;
    if window == u32::from(InputFocus::POINTER_ROOT) || window == conn.root {
        return Ok(Focus::UnderPointer);
    }
    // Toolkits often give the focus to a hidden child.
    while window != NONE {
        let (state, tree) = (conn.property(window, conn.atoms.WM_STATE)?, conn.query_tree(window)?);
        if state.exists()? {
            return Ok(Focus::Window(window));
        }
        match unless_gone(tree.reply())? {
            Some(tree) if tree.parent != conn.root => window = tree.parent,
            Some(_) if content_of(conn, window)? == Some(window) => return Ok(Focus::Window(window)),
            _ => break,
        }
    }
    Ok(Focus::Nowhere)
}

pub fn focused(conn: &XConnection) -> XResult<Option<Xid>> {
    match focus(conn)? {
        Focus::Nowhere => Ok(None),
        Focus::UnderPointer => window_at(conn, conn.pointer()?),
        Focus::Window(window) => Ok(Some(window)),
    }
}
