//! `lea log show`, `verify`, `export` and `picture`.

mod filter;

use super::export::check_free;
use super::log_or_warn;
use super::{open_vault, picture};
use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use chrono::{DateTime, Local, SecondsFormat};
use filter::Filter;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, msg};
use lea_store::{Logged, Vault, files};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(about = tr("Read, check or export the audit log", "Lire, vérifier ou exporter le journal d'audit"))]
#[command(after_help = examples("lea log show --since 2h\nlea log verify\nlea log export log.jsonl"))]
pub struct Log {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr("List what Léa did, oldest first", "Lister ce que Léa a fait, du plus ancien au plus récent"))]
    #[command(after_help = examples(tr("lea log show --task invoice --since 2026-03-01", "lea log show --task facture --since 01/03/2026")))]
    Show {
        #[command(flatten)]
        filter: Filter,

        #[arg(long, value_name = "N", help = tr("Only the last N", "Seulement les N dernières"))]
        last: Option<usize>,
    },

    #[command(about = tr("Check that no entry was changed, removed or moved", "Vérifier qu'aucune entrée n'a été modifiée, retirée ou déplacée"))]
    #[command(after_help = examples("lea log verify"))]
    Verify,

    #[command(about = tr("Write the entries as JSON Lines, unencrypted", "Écrire les entrées en JSON Lines, sans chiffrement"))]
    #[command(after_help = examples("lea log export log.jsonl\nlea log export --since 7d"))]
    Export {
        #[arg(value_name = tr("FILE", "FICHIER"), help = tr("By default, standard output", "Par défaut, la sortie standard"))]
        file: Option<PathBuf>,

        #[command(flatten)]
        filter: Filter,

        #[arg(long, help = tr("Overwrite the file if it exists", "Écraser le fichier s'il existe"))]
        replace: bool,
    },

    #[command(about = tr("Write out an entry's picture", "Écrire dans un fichier l'image d'une entrée"))]
    #[command(after_help = examples("lea log picture 42 dialog.png"))]
    Picture {
        #[arg(value_name = "N", help = tr("Its number in `lea log show`", "Son numéro dans `lea log show`"))]
        entry: i64,

        #[arg(value_name = "OUT.png", help = tr("The file to write", "Le fichier à écrire"))]
        file: PathBuf,
    },
}

impl Log {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        let vault = open_vault()?;
        match self.action {
            Action::Show { filter, last } => show(&vault, &filter, last, out),
            Action::Verify => return verify(&vault, out),
            Action::Export { file, filter, replace } => export(&vault, file, &filter, replace, out),
            Action::Picture { entry, file } => write_picture(&vault, entry, file, out),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// The `last` ones that are wanted, or all, oldest first.
fn wanted(vault: &Vault, filter: &Filter, last: Option<usize>, out: &Output) -> Result<Vec<Logged>> {
    let mut entries = Vec::new();
    let damaged = vault.search_log(&filter.compile()?, |logged| {
        entries.push(logged);
        last.is_none_or(|last| entries.len() < last)
    })?;
    entries.truncate(last.unwrap_or(usize::MAX));
    entries.reverse();
    if damaged > 0 {
        out.warn(&msg!(
            "entries that do not open: {damaged}. See `lea log verify`.",
            "entrées illisibles : {damaged}. Voyez `lea log verify`."
        ));
    }
    Ok(entries)
}

fn show(vault: &Vault, filter: &Filter, last: Option<usize>, out: &Output) -> Result<()> {
    let entries = wanted(vault, filter, last, out)?;
    if out.is_json() {
        out.answer(json!({"entries": entries.iter().map(as_json).collect::<Vec<_>>()}));
    } else if entries.is_empty() {
        out.say(&msg!("No entries.", "Aucune entrée."));
    } else {
        out.table(&entries.iter().map(row).collect::<Vec<_>>());
    }
    Ok(())
}

fn export(vault: &Vault, file: Option<PathBuf>, filter: &Filter, may_replace: bool, out: &Output) -> Result<()> {
    let Some(file) = file else {
        wanted(vault, filter, None, out)?.iter().for_each(|logged| out.write_json(&as_json(logged)));
        return Ok(());
    };
    check_free(&file, may_replace)?;
    let lines: Vec<String> =
        wanted(vault, filter, None, out)?.iter().map(|logged| format!("{}\n", as_json(logged))).collect();
    files::write(&file, lines.concat().as_bytes())?;
    let (shown, count) = (files::shown(&file), lines.len());
    log_or_warn(
        vault,
        &Entry::new(Event::Vault, msg!("The log was exported to {shown}.", "Le journal a été exporté dans {shown}.")),
        out,
    );
    out.say(&msg!(
        "Wrote {shown}; entries: {count}. It is not encrypted, and holds what Léa typed.",
        "{shown} est écrit ; entrées : {count}. Il n'est pas chiffré, et contient ce que Léa a tapé."
    ));
    out.answer(json!({"file": file.to_string_lossy(), "entries": count}));
    Ok(())
}

fn verify(vault: &Vault, out: &Output) -> Result<ExitCode> {
    let verdict = vault.verify_log()?;
    let mut answer = json!(verdict);
    answer["ok"] = verdict.fault.is_none().into();
    if let Some(fault) = verdict.fault {
        return Ok(out.fail(&fault.as_error(), answer));
    }
    let (count, expired, seal) = (verdict.entries, verdict.expired, &verdict.seal);
    out.say(&msg!(
        "The log is intact. Entries: {count}; expired: {expired}.",
        "Le journal est intact. Entrées : {count} ; expirées : {expired}."
    ));
    if count > 0 {
        out.say(&msg!("Seal of the last one: {seal}", "Sceau de la dernière : {seal}"));
    }
    out.answer(answer);
    Ok(ExitCode::SUCCESS)
}

fn write_picture(vault: &Vault, entry: i64, file: PathBuf, out: &Output) -> Result<()> {
    picture::check_file_name(&file, "png")?;
    let png = vault.logged_picture(entry)?.ok_or_else(|| {
        Error::bad_input(
            Code::NoPicture,
            msg!("Entry {entry} has no picture.", "L'entrée {entry} n'a pas d'image."),
            msg!("`lea log show` marks those that have one.", "`lea log show` signale celles qui en ont une."),
        )
    })?;
    files::write(&file, &png)?;
    let shown = files::shown(&file);
    out.say(&msg!("Wrote {shown}. It is not encrypted.", "{shown} est écrit. Il n'est pas chiffré."));
    out.answer(json!({"entry": entry, "file": file.to_string_lossy()}));
    Ok(())
}

fn time_of(logged: &Logged) -> DateTime<Local> {
    DateTime::from_timestamp_millis(logged.time).unwrap_or_default().into()
}

fn row(logged: &Logged) -> [String; 5] {
    let Entry { event, text, task, step, .. } = &logged.entry;
    let picture = if logged.has_picture { tr(" [picture]", " [image]") } else { "" };
    [
        logged.number.to_string(),
        time_of(logged).format("%Y-%m-%d %H:%M:%S").to_string(),
        json!(event).as_str().unwrap_or_default().to_owned(),
        one_line(task.as_deref().unwrap_or_default())
            + step.map(|step| format!(" #{step}")).unwrap_or_default().as_str(),
        one_line(text.text(language())) + picture,
    ]
}

fn as_json(logged: &Logged) -> Value {
    let Entry { event, text, task, step, window, code, dialog, run } = &logged.entry;
    json!({
        "entry": logged.number,
        "time": time_of(logged).to_rfc3339_opts(SecondsFormat::Millis, true),
        "user": logged.user,
        "event": event,
        "task": task,
        "step": step,
    "run": run,
        "text": text.to_string(),
        "window": window,
        "code": code,
        "dialog": dialog,
        "picture": logged.has_picture,
    })
}
