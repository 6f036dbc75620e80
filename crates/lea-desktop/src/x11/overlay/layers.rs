//! Windows that the manager leaves alone, cut to the shape of their pictures, which the server itself repaints.

use crate::Layer;
use crate::x11::capture::Format;
use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::{XResult, unless_gone};
use crate::x11::windows::tree;
use lea_core::{Point, Rect};
use std::sync::Arc;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::shape::{self, ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, Gcontext,
    ImageFormat, MapState, PropMode, Rectangle, StackMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

/// Where a layer that lets clicks through is created. A listener knows it by that, even if it has gone since.
pub const CLICK_THROUGH_ORIGIN: (i16, i16) = (-31_415, -27_182);
const REQUEST_HEADER: usize = 32;

pub struct Layers {
    /// From back to front.
    shown: Vec<(Xid, Arc<Layer>)>,
    graphics_context: Gcontext,
    depth: u8,
    format: Format,
}

impl Layers {
    pub fn new(conn: &XConnection) -> XResult<Self> {
        conn.require(shape::X11_EXTENSION_NAME)?;
        let (depth, graphics_context) = (conn.get_geometry(conn.root)?.reply()?.depth, conn.generate_id()?);
        let format = Format::of(conn.setup(), depth, conn.get_window_attributes(conn.root)?.reply()?.visual)?;
        conn.create_gc(graphics_context, conn.root, &CreateGCAux::new())?;
        Ok(Self { shown: Vec::new(), graphics_context, depth, format })
    }

    /// A window never changes: the new one covers the old before that goes, so nothing flickers.
    pub fn show(&mut self, conn: &XConnection, layers: &[Arc<Layer>]) -> XResult<()> {
        for layer in layers.iter().filter(|layer| !layer.bounds.is_empty()) {
            if self.shown.iter().all(|(_, shown)| shown != layer) {
                self.shown.push((self.open(conn, layer)?, Arc::clone(layer)));
            }
        }
        for (window, _) in self.shown.extract_if(.., |(_, shown)| !layers.contains(shown)) {
            conn.destroy_window(window)?;
        }
        conn.sync()
    }

    pub fn button_at(&self, point: Point) -> Option<&'static str> {
        let mut clickable = self.shown.iter().map(|(_, layer)| layer).filter(|layer| !layer.buttons.is_empty());
        clickable.rfind(|layer| layer.bounds.contains(point))?.button_at(point)
    }

    /// Rises over applications' windows only. A menu or a screen locker stays above, and two Léas do not fight.
    pub fn stay_on_top(&self, conn: &XConnection) -> XResult<()> {
        let Some((lowest, _)) = self.shown.first() else { return Ok(()) };
        let tops = conn.query_tree(conn.root)?.reply()?.children;
        let above = tops.into_iter().skip_while(|top| top != lowest);
        for top in above.filter(|top| conn.creator(*top) != conn.creator(*lowest)) {
            if is_application(conn, top)? {
                for (window, _) in &self.shown {
                    conn.configure_window(*window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
                }
                break;
            }
        }
        Ok(())
    }

    fn open(&self, conn: &XConnection, layer: &Layer) -> XResult<Xid> {
        let (window, picture, atoms) = (conn.generate_id()?, conn.generate_id()?, &conn.atoms);
        let (width, height) = (layer.bounds.width as u16, layer.bounds.height as u16);
        conn.create_pixmap(self.depth, picture, conn.root, width, height)?;
        let band = ((conn.maximum_request_bytes() - REQUEST_HEADER) / self.format.stride(width)).max(1);
        for (top, pixels) in (0..).step_by(band).zip(layer.pixels.chunks(band * usize::from(width))) {
            let (rows, bytes) = ((pixels.len() / usize::from(width)) as u16, self.format.encode(pixels, width));
            conn.put_image(
                ImageFormat::Z_PIXMAP,
                picture,
                self.graphics_context,
                width,
                rows,
                0,
                top as i16,
                0,
                self.depth,
                &bytes,
            )?;
        }

        let looks = CreateWindowAux::new().background_pixmap(picture).override_redirect(1);
        let looks = looks.event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        let (x, y) = if layer.buttons.is_empty() { CLICK_THROUGH_ORIGIN } else { (0, 0) };
        conn.create_window(0, window, conn.root, x, y, width, height, 0, WindowClass::INPUT_OUTPUT, 0, &looks)?;
        conn.free_pixmap(picture)?;
        conn.change_property8(PropMode::REPLACE, window, atoms._LEA_OVERLAY, AtomEnum::CARDINAL, &[1])?;
        conn.change_property8(PropMode::REPLACE, window, AtomEnum::WM_NAME, AtomEnum::STRING, b"lea-overlay")?;
        // Compositors give this type no shadow and no animation.
        let kind = [atoms._NET_WM_WINDOW_TYPE_DND];
        conn.change_property32(PropMode::REPLACE, window, atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &kind)?;
        let shape: Vec<Rectangle> = layer.opaque_parts().into_iter().map(rectangle).collect();
        conn.shape_rectangles(SO::SET, SK::BOUNDING, ClipOrdering::UNSORTED, window, 0, 0, &shape)?;
        if layer.buttons.is_empty() {
            conn.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, &[])?;
        }
        conn.configure_window(window, &ConfigureWindowAux::new().x(layer.bounds.x).y(layer.bounds.y))?;
        conn.map_window(window)?;
        Ok(window)
    }
}

fn is_application(conn: &XConnection, top: Xid) -> XResult<bool> {
    let Some(attributes) = unless_gone(conn.get_window_attributes(top)?.reply())? else { return Ok(false) };
    // A manager's frames are unmanaged too.
    Ok(attributes.map_state == MapState::VIEWABLE
        && (!attributes.override_redirect || tree::content_of(conn, top)?.is_some_and(|content| content != top)))
}

fn rectangle(Rect { x, y, width, height }: Rect) -> Rectangle {
    Rectangle { x: x as i16, y: y as i16, width: width as u16, height: height as u16 }
}
