//! A desk's files: its browser profiles, and how other processes find and end the one that keeps it running.

use crate::session_lock::SessionLock;
use lea_core::text::fold;
use lea_core::{Code, Error, Message, Result, msg};
use lea_desktop::PrivateAddress;
use lea_store::files;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const LONGEST_NAME: usize = 40;
const REPORT: &str = "keeper.json";

/// How the keeper's start went: the desk's address, or a cause and a next step.
pub(super) type Report = std::result::Result<PrivateAddress, (Message, Message)>;

pub(super) struct DeskFolder(PathBuf);

impl DeskFolder {
    pub fn of(home: &Path, name: &str) -> Result<Self> {
        let is_plain = name.chars().all(|sign| sign.is_alphanumeric() || " -_".contains(sign));
        let folded = fold(name);
        if !is_plain || !folded.starts_with(char::is_alphanumeric) || name.chars().count() > LONGEST_NAME {
            return Err(Error::bad_input(
                Code::BadName,
                msg!("That cannot be a desk's name.", "Un bureau ne peut pas porter ce nom."),
                msg!(
                    "Use up to {LONGEST_NAME} letters, digits, spaces, - and _, beginning with a letter or a digit.",
                    "Utilisez jusqu'à {LONGEST_NAME} lettres, chiffres, espaces, - et _, en commençant par une lettre ou un chiffre."
                ),
            ));
        }
        std::path::absolute(home.join("desks").join(folded)).map(Self).map_err(Error::internal)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Waits while another process is starting this desk.
    pub fn take_turn(&self) -> Result<File> {
        files::create_private_folder(&self.0)?;
        let path = self.0.join("start.lock");
        let file = files::open_private(&path)?;
        file.lock().map(|()| file).map_err(|error| files::write_error(&path, &error))
    }

    pub fn keeper_lock(&self) -> SessionLock {
        SessionLock::named(&self.0, "keeper")
    }

    /// `None` while it is not running.
    pub fn address(&self) -> Result<Option<PrivateAddress>> {
        Ok(if self.keeper_lock().is_taken()? { self.report().and_then(Report::ok) } else { None })
    }

    pub fn report(&self) -> Option<Report> {
        serde_json::from_slice(&fs::read(self.0.join(REPORT)).ok()?).ok()
    }

    pub fn write_report(&self, report: &Report) -> Result<()> {
        files::write(&self.0.join(REPORT), &serde_json::to_vec(report).map_err(Error::internal)?)
    }

    pub fn clear_report(&self) {
        let _ = fs::remove_file(self.0.join(REPORT));
    }

    /// Returns once the display has ended.
    pub fn end_keeper(&self) -> Result<()> {
        self.keeper_lock().finish().map(drop)
    }

    pub fn remove(&self) -> Result<()> {
        if self.0.exists() {
            fs::remove_dir_all(&self.0).map_err(|error| files::write_error(&self.0, &error))
        } else {
            Ok(())
        }
    }
}
