//! The SQLite file: creating it, opening it, and saying what went wrong with it.

use crate::data_keys::DataKeys;
use crate::{Settings, files, master_key};
use lea_core::text::one_line;
use lea_core::{Code, Error, Remedy, Result, msg};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) const FILE_NAME: &str = "vault.db";
const VERSION: u32 = 2;
/// "LÉA!" in Latin-1, which tells a vault from any other SQLite file.
const APPLICATION_ID: u32 = 0x4cc9_4121;
const WAIT_FOR_OTHER_PROCESS: Duration = Duration::from_secs(30);

/// Version 1. The master key seals only `keys`, so that a rotation can be one transaction.
const SCHEMA: &str = "
    CREATE TABLE vault (keyring_entry TEXT, last_run INTEGER NOT NULL DEFAULT 0) STRICT;
    CREATE TABLE keys (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
    CREATE TABLE records (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        lookup BLOB NOT NULL UNIQUE,
        parent INTEGER REFERENCES records ON DELETE CASCADE,
        key INTEGER NOT NULL REFERENCES keys,
        sealed BLOB NOT NULL
    ) STRICT;
    CREATE INDEX records_by_kind ON records (kind);
    CREATE INDEX records_by_parent ON records (parent);";

/// What version 2 adds. A new vault is upgraded like an old one.
const LOG_SCHEMA: &str = "
    CREATE TABLE log (
        number INTEGER PRIMARY KEY,
        key INTEGER NOT NULL,
        mac BLOB NOT NULL,
        sealed BLOB NOT NULL,
        picture BLOB
    ) STRICT;
    CREATE TABLE log_head (id INTEGER PRIMARY KEY CHECK (id = 1), key INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT;";

pub(crate) struct Database {
    pub(crate) path: PathBuf,
    connection: Connection,
}

impl Database {
    /// Opens the database of `home`, creating it on first use.
    pub(crate) fn open(home: &Path, settings: &Settings) -> Result<Self> {
        let path = home.join(FILE_NAME);
        if !path.exists() {
            create(home, settings)?;
        }
        Self::connect(path)?.checked()
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let pragma = |name| self.sql(|sql| sql.pragma_query_value(None, name, |row| row.get::<_, u32>(0)));
        match (pragma("application_id")?, pragma("user_version")?) {
            (APPLICATION_ID, 1..=VERSION) => Ok(self),
            (APPLICATION_ID, version) if version > VERSION => Err(Error::bad_input(
                Code::NewerVault,
                msg!(
                    "This vault was written by a newer Léa (format {version}).",
                    "Ce coffre a été écrit par une version plus récente de Léa (format {version})."
                ),
                msg!("Update Léa to open it.", "Mettez Léa à jour pour l'ouvrir."),
            )),
            _ => Err(self.damaged()),
        }
    }

    pub(crate) fn connect(path: PathBuf) -> Result<Self> {
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE);
        let database = Self { connection: connection.map_err(|error| explain(&path, &error))?, path };
        // SQLite silently falls back to reading, and the first save would then be the one to fail.
        if database.sql(|sql| sql.is_readonly("main"))? {
            return Err(read_only(&database.path));
        }
        database.sql(|sql| {
            sql.busy_timeout(WAIT_FOR_OTHER_PROCESS)?;
            sql.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;")
        })?;
        Ok(database)
    }

    /// Brings an older vault to this version, with `fill` writing what the new tables start with.
    pub(crate) fn upgrade(&self, fill: impl FnOnce() -> Result<()>) -> Result<()> {
        let is_current =
            || Ok(self.sql(|sql| sql.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)))? == VERSION);
        if is_current()? {
            return Ok(());
        }
        self.transaction(|| {
            if is_current()? {
                return Ok(());
            }
            self.sql(|sql| {
                sql.execute_batch(LOG_SCHEMA).and_then(|()| sql.pragma_update(None, "user_version", VERSION))
            })?;
            fill()
        })
    }

    pub(crate) fn keyring_entry(&self) -> Result<Option<String>> {
        self.sql(|sql| sql.query_row("SELECT keyring_entry FROM vault", [], |row| row.get(0)))
    }

    pub(crate) fn set_keyring_entry(&self, entry: Option<&str>) -> Result<()> {
        self.sql(|sql| sql.execute("UPDATE vault SET keyring_entry = ?", [entry]).map(drop))
    }

    /// Empties the write-ahead log, which may still hold what was erased. It can wait, if others are reading.
    pub(crate) fn forget_old_pages(&self) {
        let _ = self.connection.busy_timeout(Duration::from_millis(200));
        let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        let _ = self.connection.busy_timeout(WAIT_FOR_OTHER_PROCESS);
    }

    /// A transaction that does not wait for the disk. It survives a kill, and may be lost whole in a power cut.
    pub(crate) fn unsynced_transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.sql(|sql| sql.pragma_update(None, "synchronous", "NORMAL"))?;
        let result = self.transaction(work);
        self.sql(|sql| sql.pragma_update(None, "synchronous", "FULL")).and(result)
    }

    /// Lets `work` see the vault as it is now, whatever others write meanwhile.
    pub(crate) fn snapshot<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _reading = self.connection.unchecked_transaction().map_err(|error| explain(&self.path, &error))?;
        work()
    }

    pub(crate) fn sql<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    /// Keeps all of what `work` writes, or none of it. Other processes wait meanwhile.
    pub(crate) fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let failed = |error| explain(&self.path, &error);
        let transaction =
            rusqlite::Transaction::new_unchecked(&self.connection, rusqlite::TransactionBehavior::Immediate);
        let transaction = transaction.map_err(failed)?;
        let result = work()?;
        transaction.commit().map_err(failed).map(|()| result)
    }

    pub(crate) fn damaged(&self) -> Error {
        damaged(&self.path)
    }
}

/// Builds the database under another name, so that `vault.db` is complete whenever it exists.
fn create(home: &Path, settings: &Settings) -> Result<()> {
    let (path, draft, _held) = (home.join(FILE_NAME), home.join("draft.db"), files::lock_home(home)?);
    if path.exists() {
        return Ok(());
    }
    for leftover in ["draft.db", "draft.db-journal", "draft.db-wal", "draft.db-shm"] {
        let _ = fs::remove_file(home.join(leftover));
    }
    // The journal of a database that was moved aside would corrupt the new one.
    let _ = fs::rename(home.join("vault.db-wal"), home.join("vault.db-wal.orphan"));

    let _ = fs::rename(home.join(crate::log::ANCHOR), home.join("log.anchor.orphan"));

    // SQLite gives its journals the permissions of the database.
    files::open_private(&draft)?;
    let database = Database::connect(draft.clone())?;
    database.transaction(|| {
        database.sql(|sql| {
            sql.execute_batch(SCHEMA)?;
            sql.pragma_update(None, "application_id", APPLICATION_ID)?;
            sql.pragma_update(None, "user_version", 1)
        })?;
        let (master, keyring_entry) = master_key::create(home, settings.keyring)?;
        DataKeys::create(&database, &master)?;
        database.sql(|sql| sql.execute("INSERT INTO vault (keyring_entry) VALUES (?)", [keyring_entry]))
    })?;
    database.sql(|sql| sql.pragma_update(None, "journal_mode", "WAL"))?;
    drop(database);
    fs::rename(&draft, &path).map_err(|error| files::write_error(&path, &error))?;
    files::sync_folder(home);
    Ok(())
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let (shown, detail) = (files::shown(path), one_line(&error.to_string()));
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Error::bad_input(
            Code::DiskFull,
            msg!(
                "Cannot use the vault {shown}: the disk is full or failing ({detail}).",
                "Impossible d'utiliser le coffre {shown} : le disque est plein ou défaillant ({detail})."
            ),
            files::free_some_space(),
        ),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => read_only(path),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Error::stopped(
            Code::VaultBusy,
            msg!("Another program is holding the vault {shown}.", "Un autre programme bloque le coffre {shown}."),
            msg!("Close it, or try again in a moment.", "Fermez-le, ou réessayez dans un instant."),
        ),
        _ => damaged(path),
    }
}

fn read_only(path: &Path) -> Error {
    let path = files::shown(path);
    Error::bad_input(
        Code::CannotWrite,
        msg!(
            "Cannot write to the vault {path}, or beside it.",
            "Impossible d'écrire dans le coffre {path}, ou à côté de lui."
        ),
        msg!(
            "Check its folder's permissions and free space, or set LEA_HOME to another folder.",
            "Vérifiez les droits et la place libre de son dossier, ou indiquez-en un autre dans LEA_HOME."
        ),
    )
}

fn damaged(path: &Path) -> Error {
    let path = files::shown(path);
    Error::bad_input(
        Code::DamagedVault,
        msg!("The vault {path} is damaged.", "Le coffre {path} est abîmé."),
        Remedy::RecoverVault,
    )
}
