//! The runs that the vault keeps, the latest first.

use crate::figures::{has_failed, was_cut_short};
use crate::view::{Icon, Page, Section, parts};
use crate::web::{Reply, Visit};
use chrono::{DateTime, Local};
use lea_core::Result;
use lea_store::{RunStatus, StoredRun};
use maud::{Markup, html};

pub fn show(v: &Visit) -> Result<Page> {
    let (runs, title) = (wanted(v)?, v.t("Runs", "Exécutions"));
    let (shown, pager) = parts::paged(v, &runs);
    let lead =
        v.t("Each time that Léa did a task, step by step.", "Chaque fois que Léa a fait une tâche, étape par étape.");
    let statuses = [
        ("", v.t("Any result", "Tous les résultats")),
        ("done", v.t("Done", "Terminées")),
        ("stopped", v.t("Stopped", "Arrêtées")),
        ("interrupted", v.t("Interrupted", "Interrompues")),
        ("corrected", v.t("With corrections", "Avec des corrections")),
    ];
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        section.card {
            @if runs.is_empty() && v.query("task").is_empty() && v.query("show").is_empty() { (none_yet(v, v.link("/", &[]))) } @else {
                div.toolbar {
                    (parts::filters(v, html! { (task_choice(v)?) (parts::choice("show", v.t("Result", "Résultat"), v.query("show"), &statuses)) }))
                    (parts::downloads(v, v.t("Export", "Exporter")))
                }
                @if runs.is_empty() { (parts::no_match(v, v.link("/runs", &[]))) } @else { (table(v, shown.iter())) (pager) }
            }
        }
    };
    Ok(Page::new(Section::Runs, title, body))
}

pub fn export(v: &Visit) -> Result<Reply> {
    let header = v.t(
        "run,task,started,status,ms,corrections,batch,line,reason",
        "exécution,tâche,début,statut,ms,corrections,lot,ligne,motif",
    );
    let cells = |StoredRun { number, task, record, .. }: StoredRun| {
        let (batch, line) =
            record.row.as_ref().map(|row| (row.batch.clone(), row.line.to_string())).unwrap_or_default();
        let time = record.milliseconds.map(|time| time.to_string()).unwrap_or_default();
        let (status, reason) = (parts::run_status(v, &record).1, record.stop.as_ref().map(|stop| v.text(&stop.cause)));
        let (started, corrections) = (sortable_time(record.started), record.corrections.to_string());
        vec![
            number.to_string(),
            task,
            started,
            status.into(),
            time,
            corrections,
            batch,
            line,
            reason.unwrap_or_default(),
        ]
    };
    let table = (header.split(',').map(str::to_owned).collect(), wanted(v)?.into_iter().map(cells).collect());
    Reply::table(v.t("runs", "exécutions"), v.query("export"), table)
}

pub fn sortable_time(seconds: i64) -> String {
    DateTime::from_timestamp(seconds, 0)
        .unwrap_or_default()
        .with_timezone(&Local)
        .format("%Y-%m-%d %H:%M:%S")
        .to_string()
}

pub fn task_choice(v: &Visit) -> Result<Markup> {
    let tasks = v.vault()?.tasks()?;
    let names = tasks.iter().flatten().map(|task| (&*task.name, &*task.name));
    let options: Vec<_> = [("", v.t("All tasks", "Toutes les tâches"))].into_iter().chain(names).collect();
    Ok(parts::choice("task", v.t("Task", "Tâche"), v.query("task"), &options))
}

pub fn none_yet(v: &Visit, address: String) -> Markup {
    let text = v.t(
        "Each run will show here, with its steps and its pictures.",
        "Chaque exécution apparaîtra ici, avec ses étapes et ses images.",
    );
    let action = html! { a.button href=(address) { (v.t("Run a task", "Lancer une tâche")) } };
    parts::empty(Icon::Pulse, v.t("No runs yet", "Pas encore d'exécution"), text, action)
}

pub fn table<'a>(v: &Visit, runs: impl Iterator<Item = &'a StoredRun>) -> Markup {
    html! {
        div.scroll { table {
            thead { tr {
                th.slim { (v.t("Run", "N°")) } th { (v.t("Task", "Tâche")) } th { (v.t("Result", "Résultat")) }
                th.roomy { (v.t("Started", "Début")) } th.number.roomy { (v.t("Time", "Durée")) }
            } }
            tbody { @for StoredRun { number, task, record, .. } in runs { tr {
                td.faint { (number) }
                th scope="row" {
                    a.name href=(v.link("/run", &[("run", &number.to_string())])) { (task) }
                    @if let Some(row) = &record.row { small { (row.batch) (v.t(", line ", ", ligne ")) (row.line) } }
                }
                td {
                    (parts::run_badge(v, record))
                    @if record.corrections > 0 { " " (parts::badge("warn", v.t("Corrected", "Corrigée"))) }
                    @if let Some(stop) = &record.stop { small.clamp { (v.say(&stop.cause)) } }
                }
                td.roomy.whole { (v.ago(record.started)) }
                td.number.roomy { (v.duration(record.milliseconds)) }
            } } }
        } }
    }
}

fn wanted(v: &Visit) -> Result<Vec<StoredRun>> {
    let mut runs = v.vault()?.runs(Some(v.query("task")).filter(|task| !task.is_empty()))?;
    runs.retain(|StoredRun { record, .. }| match v.query("show") {
        "done" => record.status == RunStatus::Done,
        "stopped" => has_failed(record),
        "interrupted" => was_cut_short(record),
        "corrected" => record.corrections > 0,
        _ => true,
    });
    runs.reverse();
    Ok(runs)
}
