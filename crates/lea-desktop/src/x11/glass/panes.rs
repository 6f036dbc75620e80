//! Windows that the manager leaves alone, cut to the shape of their pictures, which the server itself repaints.

use crate::Layer;
use crate::x11::capture::Format;
use crate::x11::failure::{Outcome, unless_gone};
use crate::x11::link::{Link, Xid};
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

/// Where a pane that lets clicks through is created. A listener knows it by that, even if it has gone since.
pub const BIRTHPLACE: (i16, i16) = (-31_415, -27_182);
const REQUEST_HEADER: usize = 32;

pub struct Panes {
    /// From back to front.
    shown: Vec<(Xid, Arc<Layer>)>,
    pen: Gcontext,
    depth: u8,
    format: Format,
}

impl Panes {
    pub fn new(link: &Link) -> Outcome<Self> {
        link.require(shape::X11_EXTENSION_NAME)?;
        let (depth, pen) = (link.get_geometry(link.root)?.reply()?.depth, link.generate_id()?);
        let format = Format::of(link.setup(), depth, link.get_window_attributes(link.root)?.reply()?.visual)?;
        link.create_gc(pen, link.root, &CreateGCAux::new())?;
        Ok(Self { shown: Vec::new(), pen, depth, format })
    }

    /// A window never changes: the new one covers the old before that goes, so nothing flickers.
    pub fn show(&mut self, link: &Link, panes: &[Arc<Layer>]) -> Outcome<()> {
        for pane in panes.iter().filter(|pane| !pane.bounds.is_empty()) {
            if self.shown.iter().all(|(_, shown)| shown != pane) {
                self.shown.push((self.open(link, pane)?, Arc::clone(pane)));
            }
        }
        for (window, _) in self.shown.extract_if(.., |(_, shown)| !panes.contains(shown)) {
            link.destroy_window(window)?;
        }
        link.sync()
    }

    pub fn button_at(&self, point: Point) -> Option<&'static str> {
        let mut clickable = self.shown.iter().map(|(_, pane)| pane).filter(|pane| !pane.buttons.is_empty());
        clickable.rfind(|pane| pane.bounds.contains(point))?.button_at(point)
    }

    /// Rises over applications' windows only. A menu or a screen locker stays above, and two Léas do not fight.
    pub fn stay_on_top(&self, link: &Link) -> Outcome<()> {
        let Some((lowest, _)) = self.shown.first() else { return Ok(()) };
        let tops = link.query_tree(link.root)?.reply()?.children;
        let above = tops.into_iter().skip_while(|top| top != lowest);
        for top in above.filter(|top| link.creator(*top) != link.creator(*lowest)) {
            if is_application(link, top)? {
                for (window, _) in &self.shown {
                    link.configure_window(*window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
                }
                break;
            }
        }
        Ok(())
    }

    fn open(&self, link: &Link, pane: &Layer) -> Outcome<Xid> {
        let (window, picture, atoms) = (link.generate_id()?, link.generate_id()?, &link.atoms);
        let (width, height) = (pane.bounds.width as u16, pane.bounds.height as u16);
        link.create_pixmap(self.depth, picture, link.root, width, height)?;
        let band = ((link.maximum_request_bytes() - REQUEST_HEADER) / self.format.stride(width)).max(1);
        for (top, pixels) in (0..).step_by(band).zip(pane.pixels.chunks(band * usize::from(width))) {
            let (rows, bytes) = ((pixels.len() / usize::from(width)) as u16, self.format.encode(pixels, width));
            link.put_image(
                ImageFormat::Z_PIXMAP,
                picture,
                self.pen,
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
        let (x, y) = if pane.buttons.is_empty() { BIRTHPLACE } else { (0, 0) };
        link.create_window(0, window, link.root, x, y, width, height, 0, WindowClass::INPUT_OUTPUT, 0, &looks)?;
        link.free_pixmap(picture)?;
        link.change_property8(PropMode::REPLACE, window, atoms._LEA_OVERLAY, AtomEnum::CARDINAL, &[1])?;
        link.change_property8(PropMode::REPLACE, window, AtomEnum::WM_NAME, AtomEnum::STRING, b"lea-overlay")?;
        // Compositors give this type no shadow and no animation.
        let kind = [atoms._NET_WM_WINDOW_TYPE_DND];
        link.change_property32(PropMode::REPLACE, window, atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &kind)?;
        let shape: Vec<Rectangle> = pane.opaque_parts().into_iter().map(rectangle).collect();
        link.shape_rectangles(SO::SET, SK::BOUNDING, ClipOrdering::UNSORTED, window, 0, 0, &shape)?;
        if pane.buttons.is_empty() {
            link.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, &[])?;
        }
        link.configure_window(window, &ConfigureWindowAux::new().x(pane.bounds.x).y(pane.bounds.y))?;
        link.map_window(window)?;
        Ok(window)
    }
}

fn is_application(link: &Link, top: Xid) -> Outcome<bool> {
    let Some(attributes) = unless_gone(link.get_window_attributes(top)?.reply())? else { return Ok(false) };
    // A manager's frames are unmanaged too.
    Ok(attributes.map_state == MapState::VIEWABLE
        && (!attributes.override_redirect || tree::content_of(link, top)?.is_some_and(|content| content != top)))
}

fn rectangle(Rect { x, y, width, height }: Rect) -> Rectangle {
    Rectangle { x: x as i16, y: y as i16, width: width as u16, height: height as u16 }
}
