//! The queue: its batches, its workers, and the rows that need a person. The page keeps itself up to date.

use super::batch::{settlement_buttons, shortened};
use super::batches::legend;
use crate::view::{Icon, Page, Section, charts, parts};
use crate::web::{Reply, Visit};
use lea_core::{Fleet, QueuedBatch, QueuedRow, Resolution, Result, WorkerState, WorkerStatus, msg};
use maud::{Markup, html};

pub fn show(v: &Visit) -> Result<Page> {
    let title = v.t("Fleet", "Flotte");
    let lead =
        v.t("Many desktops that share one queue of rows.", "Plusieurs bureaux qui se partagent une file de lignes.");
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        (parts::lost(v))
        div.stack #fleet data-part data-live="3000" {
            @match v.state.desktop.fleet() {
                Ok(Some(fleet)) => { (batches(v, &fleet)) (troubled(v, &fleet)) (workers(v, &fleet)) }
                Ok(None) => section.card { (parts::empty(
                    Icon::Screen,
                    v.t("No queue is set up", "Aucune file n'est configurée"),
                    v.t(
                        "Start the console with LEA_QUEUE_URL and LEA_QUEUE_KEY set. One computer needs none.",
                        "Lancez la console avec LEA_QUEUE_URL et LEA_QUEUE_KEY définis. Un seul poste n'en a pas besoin.",
                    ),
                    html! {},
                )) },
                Err(error) => (parts::problem(v, &error)),
            }
        }
    };
    Ok(Page::new(Section::Fleet, title, body))
}

pub fn act(v: &Visit) -> Result<Reply> {
    let (settlement, notice) = match v.field("do") {
        "done" => (Resolution::Done, msg!("The row counts as entered.", "La ligne compte comme saisie.")),
        "redo" => (Resolution::Redo, msg!("The row is queued again.", "La ligne est remise en file.")),
        "drop" => (Resolution::Drop, msg!("The row is left out.", "La ligne est écartée.")),
        _ => return Err(Visit::stale()),
    };
    let row = (v.field("row"), v.index("revision", usize::MAX)? as u64);
    if v.state.desktop.settle_queued(v.field("batch"), row, settlement)? {
        v.done(v.here(&[]), notice)
    } else {
        Err(Visit::stale())
    }
}

fn batches(v: &Visit, fleet: &Fleet) -> Markup {
    let line = |batch: &QueuedBatch| {
        let total = batch.counts.values().sum();
        html! { tr {
            td { strong { (batch.name) } p.faint { (batch.task) @if !batch.is_whole { " · " (v.t("its push has not ended", "son envoi n'est pas fini")) } } }
            td.progress { (charts::shares(&batch.counts, total)) p.badges { (legend(v, &batch.counts)) } }
            td.number { (batch.rows_a_minute.map_or("–".into(), |rate| v.count(rate.round() as u64))) }
            td.number { (v.duration(batch.seconds_left().map(|seconds| seconds * 1000))) }
        } }
    };
    html! { section.card {
        @if fleet.batches.is_empty() {
            (parts::empty(Icon::Sheet, v.t("The queue is empty", "La file est vide"), "lea queue push NAME --data FILE", html! {}))
        } @else {
            div.scroll { table {
                thead { tr {
                    th { (v.t("Batch", "Lot")) } th { (v.t("Progress", "Avancement")) }
                    th.number { (v.t("Rows a minute", "Lignes par minute")) } th.number { (v.t("Time left", "Temps restant")) }
                } }
                tbody { @for batch in fleet.batches.iter().rev() { (line(batch)) } }
            } }
        }
    } }
}

fn troubled(v: &Visit, fleet: &Fleet) -> Markup {
    let all: Vec<(&QueuedBatch, &QueuedRow)> =
        fleet.batches.iter().flat_map(|batch| batch.troubled.iter().map(move |row| (batch, row))).collect();
    let (shown, pager) = parts::paged(v, &all);
    html! { @if !all.is_empty() { section.card {
        div.toolbar { h2 { (v.t("Rows that need a person", "Lignes qui demandent une personne")) } }
        div.scroll #rows tabindex="0" { table.rows {
            thead { tr {
                th.number.slim { (v.t("Line", "Ligne")) } th.slim { (v.t("Status", "Statut")) }
                th { (v.t("Values", "Valeurs")) } th { (v.t("Batch", "Lot")) } th { (v.t("Worker", "Poste")) }
            } }
            @for (batch, QueuedRow { id, revision, row, worker }) in shown { tbody {
                tr {
                    th.number.faint scope="row" { @if let Some(line) = row.line { (line) } @else { "–" } }
                    td { (parts::row_badge(v, row.status)) }
                    td.cell { (shortened(&row.values.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" · "))) }
                    td { (batch.name) } td { (worker.as_deref().unwrap_or("–")) }
                }
                tr.reason { td {} td colspan="4" { div.between {
                    p { @if let Some(reason) = &row.reason { (v.say(reason)) } }
                    form.actions method="post" action=(v.here(&[])) {
                        (parts::hidden("batch", &batch.id)) (parts::hidden("row", id)) (parts::hidden("revision", revision))
                        (settlement_buttons(v, *revision, [true, true, true]))
                    }
                } } }
            } }
        } }
        (pager)
    } } }
}

fn workers(v: &Visit, fleet: &Fleet) -> Markup {
    let line = |WorkerStatus { name, state, row, done, reason }: &WorkerStatus| {
        let tone = match state {
            WorkerState::Idle => "plain",
            WorkerState::Working => "good",
            WorkerState::Aside => "warn",
        };
        html! { tr {
            td { strong { (name) } } td { (parts::badge(tone, v.say(&state.in_words()))) }
            td { @if let Some(reason) = reason { (v.say(reason)) } @else if let Some((batch, line)) = row { (batch) (v.t(", line ", ", ligne ")) (line) } }
            td.number { (v.count(*done)) }
        } }
    };
    html! { section.card {
        @if fleet.workers.is_empty() {
            (parts::empty(Icon::Screen, v.t("No worker is at the queue", "Aucun poste n'est à la file"), "lea worker --window TITLE", html! {}))
        } @else {
            div.scroll { table {
                thead { tr {
                    th { (v.t("Worker", "Poste")) } th { (v.t("State", "État")) } th { (v.t("Now", "En ce moment")) } th.number { (v.t("Went in", "Saisies")) }
                } }
                tbody { @for worker in &fleet.workers { (line(worker)) } }
            } }
        }
    } }
}
