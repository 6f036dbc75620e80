//! The monitors, their scale and the theme, as the display tells them.

use crate::Monitor;
use crate::x11::connection::{XConnection, rect};
use crate::x11::error::{XResult, unless_gone};
use lea_core::Rect;
use x11rb::protocol::randr::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};

const THEME_SETTING: &[u8] = b"Net/ThemeName";

pub fn monitors(conn: &XConnection) -> XResult<Vec<Monitor>> {
    let resources = conn.property(conn.root, AtomEnum::RESOURCE_MANAGER)?;
    let work_area = conn.property(conn.root, conn.atoms._NET_WORKAREA)?;
    let mut found = Vec::new();
    if conn.has(randr::X11_EXTENSION_NAME)? {
        found.extend(
            unless_gone(conn.randr_get_monitors(conn.root, true)?.reply())?.into_iter().flat_map(|all| all.monitors),
        );
    }
    found.sort_by_key(|monitor| !monitor.primary);
    let mut areas: Vec<Rect> = found.iter().map(|found| rect(found.x, found.y, found.width, found.height)).collect();
    if areas.is_empty() {
        areas.push(conn.screen()?);
    }
    let scale = scale_in(&resources.strings()?.concat()).unwrap_or(1.0);
    let work_area =
        work_area.numbers()?.first_chunk().map(|area| Rect::from(area.map(|length| (length as i16).into())));
    // The margin of a desk is kept for the overlay.
    let work_area = work_area.filter(|_| !conn.is_private());
    // Some managers give the work area of the main monitor only.
    let free = |area: Rect| work_area.map(|work| work.intersection(area)).filter(|free| free.area() * 2 > area.area());
    Ok(areas.into_iter().map(|area| Monitor { area: free(area).unwrap_or(area), scale }).collect())
}

fn scale_in(resources: &str) -> Option<f32> {
    let dots: f32 = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:"))?.trim().parse().ok()?;
    Some(dots / 96.0)
}

pub fn has_dark_theme(conn: &XConnection) -> XResult<bool> {
    let daemon = conn.get_selection_owner(conn.atoms._XSETTINGS_S0)?.reply()?.owner;
    let settings = conn.property(daemon, conn.atoms._XSETTINGS_SETTINGS)?.reply()?;
    let theme = std::env::var("GTK_THEME").ok().or_else(|| theme_in(&settings?.value));
    Ok(theme.is_some_and(|theme| theme.to_lowercase().contains("dark")))
}

/// In XSETTINGS, a name is padded to four bytes, and followed by a serial number, a length and the text.
fn theme_in(settings: &[u8]) -> Option<String> {
    let name = settings.windows(THEME_SETTING.len()).position(|bytes| bytes == THEME_SETTING)?;
    let (length, text) = settings.get(name + THEME_SETTING.len().next_multiple_of(4) + 4..)?.split_first_chunk()?;
    let length = if settings[0] == 0 { u32::from_le_bytes(*length) } else { u32::from_be_bytes(*length) };
    Some(String::from_utf8_lossy(text.get(..length as usize)?).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_and_the_theme_are_read_from_their_properties() {
        assert_eq!(scale_in("Xft.antialias:\t1\nXft.dpi:\t144\n"), Some(1.5));
        assert_eq!(scale_in("Xft.dpi: many"), None);
        let settings =
            b"\0\0\0\0\x07\0\0\0\x01\0\0\0\x01\0\x0d\0Net/ThemeName\0\0\0\x02\0\0\0\x09\0\0\0Yaru-dark\0\0\0";
        assert_eq!(theme_in(settings).as_deref(), Some("Yaru-dark"));
        assert!((0..settings.len() - 3).all(|length| theme_in(&settings[..length]).is_none()));
    }
}
