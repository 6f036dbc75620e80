//! Windows, around the desktop.
#![allow(unsafe_code, reason = "the system's interface is in C")]

mod console;
mod document;
mod process;
mod region;

pub use console::{flag_end_requests, flag_hangups, for_pipe, for_terminal, was_double_clicked};
pub use document::{open_address, open_document};
pub use process::Process;
pub use region::region;

use std::env;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use windows::Win32::Globalization::GetUserDefaultUILanguage;
use windows::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

pub const BROWSERS: &[&str] = &["msedge", "chrome", "firefox"];
pub const WINDOWED_EDITORS: &[&str] = &["notepad"];
pub const EDITORS: &[&str] = &["notepad"];
const FRENCH: u16 = 0x0c;

/// Does not return in the process that reads trees.
pub fn prepare_process() {
    crate::win32::serve_if_asked();
}

pub fn language() -> Option<&'static str> {
    // SAFETY: it takes nothing.
    (unsafe { GetUserDefaultUILanguage() } & 0x3ff == FRENCH).then_some("fr")
}

/// Both cmd and PowerShell read this.
pub fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('"', "\"\""))
}

/// `editor` is a program's path, or else a piece of a command line. The file's name passes in a variable, which cmd
/// does not expand twice.
pub fn editor_command(editor: &str, file: &Path) -> Command {
    let editor = if Path::new(editor).is_file() { quoted(editor) } else { editor.to_owned() };
    let mut command = Command::new(env::var_os("ComSpec").unwrap_or("cmd.exe".into()));
    command.env("LEA_DRAFT", file).raw_arg(format!(r#"/d /s /c "{editor} "%LEA_DRAFT%"""#));
    command
}

/// In a group of its own, which the console's Ctrl+C does not reach. It gets none of Léa's secrets.
pub fn shell_command(line: &str) -> Command {
    let mut command = Command::new(env::var_os("ComSpec").unwrap_or("cmd.exe".into()));
    in_own_group(command.raw_arg(format!(r#"/d /s /c "{line}""#)));
    super::without_secrets(command)
}

pub(super) fn in_own_group(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP.0)
}

/// Only a desk starts one, and Windows has none.
pub fn applications(_language: &str) -> Vec<super::Application> {
    Vec::new()
}

/// Ends a [`shell_command`] with all that it started.
pub fn end_shell(shell: &mut Child) {
    let _ = Command::new("taskkill").args(["/f", "/t", "/pid", &shell.id().to_string()]).output();
    let _ = shell.kill();
    let _ = shell.wait();
}

pub fn is_root() -> bool {
    false
}

/// It is not looked up: only administrators can read another user's command line here.
pub fn is_foreign_connection(_from: u16, _to: u16) -> bool {
    false
}

/// Browsers are not in `PATH`.
pub(super) fn program_folders() -> Vec<PathBuf> {
    let roots = ["ProgramFiles(x86)", "ProgramFiles", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
    let folders = [r"Microsoft\Edge\Application", r"Google\Chrome\Application", "Mozilla Firefox"];
    roots.flat_map(|root| folders.map(|folder| Path::new(&root).join(folder))).collect()
}

/// Whether any program has `file` open for writing, which keeps it from being opened for readers alone.
pub fn is_being_written(file: &Path) -> bool {
    const SHARE_READ: u32 = 1;
    const SHARING_VIOLATION: i32 = 32;
    let opened =
        std::os::windows::fs::OpenOptionsExt::share_mode(std::fs::File::options().read(true), SHARE_READ).open(file);
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

pub fn autostart_file() -> Option<PathBuf> {
    Some(PathBuf::from(env::var_os("APPDATA")?).join(r"Microsoft\Windows\Start Menu\Programs\Startup\lea-triggers.cmd"))
}

pub fn autostart_entry(program: &Path, home: &Path) -> String {
    let [program, home] = [program, home].map(|path| path.display().to_string().replace('%', "%%"));
    format!("@chcp 65001 >nul\r\n@set \"LEA_HOME={home}\"\r\n@start \"Léa\" /min \"{program}\" trigger serve\r\n")
}
