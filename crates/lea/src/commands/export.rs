//! `lea export`

use super::log_or_warn;
use super::open_vault;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt::{self, Passphrase};
use lea_app::transfer;
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, Result, msg};
use lea_store::files;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(about = tr(
    "Write a task to a file, sealed with a passphrase",
    "Écrire une tâche dans un fichier, scellé par une phrase secrète",
))]
#[command(after_help = examples(tr(
    "lea export invoice\nlea export invoice invoice.toml --plain",
    "lea export facture\nlea export facture facture.toml --plain",
)))]
pub struct Export {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(value_name = tr("FILE", "FICHIER"))]
    #[arg(help = tr("By default NAME.lea, or NAME.toml with --plain", "Par défaut NOM.lea, ou NOM.toml avec --plain"))]
    file: Option<PathBuf>,

    #[arg(long, conflicts_with = "passphrase_file")]
    #[arg(help = tr("Write TOML that anyone can read", "Écrire du TOML lisible par tous"))]
    plain: bool,

    #[arg(long, help = tr("Overwrite the file if it exists", "Écraser le fichier s'il existe"))]
    replace: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

impl Export {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let (task, _) = vault.task(&self.name)?;
        let file = self.file.unwrap_or_else(|| transfer::file_name(&task, !self.plain).into());
        let shown = files::shown(&file);
        check_free(&file, self.replace)?;
        let passphrase = (!self.plain).then(|| self.passphrase.get(prompt::ask_new)).transpose()?;
        files::write(&file, &transfer::export(&task, passphrase.as_deref())?)?;
        let text = msg!("The task was exported to {shown}.", "La tâche a été exportée dans {shown}.");
        log_or_warn(&vault, &Entry::new(Event::Task, text).about(&task.name), out);
        if self.plain {
            out.warn(&msg!(
                "this file is not encrypted. It reveals the taught values, window titles, and the text and small \
                 pictures around each control.",
                "ce fichier n'est pas chiffré. Il révèle les valeurs apprises, les titres des fenêtres, le texte et \
                 de petites images autour de chaque contrôle."
            ));
        }
        out.note(&msg!("Wrote {shown}. It holds no secret.", "{shown} est écrit. Il ne contient aucun secret."));
        out.answer(json!({"name": task.name, "file": file.to_string_lossy(), "sealed": !self.plain}));
        Ok(())
    }
}

/// An empty file, as `mktemp` leaves, holds nothing to lose.
pub fn check_free(file: &Path, may_replace: bool) -> Result<()> {
    if may_replace || !file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(());
    }
    let shown = files::shown(file);
    Err(Error::bad_input(
        Code::FileExists,
        msg!("{shown} already exists.", "{shown} existe déjà."),
        msg!("Name another file, or add `--replace`.", "Nommez un autre fichier, ou ajoutez `--replace`."),
    ))
}
