//! Topmost windows that are never activated. They are cut to shape by a region, since Windows does not keep one with
//! an opacity for each pixel out of captures.

use crate::Layer;
use crate::win32::capture::bitmap_info;
use crate::win32::windows::Handle;
use lea_core::{Point, Rect};
use std::cell::RefCell;
use std::sync::Arc;
use windows::Win32::Foundation::{COLORREF, HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::Graphics::Gdi::{
    BeginPaint, CombineRgn, CreateRectRgn, DIB_RGB_COLORS, DeleteObject, EndPaint, PAINTSTRUCT, RGN_OR,
    SetDIBitsToDevice, SetWindowRgn, UpdateWindow,
};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DestroyWindow, GetWindowDisplayAffinity, HWND_TOPMOST, IDC_ARROW, LWA_ALPHA,
    LoadCursorW, MA_NOACTIVATE, RegisterClassW, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE, SWP_SHOWWINDOW,
    SetLayeredWindowAttributes, SetWindowDisplayAffinity, SetWindowPos, WDA_EXCLUDEFROMCAPTURE, WINDOW_EX_STYLE,
    WM_CLOSE, WM_MOUSEACTIVATE, WM_PAINT, WNDCLASSW, WS_EX_LAYERED, WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW, WS_EX_TOPMOST,
    WS_EX_TRANSPARENT, WS_POPUP,
};
use windows::core::{Error, HSTRING, PCWSTR, Result};

const CLASS: &str = "lea-overlay";

thread_local! {
    /// It is never borrowed during a call to the system, which may run a hook or a window's procedure.
    static SHOWN: RefCell<Vec<(Handle, Arc<Layer>)>> = const { RefCell::new(Vec::new()) };
}

/// Of any Léa.
pub fn is_layer(window: Handle) -> bool {
    window.class() == CLASS
}

/// Only since Windows 10 version 2004.
pub fn is_kept_from_captures(window: Handle) -> bool {
    let mut affinity = 0;
    // SAFETY: `affinity` outlives the call.
    unsafe { GetWindowDisplayAffinity(window.raw(), &mut affinity) }.is_ok() && affinity == WDA_EXCLUDEFROMCAPTURE.0
}

pub fn create_wake_window() -> Result<Handle> {
    create(WINDOW_EX_STYLE(0), Rect::default())
}

/// A window never changes: the new one covers the old before that goes, so nothing flickers.
pub fn show(layers: &[Arc<Layer>]) -> Result<()> {
    let before = SHOWN.with_borrow(Vec::clone);
    let is_new = |layer: &&Arc<Layer>| !layer.bounds.is_empty() && before.iter().all(|(_, shown)| shown != *layer);
    let opened = layers.iter().filter(is_new).try_for_each(open);
    for (window, _) in before.iter().filter(|(_, shown)| !layers.contains(shown)) {
        SHOWN.with_borrow_mut(|shown| shown.retain(|(other, _)| other != window));
        // SAFETY: the window is this thread's.
        let _ = unsafe { DestroyWindow(window.raw()) };
    }
    opened
}

pub fn have_buttons() -> bool {
    SHOWN.with_borrow(|shown| shown.iter().any(|(_, layer)| !layer.buttons.is_empty()))
}

/// `None` where another window covers the button.
pub fn button_at(point: Point) -> Option<&'static str> {
    SHOWN.with_borrow(|shown| shown.iter().find_map(|(_, layer)| layer.button_at(point)))?;
    layer_of(Handle::at(point)?)?.button_at(point)
}

fn layer_of(window: Handle) -> Option<Arc<Layer>> {
    SHOWN.with_borrow(|shown| shown.iter().find(|(own, _)| *own == window).map(|(_, layer)| Arc::clone(layer)))
}

fn create(style: WINDOW_EX_STYLE, Rect { x, y, width, height }: Rect) -> Result<Handle> {
    let (name, style) = (HSTRING::from(CLASS), style | WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE);
    // SAFETY: the name outlives both calls, and the procedure the program. Registering again fails, harmlessly.
    let window = unsafe {
        let (program, arrow) = (GetModuleHandleW(None)?.into(), LoadCursorW(None, IDC_ARROW)?);
        RegisterClassW(&WNDCLASSW {
            lpfnWndProc: Some(on_message),
            hInstance: program,
            hCursor: arrow,
            lpszClassName: PCWSTR(name.as_ptr()),
            ..Default::default()
        });
        CreateWindowExW(style, &name, None, WS_POPUP, x, y, width, height, None, None, Some(program), None)?
    };
    Handle::new(window).ok_or_else(Error::from_thread)
}

fn open(layer: &Arc<Layer>) -> Result<()> {
    let through = if layer.buttons.is_empty() { WS_EX_TRANSPARENT } else { WINDOW_EX_STYLE(0) };
    let handle = create(WS_EX_TOPMOST | WS_EX_LAYERED | through, layer.bounds)?;
    SHOWN.with_borrow_mut(|shown| shown.push((handle, Arc::clone(layer))));
    // SAFETY: the window is this thread's. Each part is deleted once, and the system takes over the whole shape.
    unsafe {
        let (window, shape) = (handle.raw(), CreateRectRgn(0, 0, 0, 0));
        for part in layer.opaque_parts() {
            let part = CreateRectRgn(part.x, part.y, part.right(), part.bottom());
            CombineRgn(Some(shape), Some(shape), Some(part), RGN_OR);
            let _ = DeleteObject(part.into());
        }
        SetWindowRgn(window, Some(shape), false);
        SetLayeredWindowAttributes(window, COLORREF(0), u8::MAX, LWA_ALPHA)?;
        // A button must show to a person who works through screen sharing.
        if layer.buttons.is_empty() {
            let _ = SetWindowDisplayAffinity(window, WDA_EXCLUDEFROMCAPTURE);
        }
        SetWindowPos(
            window,
            Some(HWND_TOPMOST),
            0,
            0,
            0,
            0,
            SWP_NOMOVE | SWP_NOSIZE | SWP_NOACTIVATE | SWP_SHOWWINDOW,
        )?;
        let _ = UpdateWindow(window);
    }
    Ok(())
}

fn paint(window: HWND, layer: &Layer) {
    let pixels: Vec<[u8; 4]> = layer.pixels.iter().map(|[red, green, blue, _]| [*blue, *green, *red, 0]).collect();
    let (width, height, mut task) = (layer.bounds.width as u32, layer.bounds.height as u32, PAINTSTRUCT::default());
    assert_eq!(pixels.len() as i64, layer.bounds.area());
    let info = bitmap_info(layer.bounds);
    // SAFETY: `pixels` has the size that `info` states, and the context ends here.
    unsafe {
        let context = BeginPaint(window, &mut task);
        SetDIBitsToDevice(context, 0, 0, width, height, 0, 0, 0, height, pixels.as_ptr().cast(), &info, DIB_RGB_COLORS);
        let _ = EndPaint(window, &task);
    }
}

extern "system" fn on_message(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    match (message, Handle::new(window).and_then(layer_of)) {
        (WM_MOUSEACTIVATE, _) => return LRESULT(MA_NOACTIVATE as isize),
        (WM_PAINT, Some(layer)) => paint(window, &layer),
        (WM_CLOSE, _) => {}
        // SAFETY: the message is passed on as it came.
        _ => return unsafe { DefWindowProcW(window, message, first, second) },
    }
    LRESULT(0)
}
