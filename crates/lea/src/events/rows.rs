//! Showing a batch's plan and its rows, for people and for scripts.

use crate::advice::in_words;
use crate::locale::{language, tr};
use crate::output::Output;
use lea_app::rows::{BatchProgress, Plan, Source, Tally};
use lea_app::{Values, json};
use lea_core::text::one_line;
use lea_core::{Message, Row, RowStatus, msg};
use serde_json::{Value, json};

const WIDEST_CELL: usize = 28;

pub fn print_plan(plan: &Plan, out: &Output) {
    let (Plan { total, due, .. }, task, name) = (plan, one_line(&plan.task), one_line(&plan.batch));
    out.say(&msg!("« {task} », batch « {name} ». Rows: {total}.", "« {task} », lot « {name} ». Lignes : {total}."));
    for (parameter, source) in &plan.sources {
        let (name, words) = (one_line(parameter), source_in_words(source));
        out.say(&msg!("  {name}: {words}", "  {name} : {words}"));
    }
    plan.remarks.iter().for_each(|remark| out.say(&in_words(remark)));
    let (skipped, settled) = (plan.skipped.total(), plan.skipped.in_words());
    if skipped > 0 {
        out.say(&msg!(
            "Skipped, as settled earlier: {skipped} ({settled}). Left to enter: {due}. --again would enter them all again.",
            "Ignorées, car déjà traitées : {skipped} ({settled}). Reste à saisir : {due}. --again les ressaisirait toutes."
        ));
    }
}

pub fn plan_as_json(plan: &Plan) -> Value {
    let mapped = |(parameter, source): &(String, Source)| match source {
        Source::Column { letters, header } => {
            json!({"parameter": parameter, "from": "column", "column": letters, "header": header})
        }
        Source::Given(value) => json!({"parameter": parameter, "from": "set", "value": value}),
        Source::Taught(value) => json!({"parameter": parameter, "from": "taught", "value": value}),
        Source::Secret => json!({"parameter": parameter, "from": "secret"}),
    };
    let mapping: Value = plan.sources.iter().map(mapped).collect();
    let remarks: Value = plan.remarks.iter().map(|remark| in_words(remark).to_string()).collect();
    json!({
        "name": plan.task, "batch": plan.batch, "total": plan.total, "skipped": plan.skipped.total(), "due": plan.due,
        "mapping": mapping, "remarks": remarks,
    })
}

pub fn print_first_rows(rows: &[(u64, Values)], out: &Output) {
    let header = rows.first().map(|(_, values)| {
        [tr("Line", "Ligne")].into_iter().chain(values.iter().map(|(name, _)| &**name)).map(cut).collect()
    });
    let cells = |(line, values): &(u64, Values)| {
        [line.to_string()].into_iter().chain(values.iter().map(|(_, value)| cut(value))).collect()
    };
    out.print("");
    out.table(&header.into_iter().chain(rows.iter().map(cells)).collect::<Vec<Vec<String>>>());
}

/// One that went in needs no line of its own while `has_bar`.
pub fn print_file_row(row: &Row, progress: BatchProgress, has_bar: bool, out: &Output) {
    let (line, status, place) = (row.line.unwrap_or_default(), row.status.in_words(), progress_in_words(progress));
    match &row.reason {
        Some(reason) => {
            let sign = match row.status {
                RowStatus::Uncertain => '?',
                RowStatus::Done => '-',
                _ => '✗',
            };
            out.say(&msg!("{sign} Line {line}, {status}: {reason}", "{sign} Ligne {line}, {status} : {reason}"));
        }
        None if !has_bar => out.say(&msg!("✓ Line {line} ({place})", "✓ Ligne {line} ({place})")),
        None => {}
    }
    let mut event = row_as_json(row);
    (event["position"], event["of"]) = (progress.done.into(), progress.total.into());
    event["seconds_left"] = progress.seconds_left.into();
    out.event("row", event);
}

pub fn print_row(row: &Row, out: &Output) {
    let line = row.line.map_or("-".into(), |line| line.to_string());
    let values = row.values.iter().chain(&row.read).map(|(_, value)| cut(value)).collect::<Vec<_>>().join(" | ");
    out.print(&format!("{line:>6}  {:10}  {values}", row.status.in_words().text(language())));
    row.reason.iter().for_each(|reason| out.print(&format!("        {}", one_line(reason.text(language())))));
}

pub fn row_as_json(row: &Row) -> Value {
    json!({
        "line": row.line,
        "status": row.status,
        "due": row.is_due(),
        "reason": row.reason.as_ref().map(Message::to_string),
        "code": row.code,
        "values": json::values(&row.values),
        "read": json::values(&row.read),
        "run": row.run,
        "verified": row.verified,
    })
}

pub fn tally_as_json(tally: &Tally) -> Value {
    use RowStatus::*;
    let [pending, running, done, refused, uncertain, dropped] =
        [Pending, Running, Done, Refused, Uncertain, Dropped].map(|status| tally.of(status));
    json!({
        "total": tally.total(), "done": done, "refused": refused, "uncertain": uncertain, "dropped": dropped,
        "pending": pending, "running": running,
    })
}

pub fn progress_in_words(BatchProgress { done, total, seconds_left }: BatchProgress) -> Message {
    let left = match seconds_left {
        None | Some(0) => return msg!("{done}/{total}", "{done}/{total}"),
        Some(seconds @ ..90) => format!("{seconds} s"),
        Some(seconds @ ..5400) => format!("{} min", seconds.div_ceil(60)),
        Some(seconds) => format!("{} h {:02}", seconds / 3600, seconds % 3600 / 60),
    };
    msg!("{done}/{total}, {left} left", "{done}/{total}, encore {left}")
}

fn source_in_words(source: &Source) -> Message {
    match source {
        Source::Column { letters, header } => {
            let header = one_line(header);
            msg!("column {letters}, « {header} »", "colonne {letters}, « {header} »")
        }
        Source::Given(value) => {
            let value = one_line(value.as_deref().unwrap_or("•••"));
            msg!("« {value} » for every row", "« {value} » pour toutes les lignes")
        }
        Source::Taught(value) => {
            let value = one_line(value);
            msg!(
                "no column, so every row keeps the taught value « {value} »",
                "pas de colonne : chaque ligne garde la valeur apprise « {value} »"
            )
        }
        Source::Secret => msg!("its secret", "son secret"),
    }
}

fn cut(text: &str) -> String {
    let text = one_line(text);
    text.char_indices().nth(WIDEST_CELL).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
