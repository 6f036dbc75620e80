//! The window that shows a desk: TigerVNC's viewer, connected to the desk's relay.

use super::{connect, layout, own_display, server};
use crate::PrivateAddress;
use crate::host::{self, find_program};
use crate::timing::until;
use crate::x11::input::Lock;
use lea_core::{Code, Error, Result, msg};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(20);
/// Exact pixels, a fixed size, every key for the application, and no word when the desk ends.
const OPTIONS: [&str; 11] = [
    "-AutoSelect=0",
    "-PreferredEncoding=Hextile",
    "-NoJPEG",
    "-RemoteResize=0",
    "-MenuKey=",
    "-SecurityTypes=None",
    "-SendPrimary=0",
    "-SetPrimary=0",
    "-AlertOnFatalError=0",
    "-ReconnectOnError=0",
    "-DotWhenNoCursor",
];

pub fn server_socket(address: &PrivateAddress) -> PathBuf {
    address.authority.with_file_name("server")
}

pub fn relay_socket(address: &PrivateAddress) -> PathBuf {
    address.authority.with_file_name("view")
}

/// The relay keeps this file while a viewer is connected, and lets the viewer go once it is removed.
pub fn marker(address: &PrivateAddress) -> PathBuf {
    address.authority.with_file_name("shown")
}

pub fn is_shown(address: &PrivateAddress) -> bool {
    marker(address).exists()
}

pub fn hide(address: &PrivateAddress) {
    let _ = std::fs::remove_file(marker(address));
}

pub fn show(address: &PrivateAddress) -> Result<()> {
    if is_shown(address) {
        return Ok(());
    }
    let viewer = find_program("xtigervncviewer").or_else(|| find_program("vncviewer"));
    let viewer = viewer.ok_or_else(|| server::missing("TigerVNC Viewer"))?;
    own_display().ok_or_else(cannot_show)?;
    // A new layout would take away the keys that a run has borrowed.
    if !Lock::is_held(&connect(address)?)? {
        layout::follow(address);
    }
    let mut command = host::without_secrets(Command::new(viewer));
    command.args(OPTIONS).arg(relay_socket(address)).stdout(Stdio::null()).stderr(Stdio::null());
    let ending = host::detach(&mut command).map_err(Error::internal)?;
    until::<Error>(TIMEOUT, || Ok(ending.try_recv().is_ok() || is_shown(address)))?;
    if is_shown(address) { Ok(()) } else { Err(cannot_show()) }
}

fn cannot_show() -> Error {
    Error::bad_input(
        Code::CannotShow,
        msg!(
            "The desk is running, but no window can be opened here to show it.",
            "Le bureau privé tourne, mais aucune fenêtre ne peut s'ouvrir ici pour le montrer."
        ),
        msg!(
            "Ask again from a graphical session. Under Wayland, Xwayland must be on.",
            "Redemandez depuis une session graphique. Sous Wayland, Xwayland doit être activé."
        ),
    )
}
