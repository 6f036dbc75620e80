//! Displays that Léa starts herself, open only to her and to the programs that they host.

use crate::{Desktop, Monitor, Window, backend};
use lea_core::{Point, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What a back end does for them.
pub(crate) trait PrivateDisplays: Sync {
    /// Fails if a program that is needed is missing.
    fn check(&self, is_viewable: bool) -> Result<()>;

    /// The display lasts until the second value is dropped.
    fn start(&self, folder: &Path, options: &PrivateOptions) -> Result<(PrivateAddress, Box<dyn Send + Sync>)>;

    fn connect(&self, address: &PrivateAddress) -> Result<Box<dyn Desktop>>;

    fn host(&self, address: &PrivateAddress, command: &mut Command);

    /// Waits a few seconds at most until the programs that had these windows have ended.
    fn wait_for_exit(&self, windows: &[Window]);

    /// The person's main monitor, in a session of any kind.
    fn own_monitor(&self) -> Option<Monitor>;

    fn show(&self, address: &PrivateAddress) -> Result<()>;

    fn hide(&self, address: &PrivateAddress);

    fn is_shown(&self, address: &PrivateAddress) -> bool;
}

#[derive(Clone, Debug)]
pub struct PrivateOptions {
    /// In pixels.
    pub size: Point,
    pub scale: f32,
    /// Programs get a session bus of their own. On a shared one, many only wake the copy that is already running.
    pub has_own_bus: bool,
    pub desk: Option<DeskIdentity>,
}

/// What a display that a person can look at and work in has in addition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeskIdentity {
    pub name: String,
    /// Keeps browsers' profiles and the keyboard layout from one start to the next.
    pub folder: PathBuf,
}

/// How any process of this user reaches a private display.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrivateAddress {
    pub display: String,
    /// The file with its access cookie.
    pub authority: PathBuf,
    pub desk: Option<DeskIdentity>,
    pub(crate) bus: Option<String>,
    pub(crate) scale: f32,
}

/// It ends when this is dropped, or when this process does.
pub struct PrivateDisplay {
    pub address: PrivateAddress,
    _running: Box<dyn Send + Sync>,
}

impl Default for PrivateOptions {
    fn default() -> Self {
        Self { size: Point::new(1280, 900), scale: 1.0, has_own_bus: true, desk: None }
    }
}

impl PrivateOptions {
    /// At the person's scale, and as large as an ordinary window of their desktop can be. `None` without a screen.
    pub fn fitting_own_monitor() -> Option<Self> {
        backend::private_displays().ok()?.own_monitor().map(Self::fitting)
    }

    fn fitting(Monitor { area, scale }: Monitor) -> Self {
        let scaled = |length: i32| (length as f32 * scale) as i32;
        // The view has a frame and a title, and a Wayland desktop does not tell where its bars are.
        let size =
            Point::new((area.width - scaled(40)).min(scaled(1600)), (area.height - scaled(90)).min(scaled(1000)));
        Self { size: Point::new(size.x.max(640), size.y.max(480)), scale, ..Self::default() }
    }
}

impl PrivateDisplay {
    /// Fails if one could not be had here.
    pub fn check(is_viewable: bool) -> Result<()> {
        backend::private_displays()?.check(is_viewable)
    }

    /// Whether this system has them at all.
    pub fn is_supported() -> bool {
        backend::private_displays().is_ok()
    }

    /// Its cookie and sockets go in `folder`, which only this user may enter.
    pub fn start(folder: &Path, options: &PrivateOptions) -> Result<Self> {
        let (address, _running) = backend::private_displays()?.start(folder, options)?;
        Ok(Self { address, _running })
    }
}

impl PrivateAddress {
    pub fn connect(&self) -> Result<Box<dyn Desktop>> {
        backend::private_displays()?.connect(self)
    }

    /// Makes a program open its windows here. `command` has its arguments already.
    pub fn host(&self, command: &mut Command) {
        if let Ok(displays) = backend::private_displays() {
            displays.host(self, command);
        }
    }

    /// Gives the programs that had these windows a few seconds to write their files and end.
    pub fn wait_for_exit(&self, windows: &[Window]) {
        let _ = backend::private_displays().map(|displays| displays.wait_for_exit(windows));
    }

    /// Shows a desk as a window of the person's desktop, and returns once it is there.
    pub fn show(&self) -> Result<()> {
        backend::private_displays()?.show(self)
    }

    pub fn hide(&self) -> Result<()> {
        backend::private_displays().map(|displays| displays.hide(self))
    }

    pub fn is_shown(&self) -> bool {
        backend::private_displays().is_ok_and(|displays| displays.is_shown(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use lea_core::Rect;

    #[test]
    fn a_desk_fits_on_the_monitor_at_its_scale() {
        let size = |width, height, scale| {
            PrivateOptions::fitting(Monitor { area: Rect::new(0, 0, width, height), scale }).size
        };
        assert_eq!(size(1366, 768, 1.0), Point::new(1326, 678));
        assert_eq!(size(3840, 2160, 1.0), Point::new(1600, 1000));
        assert_eq!(size(3840, 2160, 2.0), Point::new(3200, 1980));
    }
}
