//! The two minutes after the stop key, in which no Léa of this user acts. It is an empty file, whose date is all that
//! counts, so that it needs no key and no room on the disk.

use crate::files;
use lea_core::Result;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

#[derive(Clone)]
pub struct Lockout(PathBuf);

impl Lockout {
    pub const LENGTH: Duration = Duration::from_secs(120);

    pub fn of(home: &Path) -> Self {
        Self(home.join("stopped"))
    }

    pub fn begin(&self) -> Result<()> {
        self.0.parent().map(files::create_private_folder).transpose()?;
        let file = files::open_private(&self.0)?;
        file.set_modified(SystemTime::now()).map_err(|error| files::write_error(&self.0, &error))
    }

    /// How long ago it began, while it lasts. A clock that was put back does not make it last for ever.
    pub fn age(&self) -> Option<Duration> {
        let began = fs::metadata(&self.0).and_then(|file| file.modified()).ok()?;
        Some(began.elapsed().unwrap_or_else(|ahead| ahead.duration())).filter(|age| *age < Self::LENGTH)
    }

    pub fn end(&self) -> Result<()> {
        match fs::remove_file(&self.0) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(files::write_error(&self.0, &error)),
            _ => Ok(()),
        }
    }
}
