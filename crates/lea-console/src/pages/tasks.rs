//! The first page: every task, with its figures.

use super::task::autonomy;
use crate::figures::{Figures, Period, has_failed};
use crate::view::Table;
use crate::view::{Icon, Page, Section, charts, icon, modes, parts};
use crate::web::{Reply, Request};
use lea_core::text::fold;
use lea_core::{Result, Thresholds, TrustRecord};
use lea_learn::concordance;
use lea_store::{RunRecord, StoredRun, TaskEntry};
use maud::{Markup, html};
use std::cmp::Reverse;
use std::collections::HashMap;

struct Line<'a> {
    task: &'a TaskEntry,
    /// Oldest first.
    runs: Vec<&'a RunRecord>,
    figures: Figures,
    trust_record: TrustRecord,
}

pub fn show(r: &Request) -> Result<Page> {
    let (entries, runs, period) = (r.vault()?.tasks()?, r.vault()?.runs(None)?, Period::last(r.query("days")));
    let (title, lines) = (r.t("Tasks", "Tâches"), wanted(r, &entries, &runs, &period));
    if entries.is_empty() {
        return Ok(Page::new(Section::Tasks, title, welcome(r)));
    }
    let lead = r.t("What Léa has learnt, and how it is going.", "Ce que Léa a appris, et comment cela se passe.");
    let shown_runs: Vec<&RunRecord> = lines.iter().flat_map(|line| line.runs.iter().copied()).collect();
    let body = html! {
        (parts::heading(None, title, lead, html! { (charts::periods(r, &period)) (import_button(r)) (teach_button(r)) }))
        @for damaged in entries.iter().filter_map(|entry| entry.as_ref().err()) { (parts::problem(r, damaged)) }
        (proposals(r, &lines))
        (charts::trends(r, &period, &shown_runs))
        section.card {
            div.toolbar { (filters(r)) (parts::downloads(r, r.t("Export", "Exporter"))) }
            @if lines.is_empty() { (parts::no_match(r, r.link("/", &[]))) } @else { (table(r, &lines, &r.vault()?.settings().watch)) }
        }
    };
    Ok(Page::new(Section::Tasks, title, body))
}

pub fn export(r: &Request) -> Result<Reply> {
    let (entries, runs, period) = (r.vault()?.tasks()?, r.vault()?.runs(None)?, Period::last(r.query("days")));
    let header = r.t(
        "task,mode,last run,days,runs,done,stopped,success rate,median ms,corrections",
        "tâche,mode,dernière exécution,jours,exécutions,terminées,arrêtées,taux de réussite,médiane en ms,corrections",
    );
    let cells = |Line { task, runs, figures, .. }: &Line| {
        let last = runs.last().map(|run| super::runs::sortable_time(run.started)).unwrap_or_default();
        let counts = [period.days() as u64, figures.runs, figures.done, figures.stopped].map(|count| count.to_string());
        let median = figures.milliseconds.map(|time| time.to_string()).unwrap_or_default();
        let rest = [r.percent(figures.success()), median, figures.corrections.to_string()];
        [&[task.name.clone(), r.text(&task.mode.in_words()), last][..], &counts, &rest].concat()
    };
    let table: Table = (
        header.split(',').map(str::to_owned).collect(),
        wanted(r, &entries, &runs, &period).iter().map(cells).collect(),
    );
    Reply::table(r.t("tasks", "tâches"), r.query("export"), table)
}

fn wanted<'a>(r: &Request, entries: &'a [Result<TaskEntry>], runs: &'a [StoredRun], period: &Period) -> Vec<Line<'a>> {
    let mut by_task: HashMap<&str, Vec<&RunRecord>> = HashMap::new();
    runs.iter().for_each(|run| by_task.entry(&run.task).or_default().push(&run.record));
    let words = fold(r.query("q"));
    let named = entries.iter().flatten().filter(|task| words.split(' ').all(|word| fold(&task.name).contains(word)));
    let mut lines: Vec<Line> = named
        .map(|task| {
            let runs = by_task.remove(task.name.as_str()).unwrap_or_default();
            let trust_record = r.vault().and_then(|vault| vault.trust(&task.name)).unwrap_or_default();
            Line {
                task,
                figures: Figures::of(runs.iter().copied().filter(|run| period.holds(run))),
                runs,
                trust_record,
            }
        })
        .collect();
    lines.retain(|line| match r.query("show") {
        "stopped" => line.runs.last().is_some_and(|run| has_failed(run)),
        "corrected" => line.figures.corrections > 0,
        "unused" => line.runs.is_empty(),
        _ => true,
    });
    match r.query("sort") {
        "recent" => lines.sort_by_key(|line| Reverse(line.runs.last().map(|run| run.started))),
        "runs" => lines.sort_by_key(|line| Reverse(line.figures.runs)),
        "success" => lines.sort_by_key(|line| line.figures.success().map_or(u32::MAX, |share| (share * 10.0) as u32)),
        "time" => lines.sort_by_key(|line| Reverse(line.figures.milliseconds)),
        _ => {}
    }
    lines
}

fn proposals(r: &Request, lines: &[Line]) -> Markup {
    let names: Vec<&str> =
        lines.iter().filter(|line| line.trust_record.is_proposed).map(|line| &*line.task.name).collect();
    let Some(first) = names.first() else { return html! {} };
    let address = |name| r.link(autonomy::PATH, &[("task", name)]);
    let text = html! {
        p {
            (r.t("She has earned it for ", "Elle l'a gagné pour "))
            @for (index, name) in names.iter().enumerate() { @if index > 0 { ", " } a href=(address(name)) { (name) } }
            "."
        }
    };
    modes::proposal(
        r,
        text,
        html! { a.button.primary #proposal href=(address(first)) { (r.t("See and accept", "Voir et accepter")) } },
    )
}

fn filters(r: &Request) -> Markup {
    let shows = [
        ("", r.t("All tasks", "Toutes les tâches")),
        ("stopped", r.t("Last run stopped", "Arrêtées la dernière fois")),
        ("corrected", r.t("With corrections", "Avec des corrections")),
        ("unused", r.t("Never run", "Jamais lancées")),
    ];
    let sorts = [
        ("", r.t("By name", "Par nom")),
        ("recent", r.t("Latest first", "Les plus récentes")),
        ("runs", r.t("Most used first", "Les plus utilisées")),
        ("success", r.t("Least successful first", "Les moins fiables")),
        ("time", r.t("Slowest first", "Les plus lentes")),
    ];
    parts::filters(
        r,
        html! {
            (parts::hidden("days", r.query("days")))
            (parts::search(r, r.t("Search tasks", "Chercher une tâche")))
            (parts::choice("show", r.t("Show", "Afficher"), r.query("show"), &shows))
            (parts::choice("sort", r.t("Order", "Ordre"), r.query("sort"), &sorts))
        },
    )
}

fn table(r: &Request, lines: &[Line], thresholds: &Thresholds) -> Markup {
    html! {
        div.scroll { table {
            thead { tr {
                th { (r.t("Task", "Tâche")) }
                th { (r.t("Last run", "Dernière exécution")) }
                th.wide { (r.t("Latest results", "Derniers résultats")) }
                th.number.wide { (r.t("Runs", "Exécutions")) }
                th.number.roomy { (r.t("Success", "Réussite")) }
                th.number.roomy { (r.t("Time", "Durée")) }
                th.number.wide { "Corrections" }
                th { span.unseen { "Actions" } }
            } }
            tbody { @for Line { task, runs, figures, trust_record } in lines { tr {
                th scope="row" {
                    a.name href=(r.link("/task", &[("task", &task.name)])) { (task.name) }
                    (trust(r, task, trust_record, thresholds))
                }
                td {
                    @if let Some(last) = runs.last() { (parts::run_badge(r, last)) small.whole { (r.ago(last.started)) } }
                    @else { span.faint { (r.t("Never run", "Jamais lancée")) } }
                }
                td.wide { (charts::latest(r, runs)) }
                td.number.wide { (r.count(figures.runs)) }
                td.number.roomy { (r.percent(figures.success())) }
                td.number.roomy { (r.duration(figures.milliseconds)) }
                td.number.wide { (r.count(figures.corrections)) }
                td.number {
                    a.button.small href=(r.link("/start", &[("task", &task.name)])) { (icon(Icon::Play)) (r.t("Run", "Lancer")) span.unseen { " " (task.name) } }
                }
            } } }
        } }
    }
}

/// The mode, and those of its figures that are known.
fn trust(r: &Request, task: &TaskEntry, trust_record: &TrustRecord, thresholds: &Thresholds) -> Markup {
    html! {
        small.trust {
            span { (r.text(&task.mode.in_words())) }
            @if trust_record.observations > 0 { span { (modes::observations(r, trust_record)) } }
            @if let share @ Some(_) = concordance(trust_record, thresholds) { span { (r.share(share)) (r.t(" concordance", " de concordance")) } }
            @if let share @ Some(_) = modes::confidence(trust_record) {
                span { (r.share(share)) (r.t(" confidence", " de confiance")) (charts::confidence(r, trust_record, thresholds)) }
            }
            (modes::flags(r, trust_record))
        }
    }
}

fn teach_button(r: &Request) -> Markup {
    html! { a.button.primary #teach href=(r.link("/record", &[])) { (icon(Icon::Record)) (r.t("Teach a task", "Montrer une tâche")) } }
}

fn import_button(r: &Request) -> Markup {
    html! { a.button #import href=(r.link("/vault", &[])) { (icon(Icon::Upload)) (r.t("Import", "Importer")) } }
}

fn welcome(r: &Request) -> Markup {
    let stages = [
        (
            Icon::Record,
            r.t("Show her once", "Montrez-lui une fois"),
            r.t(
                "Pick a window and do the task as you always do. Léa watches.",
                "Choisissez une fenêtre et faites la tâche comme d'habitude. Léa regarde.",
            ),
        ),
        (
            Icon::Sheet,
            r.t("Give her a spreadsheet", "Donnez-lui un tableau"),
            r.t(
                "She enters it row by row, and never the same row twice.",
                "Elle le saisit ligne par ligne, et jamais deux fois la même.",
            ),
        ),
        (
            Icon::Shield,
            r.t("See what went in", "Voyez ce qui est saisi"),
            r.t(
                "Every row is accounted for. In doubt, she stops and says why.",
                "Chaque ligne est suivie. Dans le doute, elle s'arrête et dit pourquoi.",
            ),
        ),
    ];
    html! {
        section.welcome {
            h1 { (r.t("Teach Léa her first task", "Montrez à Léa sa première tâche")) }
            p.lead { (r.t(
                "She learns by watching you, in the software that you already use. All that she keeps stays on this computer, encrypted.",
                "Elle apprend en vous regardant, dans les logiciels que vous utilisez déjà. Tout ce qu'elle garde reste sur cet ordinateur, chiffré.",
            )) }
            div.actions { (teach_button(r)) (import_button(r)) }
            a href=(r.link("/watch", &[])) { (r.t("Or let her watch you work, and find tasks by herself", "Ou laissez-la vous observer, et trouver des tâches par elle-même")) }
            ol { @for (drawing, title, text) in stages { li.card { span.medal { (icon(drawing)) } h2 { (title) } p { (text) } } } }
        }
    }
}
