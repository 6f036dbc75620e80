//! `lea run --data`: a file's rows, each entered once.

mod entering;
mod history;
mod plan;
mod preview;
mod results;
mod tally;

pub use plan::{Plan, batch_name, rows_command};
pub use preview::print_row;
pub use results::{check_results_file, journal_as_table, write_journal, write_rows};
pub use tally::Tally;

use crate::commands::run::{Order, Work, as_object};
use crate::output::Output;
use crate::signals::EndRequest;
use entering::Entering;
use lea_core::{Code, Error, ErrorKind, Message, Result, Row, RowStatus, msg};
use lea_engine::PreparedTask;
use lea_store::{RowKey, Vault, files};
use serde_json::{Value, json};
use std::process::ExitCode;

pub fn enter(
    order: &Order,
    mut script: PreparedTask,
    vault: &Vault,
    listen: impl FnOnce() -> Result<EndRequest>,
    out: &Output,
) -> Result<ExitCode> {
    let source = order.data.as_ref().ok_or_else(|| Error::internal("a batch needs a file"))?;
    order.results.iter().try_for_each(|path| check_results_file(path, Some(source)))?;
    let name = plan::batch_name(order, source)?;
    let lock = (!order.dry_run).then(|| vault.lock_batch(&script.task.name, &name)).transpose()?;
    let mut plan = Plan::make(order, source, &name, &script, vault)?;
    // A parameter with a column needs neither a taught value nor a stored secret.
    if let Some(first) = plan.spool.rows().next() {
        script.give(&plan.mapping.values(&first?.cells))?;
    }
    script.check()?;
    script.varying = plan.mapping.names().map(str::to_owned).collect();
    let mut answer = preview::announce(&plan, &script, out);
    let Some(lock) = lock else {
        answer["first_rows"] = preview::first_rows(&plan, vault, out)?;
        answer["status"] = "dry_run".into();
        out.say(&msg!("\nThis was a dry run: nothing was sent.", "\nC'était un essai à blanc : rien n'a été envoyé."));
        out.answer(answer);
        return Ok(ExitCode::SUCCESS);
    };
    out.event("plan", answer);

    let (entered, stop) = match plan.due() {
        0 => Default::default(),
        _ => Work::begin(order, &mut script, vault, listen, out, |work, script| {
            plan.check_typable(work.desktop)?;
            Entering::new(&mut plan, &lock).go_through(work, script)
        })?,
    };
    Ok(report(order, &plan, &script, &entered, stop, vault, out))
}

pub fn row_as_json(row: &Row) -> Value {
    json!({
        "line": row.line,
        "status": row.status,
        "due": row.is_due(),
        "reason": row.reason.as_ref().map(Message::to_string),
        "code": row.code,
        "values": as_object(&row.values),
        "read": as_object(&row.read),
        "run": row.run,
        "verified": row.verified,
    })
}

/// What is known of a row that no Léa is working on.
pub fn journalled(plan: &Plan, key: RowKey, vault: &Vault) -> Result<Row> {
    let row = if plan.is_journalled { vault.batch_row(&plan.batch, key)? } else { None };
    Ok(row.unwrap_or_default().left_alone())
}

fn report(
    order: &Order,
    plan: &Plan,
    script: &PreparedTask,
    entered: &Tally,
    stop: Option<Error>,
    vault: &Vault,
    out: &Output,
) -> ExitCode {
    let tally = plan.skipped.clone().completed(entered, plan.spool.count());
    let (count, skipped, all) = (entered.of(RowStatus::Done), plan.skipped.total(), tally.in_words());
    out.say(&msg!(
        "Entered now: {count}. Skipped: {skipped}. The whole file: {all}.",
        "Saisies cette fois : {count}. Ignorées : {skipped}. Tout le fichier : {all}."
    ));
    let written = order.results.as_ref().map(|path| results::write_results(path, plan, script, vault).map(|()| path));
    let answer = json!({
        "status": "done", "name": script.task.name, "batch": plan.batch.name, "entered": count, "skipped": skipped,
        "counts": tally.as_json(), "out": written.iter().flatten().next().map(|path| path.to_string_lossy()),
    });
    let unwritten = match written {
        Some(Ok(path)) => {
            let path = files::shown(path);
            out.say(&msg!("The results are in {path}, unencrypted.", "Les résultats sont dans {path}, non chiffrés."));
            None
        }
        Some(Err(error)) => {
            out.warn(&error.cause);
            let next = msg!(
                "Close it if it is open, and run the same command without --again: no row is entered twice.",
                "Fermez-le s'il est ouvert, et relancez la même commande sans --again : aucune ligne n'est saisie deux fois."
            );
            Some(Error { kind: ErrorKind::Stopped, next: next.into(), ..error })
        }
        None => None,
    };
    let Some(error) = stop.or(unwritten).or_else(|| tally.needs_a_person().then(|| rows_left(plan, &tally))) else {
        out.answer(answer);
        return ExitCode::SUCCESS;
    };
    out.fail(&error, answer)
}

fn rows_left(plan: &Plan, tally: &Tally) -> Error {
    let (refused, uncertain, command) =
        (tally.of(RowStatus::Refused), tally.of(RowStatus::Uncertain), rows_command(&plan.batch));
    Error::stopped(
        Code::RowsLeft,
        msg!(
            "Some rows need a person. Refused: {refused}. Uncertain: {uncertain}.",
            "Des lignes demandent une personne. Refusées : {refused}. Incertaines : {uncertain}."
        ),
        msg!("To see why, and settle them: {command}", "Pour voir pourquoi, et les trancher : {command}"),
    )
}
