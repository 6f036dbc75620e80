//! `lea compile`

use super::{approve, import, open_vault, record, show};
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt::{self, Passphrase};
use lea_core::{Result, Task};
use lea_store::IfTaken;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(about = tr("Make a task from a kept demonstration", "Faire une tâche d'une démonstration gardée"))]
#[command(after_help = examples(tr(
    "lea compile invoice.learec --name invoice\nlea compile invoice.learec --name invoice --replace",
    "lea compile facture.learec --name facture\nlea compile facture.learec --name facture --replace",
)))]
pub struct Compile {
    #[arg(value_name = tr("FILE", "FICHIER"))]
    #[arg(help = tr("A file written by `lea record --keep`", "Un fichier écrit par `lea record --keep`"))]
    file: PathBuf,

    #[arg(long, value_name = tr("NAME", "NOM"), help = tr("A name for the task", "Un nom pour la tâche"))]
    name: String,

    #[arg(long, help = tr(
        "Replace a task of the same name, and erase its secrets",
        "Remplacer une tâche du même nom, et effacer ses secrets",
    ))]
    replace: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

impl Compile {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        if self.replace { Task::check_name(&self.name) } else { vault.check_free(&self.name) }?;
        let compiled =
            lea_app::record::compile_file(&self.file, &self.name, || self.passphrase.get(prompt::ask_hidden))?;
        // The file may come from anyone, as an imported task may.
        let if_taken = if self.replace { IfTaken::ReplaceWithoutSecrets } else { IfTaken::Refuse };
        let (task, warnings) = (compiled.task, compiled.warnings);
        let erased = vault.add_task(&task, if_taken, lea_store::Cause::Taught)?;

        show::describe(&task, out);
        approve::remind(&task, &vault, out);
        warnings.iter().for_each(|warning| out.warn(warning));
        let mut answer = import::tell_of_secrets(&task, &erased, &vault, out);
        record::say_what_is_next(&task, &vault, out);
        answer["status"] = "saved".into();
        answer["warnings"] = warnings.iter().map(ToString::to_string).collect();
        out.answer(answer);
        Ok(())
    }
}
