//! The display that the demo or a worker plays on: the user's own, or a private Xvfb.

use super::process::Process;
use crate::Desktop;
use crate::host::find_program;
use lea_core::{Error, Result, msg};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub enum Screen {
    Own,
    /// Fields drop in order, so the window manager ends before its display.
    Private {
        name: String,
        cookie: Option<PathBuf>,
        _manager: Option<Process>,
        _server: Process,
    },
}

impl Screen {
    pub fn choose(headless: bool, folder: &Path) -> Result<Self> {
        if !headless && crate::open().is_ok() {
            return Ok(Self::Own);
        }
        Self::start(folder, None)
    }

    /// A private one, open only to the programs that it hosts.
    pub fn locked(folder: &Path) -> Result<Self> {
        let (path, mut secret) = (folder.join("cookie"), [0; 16]);
        File::open("/dev/urandom").and_then(|mut source| source.read_exact(&mut secret)).map_err(Error::internal)?;
        // Any family, no address and no number, then the scheme and its secret, each after its length.
        let entry = [&[0xff, 0xff, 0, 0, 0, 0, 0, 18][..], b"MIT-MAGIC-COOKIE-1", &[0, 16], &secret].concat();
        std::fs::write(&path, entry).map_err(Error::internal)?;
        Self::start(folder, Some(path))
    }

    fn start(folder: &Path, cookie: Option<PathBuf>) -> Result<Self> {
        let mut command = Process::command(find_program("Xvfb").ok_or_else(no_xvfb)?);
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
        Ok(Self::Private { name, cookie, _manager: manager.transpose()?, _server: server })
    }

    /// Fails if a private display could not be had.
    pub fn check_private() -> Result<()> {
        find_program("Xvfb").map(drop).ok_or_else(no_xvfb)
    }

    pub fn is_private(&self) -> bool {
        matches!(self, Self::Private { .. })
    }

    /// A new connection each time. Léa does not hear her own input, so the scripted person needs another.
    pub fn connect(&self) -> Result<Box<dyn Desktop>> {
        match self {
            Self::Own => crate::open(),
            Self::Private { name, .. } => crate::open_display(name),
        }
    }

    /// Makes a program open its windows here, and not on a Wayland desktop.
    pub fn host(&self, command: &mut Command) {
        command.env_remove("WAYLAND_DISPLAY").env("XDG_SESSION_TYPE", "x11").env("GDK_BACKEND", "x11");
        if let Self::Private { name, cookie, .. } = self {
            command.envs(cookie.iter().map(|file| ("XAUTHORITY", file)));
            command.env("DISPLAY", name).env_remove("GDK_SCALE").env_remove("GDK_DPI_SCALE");
        }
    }
}

fn no_xvfb() -> Error {
    Error::bad_input(
        "no_xvfb",
        msg!(
            "A private X display is needed here, and Xvfb is missing or does not start.",
            "Il faut ici un écran X privé, et Xvfb est absent ou ne démarre pas."
        ),
        msg!("Install it: on Debian, `apt-get install xvfb`.", "Installez-le : sous Debian, `apt-get install xvfb`."),
    )
}
