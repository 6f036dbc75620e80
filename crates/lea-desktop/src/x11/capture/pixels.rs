//! The server's pixel formats, turned into RGB and back.

use crate::x11::error::{self, XResult};
use lea_core::{Band, Rgb};
use x11rb::protocol::xproto::{ImageOrder, Setup, VisualClass, Visualid};

#[derive(Hash)]
pub struct Format {
    bytes_per_pixel: usize,
    row_alignment: usize,
    big_endian: bool,
    masks: [u32; 3],
}

impl Format {
    pub fn of(setup: &Setup, depth: u8, visual: Visualid) -> XResult<Self> {
        let layout = setup.pixmap_formats.iter().find(|format| format.depth == depth && format.bits_per_pixel >= 16);
        let visual = (setup.roots.iter().flat_map(|screen| &screen.allowed_depths).flat_map(|depth| &depth.visuals))
            .find(|candidate| candidate.visual_id == visual)
            .filter(|visual| [VisualClass::TRUE_COLOR, VisualClass::DIRECT_COLOR].contains(&visual.class));
        let (layout, visual) = layout.zip(visual).ok_or_else(|| error::unsupported_depth(depth))?;
        Ok(Self {
            bytes_per_pixel: usize::from(layout.bits_per_pixel / 8),
            row_alignment: usize::from(layout.scanline_pad / 8),
            big_endian: setup.image_byte_order == ImageOrder::MSB_FIRST,
            masks: [visual.red_mask, visual.green_mask, visual.blue_mask],
        })
    }

    /// The length of a row in bytes.
    pub fn stride(&self, width: u16) -> usize {
        (usize::from(width) * self.bytes_per_pixel).next_multiple_of(self.row_alignment).max(1)
    }

    /// Alpha is dropped, which shows a window as if over black.
    pub fn convert(&self, rows: &[u8], width: u16) -> Band {
        let (sources, width) = (rows.chunks_exact(self.stride(width)), usize::from(width));
        let mut bytes = vec![0; sources.len() * width * 3];
        for (row, source) in bytes.as_chunks_mut().0.chunks_exact_mut(width.max(1)).zip(sources) {
            if self.is_usual() {
                for (pixel, [blue, green, red, _]) in row.iter_mut().zip(source.as_chunks().0) {
                    *pixel = [*red, *green, *blue];
                }
            } else {
                for (pixel, bytes) in row.iter_mut().zip(source.chunks_exact(self.bytes_per_pixel)) {
                    *pixel = self.colour(bytes);
                }
            }
        }
        Band::new(bytes)
    }

    /// Whole rows as the server takes them, without their opacity.
    pub fn encode(&self, pixels: &[[u8; 4]], width: u16) -> Vec<u8> {
        if self.is_usual() {
            return pixels.iter().flat_map(|[red, green, blue, _]| [*blue, *green, *red, 0]).collect();
        }
        let (size, mut bytes) = (self.bytes_per_pixel, Vec::new());
        let channel = |level: u8, mask: u32| (u64::from(mask) * u64::from(level) / 255) as u32 & mask;
        for row in pixels.chunks(width.into()) {
            for pixel in row {
                let value = pixel.iter().zip(self.masks).fold(0, |value, (level, mask)| value | channel(*level, mask));
                let (big, little) = (value.to_be_bytes(), value.to_le_bytes());
                bytes.extend(if self.big_endian { &big[4 - size..] } else { &little[..size] });
            }
            bytes.resize(bytes.len().next_multiple_of(self.row_alignment), 0);
        }
        bytes
    }

    fn is_usual(&self) -> bool {
        self.bytes_per_pixel == 4 && !self.big_endian && self.masks == [0xff_0000, 0xff00, 0xff]
    }

    fn colour(&self, bytes: &[u8]) -> Rgb {
        let append = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
        let value = if self.big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) };
        self.masks.map(|mask| (u64::from(value & mask) * 255 / u64::from(mask.max(1))) as u8)
    }
}
