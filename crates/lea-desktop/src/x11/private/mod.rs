//! Private X displays: a server, Openbox and a session bus, and for a desk a window that shows them.

mod bus;
pub(super) mod clipboard;
mod layout;
mod profiles;
mod relay;
mod server;
mod view;

use super::connection::XConnection;
use super::error::XResult;
use super::{X11, X11Backend, overlay};
use crate::backend::Backend;
use crate::host::Process;
use crate::private::PrivateDisplays;
use crate::{Desktop, Monitor, PrivateAddress, PrivateOptions, Window};
use lea_core::{Error, Result};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// What the person's own desktop tells programs, and would be untrue on a private display.
const OUTER_VARIABLES: [&str; 13] = [
    "DESKTOP_SESSION",
    "DESKTOP_STARTUP_ID",
    "ELECTRON_OZONE_PLATFORM_HINT",
    "GDK_DPI_SCALE",
    "GDK_SCALE",
    "GTK_IM_MODULE",
    "GTK_USE_PORTAL",
    "QT_IM_MODULE",
    "SESSION_MANAGER",
    "WAYLAND_SOCKET",
    "XDG_ACTIVATION_TOKEN",
    "XDG_CURRENT_DESKTOP",
    "XMODIFIERS",
];

const TIME_TO_EXIT: Duration = Duration::from_secs(10);

pub struct X11Displays;

/// Fields drop in order, so the server ends last.
struct Running {
    _manager: Option<Process>,
    _bus: Option<Process>,
    _server: Process,
}

impl PrivateDisplays for X11Displays {
    fn check(&self, is_viewable: bool) -> Result<()> {
        server::find(is_viewable)?;
        if is_viewable {
            server::find_manager()?;
        }
        Ok(())
    }

    fn start(&self, folder: &Path, options: &PrivateOptions) -> Result<(PrivateAddress, Box<dyn Send + Sync>)> {
        self.check(options.desk.is_some())?;
        let (mut address, _server) = server::start(folder, options)?;
        let mut _bus = None;
        if options.has_own_bus {
            (address.bus, _bus) = bus::start(folder, &address).map(|(bus, process)| (Some(bus), process))?;
        }
        let _manager = server::start_manager(folder, &address)?;
        if address.desk.is_some() {
            layout::follow(&address);
            relay::start(&address).map_err(Error::internal)?;
        }
        Ok((address, Box::new(Running { _manager, _bus, _server })))
    }

    fn connect(&self, address: &PrivateAddress) -> Result<Box<dyn Desktop>> {
        Ok(Box::new(X11::over(connect(address)?, Some(address.clone()))?))
    }

    fn host(&self, address: &PrivateAddress, command: &mut Command) {
        X11Backend.prepare_command(command);
        OUTER_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        command.env("DISPLAY", &address.display).env("XAUTHORITY", &address.authority);
        command.envs([("QT_QPA_PLATFORM", "xcb"), ("MOZ_ENABLE_WAYLAND", "0"), ("SDL_VIDEODRIVER", "x11")]);
        if let Some(bus) = &address.bus {
            command.env("DBUS_SESSION_BUS_ADDRESS", bus).env_remove("AT_SPI_BUS_ADDRESS");
        }
        // The display's resolution enlarges GTK's text only, and this would enlarge that text a second time.
        let whole = address.scale.floor();
        if whole >= 2.0 {
            command.env("GDK_SCALE", whole.to_string()).env("GDK_DPI_SCALE", whole.recip().to_string());
        }
        if let Some(desk) = &address.desk {
            profiles::keep_apart(&desk.folder, command);
        }
    }

    fn wait_for_exit(&self, windows: &[Window]) {
        let is_alive = |window: &Window| std::fs::read_link(format!("/proc/{}/exe", super::process_of(window))).is_ok();
        let _ = super::wait::until(TIME_TO_EXIT, || Ok(!windows.iter().any(is_alive)));
    }

    fn own_monitor(&self) -> Option<Monitor> {
        let conn = XConnection::connect(&own_display()?).ok()?;
        overlay::monitors(&conn).ok()?.into_iter().next()
    }

    fn show(&self, address: &PrivateAddress) -> Result<()> {
        view::show(address)
    }

    fn hide(&self, address: &PrivateAddress) {
        view::hide(address);
    }

    fn is_shown(&self, address: &PrivateAddress) -> bool {
        view::is_shown(address)
    }
}

fn connect(address: &PrivateAddress) -> XResult<XConnection> {
    XConnection::connect_with(&address.display, Some(server::read_cookie(&address.authority)?))
}

/// The X server of the person's session. Under Wayland it is Xwayland.
fn own_display() -> Option<String> {
    std::env::var("DISPLAY").ok().filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use crate::{PrivateDisplay, PrivateOptions};

    #[test]
    fn only_those_with_its_cookie_can_connect() {
        let folder = tempfile::tempdir().unwrap();
        let display = PrivateDisplay::start(folder.path(), &PrivateOptions::default()).unwrap();
        assert_eq!(display.address.connect().unwrap().screen().unwrap().width, 1280);
        assert!(super::XConnection::connect(&display.address.display).is_err());
        assert!(super::XConnection::connect_with(&display.address.display, Some([0; 16])).is_err());
    }
}
