//! Keeping a demonstration that the vault could not take.

use lea_core::{Error, Remedy, Result, Task};

use lea_store::files;
use std::env;
use std::path::{Path, PathBuf};

/// Puts `task` somewhere else, and adds to `error` how to get it back.
pub fn save(task: &Task, mut error: Error) -> Error {
    let Ok(toml) = task.to_toml() else { return error };
    // The last two are held in memory, so they have room when the disk has none.
    let folders = [Some(env::temp_dir()), env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from), Some("/dev/shm".into())];
    error.next.remedies.push(match folders.iter().flatten().find_map(|folder| write_in(folder, &toml).ok()) {
        Some(path) => Remedy::ImportUnsavedFile { path: path.to_string_lossy().into_owned() },
        None => Remedy::ImportUnsavedText { toml },
    });
    error
}

fn write_in(parent: &Path, toml: &str) -> Result<PathBuf> {
    let folder = files::private_temporary_folder(parent, "lea-unsaved-")?;
    files::write(&folder.path().join("task.toml"), toml.as_bytes())?;
    Ok(folder.keep().join("task.toml"))
}
