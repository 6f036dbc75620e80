//! A demonstration in a file, sealed with a passphrase.

use crate::{envelope, files};
use lea_core::{Code, Error, Remedy, Result, msg};
use std::path::Path;

const SIGNATURE: &[u8] = b"\x89LEA recording\n";
const MAX_BYTES: u64 = 512 << 20;

pub fn write_recording(path: &Path, content: &[u8], passphrase: &str) -> Result<()> {
    let sealed = envelope::seal(SIGNATURE, content, passphrase)?;
    if sealed.len() as u64 > MAX_BYTES {
        let megabytes = MAX_BYTES >> 20;
        return Err(Error::bad_input(
            Code::RecordingTooLong,
            msg!("The recording takes more than {megabytes} MB.", "L'enregistrement dépasse {megabytes} Mo."),
            msg!("Teach it as several tasks.", "Enseignez-la en plusieurs tâches."),
        ));
    }
    files::write(path, &sealed)
}

/// `passphrase` is called only once the file is known to be a recording.
pub fn read_recording(path: &Path, passphrase: impl FnOnce() -> Result<String>) -> Result<Vec<u8>> {
    let bytes = files::read(path, MAX_BYTES)?;
    if bytes.starts_with(SIGNATURE) {
        return envelope::unseal(SIGNATURE, &bytes, passphrase);
    }
    let path = files::shown(path);
    Err(Error::bad_input(
        Code::NotARecording,
        msg!("{path} is not a recording.", "{path} n'est pas un enregistrement."),
        Remedy::GiveRecording,
    ))
}
