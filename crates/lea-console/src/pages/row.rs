//! Correcting the values of a row that did not go in.

use super::task::TaskPage;
use super::{batch, fields, start};
use crate::frontend::{RunKind, RunRequest};
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_app::{Values, rows, run};
use lea_core::{Parameter, ParameterKind, Result, Row, msg};
use lea_store::Batch;
use maud::html;

pub fn show(r: &Request) -> Result<Page> {
    let (shown, (batch, line, row)) = (TaskPage::load(r)?, named(r)?);
    let title = r.text(&msg!("Correct line {line}", "Corriger la ligne {line}"));
    let lead = r.t(
        "Your file is not changed. The row stays the same row, and goes in once.",
        "Votre fichier n'est pas modifié. La ligne reste la même, et n'est saisie qu'une fois.",
    );
    let entered =
        |own: &Parameter| row.values.iter().find(|(name, _)| *name == own.name).map(|(_, value)| value.clone());
    let value = |own: &Parameter| if shown.posted("stamp").is_some() { fields::posted(r, own) } else { entered(own) };
    let body = html! {
        (parts::heading(Some((address(r, &batch), &batch.name)), &title, lead, html! {}))
        div.narrow {
            @if let Some(reason) = &row.reason { (parts::callout("warn", Icon::Alert, html! { p.lines { (r.say(reason)) } })) }
            form.card.padded method="post" action=(r.here(&[])) {
                (shown.stamp())
                (parts::hidden("row", batch::stamp(&row)))
                @for (index, (owner, own)) in editable(r, &batch, &row)?.iter().enumerate() {
                    (fields::field(r, (&shown.task, owner), index, own, value(own))?)
                }
                div.actions {
                    button.primary #enter name="do" value="enter" { (icon(Icon::Play)) (r.t("Correct it and enter it", "La corriger et la saisir")) }
                    button #save { (r.t("Only correct it", "Seulement la corriger")) }
                }
            }
        }
    };
    Ok(Page::new(Section::Batches, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (shown, (batch, line, row)) = (TaskPage::unchanged(r)?, named(r)?);
    if batch::stamp(&row) != r.field("row") {
        return Err(Request::stale());
    }
    let (mut values, mut secrets) = (Values::new(), Values::new());
    for (_, own) in editable(r, &batch, &row)? {
        match (own.kind, fields::posted(r, &own)) {
            (ParameterKind::Secret, secret) => {
                secrets.extend(secret.filter(|own| !own.is_empty()).map(|secret| (own.name, secret)))
            }
            (_, value) => values.extend(value.map(|value| (own.name, value))),
        }
    }
    rows::correct(r.vault()?, (&batch.task, &batch.name, line), &values)?;
    if r.field("do") != "enter" {
        return r.done(
            address(r, &batch),
            msg!(
                "Line {line} will go in as corrected when you run the file again.",
                "La ligne {line} sera saisie ainsi corrigée quand vous relancerez le fichier."
            ),
        );
    }
    let kind = RunKind::Row { batch: batch.name, line };
    start::launch(r, RunRequest { task: batch.task, kind, values: secrets, ..RunRequest::default() }, &shown.task)
}

fn named(r: &Request) -> Result<(Batch, u64, Row)> {
    let (batch, line) = (batch::named(r)?, r.query("line").parse().unwrap_or(0));
    let (_, row) = r
        .vault()?
        .find_row(&batch, |row| row.line == Some(line) && row.is_correctable())?
        .ok_or_else(Request::not_found)?;
    Ok((batch, line, row))
}

/// The values that the row had, and the task's secrets.
fn editable(r: &Request, batch: &Batch, row: &Row) -> Result<Vec<(String, Parameter)>> {
    let mut all = run::parameters(r.vault()?, &batch.task)?;
    all.retain(|(_, own)| own.kind == ParameterKind::Secret || row.values.iter().any(|(name, _)| *name == own.name));
    Ok(all)
}

fn address(r: &Request, batch: &Batch) -> String {
    r.link("/batch", &[("task", &batch.task), ("batch", &batch.name)])
}
