//! The vault: tasks, secrets, target memory, runs and the audit log, each sealed in one SQLite file. It knows nothing
//! of displays or vision.

mod approvals;
mod backup;
mod batches;
mod cipher;
mod data_keys;
mod database;
mod desks;
mod drafts;
mod envelope;
mod export;
pub mod files;
mod fingerprint;
mod home;
mod lockout;
mod log;
mod maintenance;
mod master_key;
mod memory;
mod models;
mod network;
mod observations;
mod policy;
mod queue_memory;
mod recording;
mod records;
mod row_spool;
mod runs;
mod secrets;
mod session_state;
mod settings;
mod shared_key;
mod tasks;
mod triggers;
mod trust;
mod undo_log;
mod versions;

pub use backup::{MAX_BACKUP_BYTES, restore};
pub use batches::{Batch, BatchLock, RowKey};
pub use desks::Desk;
pub use export::{is_sealed_task, read_plain_task, read_task, seal_task};
pub use fingerprint::Fingerprint;
pub use home::home;
pub use lockout::Lockout;
pub use log::{Fault, FaultKind, LogCheck, LogFilter, Logged};
pub use master_key::KeyLocation;
pub use policy::PolicyFile;
pub use queue_memory::{QueueMemory, SavedRow};
pub use recording::{read_recording, write_recording};
pub use row_spool::{RowSpool, SpooledRow};
pub use runs::{RunDetails, RunRecord, RunRow, RunStatus, RunStep, RunStop, StoredRun};
pub use secrets::SecretEntry;
pub use settings::{Pictures, Settings, catalogue};
pub use shared_key::SharedKey;
pub use tasks::{IfTaken, TaskEntry};
pub use triggers::{Trigger, TriggerOptions, TriggerReport, TriggerStatus, When};
pub use versions::{Cause, Version};

use data_keys::DataKeys;
use database::Database;
use lea_core::Result;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// Any number of processes may hold one at once. Each change is whole or absent, whatever ends the process.
pub struct Vault {
    home: PathBuf,
    database: Database,
    keys: RefCell<DataKeys>,
    settings: Settings,
}

impl Vault {
    /// Opens the vault in `home`, creating the folder, the key and the database on first use.
    pub fn open(home: &Path) -> Result<Self> {
        let mut vault = Self::open_as_it_is(home)?;
        // A full disk must not keep anyone from reading: it is tried again next time.
        if vault.maintain(now()).is_err() {
            vault = Self::open_as_it_is(home)?;
        }
        Ok(vault)
    }

    fn open_as_it_is(home: &Path) -> Result<Self> {
        network::check_local(home)?;
        files::create_private_folder(home)?;
        let settings = Settings::load(home)?;
        let database = Database::open(home, &settings)?;
        let keys = DataKeys::unlock(&database, home)?.into();
        let vault = Self { home: home.to_owned(), database, keys, settings };
        vault.database.upgrade(|| vault.start_log(now()))?;
        Ok(vault)
    }

    pub fn exists(home: &Path) -> bool {
        home.join(database::FILE_NAME).exists()
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Differs from the last answer once another process has changed the vault.
    pub fn data_version(&self) -> Result<i64> {
        self.database.sql(|sql| sql.pragma_query_value(None, "data_version", |row| row.get(0)))
    }

    pub fn key_location(&self) -> KeyLocation {
        self.keys.borrow().location.clone()
    }
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as i64)
}
