//! `lea import`

use super::{open_vault, secret, show};
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt::{self, Passphrase};
use lea_core::text::one_line;
use lea_core::{Result, Task, msg};
use lea_store::{IfTaken, Vault};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(about = tr("Add a task from a file, sealed or plain", "Ajouter une tâche depuis un fichier, scellé ou non"))]
#[command(after_help = examples(tr(
    "lea import invoice.lea\nlea import invoice.toml --name invoice-2",
    "lea import facture.lea\nlea import facture.toml --name facture-2",
)))]
pub struct Import {
    #[arg(value_name = tr("FILE", "FICHIER"))]
    #[arg(help = tr("A file written by `lea export`", "Un fichier écrit par `lea export`"))]
    file: PathBuf,

    #[arg(long, value_name = tr("NAME", "NOM"), help = tr("Save it under this name", "L'enregistrer sous ce nom"))]
    name: Option<String>,

    #[arg(long, help = tr(
        "Replace a task of the same name, and erase its secrets",
        "Remplacer une tâche du même nom, et effacer ses secrets",
    ))]
    replace: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

impl Import {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let mut task = vault.read_task(&self.file, || self.passphrase.get(prompt::ask_hidden))?;
        task.name = self.name.unwrap_or(task.name);
        let if_taken = if self.replace { IfTaken::ReplaceWithoutSecrets } else { IfTaken::Refuse };
        let dropped = vault.add_task(&task, if_taken, lea_store::Cause::Imported)?;

        show::describe(&task, out);
        super::approve::remind(&task, &vault, out);
        out.say(&msg!(
            "\nImported. Read its steps before you run it.",
            "\nImportée. Lisez ses étapes avant de la lancer."
        ));
        out.answer(tell_of_secrets(&task, &dropped, &vault, out));
        Ok(())
    }
}

/// For a task that came from a file. Gives its summary, with the secrets that it erased and those that it will use.
pub fn tell_of_secrets(task: &Task, dropped: &[String], vault: &Vault, out: &Output) -> Value {
    secret::warn_dropped(task, dropped, out);
    let shared: Vec<&str> =
        secret::parameters(task).filter(|name| matches!(vault.secret(None, name), Ok(Some(_)))).collect();
    for name in shared.iter().copied().map(one_line) {
        out.warn(&msg!(
            "this task will type your shared secret « {name} » in its window.",
            "cette tâche tapera votre secret partagé « {name} » dans sa fenêtre."
        ));
    }
    let mut answer = show::summary(task);
    answer["erased_secrets"] = json!(dropped);
    answer["shared_secrets"] = json!(shared);
    answer
}
