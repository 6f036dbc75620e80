//! `lea repair`

use super::desk::InDesk;
use super::open_vault;
use super::run::report;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt;
use lea_app::App;
use lea_app::repair::{self, Offer, RepairOptions, Repaired, Stopped, Way};
use lea_app::run::RunOptions;
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use serde_json::{Value, json};
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

#[derive(clap::Args)]
#[command(about = tr(
    "Mend a task where its last run stopped, and go on with that record",
    "Réparer une tâche là où elle s'est arrêtée, et reprendre la même fiche"
))]
#[command(after_help = examples(tr(
    "lea repair invoice\nlea repair invoice --by-hand",
    "lea repair facture\nlea repair facture --by-hand"
)))]
pub struct Repair {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,
    #[command(flatten)]
    way: Ways,
    #[arg(long, short, value_name = tr("TITLE", "TITRE"), help = tr(
        "The window that the run was given",
        "La fenêtre donnée à l'exécution"
    ))]
    window: Vec<String>,
    #[command(flatten)]
    place: InDesk,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Ways {
    #[arg(long, help = tr("You will click the right control", "Vous cliquerez sur le bon contrôle"))]
    show: bool,
    #[arg(long, help = tr(
        "You will do the missing steps, while Léa watches",
        "Vous ferez les étapes manquantes, pendant que Léa regarde"
    ))]
    by_hand: bool,
    #[arg(long, help = tr("The step did its work: learn how to tell", "L'étape a bien eu lieu : apprendre à le reconnaître"))]
    worked: bool,
    #[arg(long, help = tr(
        "Leave the step out whenever its control is missing",
        "Passer l'étape chaque fois que son contrôle manque"
    ))]
    optional: bool,
}

impl Repair {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        let (vault, printer) =
            (&open_vault()?, Printer::new(out).in_desk(self.place.desk).attended_by(prompt::attendance()));
        let (stopped, Ways { show, by_hand, worked, optional }) = (Stopped::of(vault, &self.name)?, self.way);
        let given = Way::ALL.into_iter().zip([show, by_hand, worked, optional]).find(|(_, is_given)| *is_given);
        let way = given.map_or_else(|| ask(&stopped), |(way, _)| Ok(way))?;
        let run = RunOptions { task: self.name, windows: self.window, ..RunOptions::default() };
        let mut repaired = mend(printer.app(vault), &run, &stopped, way)?;
        while let Some(further) = if_asked(printer.app(vault), &run)? {
            repaired = Repaired {
                changes: [repaired.changes, further.changes].concat(),
                earlier_version: repaired.earlier_version,
                ..further
            };
        }
        if let Some(batch) = repaired
            .batch
            .as_deref()
            .map(one_line)
            .filter(|_| repaired.outcome.stop().is_none() && !repaired.outcome.is_unconfirmed())
        {
            out.say(&msg!(
                "The row is in. Run the file of « {batch} » again for the others.",
                "La ligne est saisie. Relancez le fichier de « {batch} » pour les autres."
            ));
        }
        let changes = Value::from_iter(repaired.changes.iter().map(ToString::to_string));
        Ok(report::run(
            &repaired.outcome,
            json!({"changes": changes, "earlier_version": repaired.earlier_version, "batch": repaired.batch}),
            out,
        ))
    }
}

/// For a run that stopped because the person pressed Repair on its card.
pub(super) fn if_asked(app: App, run: &RunOptions) -> Result<Option<Repaired>> {
    let Some(stopped) = run.wants_repair.swap(false, Relaxed).then(|| Stopped::of(app.vault, &run.task).ok()).flatten()
    else {
        return Ok(None);
    };
    let cancel = app.frontend.cancel_token()?;
    let way = repair::offer(app, &stopped, Offer::Ways, &|| !cancel.is_cancelled())?;
    // The run has sent input, so this is no longer a refusal of the request.
    way.map(|way| mend(app, run, &stopped, way))
        .transpose()
        .map_err(|error| Error::stopped(error.code, error.cause, error.next))
}

fn mend(app: App, run: &RunOptions, stopped: &Stopped, way: Way) -> Result<Repaired> {
    repair::repair(
        app,
        &RepairOptions { run: run.clone(), number: stopped.run.number, way, is_finished: Default::default() },
    )
}

fn ask(stopped: &Stopped) -> Result<Way> {
    let (ways, step, cause) = (stopped.ways(), stopped.index + 1, &stopped.cause);
    let cause = msg!("It stopped at step {step}. {cause}", "Elle s'est arrêtée à l'étape {step}. {cause}");
    let listed = |label: &dyn Fn(usize, Way) -> String| {
        let line = |(number, way): (usize, &Way)| {
            let (label, words, more) = (label(number, *way), way.in_words(), way.explained());
            msg!("\n  {label} {words}. {more}", "\n  {label} {words}. {more}")
        };
        Message::join(&(1..).zip(&ways).map(line).collect::<Vec<_>>(), "")
    };
    if let lea_app::Attendance::Terminal(terminal) = prompt::attendance() {
        let lines = listed(&|number, _| format!("{number}."));
        let answer = terminal.ask(&msg!(
            "{cause}{lines}\nType a number, or press Enter to stop: ",
            "{cause}{lines}\nTapez un numéro, ou Entrée pour arrêter : "
        ))?;
        if let Some(way) = answer.trim().parse::<usize>().ok().and_then(|number| ways.get(number.wrapping_sub(1))) {
            return Ok(*way);
        }
    }
    let lines = listed(&|_, way| format!("--{:8}", way.name()));
    Err(Error::bad_input(Code::Usage, cause, msg!("Say how to repair it:{lines}", "Dites comment la réparer :{lines}")))
}
