//! Opening a file as a double click on it does.

use std::ffi::OsString;
use std::io::{Error, Result};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;
use windows::Win32::System::Com::{COINIT_APARTMENTTHREADED, COINIT_DISABLE_OLE1DDE, CoInitializeEx, CoUninitialize};
use windows::Win32::UI::Shell::{SE_ERR_ASSOCINCOMPLETE, SE_ERR_NOASSOC, ShellExecuteW};
use windows::Win32::UI::WindowsAndMessaging::SW_SHOWNORMAL;
use windows::core::HSTRING;

/// The shell may wait for the program that it starts, or for a person to choose one.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Hands a file or folder, by its absolute path, to the program that the desktop has for it.
pub fn open_document(path: &Path, _on: Option<&crate::PrivateAddress>) -> Result<()> {
    open(HSTRING::from(for_shell(path)?.as_path()))
}

/// Shows a web address in the user's browser.
pub fn open_address(url: &str) -> Result<()> {
    open(url.into())
}

fn open(name: HSTRING) -> Result<()> {
    let (ended, ending) = mpsc::channel();
    thread::Builder::new().spawn(move || ended.send(execute(&name)))?;
    ending.recv_timeout(TIMEOUT).unwrap_or(Ok(()))
}

fn execute(name: &HSTRING) -> Result<()> {
    // SAFETY: `name` outlives the call. COM, which the shell's extensions need, is left only if it was entered.
    let (code, error) = unsafe {
        let entered = CoInitializeEx(None, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
        let outcome = (ShellExecuteW(None, None, name, None, None, SW_SHOWNORMAL).0 as usize, Error::last_os_error());
        if entered.is_ok() {
            CoUninitialize();
        }
        outcome
    };
    match code {
        33.. => Ok(()),
        _ if [SE_ERR_NOASSOC, SE_ERR_ASSOCINCOMPLETE].contains(&(code as u32)) => Err(no_program()),
        _ => Err(error),
    }
}

/// A name that the shell understands, and cannot take for another file's.
fn for_shell(path: &Path) -> Result<PathBuf> {
    let (real, plain) = (path.canonicalize()?, without_verbatim(path));
    // Without the prefix, Windows drops final dots and spaces: `setup.exe.` would be `setup.exe`.
    if plain.canonicalize().ok().as_ref() != Some(&real) {
        return Err(Error::other("Windows cannot open it under this name"));
    }
    // Given a name with no extension, the shell tries those of programs.
    match plain.extension() {
        _ if real.is_dir() => Ok(plain.join("")),
        Some(_) => Ok(plain),
        None => Err(no_program()),
    }
}

/// The shell does not know the `\\?\` that `canonicalize` gives.
fn without_verbatim(path: &Path) -> PathBuf {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return path.into() };
    let start: OsString = match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)).into(),
        Prefix::VerbatimUNC(server, share) => [r"\\".as_ref(), server, r"\".as_ref(), share].into_iter().collect(),
        _ => return path.into(),
    };
    parts.fold(PathBuf::from(start), |plain, part| plain.join(part))
}

fn no_program() -> Error {
    Error::other("no program is set up for it")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shell_gets_a_plain_name_that_cannot_mean_a_program() {
        for (path, plain) in [
            (r"\\?\C:\Reçus\a b.pdf", r"C:\Reçus\a b.pdf"),
            (r"\\?\UNC\ward\files\a.pdf", r"\\ward\files\a.pdf"),
            (r"D:\a.pdf", r"D:\a.pdf"),
        ] {
            assert_eq!(without_verbatim(Path::new(path)).as_os_str(), plain);
        }
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().canonicalize().unwrap();
        std::fs::write(real.join("notes"), "").unwrap();
        assert!(for_shell(&real.join("notes")).is_err() && for_shell(&real.join("missing.txt")).is_err());
        assert!(for_shell(&real).unwrap().to_string_lossy().ends_with('\\'));
    }
}
