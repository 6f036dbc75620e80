//! A key that several machines derive from one passphrase.

use crate::cipher::{Key, random};
use crate::envelope::{COSTS, SALT_BYTES, derive_key};
use lea_core::Result;

pub struct SharedKey {
    sealing: Key,
    naming: Key,
}

impl SharedKey {
    pub fn new_salt() -> Result<[u8; SALT_BYTES]> {
        random()
    }

    pub fn derive(passphrase: &str, salt: &[u8; SALT_BYTES]) -> Result<Self> {
        let root = derive_key(passphrase, COSTS, salt)?;
        Ok(Self { sealing: Key(root.hash(b"sealing")), naming: Key(root.hash(b"naming")) })
    }

    /// It opens only under the same `context`.
    pub fn seal(&self, context: &str, plain: &[u8]) -> Result<Vec<u8>> {
        self.sealing.seal(context.as_bytes(), plain)
    }

    pub fn open(&self, context: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        self.sealing.open(context.as_bytes(), sealed)
    }

    /// A name for `message` that tells nothing of it.
    pub fn name(&self, message: &[u8]) -> String {
        self.naming.hash(message)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
