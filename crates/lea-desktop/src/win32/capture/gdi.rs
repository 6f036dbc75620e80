//! Pixels from a window or from the screen, through a bitmap in memory.

use crate::win32::windows::Handle;
use lea_core::{Image, Rect};
use windows::Win32::Graphics::Gdi::{
    BI_RGB, BITMAPINFO, BITMAPINFOHEADER, BitBlt, CreateCompatibleDC, CreateDIBSection, DIB_RGB_COLORS, DeleteDC,
    DeleteObject, GdiFlush, GetDC, HDC, ReleaseDC, SRCCOPY, SelectObject,
};
use windows::Win32::Storage::Xps::{PRINT_WINDOW_FLAGS, PrintWindow};
use windows::Win32::UI::WindowsAndMessaging::PW_RENDERFULLCONTENT;

/// A program may give its window any size.
const MOST_PIXELS: i64 = 100_000_000;

/// What is outside every monitor comes out black.
pub fn screen(area: Rect) -> Option<Image> {
    // SAFETY: the screen's context is released on the thread that took it.
    draw(area, area, |bitmap| unsafe {
        let screen = GetDC(None);
        let copied = BitBlt(bitmap, 0, 0, area.width, area.height, Some(screen), area.x, area.y, SRCCOPY);
        ReleaseDC(None, screen);
        copied.is_ok()
    })
}

/// The part `area` of the copy that the compositor keeps of a window.
pub fn print(window: Handle, area: Rect) -> Option<Image> {
    // SAFETY: `bitmap` is a live context.
    draw(window.whole(), area, |bitmap| unsafe {
        PrintWindow(window.raw(), bitmap, PRINT_WINDOW_FLAGS(PW_RENDERFULLCONTENT)).as_bool()
    })
}

/// Blue, green, red and a spare byte for each pixel.
pub fn bitmap_info(whole: Rect) -> BITMAPINFO {
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>() as u32,
        biWidth: whole.width,
        // Rows from the top down.
        biHeight: -whole.height,
        biPlanes: 1,
        biBitCount: 32,
        biCompression: BI_RGB.0,
        ..Default::default()
    };
    BITMAPINFO { bmiHeader: header, ..Default::default() }
}

/// Lets `paint` fill a bitmap that stands for `whole`, and gives its part `wanted`.
fn draw(whole: Rect, wanted: Rect, paint: impl FnOnce(HDC) -> bool) -> Option<Image> {
    if wanted.is_empty() || !whole.encloses(wanted) || whole.area() > MOST_PIXELS {
        return None;
    }
    let (info, mut bits) = (bitmap_info(whole), std::ptr::null_mut());
    // SAFETY: `bits` holds four bytes a pixel until the bitmap is deleted, and is read once GDI has finished with it.
    unsafe {
        let bitmap = CreateDIBSection(None, &info, DIB_RGB_COLORS, &mut bits, None, 0).ok()?;
        let context = CreateCompatibleDC(None);
        let earlier = SelectObject(context, bitmap.into());
        let is_painted = !context.is_invalid() && paint(context) && GdiFlush().as_bool();
        let pixels = std::slice::from_raw_parts(bits.cast::<[u8; 4]>(), whole.area() as usize);
        let image = is_painted.then(|| to_rgb(pixels, whole.width as usize, wanted.moved(-whole.origin())));
        SelectObject(context, earlier);
        let _ = (DeleteDC(context), DeleteObject(bitmap.into()));
        image
    }
}

fn to_rgb(pixels: &[[u8; 4]], width: usize, part: Rect) -> Image {
    let mut image = Image::from_rgb(part.width, part.height, vec![0; part.area() as usize * 3]);
    for (y, row) in (0..part.height).zip(pixels.chunks(width).skip(part.y as usize)) {
        for (pixel, [blue, green, red, _]) in image.row_mut(y).iter_mut().zip(&row[part.x as usize..]) {
            *pixel = [*red, *green, *blue];
        }
    }
    image
}
