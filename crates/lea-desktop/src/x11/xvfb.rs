//! A private X display: Xvfb, with Openbox if it is installed.

use crate::PrivateDisplay;
use crate::host::{Process, find_program};
use lea_core::{Code, Error, Result, msg};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Fields drop in order, so the window manager ends before its display.
pub struct Xvfb {
    name: String,
    cookie: Option<PathBuf>,
    _manager: Option<Process>,
    _server: Process,
}

impl Xvfb {
    pub fn start(folder: &Path, is_locked: bool) -> Result<Self> {
        let cookie = is_locked.then(|| write_cookie(folder)).transpose()?;
        let mut command = Process::command(find()?);
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]);
        command.args(cookie.iter().flat_map(|file| [Path::new("-auth"), file]));
        let mut server = Process::start(command.stdout(Stdio::piped()))?;
        let number = server.take_output().and_then(|output| BufReader::new(output).lines().next()?.ok());
        let name = format!(":{}", number.ok_or_else(no_xvfb)?);
        let manager = find_program("openbox").map(|openbox| {
            let mut command = Process::command(openbox);
            command.arg("--sm-disable").env("DISPLAY", &name).envs(cookie.iter().map(|file| ("XAUTHORITY", file)));
            Process::start(command.env("XDG_CONFIG_HOME", folder).env("XDG_CACHE_HOME", folder))
        });
        Ok(Self { name, cookie, _manager: manager.transpose()?, _server: server })
    }
}

impl PrivateDisplay for Xvfb {
    fn name(&self) -> &str {
        &self.name
    }

    fn prepare_command(&self, command: &mut Command) {
        command.envs(self.cookie.iter().map(|file| ("XAUTHORITY", file)));
        command.env("DISPLAY", &self.name).env_remove("GDK_SCALE").env_remove("GDK_DPI_SCALE");
    }
}

pub fn find() -> Result<PathBuf> {
    find_program("Xvfb").ok_or_else(no_xvfb)
}

fn write_cookie(folder: &Path) -> Result<PathBuf> {
    let (path, mut secret) = (folder.join("cookie"), [0; 16]);
    File::open("/dev/urandom").and_then(|mut source| source.read_exact(&mut secret)).map_err(Error::internal)?;
    // Any family, no address and no number, then the scheme and its secret, each after its length.
    let entry = [&[0xff, 0xff, 0, 0, 0, 0, 0, 18][..], b"MIT-MAGIC-COOKIE-1", &[0, 16], &secret].concat();
    std::fs::write(&path, entry).map(|()| path).map_err(Error::internal)
}

fn no_xvfb() -> Error {
    Error::bad_input(
        Code::NoXvfb,
        msg!(
            "A private X display is needed here, and Xvfb is missing or does not start.",
            "Il faut ici un écran X privé, et Xvfb est absent ou ne démarre pas."
        ),
        msg!("Install it: on Debian, `apt-get install xvfb`.", "Installez-le : sous Debian, `apt-get install xvfb`."),
    )
}
