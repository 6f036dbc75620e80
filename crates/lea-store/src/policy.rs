//! The administrator's list of allowed windows, which lives outside the user's data folder.

use crate::files;
use crate::settings::read_toml;
use lea_core::text::one_line;
use lea_core::{AdminPolicy, Code, Error, Remedy, Result, msg};
use std::path::PathBuf;
use std::{env, fs};

pub struct PolicyFile(pub PathBuf);

impl PolicyFile {
    pub fn of_system() -> Self {
        // A variable such as ProgramData is the user's to change.
        Self(if cfg!(windows) { r"C:\ProgramData\lea\policy.toml" } else { "/etc/lea/policy.toml" }.into())
    }

    /// The system's, then the one that `LEA_POLICY` names. A window must pass both, so the variable only narrows.
    pub fn in_force() -> Vec<Self> {
        let named = env::var_os("LEA_POLICY").filter(|path| !path.is_empty()).map(|path| Self(path.into()));
        [Self::of_system()].into_iter().chain(named).collect()
    }

    /// `None` when there is no such file, and so no limit.
    pub fn read(&self) -> Result<Option<AdminPolicy>> {
        read_toml(&self.0, Code::BadPolicy, "allow = [{ program = \"firefox\", title = \"Billing\" }]")
    }

    /// A file that cannot be read allows nothing.
    pub fn check(&self, program: &str, title: &str) -> Result<()> {
        if self.read()?.is_none_or(|allowed| allowed.includes(program, title)) {
            return Ok(());
        }
        let (path, program, title) = (files::shown(&self.0), one_line(program), one_line(title));
        Err(Error::stopped(
            Code::NotAllowed,
            msg!(
                "The policy in {path} does not allow the window « {title} » ({program}).",
                "La politique de {path} n'autorise pas la fenêtre « {title} » ({program})."
            ),
            Remedy::ListAllowedWindows,
        ))
    }

    /// Every user must be able to read it.
    pub fn write(&self, allowed: &AdminPolicy) -> Result<()> {
        let failed = |error: std::io::Error| files::write_error(&self.0, &error);
        let missing = self.0.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        missing.map(fs::create_dir_all).transpose().map_err(failed)?;
        files::write(&self.0, toml::to_string(allowed).map_err(Error::internal)?.as_bytes())?;
        #[cfg(unix)]
        for (path, mode) in missing.map(|folder| (folder, 0o755)).into_iter().chain([(&*self.0, 0o644)]) {
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).map_err(failed)?;
        }
        Ok(())
    }
}
