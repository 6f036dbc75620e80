//! The first page: every task, with its figures.

use super::task::autonomy;
use crate::desktop::Table;
use crate::figures::{Figures, Period, has_failed};
use crate::view::{Icon, Page, Section, charts, icon, modes, parts};
use crate::web::{Reply, Visit};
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
    standing: TrustRecord,
}

pub fn show(v: &Visit) -> Result<Page> {
    let (entries, runs, period) = (v.vault()?.tasks()?, v.vault()?.runs(None)?, Period::last(v.query("days")));
    let (title, lines) = (v.t("Tasks", "Tâches"), wanted(v, &entries, &runs, &period));
    if entries.is_empty() {
        return Ok(Page::new(Section::Tasks, title, welcome(v)));
    }
    let lead = v.t("What Léa has learnt, and how it is going.", "Ce que Léa a appris, et comment cela se passe.");
    let shown_runs: Vec<&RunRecord> = lines.iter().flat_map(|line| line.runs.iter().copied()).collect();
    let body = html! {
        (parts::heading(None, title, lead, html! { (charts::periods(v, &period)) (teach_button(v)) }))
        @for damaged in entries.iter().filter_map(|entry| entry.as_ref().err()) { (parts::problem(v, damaged)) }
        (proposals(v, &lines))
        (charts::trends(v, &period, &shown_runs))
        section.card {
            div.toolbar { (filters(v)) (parts::downloads(v, v.t("Export", "Exporter"))) }
            @if lines.is_empty() { (parts::no_match(v, v.link("/", &[]))) } @else { (table(v, &lines, &v.vault()?.settings().watch)) }
        }
    };
    Ok(Page::new(Section::Tasks, title, body))
}

pub fn export(v: &Visit) -> Result<Reply> {
    let (entries, runs, period) = (v.vault()?.tasks()?, v.vault()?.runs(None)?, Period::last(v.query("days")));
    let header = v.t(
        "task,mode,last run,days,runs,done,stopped,success rate,median ms,corrections",
        "tâche,mode,dernière exécution,jours,exécutions,terminées,arrêtées,taux de réussite,médiane en ms,corrections",
    );
    let cells = |Line { task, runs, figures, .. }: &Line| {
        let last = runs.last().map(|run| super::runs::sortable_time(run.started)).unwrap_or_default();
        let counts = [period.days() as u64, figures.runs, figures.done, figures.stopped].map(|count| count.to_string());
        let median = figures.milliseconds.map(|time| time.to_string()).unwrap_or_default();
        let rest = [v.percent(figures.success()), median, figures.corrections.to_string()];
        [&[task.name.clone(), v.text(&task.mode.in_words()), last][..], &counts, &rest].concat()
    };
    let table: Table = (
        header.split(',').map(str::to_owned).collect(),
        wanted(v, &entries, &runs, &period).iter().map(cells).collect(),
    );
    Reply::table(v.t("tasks", "tâches"), v.query("export"), table)
}

fn wanted<'a>(v: &Visit, entries: &'a [Result<TaskEntry>], runs: &'a [StoredRun], period: &Period) -> Vec<Line<'a>> {
    let mut by_task: HashMap<&str, Vec<&RunRecord>> = HashMap::new();
    runs.iter().for_each(|run| by_task.entry(&run.task).or_default().push(&run.record));
    let words = fold(v.query("q"));
    let named = entries.iter().flatten().filter(|task| words.split(' ').all(|word| fold(&task.name).contains(word)));
    let mut lines: Vec<Line> = named
        .map(|task| {
            let runs = by_task.remove(task.name.as_str()).unwrap_or_default();
            let standing = v.vault().and_then(|vault| vault.standing(&task.name)).unwrap_or_default();
            Line { task, figures: Figures::of(runs.iter().copied().filter(|run| period.holds(run))), runs, standing }
        })
        .collect();
    lines.retain(|line| match v.query("show") {
        "stopped" => line.runs.last().is_some_and(|run| has_failed(run)),
        "corrected" => line.figures.corrections > 0,
        "unused" => line.runs.is_empty(),
        _ => true,
    });
    match v.query("sort") {
        "recent" => lines.sort_by_key(|line| Reverse(line.runs.last().map(|run| run.started))),
        "runs" => lines.sort_by_key(|line| Reverse(line.figures.runs)),
        "success" => lines.sort_by_key(|line| line.figures.success().map_or(u32::MAX, |share| (share * 10.0) as u32)),
        "time" => lines.sort_by_key(|line| Reverse(line.figures.milliseconds)),
        _ => {}
    }
    lines
}

fn proposals(v: &Visit, lines: &[Line]) -> Markup {
    let names: Vec<&str> = lines.iter().filter(|line| line.standing.is_proposed).map(|line| &*line.task.name).collect();
    let Some(first) = names.first() else { return html! {} };
    let address = |name| v.link(autonomy::PATH, &[("task", name)]);
    let text = html! {
        p {
            (v.t("She has earned it for ", "Elle l'a gagné pour "))
            @for (index, name) in names.iter().enumerate() { @if index > 0 { ", " } a href=(address(name)) { (name) } }
            "."
        }
    };
    modes::proposal(
        v,
        text,
        html! { a.button.primary #proposal href=(address(first)) { (v.t("See and accept", "Voir et accepter")) } },
    )
}

fn filters(v: &Visit) -> Markup {
    let shows = [
        ("", v.t("All tasks", "Toutes les tâches")),
        ("stopped", v.t("Last run stopped", "Arrêtées la dernière fois")),
        ("corrected", v.t("With corrections", "Avec des corrections")),
        ("unused", v.t("Never run", "Jamais lancées")),
    ];
    let sorts = [
        ("", v.t("By name", "Par nom")),
        ("recent", v.t("Latest first", "Les plus récentes")),
        ("runs", v.t("Most used first", "Les plus utilisées")),
        ("success", v.t("Least successful first", "Les moins fiables")),
        ("time", v.t("Slowest first", "Les plus lentes")),
    ];
    parts::filters(
        v,
        html! {
            (parts::hidden("days", v.query("days")))
            (parts::search(v, v.t("Search tasks", "Chercher une tâche")))
            (parts::choice("show", v.t("Show", "Afficher"), v.query("show"), &shows))
            (parts::choice("sort", v.t("Order", "Ordre"), v.query("sort"), &sorts))
        },
    )
}

fn table(v: &Visit, lines: &[Line], thresholds: &Thresholds) -> Markup {
    html! {
        div.scroll { table {
            thead { tr {
                th { (v.t("Task", "Tâche")) }
                th { (v.t("Last run", "Dernière exécution")) }
                th.wide { (v.t("Latest results", "Derniers résultats")) }
                th.number.wide { (v.t("Runs", "Exécutions")) }
                th.number.roomy { (v.t("Success", "Réussite")) }
                th.number.roomy { (v.t("Time", "Durée")) }
                th.number.wide { "Corrections" }
                th { span.unseen { "Actions" } }
            } }
            tbody { @for Line { task, runs, figures, standing } in lines { tr {
                th scope="row" {
                    a.name href=(v.link("/task", &[("task", &task.name)])) { (task.name) }
                    (trust(v, task, standing, thresholds))
                }
                td {
                    @if let Some(last) = runs.last() { (parts::run_badge(v, last)) small.whole { (v.ago(last.started)) } }
                    @else { span.faint { (v.t("Never run", "Jamais lancée")) } }
                }
                td.wide { (charts::latest(v, runs)) }
                td.number.wide { (v.count(figures.runs)) }
                td.number.roomy { (v.percent(figures.success())) }
                td.number.roomy { (v.duration(figures.milliseconds)) }
                td.number.wide { (v.count(figures.corrections)) }
                td.number {
                    a.button.small href=(v.link("/start", &[("task", &task.name)])) { (icon(Icon::Play)) (v.t("Run", "Lancer")) span.unseen { " " (task.name) } }
                }
            } } }
        } }
    }
}

/// The mode, and those of its figures that are known.
fn trust(v: &Visit, task: &TaskEntry, standing: &TrustRecord, thresholds: &Thresholds) -> Markup {
    html! {
        small.trust {
            span { (v.text(&task.mode.in_words())) }
            @if standing.observations > 0 { span { (modes::observations(v, standing)) } }
            @if let share @ Some(_) = concordance(standing, thresholds) { span { (v.share(share)) (v.t(" concordance", " de concordance")) } }
            @if let share @ Some(_) = modes::confidence(standing) {
                span { (v.share(share)) (v.t(" confidence", " de confiance")) (charts::confidence(v, standing, thresholds)) }
            }
            (modes::flags(v, standing))
        }
    }
}

fn teach_button(v: &Visit) -> Markup {
    html! { a.button.primary #teach href=(v.link("/record", &[])) { (icon(Icon::Record)) (v.t("Teach a task", "Montrer une tâche")) } }
}

fn welcome(v: &Visit) -> Markup {
    let stages = [
        (
            Icon::Record,
            v.t("Show her once", "Montrez-lui une fois"),
            v.t(
                "Pick a window and do the task as you always do. Léa watches.",
                "Choisissez une fenêtre et faites la tâche comme d'habitude. Léa regarde.",
            ),
        ),
        (
            Icon::Sheet,
            v.t("Give her a spreadsheet", "Donnez-lui un tableau"),
            v.t(
                "She enters it row by row, and never the same row twice.",
                "Elle le saisit ligne par ligne, et jamais deux fois la même.",
            ),
        ),
        (
            Icon::Shield,
            v.t("See what went in", "Voyez ce qui est saisi"),
            v.t(
                "Every row is accounted for. In doubt, she stops and says why.",
                "Chaque ligne est suivie. Dans le doute, elle s'arrête et dit pourquoi.",
            ),
        ),
    ];
    html! {
        section.welcome {
            h1 { (v.t("Teach Léa her first task", "Montrez à Léa sa première tâche")) }
            p.lead { (v.t(
                "She learns by watching you, in the software that you already use. All that she keeps stays on this computer, encrypted.",
                "Elle apprend en vous regardant, dans les logiciels que vous utilisez déjà. Tout ce qu'elle garde reste sur cet ordinateur, chiffré.",
            )) }
            (teach_button(v))
            a href=(v.link("/watch", &[])) { (v.t("Or let her watch you work, and find tasks by herself", "Ou laissez-la vous observer, et trouver des tâches par elle-même")) }
            ol { @for (drawing, title, text) in stages { li.card { span.medal { (icon(drawing)) } h2 { (title) } p { (text) } } } }
        }
    }
}
