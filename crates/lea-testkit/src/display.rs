//! Xvfb, Openbox and the programs started on them.

use crate::{fonts, manager, panics, wait_for};
use rustix::process::{Pid, Signal, kill_process_group};
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};
use tempfile::TempDir;

/// The server ends when this shell's input closes, so it cannot outlive even a test that is killed.
const SERVER_SCRIPT: &str = r#"Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 1280x900x24 "$@" &
exec >/dev/null; read -r _; kill $!; wait"#;

const FONTCONFIG: &str = ".test-fonts.conf";

const FOLDERS: [(&str, &str); 6] = [
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    ("XDG_RUNTIME_DIR", ".run"),
    ("TMPDIR", ".tmp"),
];

/// A display, of 1280×900 unless told otherwise. Dropping it ends the server and every program given to [`Display::spawn`].
pub struct Display {
    name: String,
    server: Child,
    programs: Mutex<Vec<Child>>,
    home: TempDir,
    has_bus: bool,
}

impl Display {
    /// Starts Xvfb and Openbox, and returns once windows are being managed.
    pub fn start() -> Self {
        Self::of_size(1280, 900)
    }

    pub fn of_size(width: u32, height: u32) -> Self {
        let display = Self::start_bare(&["-screen", "0", &format!("{width}x{height}x24")]);
        let mut openbox = display.command("openbox");
        openbox.arg("--sm-disable").stdout(Stdio::null()).stderr(Stdio::null());
        display.spawn(openbox);
        manager::wait_until_ready(display.name()).expect("the display should answer");
        display
    }

    /// Starts Xvfb alone, with more arguments such as `["-extension", "MIT-SHM"]`.
    pub fn start_bare(server_arguments: &[&str]) -> Self {
        panics::tell_at_once();
        let home = tempfile::Builder::new().prefix("lea-").tempdir().expect("a temporary home");
        for (_, folder) in FOLDERS {
            fs::DirBuilder::new().mode(0o700).recursive(true).create(home.path().join(folder)).expect("a folder");
        }
        let log = home.path().join(".xvfb.log");
        let mut server = Command::new("sh")
            .args(["-c", SERVER_SCRIPT, "sh"])
            .args(server_arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(&log).expect("a log file"))
            .process_group(0)
            .spawn()
            .expect("sh should start");
        let mut number = String::new();
        BufReader::new(server.stdout.take().expect("a pipe")).read_line(&mut number).expect("a display number");
        let display =
            Self { name: format!(":{}", number.trim()), server, programs: Mutex::default(), home, has_bus: false };
        assert!(!number.is_empty(), "Xvfb did not start: {}", fs::read_to_string(log).unwrap_or_default());
        display.set_default_font("DejaVu Sans");
        display
    }

    /// The programs started from now on see the fonts of `folder`, instead of the test fonts.
    pub fn use_fonts_in(&self, folder: &str) {
        fs::write(self.home().join(FONTCONFIG), fonts::fontconfig_for(folder, "Liberation Sans"))
            .expect("a fontconfig file");
    }

    /// For the programs started from now on: `DejaVu Sans`, `Liberation Sans`, `Noto Sans` or another test font.
    pub fn set_default_font(&self, family: &str) {
        fs::write(self.home().join(FONTCONFIG), fonts::fontconfig(family)).expect("a fontconfig file");
    }

    /// Starts a session bus, on which the programs started from now on offer their accessibility trees.
    pub fn offer_trees(&mut self) {
        self.has_bus = true;
        let mut bus = self.command("dbus-daemon");
        bus.args(["--session", &format!("--address={}", self.bus_address())])
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        self.spawn(bus);
        let question = ["--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"];
        crate::wait_until("the accessibility bus", || {
            self.command("dbus-send").args(question).output().unwrap().status.success()
        });
    }

    fn bus_address(&self) -> String {
        format!("unix:path={}", self.home().join(".run/bus").display())
    }

    /// The value of `DISPLAY`, such as `:3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// A command that sees this display and home, and nothing of the developer's session.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap_or_default())
            .env("DISPLAY", &self.name)
            .env("HOME", self.home())
            .envs(FOLDERS.map(|(variable, folder)| (variable, self.home().join(folder))))
            .env("FONTCONFIG_FILE", self.home().join(FONTCONFIG))
            .env("LANG", "C.UTF-8")
            .env("NO_AT_BRIDGE", "1")
            .env("GSETTINGS_BACKEND", "memory")
            // With no address at all, libraries would launch a session bus that outlives the test.
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .current_dir(self.home())
            .stdin(Stdio::null());
        if self.has_bus {
            command.env_remove("NO_AT_BRIDGE").env("DBUS_SESSION_BUS_ADDRESS", self.bus_address());
            command.env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1").env("ACCESSIBILITY_ENABLED", "1");
        }
        command
    }

    /// Starts a program that is killed, with its children, when the display ends. Returns its process id.
    pub fn spawn(&self, mut command: Command) -> u32 {
        let child = command.process_group(0).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let id = child.id();
        self.programs.lock().unwrap_or_else(PoisonError::into_inner).push(child);
        id
    }

    /// Kills a program started with [`Display::spawn`], and its children.
    pub fn kill(&self, process_id: u32) {
        let mut programs = self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let index = programs.iter().position(|child| child.id() == process_id).expect("a program of this display");
        kill_with_children(programs.remove(index));
    }

    /// Runs a program to its end, and returns what it printed.
    #[track_caller]
    pub fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.command(program).args(arguments).output();
        let output = output.unwrap_or_else(|error| panic!("{program}: {error}"));
        assert!(output.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }

    #[track_caller]
    pub fn xdotool(&self, arguments: &[&str]) -> String {
        self.run("xdotool", arguments)
    }

    /// Takes what `setxkbmap -layout` takes: `fr`, `us(intl)`, `us,ru`.
    #[track_caller]
    pub fn set_layout(&self, layout: &str) {
        self.run("setxkbmap", &["-layout", layout]);
    }

    /// Waits for a managed window whose title contains `title_part`, and returns its number.
    #[track_caller]
    pub fn wait_for_window(&self, title_part: &str) -> u64 {
        wait_for(&format!("a window titled {title_part:?}"), || {
            // wmctrl fails when a window closes while it lists; the next poll makes up for it.
            let list = self.command("wmctrl").arg("-l").output().expect("wmctrl should be installed").stdout;
            String::from_utf8_lossy(&list).lines().find_map(|line| window_titled(line, title_part))
        })
    }

    /// Saves the whole screen, in the format that the extension of `path` names.
    #[track_caller]
    pub fn screenshot(&self, path: impl AsRef<Path>) {
        let path = std::path::absolute(path).expect("a path");
        self.run("import", &["-silent", "-window", "root", &path.to_string_lossy()]);
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let programs = self.programs.get_mut().unwrap_or_else(PoisonError::into_inner);
        programs.drain(..).rev().for_each(kill_with_children);
        // Waiting closes the shell's input first, which is its cue to end the server.
        let _ = self.server.wait();
    }
}

fn kill_with_children(mut child: Child) {
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    let _ = child.wait();
}

/// Reads a line of `wmctrl -l`: number, workspace, host, title.
fn window_titled(line: &str, title_part: &str) -> Option<u64> {
    let (number, rest) = line.split_once(' ')?;
    let (_workspace, rest) = rest.trim_start().split_once(' ')?;
    let (_host, title) = rest.trim_start().split_once(' ')?;
    u64::from_str_radix(number.strip_prefix("0x")?, 16).ok().filter(|_| title.contains(title_part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_display_shows_programs_and_takes_them_with_it() {
        let display = Display::start();
        let mut program = display.command("/usr/bin/python3");
        program.args(["-c", "import tkinter; w = tkinter.Tk(); w.title('Reçu 12'); w.mainloop()"]);
        let process = Pid::from_raw(display.spawn(program) as i32).unwrap();
        let window = display.wait_for_window("Reçu");
        assert_eq!(display.xdotool(&["getwindowname", &window.to_string()]), "Reçu 12");
        let home = display.home().to_owned();
        drop(display);
        assert!(rustix::process::test_kill_process(process).is_err());
        assert!(!home.exists());
    }
}
