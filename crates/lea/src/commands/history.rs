//! `lea history` and `lea revert`

use super::{approve, open_vault, secret, show};
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use chrono::{DateTime, Local, SecondsFormat};
use lea_core::text::one_line;
use lea_core::{Result, msg};
use lea_store::{Cause, Version};
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(about = tr(
    "List a task's versions: who changed it, why and how",
    "Lister les versions d'une tâche : qui l'a modifiée, pourquoi et comment"
))]
#[command(after_help = examples(tr("lea history invoice", "lea history facture")))]
pub struct History {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,
}

#[derive(clap::Args)]
#[command(about = tr("Go back to an earlier version of a task", "Revenir à une version précédente d'une tâche"))]
#[command(after_help = examples(tr("lea revert invoice 2", "lea revert facture 2")))]
pub struct Revert {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,
    #[arg(value_name = "N", help = tr("Its number in `lea history`", "Son numéro dans `lea history`"))]
    number: u32,
}

impl History {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let (name, versions) = (vault.task(&self.name)?.0.name, vault.versions(&self.name)?);
        for version in &versions {
            let time = time_of(version).map(|time| time.format("%Y-%m-%d %H:%M  ").to_string()).unwrap_or_default();
            let (number, cause, author) =
                (version.number, version.cause.in_words(), one_line(version.author.as_deref().unwrap_or_default()));
            out.say(&msg!("{number:2}. {time}{cause}  {author}", "{number:2}. {time}{cause}  {author}"));
            version.changes.iter().for_each(|change| out.say(&msg!("      {change}", "      {change}")));
        }
        out.answer(json!({"name": name, "versions": Value::from_iter(versions.iter().map(as_json))}));
        Ok(())
    }
}

impl Revert {
    pub fn execute(self, out: &Output) -> Result<()> {
        let (vault, number) = (open_vault()?, self.number);
        let dropped = vault.revert_task(&self.name, number)?;
        let ((task, _), latest) = (vault.task(&self.name)?, vault.last_version(&self.name)?.number);
        show::describe(&task, out);
        approve::remind(&task, &vault, out);
        secret::warn_dropped(&task, &dropped, out);
        out.say(&msg!(
            "\nIt is as in version {number}, and this is version {latest}.",
            "\nElle est comme à la version {number}, et ceci est la version {latest}."
        ));
        let mut answer = show::summary(&task);
        (answer["reverted_to"], answer["latest_version"]) = (number.into(), latest.into());
        out.answer(answer);
        Ok(())
    }
}

fn time_of(version: &Version) -> Option<DateTime<Local>> {
    DateTime::from_timestamp_millis(version.time?).map(Into::into)
}

fn as_json(version: &Version) -> Value {
    json!({
    "version": version.number,
    "time": time_of(version).map(|time| time.to_rfc3339_opts(SecondsFormat::Millis, true)),
    "author": version.author,
    "cause": if let Cause::Reverted(_) = version.cause { json!("reverted") } else { json!(version.cause) },
    "changes": Value::from_iter(version.changes.iter().map(ToString::to_string)),
    })
}
