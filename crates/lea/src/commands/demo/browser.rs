//! Finding a browser, and starting it with a fresh profile and no background traffic.

use lea_core::{Code, Error, Result, msg};
use lea_desktop::Screen;
use lea_desktop::host::{self, Process};
use lea_store::files;
use std::env;
use std::path::{Path, PathBuf};

const CHROMIUM_FLAGS: [&str; 16] = [
    "--window-size=640,460",
    "--ozone-platform=x11",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--disable-gpu",
    "--disable-lcd-text",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-features=Translate,msImplicitSignin",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

pub struct Browser {
    pub program: PathBuf,
}

impl Browser {
    /// The one that was asked for, or else the first that is installed.
    pub fn find(wanted: Option<&Path>) -> Result<Self> {
        let program = match wanted {
            Some(path) if path.is_file() => std::path::absolute(path).ok(),
            Some(name) => host::find_program(&name.to_string_lossy()),
            None => host::BROWSERS.iter().copied().find_map(host::find_program),
        };
        let cause = match wanted.map(files::shown) {
            Some(name) => msg!("The browser `{name}` was not found.", "Le navigateur `{name}` est introuvable."),
            None => msg!(
                "The demo needs Chromium, Chrome, Edge or Firefox, and none was found.",
                "La démonstration a besoin de Chromium, Chrome, Edge ou Firefox, et aucun n'a été trouvé."
            ),
        };
        let next = msg!(
            "Install one (on Debian, `apt-get install chromium`), or give its path to `lea demo --browser`.",
            "Installez-en un (sous Debian, `apt-get install chromium`), ou donnez son chemin à `lea demo --browser`."
        );
        program.map(|program| Self { program }).ok_or_else(|| Error::bad_input(Code::NoBrowser, cause, next))
    }

    /// Where the profile's folder can go. Ubuntu's Firefox is a snap, which cannot see the usual place.
    pub fn scratch_place(&self) -> PathBuf {
        let snap = env::home_dir().map(|home| home.join("snap/firefox/common"));
        snap.filter(|folder| self.is_firefox() && folder.is_dir()).unwrap_or_else(env::temp_dir)
    }

    /// Everything that the browser writes goes in `folder`, its messages in `log`.
    pub fn open(&self, url: &str, screen: &Screen, folder: &Path, log: &Path) -> Result<Process> {
        let mut command = Process::command(&self.program);
        screen.host(&mut command);
        command.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "TMPDIR"].map(|name| (name, folder)));
        if self.is_firefox() {
            files::write(&folder.join("user.js"), include_bytes!("firefox.js"))?;
            command.args(["--no-remote", "--width", "700", "--height", "550", "--profile"]).arg(folder).arg(url);
        } else {
            command.args(CHROMIUM_FLAGS).arg(format!("--user-data-dir={}", folder.join("profile").display()));
            if host::is_root() {
                // Chromium does not start as root with its sandbox. The second flag hides its banner about that.
                command.args(["--no-sandbox", "--test-type"]);
            }
            command.arg(format!("--app={url}"));
        }
        Process::start(command.stderr(files::open_private(log)?))
    }

    fn is_firefox(&self) -> bool {
        self.program.file_name().is_some_and(|name| name.to_string_lossy().contains("firefox"))
    }
}
