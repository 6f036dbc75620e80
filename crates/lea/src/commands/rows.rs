//! `lea rows`

use super::open_vault;
use crate::advice::rows_command;
use crate::cli::examples;
use crate::events::rows::{print_row, row_as_json, tally_as_json};
use crate::locale::{language, tr};
use crate::output::Output;
use chrono::{DateTime, Local, SecondsFormat};
use lea_app::rows::{Tally, check_results_file, write_journal};
use lea_core::text::{fold, one_line};
use lea_core::{Code, Error, Resolution, Result, Row, RowStatus, msg};
use lea_store::{Batch, Vault, files};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(about = tr(
    "See which rows of a file went in, and settle the uncertain ones",
    "Voir quelles lignes d'un fichier sont saisies, et trancher les incertaines",
))]
#[command(after_help = examples(tr(
    "lea rows\nlea rows invoice\nlea rows invoice --done 12 --redo 40,41\nlea rows invoice --batch march.xlsx --out results.xlsx",
    "lea rows\nlea rows facture\nlea rows facture --done 12 --redo 40,41\nlea rows facture --batch mars.xlsx --out bilan.xlsx",
)))]
pub struct Rows {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task; without it, list the batches", "La tâche ; sans elle, lister les lots"))]
    name: Option<String>,

    #[arg(long, requires = "name", value_name = tr("NAME", "NOM"), help = tr(
        "This batch, which is named after its file, instead of the latest",
        "Ce lot, qui porte le nom de son fichier, au lieu du dernier",
    ))]
    batch: Option<String>,

    #[arg(long, requires = "name", help = tr("Also list the rows that are done", "Lister aussi les lignes saisies"))]
    all: bool,

    #[arg(long, requires = "name", value_delimiter = ',', value_name = tr("LINE", "LIGNE"))]
    #[arg(help = tr("These rows are in the application", "Ces lignes sont dans l'application"))]
    done: Vec<u64>,

    #[arg(long, requires = "name", value_delimiter = ',', value_name = tr("LINE", "LIGNE"))]
    #[arg(help = tr("These are not: the next run enters them", "Celles-ci n'y sont pas : la prochaine exécution les saisit"))]
    redo: Vec<u64>,

    #[arg(long, requires = "name", value_delimiter = ',', value_name = tr("LINE", "LIGNE"))]
    #[arg(help = tr("These must not be entered", "Celles-ci ne doivent pas être saisies"))]
    drop: Vec<u64>,

    #[arg(long, requires = "name", value_name = tr("FILE", "FICHIER"))]
    #[arg(help = tr("Write the rows to this .xlsx, .csv or .jsonl file", "Écrire les lignes dans ce fichier .xlsx, .csv ou .jsonl"))]
    out: Option<PathBuf>,

    #[arg(long, requires = "name", conflicts_with_all = ["done", "redo", "drop", "out"], help = tr(
        "Erase the batch's journal; its file would then be entered again",
        "Effacer le suivi du lot ; son fichier serait alors ressaisi",
    ))]
    forget: bool,
}

impl Rows {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let batches = vault.batches(self.name.as_deref())?;
        if self.name.is_none() || (batches.is_empty() && self.batch.is_none() && !self.changes() && self.out.is_none())
        {
            return list_batches(&batches, &vault, out);
        }
        let batch = self.choose(&batches)?;
        self.out.iter().try_for_each(|path| check_results_file(path, None))?;
        if self.forget {
            vault.forget_batch(batch, &vault.lock_batch(&batch.task, &batch.name)?)?;
            let name = one_line(&batch.name);
            out.say(&msg!("Léa has forgotten the rows of « {name} ».", "Léa a oublié les lignes de « {name} »."));
            out.answer(json!({"name": batch.task, "forgotten": batch.name}));
            return Ok(());
        } else if self.changes() {
            let words =
                [(&self.done, Resolution::Done), (&self.redo, Resolution::Redo), (&self.drop, Resolution::Drop)];
            let resolutions: Vec<_> =
                words.iter().flat_map(|(lines, word)| lines.iter().map(|line| (*line, *word))).collect();
            vault.settle_rows(batch, &resolutions)?;
        }
        let mut answer = self.list_rows(batch, &vault, out)?;
        if let Some(path) = &self.out {
            write_journal(path, &vault, batch)?;
            answer["out"] = path.to_string_lossy().into();
            let path = files::shown(path);
            out.say(&msg!("The rows are in {path}, unencrypted.", "Les lignes sont dans {path}, non chiffrées."));
        }
        out.answer(answer);
        Ok(())
    }

    fn changes(&self) -> bool {
        self.forget || [&self.done, &self.redo, &self.drop].iter().any(|lines| !lines.is_empty())
    }

    /// Line 12 of the wrong file must not be settled, so a change among several batches has to name one.
    fn choose<'b>(&self, batches: &'b [Batch]) -> Result<&'b Batch> {
        let is_named = |batch: &&Batch, name: &str| {
            let file = std::path::Path::new(name).file_name().unwrap_or_default().to_string_lossy();
            [name, &file].iter().any(|name| fold(name) == fold(&batch.name))
        };
        let chosen = match &self.batch {
            Some(name) => batches.iter().find(|batch| is_named(batch, name)),
            None => batches.first().filter(|_| batches.len() == 1 || !self.changes()),
        };
        chosen.ok_or_else(|| {
            let names = one_line(
                &batches.iter().take(20).map(|batch| format!("« {} »", batch.name)).collect::<Vec<_>>().join(", "),
            );
            let cause = match self.batch.as_deref().map(one_line) {
                Some(name) => msg!("This task has no batch « {name} ».", "Cette tâche n'a pas de lot « {name} »."),
                None if batches.is_empty() => msg!("This task has no batch.", "Cette tâche n'a pas de lot."),
                None => msg!("This task has several batches.", "Cette tâche a plusieurs lots."),
            };
            Error::bad_input(
                Code::UnknownBatch,
                cause,
                match batches.is_empty() {
                    true => msg!("`lea run NAME --data FILE` starts one.", "`lea run NOM --data FICHIER` en lance un."),
                    false => msg!("Name one with --batch: {names}.", "Nommez-en un avec --batch : {names}."),
                },
            )
        })
    }

    fn list_rows(&self, batch: &Batch, vault: &Vault, out: &Output) -> Result<Value> {
        let mut rows = Vec::new();
        let tally = count(batch, vault, |row| {
            rows.extend((self.all || out.is_json() || row.status != RowStatus::Done).then_some(row))
        })?;
        rows.sort_by_key(|row| row.line);
        let (task, name, all) = (one_line(&batch.task), one_line(&batch.name), tally.in_words());
        out.say(&msg!("« {task} », batch « {name} »: {all}.", "« {task} », lot « {name} » : {all}."));
        rows.iter().for_each(|row| print_row(row, out));
        if let Some(line) = rows
            .iter()
            .filter(|row| !row.is_due() && matches!(row.status, RowStatus::Uncertain | RowStatus::Refused))
            .find_map(|row| row.line)
        {
            let command = rows_command(&batch.task, &batch.name);
            out.say(&msg!(
                "\nLook for each in the application. If it is there: {command} --done {line}\nIf it is not, --redo lets the next run enter it, and --drop leaves it out.",
                "\nCherchez chacune dans l'application. Si elle y est : {command} --done {line}\nSinon, --redo la fait saisir à la prochaine exécution, et --drop l'écarte."
            ));
        }
        let mut answer = as_json(batch, &tally);
        answer["rows"] = rows.iter().map(row_as_json).collect();
        Ok(answer)
    }
}

fn list_batches(batches: &[Batch], vault: &Vault, out: &Output) -> Result<()> {
    let tallies = batches.iter().map(|batch| count(batch, vault, drop)).collect::<Result<Vec<_>>>()?;
    let line = |(batch, tally): (&Batch, &Tally)| {
        let when = updated(batch).format("%Y-%m-%d %H:%M").to_string();
        [when, one_line(&batch.task), one_line(&batch.name), tally.in_words().text(language()).to_owned()]
    };
    out.table(&batches.iter().zip(&tallies).map(line).collect::<Vec<_>>());
    if batches.is_empty() {
        out.say(&msg!(
            "No batch yet. `lea run NAME --data FILE` starts one.",
            "Aucun lot. `lea run NOM --data FICHIER` en lance un."
        ));
    }
    out.answer(json!({"batches": batches.iter().zip(&tallies).map(|(batch, tally)| as_json(batch, tally)).collect::<Vec<_>>()}));
    Ok(())
}

/// The tally is of the rows that the file still has. `visit` gets the others too.
fn count(batch: &Batch, vault: &Vault, mut visit: impl FnMut(Row)) -> Result<Tally> {
    let mut tally = Tally::default();
    vault.batch_rows(batch, |row| {
        tally.add(row.status, row.line.is_some().into());
        visit(row);
        Ok(())
    })?;
    Ok(tally.completed(&Tally::default(), batch.total))
}

fn updated(batch: &Batch) -> DateTime<Local> {
    DateTime::from_timestamp_millis(batch.updated).unwrap_or_default().into()
}

fn as_json(batch: &Batch, tally: &Tally) -> Value {
    let updated = updated(batch).to_rfc3339_opts(SecondsFormat::Secs, true);
    json!({"name": batch.task, "batch": batch.name, "file": batch.file, "updated": updated, "counts": tally_as_json(tally)})
}
