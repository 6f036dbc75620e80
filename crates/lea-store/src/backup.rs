//! The whole data folder in one file, sealed with a passphrase, that opens with no keyring and no key file.
//!
//! Its content is four parts, each after its length in 8 bytes: the master key, the settings, the user's dialogs
//! and the database.

use crate::cipher::Key;
use crate::database::{self, Database};
use crate::settings::{DIALOGS, SETTINGS};
use crate::{Settings, Vault, envelope, files, log, master_key, now};
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, Remedy, Result, msg};
use std::fs;
use std::path::{Path, PathBuf};

const SIGNATURE: &[u8] = b"\x89LEA backup\n";
/// It is held in memory whole.
pub const MAX_BACKUP_BYTES: u64 = 2 << 30;
const RESTORED: &str = "restored";
const USER_FILES: [&str; 2] = [SETTINGS, DIALOGS];
const VAULT_FILES: [&str; 6] =
    [database::FILE_NAME, "vault.db-wal", "vault.db-shm", "vault.key", "vault.key.next", log::ANCHOR];

impl Vault {
    pub fn backup(&self, passphrase: &str) -> Result<Vec<u8>> {
        self.log(&Entry::new(Event::Vault, msg!("A backup was made.", "Une sauvegarde a été faite.")), None)?;
        let folder = files::private_temporary_folder(&self.home, ".backup-")?;
        let copy = folder.path().join(database::FILE_NAME);
        self.database.sql(|sql| sql.execute("VACUUM INTO ?", [copy.to_string_lossy()]))?;
        let master = self.keys.borrow().master.clone();
        // Another process may have rotated the keys since, and the backup would be worthless.
        crate::DataKeys::unlock_with(&Database::connect(copy.clone())?, master.clone(), self.key_location())?;
        let read = |name: &str| {
            let path = self.home.join(name);
            if path.exists() { files::read(&path, 1 << 20) } else { Ok(Vec::new()) }
        };
        let mut content = Vec::new();
        for part in
            [master.0.to_vec(), read(SETTINGS)?, read(DIALOGS)?, files::read(&copy, MAX_BACKUP_BYTES - (4 << 20))?]
        {
            content.extend((part.len() as u64).to_be_bytes().into_iter().chain(part));
        }
        envelope::seal(SIGNATURE, &content, passphrase)
    }

    /// When the task last came back from a backup, in milliseconds since 1970. Rows that were entered between the
    /// backup and then are in no journal.
    pub fn restored_at(&self, task: &str) -> Result<Option<i64>> {
        self.row(&self.address(RESTORED, Some(self.task_id(task)?), ""))?.map(|row| self.unseal_json(&row)).transpose()
    }

    fn mark_restored(&self) -> Result<()> {
        let mark = |task| self.put_json(&self.address(RESTORED, Some(task), ""), &now()).map(drop);
        self.database.transaction(|| self.task_names()?.into_keys().try_for_each(mark))
    }
}

/// Makes `home` what the backup holds. A vault that is there is moved into a folder, whose path is returned; if it
/// opens and holds a task or a secret, only when `replace` is given.
pub fn restore(
    home: &Path,
    (file, bytes): (&Path, &[u8]),
    replace: bool,
    passphrase: impl FnOnce() -> Result<String>,
) -> Result<(Vault, Option<PathBuf>)> {
    crate::network::check_local(home)?;

    if !bytes.starts_with(SIGNATURE) {
        return Err(not_a_backup(file));
    }
    let holds_something = |vault: Vault| Ok::<_, Error>(!vault.tasks()?.is_empty() || !vault.secrets()?.is_empty());
    if !replace && Vault::exists(home) && Vault::open(home).and_then(holds_something) == Ok(true) {
        return Err(Error::bad_input(
            Code::VaultExists,
            msg!("There are already tasks or secrets here.", "Il y a déjà des tâches ou des secrets ici."),
            Remedy::ReplaceVault,
        ));
    }
    let content = envelope::unseal(SIGNATURE, bytes, passphrase)?;
    let [master, settings, dialogs, database] = parts(&content).ok_or_else(|| not_a_backup(file))?;
    let master = Key::from_bytes(master).ok_or_else(|| not_a_backup(file))?;

    // It is built and opened in a folder of its own, before anything that is here moves.
    files::create_private_folder(home)?;
    let draft = files::private_temporary_folder(home, ".restore-")?;
    for (name, bytes) in [(SETTINGS, settings), (DIALOGS, dialogs), (database::FILE_NAME, database)] {
        if !bytes.is_empty() {
            files::write(&draft.path().join(name), bytes)?;
        }
    }
    let uses_keyring = |folder: &Path| Settings::load(folder).is_ok_and(|settings| settings.keyring);
    let database = Database::connect(draft.path().join(database::FILE_NAME))?.checked()?;
    database.set_keyring_entry(
        master_key::keep(draft.path(), &master, uses_keyring(draft.path()) && uses_keyring(home))?.as_deref(),
    )?;
    database.sql(|sql| sql.pragma_update(None, "journal_mode", "WAL"))?;
    drop(database);
    let entry = Entry::new(Event::Vault, msg!("A backup was restored.", "Une sauvegarde a été restaurée."));
    Vault::open_as_it_is(draft.path())
        .and_then(|vault| vault.mark_restored().and_then(|()| vault.log(&entry, None)))?;

    let aside = swap_in(draft.path(), home)?;
    Ok((Vault::open(home)?, aside))
}

/// The database leaves first and arrives last, so it is never beside the wrong key.
fn swap_in(draft: &Path, home: &Path) -> Result<Option<PathBuf>> {
    let _held = files::lock_home(home)?;
    let rename = |name: &str, from: &Path, to: &Path| {
        fs::rename(from.join(name), to.join(name)).map_err(|error| files::write_error(&to.join(name), &error))
    };
    let user_files = USER_FILES.into_iter().filter(|name| draft.join(name).exists());
    let names: Vec<&str> = VAULT_FILES.into_iter().chain(user_files).collect();
    let old: Vec<&&str> = names.iter().filter(|name| home.join(name).exists()).collect();
    let aside = (!old.is_empty()).then(|| home.join(format!("replaced-{}", now())));
    if let Some(aside) = &aside {
        files::create_private_folder(aside)?;
        old.into_iter().try_for_each(|name| rename(name, home, aside))?;
    }
    names.iter().rev().filter(|name| draft.join(name).exists()).try_for_each(|name| rename(name, draft, home))?;
    files::sync_folder(home);
    Ok(aside)
}

fn parts(mut content: &[u8]) -> Option<[&[u8]; 4]> {
    let mut next = || {
        let (length, rest) = content.split_first_chunk()?;
        let part;
        (part, content) = rest.split_at_checked(u64::from_be_bytes(*length).try_into().ok()?)?;
        Some(part)
    };
    Some([next()?, next()?, next()?, next()?])
}

fn not_a_backup(file: &Path) -> Error {
    let file = files::shown(file);
    Error::bad_input(
        Code::BadBackup,
        msg!("{file} is not a backup.", "{file} n'est pas une sauvegarde."),
        Remedy::GiveBackup,
    )
}
