//! The display that the demo plays on: the user's own, or a private one.

use crate::backend::{self, Backend};
use crate::{Desktop, PrivateDisplay, PrivateOptions};
use lea_core::Result;
use std::path::Path;
use std::process::Command;

pub struct Screen(Display);

enum Display {
    Own(&'static dyn Backend, String),
    Private(PrivateDisplay),
}

impl Screen {
    /// The user's own, unless `headless` or it cannot be used.
    pub fn choose(headless: bool, folder: &Path) -> Result<Self> {
        if headless {
            return Self::private(folder);
        }
        Self::own().or_else(|error| if PrivateDisplay::is_supported() { Self::private(folder) } else { Err(error) })
    }

    fn private(folder: &Path) -> Result<Self> {
        // A snap, as Ubuntu's browsers are, starts only on the user's own bus.
        let options = PrivateOptions { has_own_bus: false, ..PrivateOptions::default() };
        Ok(Self(Display::Private(PrivateDisplay::start(folder, &options)?)))
    }

    fn own() -> Result<Self> {
        let (backend, name) = backend::of_session()?;
        backend.open(&name)?.check_session()?;
        Ok(Self(Display::Own(backend, name)))
    }

    pub fn is_private(&self) -> bool {
        matches!(self.0, Display::Private(_))
    }

    /// A new connection each time. Léa does not hear her own input, so the scripted person needs another.
    pub fn connect(&self) -> Result<Box<dyn Desktop>> {
        match &self.0 {
            Display::Own(backend, name) => backend.open(name),
            Display::Private(display) => display.address.connect(),
        }
    }

    /// Makes a program open its windows here.
    pub fn host(&self, command: &mut Command) {
        match &self.0 {
            Display::Own(backend, _) => backend.prepare_command(command),
            Display::Private(display) => display.address.host(command),
        }
    }
}
