//! A piece of memory that the server writes pictures into, which spares sending them through the socket.

use super::bands::Bands;
use super::pixels::Format;
use crate::x11::connection::XConnection;
use crate::x11::error::{XResult, unless_gone};
use lea_core::{Band, Image};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::net::{AddressFamily, getsockname};
use std::fs::File;
use std::os::unix::fs::FileExt;
use x11rb::connection::Connection;
use x11rb::protocol::shm::{self, ConnectionExt, Seg};
use x11rb::protocol::xproto::{ImageFormat, Pixmap, Rectangle};

pub struct SharedMemory {
    file: File,
    segment: Seg,
    size: usize,
}

impl SharedMemory {
    /// `None` when the server cannot share memory with this process, as on a remote display.
    pub fn attach(conn: &XConnection, size: usize) -> XResult<Option<Self>> {
        let is_local = getsockname(conn.stream()).is_ok_and(|address| address.address_family() == AddressFamily::UNIX);
        if !is_local || !conn.has(shm::X11_EXTENSION_NAME)? {
            return Ok(None);
        }
        let size = size.next_power_of_two();
        let Ok(file) = memfd_create("lea-capture", MemfdFlags::CLOEXEC).map(File::from) else { return Ok(None) };
        let Ok(for_server) = file.set_len(size as u64).and_then(|()| file.try_clone()) else { return Ok(None) };
        let segment = conn.generate_id()?;
        let attached = unless_gone(conn.shm_attach_fd(segment, for_server, false)?.check())?;
        Ok(attached.map(|()| Self { file, segment, size }))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn detach(self, conn: &XConnection) -> XResult<()> {
        conn.shm_detach(self.segment)?.ignore_error();
        Ok(())
    }

    pub fn read(
        &self,
        conn: &XConnection,
        pixmap: Pixmap,
        area: Rectangle,
        format: &Format,
        known: &mut Bands,
    ) -> XResult<Option<Image>> {
        let Rectangle { x, y, width, height } = area;
        let written =
            conn.shm_get_image(pixmap, x, y, width, height, u32::MAX, ImageFormat::Z_PIXMAP.into(), self.segment, 0)?;
        if unless_gone(written.reply())?.is_none() {
            return Ok(None);
        }
        let (stride, mut bands) = (format.stride(width), Vec::new());
        let mut buffer = vec![0; stride * Band::ROWS];
        for first_row in (0..usize::from(height)).step_by(Band::ROWS) {
            let rows = &mut buffer[..stride * Band::ROWS.min(usize::from(height) - first_row)];
            self.file.read_exact_at(rows, (first_row * stride) as u64)?;
            bands.push(known.convert(format, rows, width));
        }
        Ok(Some(Image::from_bands(width.into(), height.into(), bands)))
    }
}
