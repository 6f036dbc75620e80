//! `lea backup` and `lea restore`

use super::export::check_free;
use super::open_vault;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt::{self, Passphrase};
use lea_core::{Result, msg};
use lea_store::files;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(about = tr(
    "Write everything, secrets and audit log included, to one file sealed with a passphrase",
    "Tout écrire, secrets et journal d'audit compris, dans un fichier scellé par une phrase secrète",
))]
#[command(after_help = examples(tr("lea backup lea.backup", "lea backup lea.sauvegarde")))]
pub struct Backup {
    #[arg(value_name = tr("FILE", "FICHIER"), help = tr("The file to write", "Le fichier à écrire"))]
    file: PathBuf,

    #[arg(long, help = tr("Overwrite the file if it exists", "Écraser le fichier s'il existe"))]
    replace: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

#[derive(clap::Args)]
#[command(about = tr("Bring a backup into this profile", "Restaurer une sauvegarde dans ce profil"))]
#[command(after_help = examples(tr("lea restore lea.backup", "lea restore lea.sauvegarde")))]
pub struct Restore {
    #[arg(value_name = tr("FILE", "FICHIER"), help = tr("A file written by `lea backup`", "Un fichier écrit par `lea backup`"))]
    file: PathBuf,

    #[arg(long, help = tr("Put the present tasks and secrets aside", "Mettre de côté les tâches et les secrets actuels"))]
    replace: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

impl Backup {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        check_free(&self.file, self.replace)?;
        files::write(&self.file, &vault.backup(&self.passphrase.get(prompt::ask_new)?)?)?;
        let (file, tasks) = (files::shown(&self.file), vault.tasks()?.len());
        out.say(&msg!(
            "Wrote {file}; tasks: {tasks}. It holds your secrets, and only its passphrase opens it.",
            "{file} est écrit ; tâches : {tasks}. Il contient vos secrets, et seule sa phrase secrète l'ouvre."
        ));
        out.answer(json!({"file": self.file.to_string_lossy(), "tasks": tasks}));
        Ok(())
    }
}

impl Restore {
    pub fn execute(self, out: &Output) -> Result<()> {
        let bytes = files::read(&self.file, lea_store::MAX_BACKUP_BYTES)?;
        let (vault, aside) = lea_store::restore(&lea_store::home()?, (&self.file, &bytes), self.replace, || {
            self.passphrase.get(prompt::ask_hidden)
        })?;
        let tasks = vault.tasks()?.len();
        out.say(&msg!("Restored; tasks: {tasks}.", "Restauration faite ; tâches : {tasks}."));
        if let Some(folder) = aside.as_deref().map(files::shown) {
            out.say(&msg!("What was here before is in {folder}.", "Ce qui était ici auparavant est dans {folder}."));
        }
        out.answer(json!({"tasks": tasks, "replaced": aside.as_deref().map(|folder| folder.to_string_lossy())}));
        Ok(())
    }
}
