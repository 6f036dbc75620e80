//! `lea mine`

use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::text::{one_line, same_name};
use lea_core::{Code, Error, Result, msg};
use lea_learn::{EventLog, Routine};
use lea_sheets::{Header, ReadOptions, Source};
use serde_json::{Value, json};
use std::path::PathBuf;

const COLUMNS: [&str; 5] = ["time", "app", "action", "target", "value"];
const MOST_STEPS_SHOWN: usize = 60;

#[derive(clap::Args)]
#[command(about = tr("Find the routines that a log of clicks and keys repeats", "Trouver les routines que répète un journal de clics et de frappes"))]
#[command(after_help = examples("lea mine log.csv\nlea mine log.csv --json"))]
pub struct Mine {
    #[arg(value_name = "LOG.csv", help = tr(
        "One event a row, in order, under the columns time, app, action, target and value",
        "Un événement par ligne, dans l'ordre, sous les colonnes time, app, action, target et value",
    ))]
    log: PathBuf,
}

impl Mine {
    pub fn execute(self, out: &Output) -> Result<()> {
        let log = read(&Source::File(self.log))?;
        let (routines, events) = (lea_learn::mine(&log), log.count());
        let count = routines.len();
        out.say(&msg!("Events: {events}. Routines: {count}.", "Événements : {events}. Routines : {count}."));
        for (number, routine) in (1..).zip(&routines) {
            let (times, steps) = (routine.occurrences.len(), routine.steps.len());
            out.say(&msg!(
                "\nRoutine {number}, done {times} times. Its usual steps: {steps}.",
                "\nRoutine {number}, faite {times} fois. Ses étapes habituelles : {steps}."
            ));
            let shown = routine.steps.iter().take(MOST_STEPS_SHOWN).map(|step| {
                let [application, action, target] = log.event(*step).each_ref().map(|text| one_line(text));
                [String::new(), application, action, target]
            });
            out.table(&shown.collect::<Vec<_>>());
        }
        out.answer(
            json!({"events": events, "routines": routines.iter().map(|own| as_json(own, &log)).collect::<Vec<_>>()}),
        );
        Ok(())
    }
}

fn read(source: &Source) -> Result<EventLog> {
    let is_column = &|header: &str| COLUMNS.iter().any(|name| same_name(name, header));
    let wanted = ReadOptions {
        is_per_line: &|_| false,
        is_column,
        sheet: None,
        locale: &Default::default(),
        example: &|_| None,
    };
    let start = |header: &Header| columns(header).map(|columns| (columns, EventLog::default()));
    let ((_, log), _) = lea_sheets::read(source, &wanted, start, |(columns, log), row| {
        let [application, action, target] = [1, 2, 3].map(|column| row.cells[columns[column]].trim().to_owned());
        log.push(application, action, target);
        Ok(())
    })?;
    Ok(log)
}

fn columns(header: &Header) -> Result<Vec<usize>> {
    let position = |name: &&str| header.names.iter().position(|own| same_name(own, name));
    COLUMNS.iter().map(position).collect::<Option<_>>().ok_or_else(|| {
        let missing = COLUMNS.iter().filter(|name| position(name).is_none());
        let (missing, all) =
            (missing.map(|name| format!("« {name} »")).collect::<Vec<_>>().join(", "), COLUMNS.join(", "));
        Error::bad_input(
            Code::MissingColumn,
            msg!("The log has no column {missing}.", "Le journal n'a pas de colonne {missing}."),
            msg!("Give it a header with {all}.", "Donnez-lui un en-tête avec {all}."),
        )
    })
}

fn as_json(routine: &Routine, log: &EventLog) -> Value {
    let step = |index: &usize| {
        let [application, action, target] = log.event(*index);
        json!({"app": application, "action": action, "target": target})
    };
    json!({
        "steps": routine.steps.iter().map(step).collect::<Vec<_>>(),
        "occurrences": routine.occurrences.iter().map(|span| [span.start, span.end - 1]).collect::<Vec<_>>(),
    })
}
