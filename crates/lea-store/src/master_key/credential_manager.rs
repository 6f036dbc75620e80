//! Windows Credential Manager, which seals each entry for the signed-in user.

use super::unavailable;
use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, Error};
use lea_core::{Result, msg};
use std::collections::HashMap;

/// True once it holds `secret`.
pub(super) fn store(entry: &str, secret: String) -> bool {
    let stored = open(entry).and_then(|entry| entry.set_secret(secret.as_bytes()).and_then(|()| entry.get_secret()));
    stored.is_ok_and(|stored| stored == secret.as_bytes())
}

/// `None` when there is no such entry.
pub(super) fn load(entry: &str) -> Result<Option<Vec<u8>>> {
    match open(entry).and_then(|entry| entry.get_secret()) {
        Err(Error::NoEntry) => Ok(None),
        secret => secret.map(Some).map_err(|error| unavailable(msg!("{error}", "{error}"))),
    }
}

/// An entry that cannot be removed is left: it no longer opens anything.
pub(super) fn forget(entry: &str) {
    let _ = open(entry).and_then(|entry| entry.delete_credential());
}

/// Like the vault, the entry stays on this computer when the profile roams.
fn open(entry: &str) -> keyring_core::Result<Entry> {
    let target = format!("lea/vault/{entry}");
    let modifiers = HashMap::from([("target", target.as_str()), ("persistence", "local")]);
    windows_native_keyring_store::Store::new()?.build("lea", entry, Some(&modifiers))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cipher::random;
    use crate::master_key::hex;

    /// Existing vaults depend on this name, and on a secret of plain bytes where a password would be UTF-16.
    #[test]
    fn an_entry_keeps_its_name_and_its_bytes() {
        let entry = hex(&random::<16>().unwrap());
        assert!(store(&entry, "00ff".into()));
        let stored = open(&entry).unwrap();
        assert_eq!(stored.get_attributes().unwrap()["target_name"], format!("lea/vault/{entry}"));
        assert_eq!(stored.get_secret().unwrap(), b"00ff");
        forget(&entry);
        assert_eq!(load(&entry), Ok(None));
    }
}
