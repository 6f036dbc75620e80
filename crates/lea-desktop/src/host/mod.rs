//! What else differs from one system to the next: the terminal, signals, and other programs.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "win32/mod.rs")]
mod system;

pub use system::{
    BROWSERS, EDITORS, Process, Screen, editor_command, flag_end_requests, flag_hangups, for_people, for_programs,
    is_root, language, open_document, prepare_process,
};

use std::env;
use std::path::PathBuf;

/// In `PATH`, or where the system installs it.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let suffix = env::consts::EXE_SUFFIX;
    let file = format!("{}{suffix}", name.strip_suffix(suffix).unwrap_or(name));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders =
        env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty()).chain(system::program_folders());
    folders.map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// `word` as it must be typed in a shell, for the commands that messages suggest.
pub fn shell_word(word: &str) -> String {
    let word = lea_core::text::one_line(word);
    if !word.is_empty() && word.chars().all(|sign| sign.is_alphanumeric() || "-_./".contains(sign)) {
        word
    } else {
        system::quoted(&word)
    }
}

/// Whether the system would run this file whatever its name.
#[cfg(unix)]
pub fn is_executable(file: &std::fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o111 != 0
}

#[cfg(windows)]
pub fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}
