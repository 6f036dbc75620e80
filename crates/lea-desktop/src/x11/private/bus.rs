//! A session bus for the programs of one private display.

use crate::PrivateAddress;
use crate::host::{self, Process, find_program};
use lea_core::{Error, Result};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::{fs, io};

/// An address that programs fail on. With none, they would fall back on the person's bus.
const NO_BUS: &str = "disabled:";
/// A second copy of these waits on the person's own, or takes over its mount.
const BARRED_SERVICES: [&str; 6] = [
    "org.freedesktop.portal.Desktop",
    "org.freedesktop.portal.Documents",
    "org.freedesktop.secrets",
    "org.gnome.keyring",
    "org.kde.kwalletd5",
    "org.kde.kwalletd6",
];
/// The first folder that has a service wins.
const CONFIGURATION: &str =
    "<busconfig><servicedir>services</servicedir><include>/usr/share/dbus-1/session.conf</include></busconfig>";

/// Gives its address.
pub fn start(folder: &Path, address: &PrivateAddress) -> Result<(String, Option<Process>)> {
    let Some(daemon) = find_program("dbus-daemon") else { return Ok((NO_BUS.into(), None)) };
    configure(folder).map_err(Error::internal)?;
    let mut command = host::without_secrets(Process::command(daemon));
    command.args(["--nofork", "--print-address=1", "--config-file"]).arg(folder.join("bus.conf"));
    // The services that it starts inherit this.
    address.host(&mut command);
    let mut process = Process::start(command.stdout(Stdio::piped()))?;
    let mut output = process.take_output().map(BufReader::new);
    let bus = output.as_mut().and_then(|output| output.lines().next()?.ok());
    // Those services write here too.
    std::thread::spawn(move || output.map(|mut output| io::copy(&mut output, &mut io::sink())));
    Ok((bus.unwrap_or(NO_BUS.into()), Some(process)))
}

fn configure(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder.join("services"))?;
    for name in BARRED_SERVICES {
        fs::write(
            folder.join(format!("services/{name}.service")),
            format!("[D-BUS Service]\nName={name}\nExec=/bin/false\n"),
        )?;
    }
    fs::write(folder.join("bus.conf"), CONFIGURATION)
}
