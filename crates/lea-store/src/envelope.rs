//! A file sealed with a passphrase: a header (signature, version, Argon2id costs, salt), then the content, sealed and
//! bound to it.

use crate::cipher::{Key, random};
use argon2::{Algorithm, Argon2, Params, Version};
use lea_core::text::composed;
use lea_core::{Code, Error, Result, msg};
use std::ops::RangeInclusive;

const VERSION: u8 = 1;
pub(crate) const SALT_BYTES: usize = 16;
/// After the signature.
const HEADER_BYTES: usize = 1 + 3 * 4 + SALT_BYTES;

/// Kibibytes, passes and lanes: the second choice of RFC 9106. A queue's key depends on them, and does not state them.
pub(crate) const COSTS: [u32; 3] = [64 << 10, 3, 4];
/// A file must not be able to ask for all the memory, or for hours.
const ALLOWED_COSTS: [RangeInclusive<u32>; 3] = [64..=(512 << 10), 1..=10, 1..=8];

pub(crate) fn seal(signature: &[u8], plain: &[u8], passphrase: &str) -> Result<Vec<u8>> {
    let salt = random::<SALT_BYTES>()?;
    let header = [signature, &[VERSION], COSTS.map(u32::to_be_bytes).as_flattened(), &salt].concat();
    let sealed = derive_key(passphrase, COSTS, &salt)?.seal(&header, plain)?;
    Ok([header, sealed].concat())
}

/// `bytes` start with `signature`.
pub(crate) fn unseal(signature: &[u8], bytes: &[u8], passphrase: impl FnOnce() -> Result<String>) -> Result<Vec<u8>> {
    let (header, sealed) = bytes.split_at_checked(signature.len() + HEADER_BYTES).ok_or_else(damaged)?;
    let (version, rest) = (header[signature.len()], &header[signature.len() + 1..]);
    if version > VERSION {
        return Err(Error::bad_input(
            Code::NewerExport,
            msg!(
                "This file was sealed by a newer Léa (format {version}).",
                "Ce fichier a été scellé par une version plus récente de Léa (format {version})."
            ),
            msg!("Update Léa to open it.", "Mettez Léa à jour pour l'ouvrir."),
        ));
    }
    let (costs, salt) = rest.split_at(rest.len() - SALT_BYTES);
    let costs: [u32; 3] = std::array::from_fn(|index| u32::from_be_bytes(costs.as_chunks().0[index]));
    if !ALLOWED_COSTS.iter().zip(&costs).all(|(allowed, cost)| allowed.contains(cost)) {
        return Err(damaged());
    }
    derive_key(&passphrase()?, costs, salt)?.open(header, sealed).ok_or_else(|| {
        Error::bad_input(
            Code::WrongPassphrase,
            msg!(
                "The passphrase is wrong, or the file was altered.",
                "La phrase secrète est fausse, ou le fichier a été altéré."
            ),
            msg!("Try again, or get a new file.", "Réessayez, ou demandez un autre fichier."),
        )
    })
}

pub(crate) fn derive_key(passphrase: &str, [memory, passes, lanes]: [u32; 3], salt: &[u8]) -> Result<Key> {
    let costs = Params::new(memory, passes, lanes, None).map_err(Error::internal)?;
    let mut key = Key([0; 32]);
    // An accent is the same passphrase, whichever way a keyboard encodes it.
    Argon2::new(Algorithm::Argon2id, Version::V0x13, costs)
        .hash_password_into(composed(passphrase).as_bytes(), salt, &mut key.0)
        .map_err(Error::internal)?;
    Ok(key)
}

fn damaged() -> Error {
    Error::bad_input(
        Code::DamagedExport,
        msg!("This sealed file is damaged or cut short.", "Ce fichier scellé est abîmé ou incomplet."),
        msg!("Copy the file again, or get a new one.", "Recopiez le fichier, ou demandez-en un autre."),
    )
}
