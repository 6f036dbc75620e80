//! What else differs from one system to the next: the terminal, signals, and other programs.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "win32/mod.rs")]
mod system;

use crate::PrivateAddress;
pub use system::{
    BROWSERS, EDITORS, Process, WINDOWED_EDITORS, applications, editor_command, end_shell, flag_end_requests,
    flag_hangups, for_pipe, for_terminal, is_being_written, is_foreign_connection, is_root, language, open_address,
    open_document, prepare_process, region, shell_command, was_double_clicked,
};

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};

/// An entry of the desktop's menu.
#[derive(Clone, Debug)]
pub struct Application {
    pub id: String,
    pub name: String,
    pub command: Vec<String>,
    pub is_browser: bool,
}

/// In `PATH`, or where the system installs it.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let suffix = env::consts::EXE_SUFFIX;
    let file = format!("{}{suffix}", name.strip_suffix(suffix).unwrap_or(name));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders =
        env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty()).chain(system::program_folders());
    folders.map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// Starts a line of shell that outlives Léa. What is returned tells if it ends.
pub fn launch(line: &str, on: Option<&PrivateAddress>) -> std::io::Result<Receiver<ExitStatus>> {
    let mut command = shell_command(line);
    on.inspect(|address| address.host(&mut command));
    detach(command.stdout(Stdio::null()).stderr(Stdio::null()))
}

/// Starts a program that outlives Léa and her terminal. What is returned tells if it ends.
pub fn detach(command: &mut Command) -> std::io::Result<Receiver<ExitStatus>> {
    let mut child = system::in_own_group(command).stdin(Stdio::null()).spawn()?;
    let (ended, ending) = mpsc::channel();
    std::thread::spawn(move || child.wait().map(|status| ended.send(status)));
    Ok(ending)
}

pub fn without_secrets(mut command: Command) -> Command {
    let is_secret = |name: &str| {
        name.starts_with("LEA_SECRET_")
            || ["LEA_PASSPHRASE", "LEA_QUEUE_KEY", "LEA_QUEUE_URL", "LEA_VLM_KEY"].contains(&name)
    };
    for (name, _) in env::vars_os().filter(|(name, _)| is_secret(&name.to_string_lossy())) {
        command.env_remove(name);
    }
    command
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

pub fn starts_at_sign_in() -> bool {
    system::autostart_file().is_some_and(|file| file.exists())
}

/// Has the triggers of the profile `home` served whenever this user signs in, or with `None` no longer.
pub fn set_autostart(home: Option<&Path>) -> lea_core::Result<()> {
    let change = || {
        let file = system::autostart_file().ok_or(std::io::ErrorKind::NotFound)?;
        let Some(home) = home else { return if file.exists() { std::fs::remove_file(file) } else { Ok(()) } };
        file.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(file, system::autostart_entry(&env::current_exe()?, &std::path::absolute(home)?))
    };
    change().map_err(|error: std::io::Error| {
        lea_core::Error::bad_input(
            lea_core::Code::CannotWrite,
            lea_core::msg!(
                "What starts at sign-in could not be changed: {error}.",
                "Ce qui démarre à l'ouverture de session n'a pas pu être modifié : {error}."
            ),
            lea_core::msg!(
                "Check that you may write in your own profile.",
                "Vérifiez que vous pouvez écrire dans votre profil."
            ),
        )
    })
}
