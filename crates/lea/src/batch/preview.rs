//! Saying what a batch will do: where each value comes from, which rows are skipped, and the first ones to go in.

use super::plan::Plan;
use crate::commands::run::as_object;
use crate::locale::{language, tr};
use crate::output::Output;
use lea_console::{News, Source};
use lea_core::text::one_line;
use lea_core::{Message, Result, Row, msg};
use lea_engine::{PreparedTask, ValueSource};
use lea_sheets::column_letters;
use lea_store::Vault;
use serde_json::{Value, json};

const FIRST_ROWS: usize = 5;
const WIDEST_CELL: usize = 28;

/// Gives the same for scripts.
pub fn announce(plan: &Plan, script: &PreparedTask, out: &Output) -> Value {
    let (task, name, total, due) =
        (one_line(&script.task.name), one_line(&plan.batch.name), plan.spool.count(), plan.due());
    out.say(&msg!("« {task} », batch « {name} ». Rows: {total}.", "« {task} », lot « {name} ». Lignes : {total}."));
    let (shown, headers) = (script.shown(), &plan.header.names);
    let (mut mapping, mut sources, mut remarks) = (Vec::new(), Vec::new(), plan.remarks.clone());
    for (parameter, origin) in &plan.mapping.origins {
        let given = shown.iter().find(|(name, _)| name == parameter).map(|(_, value)| value.as_str());
        let (words, mut fields) = describe(origin, given, headers);
        fields["parameter"] = parameter.as_str().into();
        mapping.push(fields);
        sources.push((parameter.clone(), source(origin, given, headers)));
        let name = one_line(parameter);
        out.say(&msg!("  {name}: {words}", "  {name} : {words}"));
        if let Some(column) =
            plan.mapping.lookalike(parameter, headers).filter(|_| matches!(origin, ValueSource::Taught(_)))
        {
            let header = one_line(&headers[column]);
            remarks.push(msg!(
                "The column « {header} » is not used. If it stands for « {name} », correct its header.",
                "La colonne « {header} » n'est pas utilisée. Si elle désigne « {name} », corrigez son en-tête."
            ));
        }
    }
    remarks.iter().for_each(|remark| out.say(remark));
    let (skipped, settled) = (plan.skipped.total(), plan.skipped.in_words());
    if skipped > 0 {
        out.say(&msg!(
            "Skipped, as settled earlier: {skipped} ({settled}). Left to enter: {due}. --again would enter them all again.",
            "Ignorées, car déjà traitées : {skipped} ({settled}). Reste à saisir : {due}. --again les ressaisirait toutes."
        ));
    }
    let (batch, settled) = (plan.batch.name.clone(), plan.skipped.counts());
    out.tell(|| {
        News::Plan(lea_console::Plan {
            batch,
            total,
            due,
            skipped: settled,
            mapping: sources,
            remarks: remarks.clone(),
        })
    });
    let remarks: Vec<String> = remarks.iter().map(Message::to_string).collect();
    json!({
        "name": script.task.name, "batch": plan.batch.name, "total": total, "skipped": skipped, "due": due,
        "mapping": mapping, "remarks": remarks,
    })
}

/// The first rows that would be entered, as they would be typed.
pub fn first_rows(plan: &Plan, vault: &Vault, out: &Output) -> Result<Value> {
    let (mut rows, mut table) = (Vec::new(), Vec::<Vec<String>>::new());
    for listed in plan.spool.rows().take_while(|_| plan.due() > 0) {
        let listed = listed?;
        if super::journalled(plan, listed.key, vault)?.is_due() && !plan.respelt.contains(&listed.line) {
            let feeds = plan.mapping.open_feeds();
            let values: Vec<_> = feeds.map(|(name, column)| (name.to_owned(), listed.cells[column].clone())).collect();
            if table.is_empty() {
                table.push(
                    [tr("Line", "Ligne")].into_iter().chain(values.iter().map(|(name, _)| &**name)).map(cut).collect(),
                );
            }
            table.push(
                [listed.line.to_string()].into_iter().chain(values.iter().map(|(_, value)| cut(value))).collect(),
            );
            rows.push(json!({"line": listed.line, "values": as_object(&values)}));
            out.tell(|| News::NextRow { line: listed.line, values });
        }
        if rows.len() == FIRST_ROWS {
            break;
        }
    }
    out.print("");
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    for row in &table {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        out.print(cells.collect::<Vec<_>>().join("  ").trim_end());
    }
    Ok(rows.into())
}

fn cut(text: &str) -> String {
    let text = one_line(text);
    text.char_indices().nth(WIDEST_CELL).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

fn describe(origin: &ValueSource, given: Option<&str>, headers: &[String]) -> (Message, Value) {
    match origin {
        ValueSource::Column(column) => {
            let (letters, header) = (column_letters(*column), one_line(&headers[*column]));
            let words = msg!("column {letters}, « {header} »", "colonne {letters}, « {header} »");
            (words, json!({"from": "column", "column": letters, "header": headers[*column]}))
        }
        ValueSource::Given => {
            let value = one_line(given.unwrap_or("•••"));
            (
                msg!("« {value} » for every row", "« {value} » pour toutes les lignes"),
                json!({"from": "set", "value": given}),
            )
        }
        ValueSource::Taught(taught) => {
            let value = one_line(taught);
            let words = msg!(
                "no column, so every row keeps the taught value « {value} »",
                "pas de colonne : chaque ligne garde la valeur apprise « {value} »"
            );
            (words, json!({"from": "taught", "value": taught}))
        }
        ValueSource::Secret => (msg!("its secret", "son secret"), json!({"from": "secret"})),
    }
}

fn source(origin: &ValueSource, given: Option<&str>, headers: &[String]) -> Source {
    match origin {
        ValueSource::Column(column) => {
            Source::Column { letters: column_letters(*column), header: headers[*column].clone() }
        }
        ValueSource::Given => Source::Given(given.unwrap_or("•••").to_owned()),
        ValueSource::Taught(taught) => Source::Taught(taught.clone()),
        ValueSource::Secret => Source::Secret,
    }
}

pub fn print_row(row: &Row, out: &Output) {
    let line = row.line.map_or("-".into(), |line| line.to_string());
    let values = row.values.iter().chain(&row.read).map(|(_, value)| cut(value)).collect::<Vec<_>>().join(" | ");
    out.print(&format!("{line:>6}  {:10}  {values}", row.status.in_words().text(language())));
    row.reason.iter().for_each(|reason| out.print(&format!("        {}", one_line(reason.text(language())))));
}
