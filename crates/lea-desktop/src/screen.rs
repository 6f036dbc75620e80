//! The display that the demo or a worker plays on: the user's own, or a private one.

use crate::Desktop;
use crate::backend::{self, Backend};
use lea_core::Result;
use std::path::Path;
use std::process::Command;

/// A display that Léa started, and that ends when this is dropped.
pub(crate) trait PrivateDisplay: Send + Sync {
    fn name(&self) -> &str;
    /// Makes a program open its windows on it.
    fn prepare_command(&self, command: &mut Command);
}

pub struct Screen {
    backend: &'static dyn Backend,
    name: String,
    private: Option<Box<dyn PrivateDisplay>>,
}

impl Screen {
    /// The user's own, unless `headless` or it cannot be used.
    pub fn choose(headless: bool, folder: &Path) -> Result<Self> {
        if headless {
            return Self::start(folder, false);
        }
        Self::own().or_else(|error| match backend::with_private_displays() {
            Ok(_) => Self::start(folder, false),
            Err(_) => Err(error),
        })
    }

    /// A private one, open only to the programs that it hosts.
    pub fn locked(folder: &Path) -> Result<Self> {
        Self::start(folder, true)
    }

    fn own() -> Result<Self> {
        let (backend, name) = backend::of_session()?;
        backend.open(&name)?.check_session()?;
        Ok(Self { backend, name, private: None })
    }

    fn start(folder: &Path, is_locked: bool) -> Result<Self> {
        let backend = backend::with_private_displays()?;
        let display = backend.start_private_display(folder, is_locked)?;
        Ok(Self { backend, name: display.name().to_owned(), private: Some(display) })
    }

    /// Fails if a private display could not be had.
    pub fn check_private() -> Result<()> {
        backend::with_private_displays()?.check_private_displays()
    }

    pub fn is_private(&self) -> bool {
        self.private.is_some()
    }

    /// A new connection each time. Léa does not hear her own input, so the scripted person needs another.
    pub fn connect(&self) -> Result<Box<dyn Desktop>> {
        self.backend.open(&self.name)
    }

    /// Makes a program open its windows here.
    pub fn host(&self, command: &mut Command) {
        self.backend.prepare_command(command);
        self.private.iter().for_each(|display| display.prepare_command(command));
    }
}
