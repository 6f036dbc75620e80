//! What `lea run` says at its end.

use crate::advice::in_words;
use crate::commands::show::unchecked_remark;
use crate::events::rows::{plan_as_json, print_first_rows, print_plan, tally_as_json};
use crate::output::Output;
use lea_app::json;
use lea_app::rows::{BatchOutcome, Preview};
use lea_app::run::{DryRun, RunOutcome, trial_in_words};
use lea_core::{Error, StepReport, msg};
use lea_store::files;
use serde_json::{Value, json};
use std::path::Path;
use std::process::ExitCode;

/// `more` is a JSON object, which the answer gains.
pub fn run(outcome: &RunOutcome, more: Value, out: &Output) -> ExitCode {
    let numbers = |fits: fn(&StepReport) -> bool| -> Vec<usize> {
        outcome.own_steps().filter(|step| fits(step)).map(|step| step.number).collect()
    };
    let unchecked = numbers(|step| step.unchecked);
    let mut answer = json!({
        "status": "done",
        "name": outcome.task,
        "run": outcome.number,
        "steps": Value::from_iter(outcome.steps().iter().map(json::step)),
        "unchecked": unchecked,
        "healed": numbers(|step| step.healed.is_some()),
        "read": json::values(outcome.read()),
        "verified": outcome.verified,
        "unconfirmed": outcome.is_unconfirmed(),
    });
    more.as_object().into_iter().flatten().for_each(|(name, value)| answer[name] = value.clone());
    unchecked_remark(&unchecked).inspect(|remark| out.say(remark));
    if let Some(trial) = outcome.trial() {
        trial_in_words(trial).iter().for_each(|line| out.say(line));
        answer["status"] = "tried".into();
        answer["trial"] = json!({
            "stopped_before": trial.outline.as_ref().map(|own| own.step),
            "taken_back": trial.taken_back,
            "left": Value::from_iter(trial.left.iter().map(ToString::to_string)),
        });
    }
    match outcome.stop() {
        None if outcome.trial().is_some() => {
            out.say(&msg!("This was a trial: nothing was saved.", "C'était un essai : rien n'a été enregistré."))
        }
        None if outcome.is_unconfirmed() => out.say(&msg!(
            "Sent, but not confirmed: this application shows nothing when it saves. Check the record.",
            "Envoyé, mais non confirmé : cette application ne montre rien quand elle enregistre. Vérifiez la fiche."
        )),
        None if let Some(reason) = outcome.skipped() => {
            answer["skipped"] = reason.to_string().into();
            out.say(&msg!("Skipped. {reason}", "Passée. {reason}"));
        }
        None => out.say(&msg!("Done.", "Terminé.")),
        Some(stop) => {
            answer["stop"] = json!({
                "step": stop.step,
                "cause": stop.error.cause.to_string(),
                "next": in_words(&stop.error.next).to_string(),
                "changed": stop.changed.to_string(),
                "picture_kept": outcome.has_picture,
                "picture_file": outcome.picture_file.as_deref().map(Path::to_string_lossy),
            });
        }
    }
    conclude(answer, outcome.error().as_ref(), out)
}

pub fn dry_run(DryRun { task, values, question }: &DryRun, out: &Output) -> ExitCode {
    for (number, step) in (1..).zip(&task.steps) {
        let name = step.action.parameter().and_then(|name| task.parameter(name)).map(|parameter| &parameter.name);
        let value = values.iter().find(|(own, _)| Some(own) == name).map(|(_, value)| &**value);
        let words = task.step_in_words(step, value);
        out.say(&msg!("{number:2}. {words}", "{number:2}. {words}"));
    }
    unchecked_remark(&task.unchecked_steps()).inspect(|remark| out.say(remark));
    question.iter().for_each(|error| out.say(&error.cause.clone().then(&in_words(&error.next))));
    out.say(&msg!("This was a dry run: nothing was sent.", "C'était un essai à blanc : rien n'a été envoyé."));
    conclude(json!({"status": "dry_run", "name": task.name, "values": json::values(values)}), None, out)
}

pub fn batch(outcome: &BatchOutcome, out: &Output) -> ExitCode {
    let (BatchOutcome { task, batch, entered, skipped, tally, results_file, error }, all) =
        (outcome, outcome.tally.in_words());
    out.say(&msg!(
        "Entered now: {entered}. Skipped: {skipped}. The whole file: {all}.",
        "Saisies cette fois : {entered}. Ignorées : {skipped}. Tout le fichier : {all}."
    ));
    if let Some(path) = results_file.as_deref().map(files::shown) {
        out.say(&msg!("The results are in {path}, unencrypted.", "Les résultats sont dans {path}, non chiffrés."));
    }
    let answer = json!({
        "status": "done", "name": task, "batch": batch, "entered": entered, "skipped": skipped,
        "counts": tally_as_json(tally), "out": results_file.as_deref().map(Path::to_string_lossy),
    });
    conclude(answer, error.as_ref(), out)
}

pub fn preview(Preview { plan, rows }: &Preview, out: &Output) -> ExitCode {
    let first_rows = &rows.iter().map(|row| (row.line, row.values.clone())).collect::<Vec<_>>();
    print_plan(plan, out);
    print_first_rows(first_rows, out);
    out.say(&msg!("\nThis was a dry run: nothing was sent.", "\nC'était un essai à blanc : rien n'a été envoyé."));
    let mut answer = plan_as_json(plan);
    answer["first_rows"] =
        first_rows.iter().map(|(line, values)| json!({"line": line, "values": json::values(values)})).collect();
    answer["status"] = "dry_run".into();
    conclude(answer, None, out)
}

fn conclude(answer: Value, error: Option<&Error>, out: &Output) -> ExitCode {
    let Some(error) = error else {
        out.answer(answer);
        return ExitCode::SUCCESS;
    };
    out.fail(error, answer)
}
