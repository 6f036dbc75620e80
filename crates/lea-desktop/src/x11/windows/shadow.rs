//! Under a compositor, many programs draw their own shadow, in a margin that is part of the window.

use crate::x11::connection::{XConnection, Xid, rect};
use crate::x11::error::{XResult, unless_gone};
use lea_core::Rect;
use x11rb::protocol::shape::{self, ConnectionExt as _, SK};

/// The part of `whole` that is not shadow. `margins` is the window's `_GTK_FRAME_EXTENTS`.
pub fn without_shadow(conn: &XConnection, window: Xid, whole: Rect, margins: &[u32], is_popup: bool) -> XResult<Rect> {
    let inner = match *margins {
        [left, right, top, bottom] => {
            let [left, right, top, bottom] = [left, right, top, bottom].map(|length| i32::from(length as u16));
            Some(Rect::from_edges(whole.x + left, whole.y + top, whole.right() - right, whole.bottom() - bottom))
        }
        // A popover tells only where it takes clicks.
        _ if is_popup && conn.has(shape::X11_EXTENSION_NAME)? => {
            let parts = unless_gone(conn.shape_get_rectangles(window, SK::INPUT)?.reply())?
                .into_iter()
                .flat_map(|own| own.rectangles);
            parts.map(|part| rect(part.x, part.y, part.width, part.height).moved(whole.origin())).reduce(Rect::union)
        }
        _ => None,
    };
    Ok(inner.map(|inner| inner.intersection(whole)).filter(|inner| inner.area() * 4 > whole.area()).unwrap_or(whole))
}
