//! Unix, around the desktop.

mod applications;
mod process;

use crate::PrivateAddress;
pub use applications::applications;
pub use process::Process;
use std::process::Stdio;

use lea_core::{Error, Result};
use signal_hook::consts;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub const BROWSERS: &[&str] =
    &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "firefox", "firefox-esr"];
pub const EDITORS: &[&str] = &["editor", "nano", "vi"];
pub const WINDOWED_EDITORS: &[&str] = &["mousepad", "gedit", "gnome-text-editor", "xed", "pluma", "kwrite", "kate"];

/// Makes a write beyond `ulimit -f` fail as on a full disk, instead of killing the process.
pub fn prepare_process() {
    let _ = flag_signal(consts::SIGXFSZ, &Arc::default());
}

/// From now on Ctrl+C and `kill` only raise `flag`, however often they come. So does a closed terminal, unless the
/// command was started with `nohup`.
pub fn flag_end_requests(flag: &Arc<AtomicBool>) -> Result<()> {
    consts::TERM_SIGNALS.iter().try_for_each(|signal| flag_signal(*signal, flag))?;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    if ignored.is_some_and(|signals| signals & 1 != 0) { Ok(()) } else { flag_hangups(flag) }
}

pub fn flag_hangups(flag: &Arc<AtomicBool>) -> Result<()> {
    flag_signal(consts::SIGHUP, flag)
}

fn flag_signal(signal: i32, flag: &Arc<AtomicBool>) -> Result<()> {
    signal_hook::flag::register(signal, flag.clone()).map(drop).map_err(Error::internal)
}

/// The system's own, for when no variable names one.
pub fn language() -> Option<&'static str> {
    None
}

pub fn region() -> lea_core::Region {
    lea_core::Region::of_variables(|name| std::env::var(name).ok())
}

/// `line` as a terminal can show it.
pub fn for_terminal(line: &str, _is_terminal: bool) -> Cow<'_, str> {
    line.into()
}

/// `json` as it survives a pipe.
pub fn for_pipe(json: String) -> String {
    json
}

/// `word` as one word of the system's shell.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// As with git, `editor` is a piece of shell, so that it can carry options.
pub fn editor_command(editor: &str, file: &Path) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{editor} \"$1\"")).arg("sh").arg(file);
    command
}

/// In a group of its own, which the terminal's Ctrl+C does not reach. It gets none of Léa's secrets.
pub fn shell_command(line: &str) -> Command {
    let mut command = Command::new("sh");
    in_own_group(command.arg("-c").arg(line));
    super::without_secrets(command)
}

pub(super) fn in_own_group(command: &mut Command) -> &mut Command {
    std::os::unix::process::CommandExt::process_group(command, 0)
}

/// Ends a [`shell_command`] with all that it started.
pub fn end_shell(shell: &mut Child) {
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(shell), rustix::process::Signal::KILL);
    let _ = shell.wait();
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub(super) fn program_folders() -> Vec<PathBuf> {
    Vec::new()
}

/// Hands a file or folder, by its absolute path, to the program that the desktop has for it.
pub fn open_document(path: &Path, on: Option<&PrivateAddress>) -> std::io::Result<()> {
    open(path.as_os_str(), on)
}

/// Shows a web address in the user's browser.
pub fn open_address(url: &str) -> std::io::Result<()> {
    open(url.as_ref(), None)
}

/// A desktop entry names its command.
pub fn was_double_clicked() -> bool {
    false
}

/// Whether the connection between these two local ports is known to come from another user.
pub fn is_foreign_connection(from: u16, to: u16) -> bool {
    let (from, to, user) = (format!(":{from:04X}"), format!(":{to:04X}"), rustix::process::geteuid().as_raw());
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(|table| std::fs::read_to_string(table).unwrap_or_default());
    tables.iter().flat_map(|table| table.lines()).any(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, remote, _, _, _, _, owner, ..] => {
            local.ends_with(&from) && remote.ends_with(&to) && owner.parse() != Ok(user)
        }
        _ => false,
    })
}

fn open(what: &std::ffi::OsStr, on: Option<&PrivateAddress>) -> std::io::Result<()> {
    let mut opener = Command::new("xdg-open");
    opener.arg(what).stdout(Stdio::null()).stderr(Stdio::null());
    on.inspect(|address| address.host(&mut opener));
    // It may last as long as the program that it starts.
    let ending = super::detach(&mut opener)?;
    match ending.recv_timeout(std::time::Duration::from_secs(1)) {
        Ok(status) if !status.success() => Err(std::io::Error::other("no program is set up for it")),
        _ => Ok(()),
    }
}

/// Whether one of this user's programs has `file` open for writing.
pub fn is_being_written(file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let listed = |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    // The link of a descriptor has the rights that it was opened with.
    let writes = |link: &PathBuf| link.symlink_metadata().is_ok_and(|own| !own.permissions().readonly());
    listed("/proc".into())
        .flat_map(|process| listed(process.join("fd")))
        .any(|link| link.read_link().is_ok_and(|own| own == file) && writes(&link))
}

pub fn autostart_file() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("autostart/lea-triggers.desktop"))
}

pub fn autostart_entry(program: &Path, home: &Path) -> String {
    // A desktop entry is unescaped twice: as a value, then as a command line.
    let word = |text: String| {
        let inner: String = text
            .chars()
            .map(|sign| if "\"`$\\".contains(sign) { format!("\\{sign}") } else { sign.to_string() })
            .collect();
        format!("\"{}\"", inner.replace('\\', r"\\").replace('%', "%%").replace('\n', r"\n"))
    };
    let (home, program) = (word(format!("LEA_HOME={}", home.display())), word(program.display().to_string()));
    format!("[Desktop Entry]\nType=Application\nName=Léa\nExec=env {home} {program} trigger serve\nTerminal=false\n")
}
