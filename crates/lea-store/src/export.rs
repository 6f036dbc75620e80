//! A task in a file: plain TOML, or the same sealed with a passphrase.

use crate::{envelope, files};
use lea_core::{Code, Error, Remedy, Result, Task, msg};
use std::path::Path;

/// No text file starts with this byte, in any encoding that is read here.
const SIGNATURE: &[u8] = b"\x89LEA task\n";

pub fn seal_task(task: &Task, passphrase: &str) -> Result<Vec<u8>> {
    envelope::seal(SIGNATURE, task.to_toml()?.as_bytes(), passphrase)
}

/// Reads a task file of either sort. `passphrase` is called only for a sealed one.
pub fn read_task(path: &Path, passphrase: impl FnOnce() -> Result<String>) -> Result<Task> {
    task_in(path, files::read(path, Task::MAX_FILE_BYTES)?, passphrase)
}

pub(crate) fn task_in(path: &Path, bytes: Vec<u8>, passphrase: impl FnOnce() -> Result<String>) -> Result<Task> {
    let toml = if bytes.starts_with(SIGNATURE) { envelope::unseal(SIGNATURE, &bytes, passphrase)? } else { bytes };
    parse(path, &toml)
}

pub fn read_plain_task(path: &Path) -> Result<Task> {
    parse(path, &files::read(path, Task::MAX_FILE_BYTES)?)
}

fn parse(path: &Path, toml: &[u8]) -> Result<Task> {
    let text = lea_core::encoding::decode(toml);
    if text.trim().is_empty() || text.contains('\0') {
        let path = files::shown(path);
        return Err(Error::bad_input(
            Code::BadTask,
            msg!("{path} is empty, or is not a task file.", "{path} est vide, ou n'est pas un fichier de tâche."),
            Remedy::GiveExport,
        ));
    }
    Task::from_toml(&text).map_err(|error| {
        // These faults cannot be seen in an editor, so the line number alone would not help.
        let retyped = text.replace(['\u{a0}', '\u{202f}'], " ").replace(['“', '”'], "\"");
        if retyped == text || Task::from_toml(&retyped).is_err() {
            return error;
        }
        let next = msg!(
            "That line holds a no-break space or a curly quote, as word processors write them: type it again.",
            "Cette ligne contient une espace insécable ou un guillemet typographique : retapez-la."
        );
        error.with_next(next)
    })
}

pub fn is_sealed_task(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}
