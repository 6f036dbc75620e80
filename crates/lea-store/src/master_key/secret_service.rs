//! The Secret Service of GNOME, KDE and others. Every call has a deadline, since a keyring can prompt for ever.
//!
//! `keyring` wraps this same crate, but would prompt for a locked keyring at first use, and find no existing entry.

use super::unavailable;
use lea_core::text::one_line;
use lea_core::{Message, Result, msg};
use secret_service::EncryptionType;
use secret_service::blocking::SecretService;
use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const TIME_TO_UNLOCK: Duration = Duration::from_secs(60);

type Answer<T> = std::result::Result<T, secret_service::Error>;

enum Found {
    Secret(Vec<u8>),
    Locked,
    Nothing,
}

/// True once the keyring holds `secret`. A locked keyring is not used, so the first use asks no question.
pub(super) fn store(entry: &str, secret: String) -> bool {
    let entry = entry.to_owned();
    let stored = ask(TIME_TO_ANSWER, move |service| {
        let collection = service.get_default_collection()?;
        collection.ensure_unlocked()?;
        let item =
            collection.create_item("Léa vault key", attributes(&entry), secret.as_bytes(), false, "text/plain")?;
        Ok(item.get_secret()? == secret.as_bytes())
    });
    stored == Ok(true)
}

/// `None` when the keyring answers that it has no such entry.
pub(super) fn load(entry: &str) -> Result<Option<Vec<u8>>> {
    let locked = || unavailable(msg!("it is locked", "il est verrouillé"));
    let found = match find(entry, false).map_err(unavailable)? {
        Found::Locked => find(entry, true).map_err(|_| locked())?,
        found => found,
    };
    match found {
        Found::Secret(secret) => Ok(Some(secret)),
        Found::Locked => Err(locked()),
        Found::Nothing => Ok(None),
    }
}

/// An entry that cannot be removed is left: it no longer opens anything.
pub(super) fn forget(entry: &str) {
    let entry = entry.to_owned();
    let _ = ask(TIME_TO_ANSWER, move |service| {
        service.search_items(attributes(&entry))?.unlocked.iter().try_for_each(|item| item.delete())
    });
}

fn find(entry: &str, unlock: bool) -> std::result::Result<Found, Message> {
    let entry = entry.to_owned();
    ask(if unlock { TIME_TO_UNLOCK } else { TIME_TO_ANSWER }, move |service| {
        let items = service.search_items(attributes(&entry))?;
        match (items.unlocked.first(), items.locked.first()) {
            (Some(item), _) => item.get_secret().map(Found::Secret),
            (None, Some(item)) if unlock => item.unlock().and_then(|()| item.get_secret()).map(Found::Secret),
            (None, Some(_)) => Ok(Found::Locked),
            (None, None) => Ok(Found::Nothing),
        }
    })
}

fn attributes(entry: &str) -> HashMap<&str, &str> {
    HashMap::from([("application", "lea"), ("vault", entry)])
}

fn ask<T: Send + 'static>(
    deadline: Duration,
    question: impl FnOnce(&SecretService) -> Answer<T> + Send + 'static,
) -> std::result::Result<T, Message> {
    if !has_session_bus() {
        return Err(msg!("this session has no D-Bus", "cette session n'a pas de D-Bus"));
    }
    let (reply, answer) = mpsc::channel();
    thread::spawn(move || {
        let _ = reply.send(SecretService::connect(EncryptionType::Dh).and_then(|service| question(&service)));
    });
    let answer = answer.recv_timeout(deadline).map_err(|_| msg!("it does not answer", "il ne répond pas"))?;
    answer.map_err(|error| {
        let detail = one_line(&error.to_string());
        msg!("{detail}", "{detail}")
    })
}

fn has_session_bus() -> bool {
    env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
        || env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| Path::new(&folder).join("bus").exists())
}
