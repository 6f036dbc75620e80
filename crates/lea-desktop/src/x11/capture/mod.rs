//! Pictures of windows, taken from the off-screen copy that Composite keeps of each.

mod bands;
mod changes;
mod pixels;
mod shared_memory;

pub use changes::Changes;
pub use pixels::Format;
pub use shared_memory::SharedMemory;

use super::connection::{XConnection, Xid};
use super::error::{XResult, unless_gone};
use super::windows::without_shadow;
use super::{locked, wait};
use bands::Bands;
use lea_core::{Band, Image, Point, Rect};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::composite::{self, ConnectionExt as _, Redirect};
use x11rb::protocol::xfixes::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, MapState, Pixmap, Rectangle};

const REPAINT_INTERVAL: Duration = Duration::from_millis(60);
/// How long a picture that has not changed at all is still suspected of awaiting its repaint.
const REPAINT_START: Duration = Duration::from_millis(500);
const REPAINT_TIMEOUT: Duration = Duration::from_millis(1200);
const CAPTURE_NOW_INTERVAL: Duration = Duration::from_millis(10);
const CAPTURE_NOW_TIMEOUT: Duration = Duration::from_millis(100);
/// A window that is being resized or remapped loses its copy for an instant.
const ATTEMPTS: usize = 3;

/// What the first capture of a partly hidden window waits for.
#[derive(Clone, Copy)]
pub enum Repaint {
    Begun,
    Finished,
}

pub struct Capturer {
    memory: Mutex<Option<SharedMemory>>,
    bands: Mutex<Bands>,
}

impl Capturer {
    pub fn new(conn: &XConnection) -> XResult<Self> {
        conn.require(composite::X11_EXTENSION_NAME)?;
        conn.require(xfixes::X11_EXTENSION_NAME)?;
        conn.composite_query_version(0, 4)?.reply()?;
        conn.xfixes_query_version(2, 0)?.reply()?;
        Ok(Self { memory: Mutex::new(SharedMemory::attach(conn, 1)?), bands: Mutex::default() })
    }

    pub fn shares_memory(&self) -> bool {
        locked(&self.memory).is_some()
    }

    /// `None` when the window has gone or is not shown.
    pub fn capture(&self, conn: &XConnection, window: Xid, bounds: Rect, repaint: Repaint) -> XResult<Option<Image>> {
        for _ in 0..ATTEMPTS {
            if let Some(image) = self.read_copy(conn, window)? {
                return Ok(Some(fit(crop_shadow(conn, window, image, bounds)?, bounds)));
            }
            let attributes = unless_gone(conn.get_window_attributes(window)?.reply())?;
            if attributes.is_none_or(|attributes| attributes.map_state != MapState::VIEWABLE) {
                break;
            }
            self.start_copy(conn, window, repaint)?;
        }
        Ok(None)
    }

    /// With automatic redirection the server goes on showing the window itself, so the person sees no difference.
    fn start_copy(&self, conn: &XConnection, window: Xid, repaint: Repaint) -> XResult<()> {
        let redirect = || -> XResult<()> {
            conn.composite_redirect_window(window, Redirect::AUTOMATIC)?.ignore_error();
            Ok(())
        };
        if is_wholly_visible(conn, window)? {
            return redirect();
        }
        // The copy starts with the pixels of whatever covered the window, until its program repaints them. The
        // program is held back meanwhile, or a quick repaint would go unseen and be waited for.
        conn.grab_server()?;
        let first = redirect().and_then(|()| self.read_copy(conn, window));
        conn.ungrab_server()?.check()?;
        match repaint {
            Repaint::Begun => self.until_repaint_begins(conn, window, first?),
            Repaint::Finished => self.until_repainted(conn, window, first?),
        }
    }

    fn until_repaint_begins(&self, conn: &XConnection, window: Xid, first: Option<Image>) -> XResult<()> {
        let start = Instant::now();
        while first.is_some() && start.elapsed() < CAPTURE_NOW_TIMEOUT && self.read_copy(conn, window)? == first {
            sleep(CAPTURE_NOW_INTERVAL);
        }
        Ok(())
    }

    fn until_repainted(&self, conn: &XConnection, window: Xid, first: Option<Image>) -> XResult<()> {
        wait::until_input_read(conn, window)?;
        let (start, mut last) = (Instant::now(), self.read_copy(conn, window)?);
        while last.is_some() && start.elapsed() < REPAINT_TIMEOUT {
            sleep(REPAINT_INTERVAL);
            wait::until_idle(conn, window, REPAINT_TIMEOUT)?;
            let next = self.read_copy(conn, window)?;
            if next == last && (next != first || start.elapsed() > REPAINT_START) {
                break;
            }
            last = next;
        }
        Ok(())
    }

    /// `None` when the server keeps no copy of this window.
    fn read_copy(&self, conn: &XConnection, window: Xid) -> XResult<Option<Image>> {
        let copy = conn.generate_id()?;
        conn.composite_name_window_pixmap(window, copy)?.ignore_error();
        let image = self.read_pixmap(conn, window, copy);
        conn.free_pixmap(copy)?.ignore_error();
        conn.flush()?;
        image
    }

    fn read_pixmap(&self, conn: &XConnection, window: Xid, copy: Pixmap) -> XResult<Option<Image>> {
        let asked = (conn.get_geometry(copy)?, conn.get_geometry(window)?, conn.get_window_attributes(window)?);
        let (Some(size), Some(shape), Some(attributes)) =
            (unless_gone(asked.0.reply())?, unless_gone(asked.1.reply())?, unless_gone(asked.2.reply())?)
        else {
            return Ok(None);
        };
        let format = Format::of(conn.setup(), size.depth, attributes.visual)?;
        let edge = shape.border_width;
        let (width, height) = (size.width.saturating_sub(2 * edge), size.height.saturating_sub(2 * edge));
        let area = Rectangle { x: edge as i16, y: edge as i16, width, height };

        let (mut memory, mut known) = (locked(&self.memory), locked(&self.bands));
        known.next_picture();
        let needed = format.stride(width) * usize::from(height);
        if let Some(small) = memory.take_if(|memory| memory.size() < needed) {
            small.detach(conn)?;
            *memory = SharedMemory::attach(conn, needed)?;
        }
        if let Some(memory) = memory.as_ref() {
            return memory.read(conn, copy, area, &format, &mut known);
        }
        let reply = conn.get_image(ImageFormat::Z_PIXMAP, copy, area.x, area.y, width, height, u32::MAX)?.reply();
        Ok(unless_gone(reply)?.map(|reply| {
            let rows = reply.data.chunks(format.stride(width) * Band::ROWS);
            Image::from_bands(
                width.into(),
                height.into(),
                rows.map(|rows| known.convert(&format, rows, width)).collect(),
            )
        }))
    }
}

fn is_wholly_visible(conn: &XConnection, window: Xid) -> XResult<bool> {
    let region = conn.generate_id()?;
    conn.composite_create_region_from_border_clip(region, window)?.ignore_error();
    let (visible, size) = (conn.xfixes_fetch_region(region)?, conn.get_geometry(window)?);
    conn.xfixes_destroy_region(region)?.ignore_error();
    let (Some(visible), Some(size)) = (unless_gone(visible.reply())?, unless_gone(size.reply())?) else {
        return Ok(false);
    };
    Ok(matches!(visible.rectangles[..], [only] if only.width >= size.width && only.height >= size.height))
}

fn crop_shadow(conn: &XConnection, window: Xid, image: Image, bounds: Rect) -> XResult<Image> {
    if (image.width(), image.height()) == (bounds.width, bounds.height) {
        return Ok(image);
    }
    let (margins, attributes) =
        (conn.property(window, conn.atoms._GTK_FRAME_EXTENTS)?, conn.get_window_attributes(window)?);
    let is_popup = unless_gone(attributes.reply())?.is_some_and(|own| own.override_redirect);
    Ok(image.crop(without_shadow(conn, window, image.bounds(), &margins.numbers()?, is_popup)?))
}

/// The window may have been resized since it was listed.
fn fit(image: Image, bounds: Rect) -> Image {
    if (image.width(), image.height()) == (bounds.width, bounds.height) {
        return image;
    }
    let mut fitted = Image::filled(bounds.width.max(0), bounds.height.max(0), [0; 3]);
    if !bounds.is_empty() {
        fitted.paste(&image, Point::default());
    }
    fitted
}
