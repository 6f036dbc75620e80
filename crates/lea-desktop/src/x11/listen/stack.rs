//! The children of the root window as they were at each point of the stream.

use crate::x11::connection::{XConnection, Xid, rect};
use crate::x11::error::{XResult, unless_gone};
use crate::x11::overlay::CLICK_THROUGH_ORIGIN;
use crate::x11::windows::tree;
use lea_core::{Point, Rect};
use x11rb::protocol::Event;
use x11rb::protocol::shape::{self, ConnectionExt as _, SK};
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, MapState, Place};

/// From back to front.
pub struct Stack(Vec<TopLevel>);

struct TopLevel {
    id: Xid,
    /// Inside the border.
    bounds: Rect,
    is_mapped: bool,
    /// The application's window: this one, or the one that it frames.
    content: Option<Xid>,
    /// Where the content is in its frame. This and `clickable` count from the corner of `bounds`.
    content_area: Option<Rect>,
    /// The only parts that take clicks, for a window with a shadow or an overlay.
    clickable: Option<Vec<Rect>>,
}

impl Stack {
    pub fn fetch(conn: &XConnection) -> XResult<Self> {
        let mut stack = Self(Vec::new());
        for id in conn.query_tree(conn.root)?.reply()?.children {
            stack.add_existing(conn, id)?;
        }
        Ok(stack)
    }

    pub fn window_at(&self, point: Point) -> Option<Xid> {
        let top = self.0.iter().rfind(|top| top.takes_click_at(point))?;
        top.content.filter(|_| top.content_area.is_none_or(|area| area.contains(point - top.bounds.origin())))
    }

    pub fn is_application_window(&self, window: Xid) -> bool {
        self.0.iter().any(|top| top.is_mapped && top.content == Some(window))
    }

    pub fn follow(&mut self, conn: &XConnection, event: &Event) -> XResult<()> {
        match event {
            Event::CreateNotify(new) => {
                self.remove(new.window);
                let mut top = TopLevel::new(new.window, inside(new.x, new.y, new.width, new.height, new.border_width));
                top.clickable = ((new.x, new.y) == CLICK_THROUGH_ORIGIN).then(Vec::new);
                self.0.push(top);
                conn.select(new.window, EventMask::FOCUS_CHANGE)?;
            }
            Event::DestroyNotify(gone) => drop(self.remove(gone.window)),
            Event::ReparentNotify(moved) if moved.parent == conn.root => self.add_existing(conn, moved.window)?,
            Event::ReparentNotify(framed) => {
                self.remove(framed.window);
                // Tk moves its windows into wrappers of its own, which are no frames.
                let is_framed = conn.creator(framed.parent) != conn.creator(framed.window);
                if let Some(frame) = self.find(framed.parent).filter(|_| is_framed) {
                    frame.content = Some(framed.window);
                    frame.look_inside(conn)?;
                }
            }
            Event::MapNotify(shown) => {
                if let Some(top) = self.find(shown.window) {
                    top.is_mapped = true;
                    top.look_inside(conn)?;
                }
            }
            Event::UnmapNotify(hidden) => self.find(hidden.window).into_iter().for_each(|top| top.is_mapped = false),
            Event::ConfigureNotify(change) => {
                let Some(mut top) = self.remove(change.window) else { return Ok(()) };
                let before = top.bounds;
                top.bounds = inside(change.x, change.y, change.width, change.height, change.border_width);
                if (before.width, before.height) != (top.bounds.width, top.bounds.height) {
                    top.look_inside(conn)?;
                }
                let height = match self.0.iter().position(|other| other.id == change.above_sibling) {
                    Some(below) => below + 1,
                    None if change.above_sibling == x11rb::NONE => 0,
                    None => self.0.len(),
                };
                self.0.insert(height, top);
            }
            Event::CirculateNotify(change) => {
                let Some(top) = self.remove(change.window) else { return Ok(()) };
                self.0.insert(if change.place == Place::ON_TOP { self.0.len() } else { 0 }, top);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_existing(&mut self, conn: &XConnection, id: Xid) -> XResult<()> {
        self.remove(id);
        conn.select(id, EventMask::FOCUS_CHANGE)?;
        let (size, attributes) = (conn.get_geometry(id)?, conn.get_window_attributes(id)?);
        if let (Some(size), Some(attributes)) = (unless_gone(size.reply())?, unless_gone(attributes.reply())?) {
            let mut top = TopLevel::new(id, inside(size.x, size.y, size.width, size.height, size.border_width));
            top.is_mapped = attributes.map_state == MapState::VIEWABLE;
            top.look_inside(conn)?;
            self.0.push(top);
        }
        Ok(())
    }

    fn find(&mut self, id: Xid) -> Option<&mut TopLevel> {
        self.0.iter_mut().find(|top| top.id == id)
    }

    fn remove(&mut self, id: Xid) -> Option<TopLevel> {
        self.0.iter().position(|top| top.id == id).map(|index| self.0.remove(index))
    }
}

impl TopLevel {
    fn new(id: Xid, bounds: Rect) -> Self {
        Self { id, bounds, is_mapped: false, content: Some(id), content_area: None, clickable: None }
    }

    fn takes_click_at(&self, point: Point) -> bool {
        let within = point - self.bounds.origin();
        self.is_mapped
            && self.bounds.contains(point)
            && self.clickable.as_ref().is_none_or(|parts| parts.iter().any(|part| part.contains(within)))
    }

    /// Asks what the stream does not tell. If the window has closed since, what was known of it stands.
    fn look_inside(&mut self, conn: &XConnection) -> XResult<()> {
        if !self.is_mapped {
            return Ok(());
        }
        let content = tree::content_of(conn, self.id)?;
        let framed = self.content.filter(|known| *known != self.id);
        let content = content.filter(|found| *found != self.id).or(framed).or(content);
        let mut content_area = None;
        if let Some(content) = content.filter(|content| *content != self.id) {
            conn.select(content, EventMask::FOCUS_CHANGE)?;
            let (origin, size) = (conn.translate_coordinates(content, self.id, 0, 0)?, conn.get_geometry(content)?);
            let answers = unless_gone(origin.reply())?.zip(unless_gone(size.reply())?);
            content_area = answers.map(|(origin, size)| rect(origin.dst_x, origin.dst_y, size.width, size.height));
        }
        let clickable = clickable_parts(conn, self.id)?;
        let attributes = unless_gone(conn.get_window_attributes(self.id)?.reply())?;
        if attributes.is_some() {
            (self.content, self.content_area, self.clickable) =
                (content, content_area.or(self.content_area), clickable);
        }
        Ok(())
    }
}

/// `None` for a plain rectangle.
fn clickable_parts(conn: &XConnection, window: Xid) -> XResult<Option<Vec<Rect>>> {
    if !conn.has(shape::X11_EXTENSION_NAME)? {
        return Ok(None);
    }
    let parts = |kind| -> XResult<Vec<Rect>> {
        let parts = unless_gone(conn.shape_get_rectangles(window, kind)?.reply())?
            .into_iter()
            .flat_map(|shape| shape.rectangles);
        Ok(parts.map(|part| rect(part.x, part.y, part.width, part.height)).collect())
    };
    let (drawn, sensitive) = (parts(SK::BOUNDING)?, parts(SK::INPUT)?);
    let both: Vec<Rect> = (drawn.iter().flat_map(|drawn| sensitive.iter().map(|part| part.intersection(*drawn))))
        .filter(|part| !part.is_empty())
        .collect();
    let whole = unless_gone(conn.get_geometry(window)?.reply())?.map(|size| rect(0, 0, size.width, size.height));
    let is_plain = whole.is_none_or(|whole| both.iter().any(|part| part.encloses(whole)));
    Ok((!is_plain).then_some(both))
}

fn inside(x: i16, y: i16, width: u16, height: u16, border: u16) -> Rect {
    rect(x, y, width, height).moved(Point::new(border.into(), border.into()))
}
