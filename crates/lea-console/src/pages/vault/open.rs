//! A task or a backup that was sent, before it is brought in.

use crate::state::locked;
use crate::view::{Page, Section, parts};
use crate::web::{Reply, Request};
use axum::body::Bytes;
use lea_app::triggers;
use lea_core::{Code, Error, Message, ParameterKind, Result, msg};
use lea_store::{Cause, IfTaken, files};
use maud::html;
use std::path::Path;

pub fn show(r: &Request) -> Result<Page> {
    let (bytes, is_task) = (sent(r)?, r.query("for") == "task");
    let title = if is_task {
        r.t("Import a task", "Importer une tâche")
    } else {
        r.t("Restore a backup", "Restaurer une sauvegarde")
    };
    let (label, hint) = match is_task {
        true => (
            r.t("Replace a task of the same name", "Remplacer une tâche du même nom"),
            r.t(
                "Its stored secrets are erased. Its history is kept.",
                "Ses secrets enregistrés sont effacés. Son historique est gardé.",
            ),
        ),
        false => (
            r.t("Put aside what is here", "Mettre de côté ce qui est ici"),
            r.t(
                "Today's tasks and secrets are moved to a folder, and the backup takes their place.",
                "Les tâches et les secrets actuels sont déplacés dans un dossier, et la sauvegarde prend leur place.",
            ),
        ),
    };
    let body = html! {
        (parts::heading(Some((r.link("/vault", &[]), r.t("Choose another file", "Choisir un autre fichier"))), title, r.query("file"), html! {}))
        form.card.padded.narrow method="post" action=(r.here(&[])) {
            @if !is_task || lea_store::is_sealed_task(&bytes) {
                label.field { span { (r.t("Its passphrase", "Sa phrase secrète")) } input #passphrase type="password" name="passphrase" required autocomplete="off"; }
            }
            @if is_task { (parts::text_field(r, "name", r.t("Name of the task", "Nom de la tâche"), "", r.t("The one that it has", "Celui qu'elle porte"))) }
            (parts::tick("replace", r.filled("replace").is_some(), label, hint))
            div { button.primary #open { (title) } }
        }
    };
    Ok(Page::new(Section::Vault, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let bring_in = if r.query("for") == "task" { import } else { restore };
    bring_in(r, Path::new(r.query("file")), &sent(r)?).inspect(|_| *locked(&r.state.upload) = None)
}

fn sent(r: &Request) -> Result<Bytes> {
    locked(&r.state.upload)
        .clone()
        .filter(|(name, _)| name == r.query("file"))
        .map(|(_, bytes)| bytes)
        .ok_or_else(Request::not_found)
}

fn import(r: &Request, file: &Path, bytes: &[u8]) -> Result<Reply> {
    let vault = r.vault()?;
    let mut task = vault.task_in(file, bytes.to_vec(), || Ok(r.field("passphrase").to_owned()))?;
    task.name = r.filled("name").unwrap_or(task.name);
    vault.add_task(
        &task,
        if r.filled("replace").is_some() { IfTaken::ReplaceWithoutSecrets } else { IfTaken::Refuse },
        Cause::Imported,
    )?;
    let secrets = task.parameters.iter().filter(|own| own.kind == ParameterKind::Secret).map(|own| &own.name);
    let shared = secrets.filter(|name| matches!(vault.secret(None, name), Ok(Some(_))));
    let warnings = shared.map(|name| {
        msg!("It will type your shared secret « {name} ».", "Elle tapera votre secret partagé « {name} ».")
    });
    let notice = msg!("Imported. Read its steps before you run it.", "Importée. Lisez ses étapes avant de la lancer.");
    r.done(
        r.link("/task", &[("task", &task.name)]),
        Message::join(&[notice].into_iter().chain(warnings).collect::<Vec<_>>(), " "),
    )
}

fn restore(r: &Request, file: &Path, bytes: &[u8]) -> Result<Reply> {
    let state = &r.state;
    // They would go on writing to the vault that is put aside.
    if state.jobs.is_busy() || state.watcher.current(state).phase.is_on() || triggers::is_served(&state.home) {
        let cause = msg!(
            "Léa is at work, watching, or running the triggers.",
            "Léa travaille, observe, ou fait tourner les déclencheurs."
        );
        return Err(Error::bad_input(Code::Busy, cause, msg!("Stop her first.", "Arrêtez-la d'abord.")));
    }
    let passphrase = || Ok(r.field("passphrase").to_owned());
    let (_, aside) = lea_store::restore(&state.home, (file, bytes), r.filled("replace").is_some(), passphrase)?;
    *locked(&state.draft) = None;
    let aside = aside
        .as_deref()
        .map(files::shown)
        .map(|folder| msg!("What was here before is in {folder}.", "Ce qui était ici auparavant est dans {folder}."));
    r.done(
        r.link("/", &[]),
        msg!("The backup is restored.", "La sauvegarde est restaurée.").then(&aside.unwrap_or_default()),
    )
}
