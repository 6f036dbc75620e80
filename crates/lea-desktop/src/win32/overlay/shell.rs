//! The monitors, the theme and the notification area.

use crate::Monitor;
use crate::win32::session;
use crate::win32::windows::{Handle, rect};
use windows::Win32::Foundation::{LPARAM, RECT};
use windows::Win32::Graphics::Gdi::{EnumDisplayMonitors, GetMonitorInfoW, HDC, HMONITOR, MONITORINFO};
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::Shell::{
    NIF_ICON, NIF_INFO, NIF_TIP, NIIF_INFO, NIM_ADD, NIM_DELETE, NIM_MODIFY, NOTIFYICONDATAW, SHRegGetBoolUSValueW,
    Shell_NotifyIconW,
};
use windows::Win32::UI::WindowsAndMessaging::{IDI_INFORMATION, LoadIconW, MONITORINFOF_PRIMARY};
use windows::core::{BOOL, w};

const USUAL_DOTS: u32 = 96;

pub fn monitors() -> Vec<Monitor> {
    extern "system" fn add(monitor: HMONITOR, _: HDC, _: *mut RECT, list: LPARAM) -> BOOL {
        let mut info = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        let (mut across, mut down) = (USUAL_DOTS, USUAL_DOTS);
        // SAFETY: `info` states its size, and `list` is the vector below, which nothing else touches during the call.
        unsafe {
            let list = &mut *(list.0 as *mut Vec<Monitor>);
            let _ = GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut across, &mut down);
            if GetMonitorInfoW(monitor, &mut info).as_bool() {
                let place = if info.dwFlags & MONITORINFOF_PRIMARY != 0 { 0 } else { list.len() };
                list.insert(place, Monitor { area: rect(info.rcWork), scale: across as f32 / USUAL_DOTS as f32 });
            }
        }
        true.into()
    }
    let mut list: Vec<Monitor> = Vec::new();
    // SAFETY: `add` runs on this thread, before the call returns.
    let _ = unsafe { EnumDisplayMonitors(None, None, Some(add), LPARAM(&raw mut list as isize)) };
    if list.is_empty() { vec![Monitor { area: session::screen(), scale: 1.0 }] } else { list }
}

pub fn prefers_dark() -> bool {
    let key = w!(r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize");
    // SAFETY: the names are constants.
    !unsafe { SHRegGetBoolUSValueW(key, w!("AppsUseLightTheme"), false, true) }.as_bool()
}

/// A notification needs an icon in the notification area, which `owner` keeps from then on.
pub fn notify(owner: Handle, title: &str, text: &str) -> bool {
    let notice = NOTIFYICONDATAW {
        uFlags: NIF_ICON | NIF_TIP | NIF_INFO,
        // SAFETY: the icon is one of the system's.
        hIcon: unsafe { LoadIconW(None, IDI_INFORMATION) }.unwrap_or_default(),
        szTip: terminated("Léa"),
        szInfoTitle: terminated(title),
        szInfo: terminated(text),
        dwInfoFlags: NIIF_INFO,
        ..icon_of(owner)
    };
    // SAFETY: `notice` states its size.
    [NIM_MODIFY, NIM_ADD].into_iter().any(|request| unsafe { Shell_NotifyIconW(request, &notice) }.as_bool())
}

pub fn remove_icon(owner: Handle) {
    // SAFETY: the structure states its size.
    let _ = unsafe { Shell_NotifyIconW(NIM_DELETE, &icon_of(owner)) };
}

fn icon_of(owner: Handle) -> NOTIFYICONDATAW {
    NOTIFYICONDATAW { cbSize: size_of::<NOTIFYICONDATAW>() as u32, hWnd: owner.raw(), ..Default::default() }
}

fn terminated<const LENGTH: usize>(text: &str) -> [u16; LENGTH] {
    let mut units = text.encode_utf16().take(LENGTH - 1);
    std::array::from_fn(|_| units.next().unwrap_or(0))
}
