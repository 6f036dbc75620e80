//! `lea runs`

use super::open_vault;
use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use chrono::{DateTime, Local, SecondsFormat};
use lea_core::text::one_line;
use lea_core::{Result, msg};
use lea_store::{RunStatus, StoredRun};
use serde_json::{Value, json};

const MOST_LISTED: usize = 200;

#[derive(clap::Args)]
#[command(about = tr(
    "List the latest runs, and why any stopped",
    "Lister les dernières exécutions, et la raison des arrêts",
))]
#[command(after_help = examples(tr("lea runs\nlea runs invoice --json", "lea runs\nlea runs facture --json")))]
pub struct Runs {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("Only this task's runs", "Seulement celles de cette tâche"))]
    name: Option<String>,
}

impl Runs {
    pub fn execute(self, out: &Output) -> Result<()> {
        let runs = open_vault()?.runs(self.name.as_deref())?;
        let older = runs.len().saturating_sub(MOST_LISTED);
        if older > 0 {
            out.say(&msg!(
                "Older runs, which --json lists too: {older}.",
                "Exécutions plus anciennes, que --json liste aussi : {older}."
            ));
        }
        out.table(&runs[older..].iter().map(row).collect::<Vec<_>>());
        if runs.is_empty() {
            out.say(&msg!("No runs yet.", "Aucune exécution."));
        }
        out.answer(json!({"runs": runs.iter().map(as_json).collect::<Vec<_>>()}));
        Ok(())
    }
}

fn started(run: &StoredRun) -> DateTime<Local> {
    DateTime::from_timestamp(run.record.started, 0).unwrap_or_default().into()
}

fn row(run: &StoredRun) -> [String; 5] {
    let status = match run.record.status {
        RunStatus::Done => msg!("done", "terminée"),
        RunStatus::Stopped => msg!("stopped", "arrêtée"),
        RunStatus::Interrupted => msg!("interrupted", "interrompue"),
        RunStatus::Failed => msg!("failed", "en échec"),
    };
    let outcome = match run.record.stop.as_ref().map(|stop| (stop.step, &stop.cause)) {
        Some((step, cause)) => msg!("{status} at step {step}: {cause}", "{status} à l'étape {step} : {cause}"),
        None => status,
    };
    [
        run.number.to_string(),
        started(run).format("%Y-%m-%d %H:%M").to_string(),
        one_line(&run.task),
        run.record.marks.iter().map(|mark| mark.sign()).collect(),
        one_line(outcome.text(language())),
    ]
}

fn as_json(run: &StoredRun) -> Value {
    let stop = run.record.stop.as_ref();
    json!({
        "run": run.number,
        "task": run.task,
        "started": started(run).to_rfc3339_opts(SecondsFormat::Secs, true),
        "status": run.record.status,
        "marks": run.record.marks,
        "stop": stop.map(|stop| json!({"step": stop.step, "code": stop.code, "cause": stop.cause.to_string()})),
        "ms": run.record.milliseconds,
        "batch": run.record.row.as_ref().map(|row| &row.batch),
        "line": run.record.row.as_ref().map(|row| row.line),
        "pictures": run.pictures,
    })
}
