//! A task's text that has to wait outside the vault: a refused edit, or a demonstration that could not be saved. It is
//! sealed with a key that outlasts rotations and goes into backups.

use crate::cipher::Key;
use crate::{Vault, export, files, master_key};
use lea_core::{Code, Error, Result, Task, msg};
use std::path::Path;

const SIGNATURE: &[u8] = b"\x89LEA draft\n";

impl Vault {
    /// It needs no room in the vault.
    pub fn write_draft(&self, path: &Path, text: &[u8]) -> Result<()> {
        files::write(path, &[SIGNATURE, &self.draft_key().seal(SIGNATURE, text)?].concat())
    }

    /// `None` if the file is something else.
    pub fn read_draft(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.open_draft(path, &files::read(path, Task::MAX_FILE_BYTES)?)
    }

    /// Reads an export of either sort, or a draft.
    pub fn read_task(&self, path: &Path, passphrase: impl FnOnce() -> Result<String>) -> Result<Task> {
        self.task_in(path, files::read(path, Task::MAX_FILE_BYTES)?, passphrase)
    }

    /// The same, when the file has been read.
    pub fn task_in(&self, path: &Path, bytes: Vec<u8>, passphrase: impl FnOnce() -> Result<String>) -> Result<Task> {
        export::task_in(path, self.open_draft(path, &bytes)?.unwrap_or(bytes), passphrase)
    }

    /// Tells this vault's drafts from another's, in a folder's name.
    pub fn draft_tag(&self) -> String {
        master_key::hex(&self.draft_key().hash(b"tag")[..4])
    }

    fn open_draft(&self, path: &Path, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        let path = files::shown(path);
        let foreign = || {
            Error::bad_input(
                Code::WrongKey,
                msg!(
                    "{path} was sealed by another vault, or is damaged.",
                    "{path} a été scellé par un autre coffre, ou est abîmé."
                ),
                msg!(
                    "Use the same account and LEA_HOME as when it was written.",
                    "Utilisez le même compte et le même LEA_HOME qu'à son écriture."
                ),
            )
        };
        bytes
            .strip_prefix(SIGNATURE)
            .map(|sealed| self.draft_key().open(SIGNATURE, sealed).ok_or_else(foreign))
            .transpose()
    }

    fn draft_key(&self) -> Key {
        Key(self.keys.borrow().lookup.hash(b"drafts"))
    }
}
