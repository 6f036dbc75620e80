//! Keeping a demonstration that the vault could not take.

use lea_core::{Error, Result, Task, msg};
use lea_desktop::host::shell_word;
use lea_store::files;
use std::env;
use std::path::{Path, PathBuf};

/// Puts `task` somewhere else, and adds to `error` how to get it back.
pub fn keep(task: &Task, error: Error) -> Error {
    let Ok(toml) = task.to_toml() else { return error };
    // The last two are held in memory, so they have room when the disk has none.
    let folders = [Some(env::temp_dir()), env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from), Some("/dev/shm".into())];
    let next = crate::advice::in_words(&error.next);
    let next = match folders.iter().flatten().find_map(|folder| write_in(folder, &toml).ok()) {
        Some(path) => {
            let path = shell_word(&path.to_string_lossy());
            msg!(
                "{next}\nYour demonstration is not lost: it is in a private, unencrypted file. Before restarting \
                 the computer, run `lea import {path}`, then delete that file.",
                "{next}\nVotre démonstration n'est pas perdue : elle est dans un fichier privé, non chiffré. Avant \
                 de redémarrer, lancez `lea import {path}`, puis supprimez ce fichier."
            )
        }
        None => msg!(
            "{next}\nNo file could be written. To keep your demonstration, copy what follows into a file for `lea \
             import`.\n\n{toml}",
            "{next}\nAucun fichier n'a pu être écrit. Pour garder votre démonstration, copiez ce qui suit dans un \
             fichier pour `lea import`.\n\n{toml}"
        ),
    };
    error.with_next(next)
}

fn write_in(parent: &Path, toml: &str) -> Result<PathBuf> {
    let folder = files::private_temporary_folder(parent, "lea-unsaved-")?;
    files::write(&folder.path().join("task.toml"), toml.as_bytes())?;
    Ok(folder.keep().join("task.toml"))
}
