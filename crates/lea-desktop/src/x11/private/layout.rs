//! Giving a desk the person's keyboard layout.

use super::own_display;
use crate::PrivateAddress;
use std::process::{Command, Stdio};

/// With no screen to ask, as under a scheduler, the desk gets the layout that it last had.
pub fn follow(address: &PrivateAddress) {
    let Some(desk) = &address.desk else { return };
    let (kept, fresh) = (desk.folder.join("keymap.xkb"), desk.folder.join("keymap.new.xkb"));
    let succeeds = |command: &mut Command| {
        command
            .args(["-w", "0"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .is_ok_and(|status| status.success())
    };
    if own_display().is_some_and(|own| succeeds(Command::new("xkbcomp").arg(own).arg(&fresh))) {
        let _ = std::fs::rename(fresh, &kept);
    }
    succeeds(Command::new("xkbcomp").arg(kept).arg(&address.display).env("XAUTHORITY", &address.authority));
}
