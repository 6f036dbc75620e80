//! The runs that the vault keeps, the latest first.

use crate::figures::{has_failed, was_cut_short};
use crate::view::{Icon, Page, Section, parts};
use crate::web::{Reply, Request};
use chrono::{DateTime, Local};
use lea_core::Result;
use lea_store::{RunStatus, StoredRun};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let (runs, title) = (wanted(r)?, r.t("Runs", "Exécutions"));
    let (shown, pager) = parts::paged(r, &runs);
    let lead =
        r.t("Each time that Léa did a task, step by step.", "Chaque fois que Léa a fait une tâche, étape par étape.");
    let statuses = [
        ("", r.t("Any result", "Tous les résultats")),
        ("done", r.t("Done", "Terminées")),
        ("stopped", r.t("Stopped", "Arrêtées")),
        ("interrupted", r.t("Interrupted", "Interrompues")),
        ("corrected", r.t("With corrections", "Avec des corrections")),
    ];
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        section.card {
            @if runs.is_empty() && r.query("task").is_empty() && r.query("show").is_empty() { (none_yet(r, r.link("/", &[]))) } @else {
                div.toolbar {
                    (parts::filters(r, html! { (task_choice(r)?) (parts::choice("show", r.t("Result", "Résultat"), r.query("show"), &statuses)) }))
                    (parts::downloads(r, r.t("Export", "Exporter")))
                }
                @if runs.is_empty() { (parts::no_match(r, r.link("/runs", &[]))) } @else { (table(r, shown.iter())) (pager) }
            }
        }
    };
    Ok(Page::new(Section::Runs, title, body))
}

pub fn export(r: &Request) -> Result<Reply> {
    let header = r.t(
        "run,task,started,status,ms,corrections,batch,line,reason",
        "exécution,tâche,début,statut,ms,corrections,lot,ligne,motif",
    );
    let cells = |StoredRun { number, task, record, .. }: StoredRun| {
        let (batch, line) =
            record.row.as_ref().map(|row| (row.batch.clone(), row.line.to_string())).unwrap_or_default();
        let time = record.milliseconds.map(|time| time.to_string()).unwrap_or_default();
        let (status, reason) = (parts::run_status(r, &record).1, record.stop.as_ref().map(|stop| r.text(&stop.cause)));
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
    let table = (header.split(',').map(str::to_owned).collect(), wanted(r)?.into_iter().map(cells).collect());
    Reply::table(r.t("runs", "exécutions"), r.query("export"), table)
}

pub fn sortable_time(seconds: i64) -> String {
    DateTime::from_timestamp(seconds, 0)
        .unwrap_or_default()
        .with_timezone(&Local)
        .format("%Y-%m-%d %H:%M:%S")
        .to_string()
}

pub fn task_choice(r: &Request) -> Result<Markup> {
    let tasks = r.vault()?.tasks()?;
    let names = tasks.iter().flatten().map(|task| (&*task.name, &*task.name));
    let options: Vec<_> = [("", r.t("All tasks", "Toutes les tâches"))].into_iter().chain(names).collect();
    Ok(parts::choice("task", r.t("Task", "Tâche"), r.query("task"), &options))
}

pub fn none_yet(r: &Request, address: String) -> Markup {
    let text = r.t(
        "Each run will show here, with its steps and its pictures.",
        "Chaque exécution apparaîtra ici, avec ses étapes et ses images.",
    );
    let action = html! { a.button href=(address) { (r.t("Run a task", "Lancer une tâche")) } };
    parts::empty(Icon::Pulse, r.t("No runs yet", "Pas encore d'exécution"), text, action)
}

pub fn table<'a>(r: &Request, runs: impl Iterator<Item = &'a StoredRun>) -> Markup {
    html! {
        div.scroll { table {
            thead { tr {
                th.slim { (r.t("Run", "N°")) } th { (r.t("Task", "Tâche")) } th { (r.t("Result", "Résultat")) }
                th.roomy { (r.t("Started", "Début")) } th.number.roomy { (r.t("Time", "Durée")) }
            } }
            tbody { @for StoredRun { number, task, record, .. } in runs { tr {
                td.faint { (number) }
                th scope="row" {
                    a.name href=(r.link("/run", &[("run", &number.to_string())])) { (task) }
                    @if let Some(row) = &record.row { small { (row.batch) (r.t(", line ", ", ligne ")) (row.line) } }
                }
                td {
                    (parts::run_badge(r, record))
                    @if record.corrections > 0 { " " (parts::badge("warn", r.t("Corrected", "Corrigée"))) }
                    @if let Some(stop) = &record.stop { small.clamp { (r.say(&stop.cause)) } }
                }
                td.roomy.whole { (r.ago(record.started)) }
                td.number.roomy { (r.duration(record.milliseconds)) }
            } } }
        } }
    }
}

fn wanted(r: &Request) -> Result<Vec<StoredRun>> {
    let mut runs = r.vault()?.runs(Some(r.query("task")).filter(|task| !task.is_empty()))?;
    runs.retain(|StoredRun { record, .. }| match r.query("show") {
        "done" => record.status == RunStatus::Done,
        "stopped" => has_failed(record),
        "interrupted" => was_cut_short(record),
        "corrected" => record.corrections > 0,
        _ => true,
    });
    runs.reverse();
    Ok(runs)
}
