//! The master key, and the two places where it may live.

#[cfg_attr(unix, path = "secret_service.rs")]
#[cfg_attr(windows, path = "credential_manager.rs")]
mod keyring;

use crate::cipher::Key;
use crate::files;
use lea_core::{Code, Error, Remedy, Result, msg};
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "vault.key";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeyLocation {
    /// The system keyring, under this entry name.
    Keyring(String),
    File(PathBuf),
}

impl KeyLocation {
    /// A vault remembers its keyring entry, or that it has none. It never looks in the other place.
    pub(crate) fn of(home: &Path, keyring_entry: Option<String>) -> Self {
        keyring_entry.map_or_else(|| Self::File(home.join(FILE_NAME)), Self::Keyring)
    }

    pub(crate) fn load(&self) -> Result<Key> {
        let text = match self {
            Self::Keyring(entry) => keyring::load(entry)?,
            Self::File(path) if path.exists() => Some(files::read(path, 1 << 20)?),
            Self::File(_) => None,
        };
        let text = text.ok_or_else(|| self.error(Code::MissingKey, msg!("is missing", "est introuvable")))?;
        parse(&lea_core::encoding::decode(&text))
            .ok_or_else(|| self.error(Code::WrongKey, msg!("is damaged", "est abîmée")))
    }

    pub(crate) fn keyring_entry(&self) -> Option<&str> {
        if let Self::Keyring(entry) = self { Some(entry) } else { None }
    }

    /// Stores the key that is to replace `current`, beside it, and says where it will live.
    pub(crate) fn prepare_next(&self, current: &Key, next: &Key) -> Result<Self> {
        let Self::File(path) = self else {
            let stored = store_in_keyring(next)?.map(Self::Keyring);
            return stored.ok_or_else(|| {
                self.error(Code::KeyringUnavailable, msg!("cannot be replaced", "ne peut pas être remplacée"))
            });
        };
        // A rotation that was cut short may have left the current key in the very file that is about to be written.
        if self.next().as_ref() == Some(current) {
            self.adopt_next()?;
        }
        write_key(&next_file(path), next).map(|()| self.clone())
    }

    pub(crate) fn next(&self) -> Option<Key> {
        let Self::File(path) = self else { return None };
        Self::File(next_file(path)).load().ok()
    }

    /// Gives up the old key, once the database is sealed by the next.
    pub(crate) fn adopt_next(&self) -> Result<()> {
        match self {
            Self::Keyring(entry) => keyring::forget(entry),
            Self::File(path) => {
                std::fs::rename(next_file(path), path).map_err(|error| files::write_error(path, &error))?;
                path.parent().into_iter().for_each(files::sync_folder);
            }
        }
        Ok(())
    }

    pub(crate) fn wrong_key(&self) -> Error {
        self.error(Code::WrongKey, msg!("does not open this vault", "n'ouvre pas ce coffre"))
    }

    fn error(&self, code: Code, fault: lea_core::Message) -> Error {
        let location = match self {
            Self::Keyring(_) => msg!("in the system keyring", "dans le trousseau du système"),
            Self::File(path) => {
                let path = files::shown(path);
                msg!("{path}", "{path}")
            }
        };
        Error::bad_input(
            code,
            msg!("The vault's key ({location}) {fault}.", "La clé du coffre ({location}) {fault}."),
            Remedy::RecoverKey,
        )
    }
}

/// Gives a new vault its key, safely stored, and the name of its keyring entry if it has one.
pub(crate) fn create(home: &Path, may_use_keyring: bool) -> Result<(Key, Option<String>)> {
    let file = home.join(FILE_NAME);
    // A key file is never overwritten: it may be the only key of a database that was moved aside.
    if file.exists() {
        return Ok((KeyLocation::File(file).load()?, None));
    }
    let key = Key::random()?;
    keep(home, &key, may_use_keyring).map(|entry| (key, entry))
}

/// Stores `key` in the keyring if it may and can, and gives the entry's name; or else in the key file.
pub(crate) fn keep(home: &Path, key: &Key, may_use_keyring: bool) -> Result<Option<String>> {
    let entry = if may_use_keyring { store_in_keyring(key)? } else { None };
    if entry.is_none() {
        write_key(&home.join(FILE_NAME), key)?;
    }
    Ok(entry)
}

fn store_in_keyring(key: &Key) -> Result<Option<String>> {
    let entry = hex(&crate::cipher::random::<16>()?);
    Ok(keyring::store(&entry, hex(&key.0)).then_some(entry))
}

fn write_key(path: &Path, key: &Key) -> Result<()> {
    files::write(path, format!("{}\n", hex(&key.0)).as_bytes())
}

fn next_file(path: &Path) -> PathBuf {
    path.with_extension("key.next")
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn parse(text: &str) -> Option<Key> {
    let digits: Vec<u32> = text.trim().chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    Key::from_bytes(&pairs.iter().map(|[high, low]| (high * 16 + low) as u8).collect::<Vec<_>>())
}

fn unavailable(reason: lea_core::Message) -> Error {
    Error::bad_input(
        Code::KeyringUnavailable,
        msg!(
            "The vault's key is in the system keyring, which cannot be read: {reason}.",
            "La clé du coffre est dans le trousseau du système, qui est illisible : {reason}."
        ),
        msg!(
            "Run Léa from your desktop session, with the keyring unlocked. The vault is untouched.",
            "Lancez Léa depuis votre session de bureau, trousseau déverrouillé. Le coffre est intact."
        ),
    )
}
