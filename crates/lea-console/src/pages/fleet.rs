//! The queue: its batches, its workers, and the rows that need a person. The page keeps itself up to date.

use super::batch::{resolution_buttons, shortened};
use super::batches::legend;
use crate::view::{Icon, Page, Section, charts, parts};
use crate::web::{Reply, Request};
use lea_app::Ticks;
use lea_core::{Fleet, QueuedBatch, QueuedRow, Resolution, Result, Row, WorkerState, WorkerStatus, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let title = r.t("Fleet", "Flotte");
    let lead =
        r.t("Many desktops that share one queue of rows.", "Plusieurs bureaux qui se partagent une file de lignes.");
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        (parts::lost(r))
        div.stack #fleet data-part data-live="3000" {
            @match r.state.queue.fleet(&r.state.home) {
                Ok(Some(fleet)) => { (halt(r, &fleet)) (batches(r, &fleet)) (troubled(r, &fleet)) (workers(r, &fleet)) }
                Ok(None) => section.card { (parts::empty(
                    Icon::Screen,
                    r.t("No queue is set up", "Aucune file n'est configurée"),
                    r.t(
                        "One computer needs none. To share the work among several, ask whoever installed Léa.",
                        "Un seul poste n'en a pas besoin. Pour partager le travail entre plusieurs, voyez la personne qui a installé Léa.",
                    ),
                    html! {},
                )) },
                Err(error) => (parts::problem(r, &error)),
            }
        }
    };
    Ok(Page::new(Section::Fleet, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (resolution, notice) = match r.field("do") {
        "done" => (Resolution::Done, msg!("The row counts as entered.", "La ligne compte comme saisie.")),
        "redo" => (Resolution::Redo, msg!("The row is queued again.", "La ligne est remise en file.")),
        "drop" => (Resolution::Drop, msg!("The row is left out.", "La ligne est écartée.")),
        "resume" if r.state.queue.resume(r.vault()?)? => {
            return r.done(r.here(&[]), msg!("The workers take rows again.", "Les postes reprennent des lignes."));
        }
        _ => return Err(Request::stale()),
    };
    let row = (r.field("row"), r.index("revision", usize::MAX)? as u64);
    if r.state.queue.settle(r.field("batch"), row, resolution)? {
        r.done(r.here(&[]), notice)
    } else {
        Err(Request::stale())
    }
}

fn halt(r: &Request, fleet: &Fleet) -> Markup {
    html! { @if let Some(halt) = &fleet.halt {
        (parts::problem(r, halt))
        form.actions method="post" action=(r.here(&[])) {
            button #resume name="do" value="resume" { (r.t("Let the workers go on", "Laisser les postes reprendre")) }
        }
    } }
}

fn batches(r: &Request, fleet: &Fleet) -> Markup {
    let line = |batch: &QueuedBatch| {
        let total = batch.counts.values().sum();
        html! { tr {
            td { strong { (batch.name) } p.faint { (batch.task) @if !batch.is_whole { " · " (r.t("its push has not ended", "son envoi n'est pas fini")) } } }
            td.progress { (charts::shares(&batch.counts, total)) p.badges { (legend(r, &batch.counts)) } }
            td.number { (batch.rows_a_minute.map_or("–".into(), |rate| r.count(rate.round() as u64))) }
            td.number { (r.duration(batch.seconds_left().map(|seconds| seconds * 1000))) }
        } }
    };
    html! { section.card {
        @if fleet.batches.is_empty() {
            (parts::empty(Icon::Sheet, r.t("The queue is empty", "La file est vide"), r.t(
                "Each file that is sent to it shows here.",
                "Chaque fichier qui lui est envoyé apparaît ici."
            ), html! {}))
        } @else {
            div.scroll { table {
                thead { tr {
                    th { (r.t("Batch", "Lot")) } th { (r.t("Progress", "Avancement")) }
                    th.number { (r.t("Rows a minute", "Lignes par minute")) } th.number { (r.t("Time left", "Temps restant")) }
                } }
                tbody { @for batch in fleet.batches.iter().rev() { (line(batch)) } }
            } }
        }
    } }
}

fn troubled(r: &Request, fleet: &Fleet) -> Markup {
    let all: Vec<(&QueuedBatch, &QueuedRow)> =
        fleet.batches.iter().flat_map(|batch| batch.troubled.iter().map(move |row| (batch, row))).collect();
    let (shown, pager) = parts::paged(r, &all);
    html! { @if !all.is_empty() { section.card {
        div.toolbar { h2 { (r.t("Rows that need a person", "Lignes qui demandent une personne")) } }
        div.scroll #rows tabindex="0" { table.rows {
            thead { tr {
                th.number.slim { (r.t("Line", "Ligne")) } th.slim { (r.t("Status", "Statut")) }
                th { (r.t("Values", "Valeurs")) } th { (r.t("Batch", "Lot")) } th { (r.t("Worker", "Poste")) }
            } }
            @for (batch, QueuedRow { id, revision, row, worker }) in shown { tbody {
                tr {
                    th.number.faint scope="row" { @if let Some(line) = row.line { (line) } @else { "–" } }
                    td { (parts::row_badge(r, row.status)) }
                    td.cell { (values(r, &batch.task, row)) }
                    td { (batch.name) } td { (worker.as_deref().unwrap_or("–")) }
                }
                tr.reason { td {} td colspan="4" { div.between {
                    p { @if let Some(reason) = &row.reason { (r.say(reason)) } }
                    form.actions method="post" action=(r.here(&[])) {
                        (parts::hidden("batch", &batch.id)) (parts::hidden("row", id)) (parts::hidden("revision", revision))
                        (resolution_buttons(r, *revision, [true, true, true]))
                    }
                } } }
            } }
        } }
        (pager)
    } } }
}

fn values(r: &Request, task: &str, row: &Row) -> String {
    let ticks = r.vault().map(|vault| Ticks::of_task(vault, task)).unwrap_or_default();
    shortened(
        &row.values.iter().map(|(name, value)| r.text(&ticks.in_words(name, value))).collect::<Vec<_>>().join(" · "),
    )
}

fn workers(r: &Request, fleet: &Fleet) -> Markup {
    let line = |WorkerStatus { name, state, row, done, reason }: &WorkerStatus| {
        let tone = match state {
            WorkerState::Idle => "plain",
            WorkerState::Working => "good",
            WorkerState::Aside => "warn",
        };
        html! { tr {
            td { strong { (name) } } td { (parts::badge(tone, r.say(&state.in_words()))) }
            td { @if let Some(reason) = reason { (r.say(reason)) } @else if let Some((batch, line)) = row { (batch) (r.t(", line ", ", ligne ")) (line) } }
            td.number { (r.count(*done)) }
        } }
    };
    html! { section.card {
        @if fleet.workers.is_empty() {
            (parts::empty(Icon::Screen, r.t("No worker is at the queue", "Aucun poste n'est à la file"), r.t(
                "Each desktop that takes its rows shows here.",
                "Chaque bureau qui prend ses lignes apparaît ici."
            ), html! {}))
        } @else {
            div.scroll { table {
                thead { tr {
                    th { (r.t("Worker", "Poste")) } th { (r.t("State", "État")) } th { (r.t("Now", "En ce moment")) } th.number { (r.t("Went in", "Saisies")) }
                } }
                tbody { @for worker in &fleet.workers { (line(worker)) } }
            } }
        }
    } }
}
