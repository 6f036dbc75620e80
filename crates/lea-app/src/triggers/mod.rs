//! Work that starts by itself, as `docs/triggers.md` describes.

mod folder;
mod schedule;
mod server;
mod work;

pub use folder::{default_folder, try_again};
pub use lea_desktop::host::{set_autostart, starts_at_sign_in};
pub use schedule::next_time;
pub use server::{Server, ask_to_end, is_served, serve};

use crate::run::{self, RunOptions};
use lea_core::text::one_line;
use lea_core::{Advice, Code, Error, Message, Result, msg};
use lea_store::{Trigger, TriggerOptions, Vault, When, files};
use std::path::PathBuf;

/// What starts a trigger, as a person gives it.
pub enum Start {
    Folder(PathBuf),
    Schedule { cron: String, data: Option<PathBuf> },
}

/// Whatever can be refused is refused now, since nobody will be there when it starts.
pub fn add(vault: &Vault, task: &str, start: Start, options: TriggerOptions) -> Result<Trigger> {
    options.desk.as_deref().map(|name| crate::desks::find(vault, name)).transpose()?;
    let run = run_options(task, &options);
    let prepared = run::load_with_values(vault, &run)?;
    options
        .columns
        .iter()
        .try_for_each(|(name, _)| prepared.parameter(name).map(drop).ok_or_else(|| prepared.unknown(name)))?;
    let is_secret = |name: &&String| prepared.is_secret(name);
    if let Some(name) = options.values.iter().map(|(name, _)| name).find(is_secret).map(|name| one_line(name)) {
        return Err(refused(
            msg!(
                "« {name} » is a secret, which a trigger does not keep.",
                "« {name} » est un secret, qu'un déclencheur ne garde pas."
            ),
            lea_core::Remedy::StoreSecret,
        ));
    }
    let when = match start {
        Start::Folder(path) => When::Folder(folder::prepare(vault, &path)?),
        Start::Schedule { cron, data } => {
            schedule::check(&cron)?;
            if data.is_none() {
                prepared.check().and_then(|()| run::omitted::check(&run.values, &prepared))?;
            }
            let data = data
                .map(|path| std::path::absolute(&path).map_err(|error| files::write_error(&path, &error)))
                .transpose()?;
            When::Schedule { cron: cron.trim().to_owned(), data, done_until: lea_store::now() }
        }
    };
    vault.add_trigger(task, when.clone(), options, &in_words(&when))
}

pub fn find(vault: &Vault, number: u32) -> Result<Trigger> {
    vault.triggers()?.into_iter().find(|own| own.number == number).ok_or_else(|| {
        Error::bad_input(
            Code::UnknownTrigger,
            msg!("There is no trigger {number}.", "Il n'y a pas de déclencheur {number}."),
            msg!("The list of triggers gives their numbers.", "La liste des déclencheurs donne leurs numéros."),
        )
    })
}

pub fn in_words(when: &When) -> Message {
    match when {
        When::Folder(path) => {
            let path = files::shown(path);
            msg!("Each file dropped in {path}", "Chaque fichier déposé dans {path}")
        }
        When::Schedule { cron, data: None, .. } => schedule::in_words(cron),
        When::Schedule { cron, data: Some(path), .. } => {
            let (times, path) = (schedule::in_words(cron), files::shown(path));
            msg!("{times}, the new rows of {path}", "{times}, les nouvelles lignes de {path}")
        }
    }
}

fn run_options(task: &str, options: &TriggerOptions) -> RunOptions {
    RunOptions {
        task: task.to_owned(),
        values: options.values.clone(),
        windows: options.windows.clone(),
        ..RunOptions::default()
    }
}

fn refused(cause: Message, next: impl Into<Advice>) -> Error {
    Error::bad_input(Code::BadTrigger, cause, next)
}
