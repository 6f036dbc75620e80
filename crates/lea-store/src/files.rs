//! Reading files of bounded size, and writing private ones whole or not at all.

use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// A path, safe to print.
pub fn shown(path: &Path) -> String {
    one_line(&path.display().to_string())
}

/// Refuses a file over `limit` bytes without reading it.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error| read_error(path, &error);
    let file = File::open(path).map_err(failed)?;
    let mut bytes = Vec::new();
    if file.metadata().map_err(failed)?.len() <= limit {
        // A pipe has no size, so the limit also holds while reading.
        file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 <= limit {
            return Ok(bytes);
        }
    }
    let (path, megabytes) = (shown(path), limit >> 20);
    Err(Error::bad_input(
        Code::FileTooLarge,
        msg!("{path} is larger than {megabytes} MB.", "{path} dépasse {megabytes} Mo."),
        msg!("Check that it is the right file.", "Vérifiez que c'est le bon fichier."),
    ))
}

/// Writes a file that only its owner can read. A crash or a full disk leaves what was there before.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes).map_err(|error| write_error(path, &error)))
}

/// The same, for what is too long to hold in memory.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let failed = |error: io::Error| write_error(path, &error);
    // A pipe or a device must be written to, not replaced.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fill(&mut File::create(path).map_err(failed)?);
    }
    let (path, mut draft) = draft_for(path).map_err(failed)?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist(&path).map_err(|error| failed(error.error))?;
    path.parent().inspect(|folder| sync_folder(folder));
    Ok(())
}

/// Creates an empty file named after `path`, with a number if that name is taken.
pub fn reserve(path: &Path) -> Result<PathBuf> {
    let [stem, extension] = [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    let mut names = (1..).map(|number| {
        if number == 1 { path.to_owned() } else { path.with_file_name(format!("{stem} ({number}).{extension}")) }
    });
    let created = names.find_map(|name| match File::create_new(&name) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => None,
        created => Some(created.map(|_| name)),
    });
    created.unwrap_or_else(|| Err(ErrorKind::AlreadyExists.into())).map_err(|error| write_error(path, &error))
}

/// Fails now if [`write`] plainly would later.
pub fn check_writable(path: &Path) -> Result<()> {
    let draft = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { draft_for(path) };
    draft.map(drop).map_err(|error| write_error(path, &error))
}

fn draft_for(path: &Path) -> io::Result<(PathBuf, tempfile::NamedTempFile)> {
    let path = if path.exists() { path.canonicalize()? } else { std::path::absolute(path)? };
    let draft = tempfile::Builder::new().prefix(".lea-").tempfile_in(path.parent().ok_or(ErrorKind::IsADirectory)?)?;
    Ok((path, draft))
}

/// Makes a rename survive a power cut. Not every system lets a folder be flushed.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Opens a private file for writing, creating it if needed and keeping its content.
pub fn open_private(path: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path).map_err(|error| write_error(path, &error))
}

/// Keeps other processes from creating, restoring or re-keying the vault of `home`, until it is dropped.
pub(crate) fn lock_home(home: &Path) -> Result<File> {
    let path = home.join("vault.lock");
    let file = open_private(&path)?;
    file.lock().map(|()| file).map_err(|error| write_error(&path, &error))
}

/// A folder that already holds files may serve other purposes, so its permissions are left alone.
pub fn create_private_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| write_error(path, &error))?;
    #[cfg(unix)]
    if fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none()) {
        use std::os::unix::fs::PermissionsExt;
        let _ = fs::metadata(path).and_then(|folder| {
            fs::set_permissions(path, PermissionsExt::from_mode(folder.permissions().mode() & 0o700))
        });
    }
    Ok(())
}

/// A new folder inside `parent` that only its owner can enter, removed when dropped.
pub fn private_temporary_folder(parent: &Path, prefix: &str) -> Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir_in(parent).map_err(|error| write_error(parent, &error))
}

/// Whether other users of this computer have any right on `path`.
#[cfg_attr(not(unix), expect(unused_variables, reason = "a profile's folders are private there"))]
pub fn is_open_to_others(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(path).is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0);
    #[cfg(not(unix))]
    false
}

pub fn read_error(path: &Path, error: &io::Error) -> Error {
    let (path, reason) = (shown(path), reason(error));
    Error::bad_input(
        Code::CannotRead,
        msg!("Cannot read {path}: {reason}.", "Impossible de lire {path} : {reason}."),
        msg!("Check its name and its permissions.", "Vérifiez son nom et ses droits d'accès."),
    )
}

pub fn write_error(path: &Path, error: &io::Error) -> Error {
    let (path, reason) = (shown(path), reason(error));
    let cause = msg!("Cannot write {path}: {reason}.", "Impossible d'écrire {path} : {reason}.");
    if is_full(error) {
        return Error::bad_input(Code::DiskFull, cause, free_some_space());
    }
    let next = msg!(
        "Check that its folder exists and that you may write there.",
        "Vérifiez que son dossier existe et que vous pouvez y écrire."
    );
    Error::bad_input(Code::CannotWrite, cause, next)
}

pub(crate) fn free_some_space() -> Message {
    msg!(
        "Free some space and try again; what was already saved is intact.",
        "Libérez de la place et réessayez ; ce qui était déjà enregistré est intact."
    )
}

fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

fn reason(error: &io::Error) -> Message {
    match error.kind() {
        _ if is_full(error) => msg!("the disk is full", "le disque est plein"),
        ErrorKind::NotFound => msg!("no such file or folder", "ce fichier ou ce dossier n'existe pas"),
        ErrorKind::PermissionDenied => msg!("permission denied", "accès refusé"),
        ErrorKind::ReadOnlyFilesystem => msg!("the disk is read-only", "le disque est en lecture seule"),
        ErrorKind::IsADirectory => msg!("it is a folder", "c'est un dossier"),
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => {
            msg!("a file stands where a folder should be", "un fichier se trouve à la place d'un dossier")
        }
        _ => msg!("{error}", "{error}"),
    }
}
