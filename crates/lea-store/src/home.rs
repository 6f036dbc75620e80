//! Where Léa keeps her data.

use lea_core::{Code, Error, Result, msg};
use std::env;
use std::path::PathBuf;

/// `LEA_HOME`, or else `lea` in the platform's data folder.
pub fn home() -> Result<PathBuf> {
    variable("LEA_HOME").or_else(|| Some(data_folder()?.join("lea"))).ok_or_else(|| {
        Error::bad_input(
            Code::NoHome,
            msg!("This account has no home folder.", "Ce compte n'a pas de dossier personnel."),
            msg!(
                "Set LEA_HOME to a folder for Léa's data.",
                "Indiquez dans LEA_HOME un dossier pour les données de Léa."
            ),
        )
    })
}

fn data_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        return variable("LOCALAPPDATA");
    }
    variable("XDG_DATA_HOME").filter(|path| path.is_absolute()).or_else(|| Some(env::home_dir()?.join(".local/share")))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
