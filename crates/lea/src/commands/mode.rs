//! `lea mode`

use super::open_vault;
use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use chrono::{DateTime, Local, SecondsFormat};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lea_core::text::one_line;
use lea_core::{Message, Mode, Result, TrustRecord, msg};
use lea_desktop::host::shell_word;
use lea_learn::{AutonomyPolicy, concordance};
use serde_json::{Value, json};

/// Of each history, for people. `--json` gives all that is kept.
const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
#[command(about = tr(
    "Show how far a task is trusted, or choose its mode",
    "Voir la confiance accordée à une tâche, ou choisir son mode",
))]
#[command(after_help = examples(tr(
    "lea mode invoice\nlea mode invoice autopilot\nlea mode invoice shadow",
    "lea mode facture\nlea mode facture autopilot\nlea mode facture shadow",
)))]
pub struct TaskMode {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(hide_possible_values = true, ignore_case = true, value_parser = modes(), help = tr(
        "shadow only watches, assist offers each step, and autopilot, once earned, finishes what you begin",
        "shadow observe, assist propose chaque étape, et autopilot, une fois gagné, finit ce que vous commencez",
    ))]
    mode: Option<Mode>,
}

impl TaskMode {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let thresholds = &vault.settings().watch;
        if let Some(chosen) = self.mode {
            vault.change_trust(&self.name, |trust, mode| {
                AutonomyPolicy { trust, mode, thresholds, now: lea_store::now() }.choose(chosen)
            })?;
        }
        let ((task, mode), trust) = (vault.task(&self.name)?, vault.trust(&self.name)?);
        let concordance = concordance(&trust, thresholds);
        describe(&task.name, mode, &trust, concordance, out);
        out.answer(as_json(&task.name, mode, &trust, concordance));
        Ok(())
    }
}

fn modes() -> impl TypedValueParser<Value = Mode> {
    PossibleValuesParser::new(["shadow", "assist", "autopilot"])
        .try_map(|word| serde_json::from_value::<Mode>(word.to_lowercase().into()))
}

fn describe(name: &str, mode: Mode, trust: &TrustRecord, concordance: Option<f64>, out: &Output) {
    let (word, name, mode) = (shell_word(name), one_line(name), mode.in_words());
    out.say(&msg!("« {name} » is in {mode}.\n", "« {name} » est en mode {mode}.\n"));
    let figures = [
        ("Observations", Some(trust.observations.to_string())),
        ("Concordance", concordance.map(percent)),
        (tr("Confidence", "Confiance"), trust.confidences.last().map(|(_, last)| percent(*last))),
        (tr("Time by hand", "Durée à la main"), trust.seconds_by_hand.map(|seconds| format!("{seconds:.0} s"))),
    ];
    out.table(&figures.map(|(name, figure)| [name.to_owned(), figure.unwrap_or("-".into())]));
    let changes = trust.changes.iter().map(|change| (change.time, change.text.clone()));
    list(&msg!("Changes of mode:", "Changements de mode :"), changes.collect(), out);
    let corrections = trust.corrections.iter().map(|correction| {
        let (step, text) = (correction.step, &correction.text);
        (correction.time, msg!("Step {step}: {text}", "Étape {step} : {text}"))
    });
    list(&msg!("Corrections:", "Corrections :"), corrections.collect(), out);
    if trust.has_alert {
        out.say(&msg!(
            "\nAlert: it is corrected too often. Check the task, or teach it again.",
            "\nAlerte : elle est trop souvent corrigée. Vérifiez la tâche, ou montrez-la de nouveau."
        ));
    }
    if trust.is_proposed {
        out.say(&msg!(
            "\nLéa proposes Autopilot. Accept it with `lea mode {word} autopilot`.",
            "\nLéa propose le mode Autonome. Acceptez-le avec `lea mode {word} autopilot`."
        ));
    }
}

fn list(title: &Message, history: Vec<(i64, Message)>, out: &Output) {
    if !history.is_empty() {
        out.say(&msg!("\n{title}", "\n{title}"));
    }
    for (time, text) in &history[history.len().saturating_sub(MOST_LISTED)..] {
        out.print(&format!("{}  {}", local(*time).format("%Y-%m-%d %H:%M"), one_line(text.text(language()))));
    }
}

fn as_json(name: &str, mode: Mode, trust: &TrustRecord, concordance: Option<f64>) -> Value {
    let time = |time| local(time).to_rfc3339_opts(SecondsFormat::Secs, true);
    let corrections = trust.corrections.iter();
    let changes = trust.changes.iter();
    json!({
        "name": name,
        "mode": mode,
        "observations": trust.observations,
        "concordance": concordance,
        "confidence": trust.confidences.last().map(|(_, last)| last),
        "proposed": trust.is_proposed,
        "alert": trust.has_alert,
        "corrections": Value::from_iter(
            corrections.map(|own| json!({"time": time(own.time), "step": own.step, "text": own.text.to_string()}))
        ),
        "changes": Value::from_iter(
            changes.map(|own| json!({"time": time(own.time), "mode": own.mode, "text": own.text.to_string()}))
        ),
        "seconds_by_hand": trust.seconds_by_hand,
    })
}

/// Rounded down, so that it never reads as a threshold that it misses.
fn percent(share: f64) -> String {
    format!("{} %", (share * 100.0 + 1e-9).floor())
}

fn local(milliseconds: i64) -> DateTime<Local> {
    DateTime::from_timestamp_millis(milliseconds).unwrap_or_default().into()
}
