//! How one process ends the recording or the watching of another: two empty files, so that it works on a full disk
//! and on any platform. The one at work holds a lock on the first, which ends with it however it ends.

use lea_core::Result;
use lea_store::files;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(20);
/// The lock file's length once the work is saved. It is 0 until then.
const SAVED: u64 = 1;

pub struct SessionLock {
    lock: PathBuf,
    request: PathBuf,
}

pub struct SessionGuard {
    lock: File,
    request: PathBuf,
}

impl SessionLock {
    pub fn named(home: &Path, name: &str) -> Self {
        Self { lock: home.join(format!("{name}.lock")), request: home.join(format!("{name}.finish")) }
    }

    /// `None` if another process has it.
    pub fn take(self) -> Result<Option<SessionGuard>> {
        let lock = files::open_private(&self.lock)?;
        // A process that only asks holds the lock for an instant.
        for _ in 0..10 {
            if !is_held(&lock, &self.lock)? {
                lock.set_len(0).map_err(|error| files::write_error(&self.lock, &error))?;
                let _ = fs::remove_file(&self.request);
                return Ok(Some(SessionGuard { lock, request: self.request }));
            }
            sleep(POLL);
        }
        Ok(None)
    }

    pub fn is_taken(&self) -> Result<bool> {
        Ok(self.lock.exists() && is_held(&files::open_private(&self.lock)?, &self.lock)?)
    }

    /// Does not wait for the end.
    pub fn ask_to_finish(&self) -> Result<()> {
        files::open_private(&self.request).map(drop)
    }

    /// Waits for the end, and says whether the work was saved. `None` if there was none in progress.
    pub fn finish(&self) -> Result<Option<bool>> {
        if !self.is_taken()? {
            return Ok(None);
        }
        let lock = files::open_private(&self.lock)?;
        // Asking again each time covers a process that was still starting, and cleared the first request.
        while is_held(&lock, &self.lock)? {
            files::open_private(&self.request)?;
            sleep(POLL);
        }
        let _ = fs::remove_file(&self.request);
        Ok(Some(lock.metadata().is_ok_and(|lock| lock.len() == SAVED)))
    }
}

impl SessionGuard {
    pub fn is_asked_to_finish(&self) -> bool {
        self.request.exists()
    }

    pub fn mark_saved(self) {
        let _ = self.lock.set_len(SAVED);
    }
}

/// Takes the lock unless another process holds it.
fn is_held(lock: &File, path: &Path) -> Result<bool> {
    match lock.try_lock() {
        Ok(()) => Ok(false),
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(TryLockError::Error(error)) => Err(files::write_error(path, &error)),
    }
}
