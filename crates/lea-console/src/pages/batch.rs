//! One batch: which rows went in, which did not and why, and a person's word on those in doubt.

use super::batches::{completed, status_name};
use crate::view::Counts;
use crate::view::{Icon, Page, Section, charts, icon, parts};
use crate::web::{Reply, Request};
use lea_app::Ticks;
use lea_core::text::fold;
use lea_core::{Resolution, Result, Row, RowStatus, msg};
use lea_store::Batch;
use maud::{Markup, html};

const FILTERS: [(&str, RowStatus); 5] = [
    ("done", RowStatus::Done),
    ("uncertain", RowStatus::Uncertain),
    ("refused", RowStatus::Refused),
    ("dropped", RowStatus::Dropped),
    ("pending", RowStatus::Pending),
];
/// The download has every column, in full.
const MOST_COLUMNS: usize = 6;
const LONGEST_CELL: usize = 120;

pub fn show(r: &Request) -> Result<Page> {
    let (batch, mut counts, mut rows) = (named(r)?, Counts::new(), Vec::new());
    let (only, words) = (FILTERS.iter().find(|(name, _)| *name == r.query("show")), fold(r.query("q")));
    r.vault()?.batch_rows(&batch, |row| {
        *counts.entry(row.status).or_default() += u64::from(row.line.is_some());
        let has_words =
            words.is_empty() || row.values.iter().chain(&row.read).any(|(_, value)| fold(value).contains(&words));
        rows.extend((has_words && only.is_none_or(|(_, status)| *status == row.status)).then_some(row));
        Ok(())
    })?;
    rows.sort_by_key(|row| {
        (
            row.status != RowStatus::Uncertain,
            row.status != RowStatus::Refused,
            !row.is_due(),
            row.line.is_none(),
            row.line,
        )
    });
    let (counts, is_running, (shown, pager)) =
        (completed(counts, batch.total), r.vault()?.is_running(&batch)?, parts::paged(r, &rows));
    let count = |status| counts.get(&status).copied().unwrap_or(0);
    let place = [("task", &*batch.task), ("batch", &*batch.name)];
    let lead = html! { a href=(r.link("/task", &place[..1])) { (batch.task) } span { (r.rows(batch.total)) } (r.ago(batch.updated / 1000)) };
    let actions = html! {
        (parts::downloads(r, r.t("Results", "Résultats")))
        @if !is_running && count(RowStatus::Pending) + count(RowStatus::Refused) > 0 {
            a.button.primary href=(r.link("/start", &place[..1])) { (icon(Icon::Upload)) (r.t("Go on with the file", "Reprendre avec le fichier")) }
        }
    };
    let body = html! {
        (parts::heading(Some((r.link("/batches", &[]), r.t("Batches", "Lots"))), &batch.name, lead, actions))
        section.card.tally {
            nav aria-label=(r.t("Rows by status", "Lignes par statut")) {
                @for (name, status) in FILTERS {
                    @let is_on = name == r.query("show");
                    a href=(r.here(&[("show", if is_on { "" } else { name }), ("page", "")])) aria-current=[is_on.then_some("true")] {
                        span.key.(parts::row_tone(status)) { (status_name(r, status)) } span.figure { (r.count(count(status))) }
                    }
                }
            }
            (charts::shares(&counts, batch.total))
        }
        (advice(r, &batch, is_running, count(RowStatus::Uncertain) > 0))
        section.card {
            div.toolbar { (parts::filters(r, html! {
                @for (name, value) in place { (parts::hidden(name, value)) }
                (parts::hidden("show", r.query("show"))) (parts::search(r, r.t("Search the rows", "Chercher dans les lignes")))
            })) }
            @if !rows.is_empty() { (table(r, &batch.task, shown, !is_running)) (pager) }
            @else if r.query("show") == "pending" && count(RowStatus::Pending) > 0 {
                (parts::empty(
                    Icon::Sheet,
                    r.t("Not started yet", "Pas encore commencées"),
                    r.t("Léa keeps no copy of your file. Give it to her again, and she goes on with these rows.", "Léa ne garde pas de copie de votre fichier. Redonnez-le-lui, et elle reprend avec ces lignes."),
                    html! {},
                ))
            } @else { (parts::no_match(r, r.link("/batch", &place)))
            }
        }
        @if !is_running { div { (forgetting(r)) } }
    };
    Ok(Page::new(Section::Batches, r.t("Batch", "Lot"), body))
}

pub fn act(r: &Request) -> Result<Reply> {
    if r.field("do") == "forget" {
        let batch = named(r)?;
        r.vault()?.forget_batch(&batch, &r.vault()?.lock_batch(&batch.task, &batch.name)?)?;
        return r.done(r.link("/batches", &[]), msg!("The batch is forgotten.", "Le lot est oublié."));
    }
    let (batch, line) = (named(r)?, r.index("line", usize::MAX)? as u64);
    // The file may have been sorted and run again since the page was shown.
    let mut is_same = false;
    r.vault()?.batch_rows(&batch, |row| {
        is_same |= row.line == Some(line) && stamp(&row) == r.field("stamp");
        Ok(())
    })?;
    let (resolution, notice) = match r.field("do") {
        "done" if is_same => {
            (Resolution::Done, msg!("Line {line} counts as entered.", "La ligne {line} compte comme saisie."))
        }
        "redo" if is_same => (
            Resolution::Redo,
            msg!(
                "Line {line} will be entered when you run the file again.",
                "La ligne {line} sera saisie quand vous relancerez le fichier."
            ),
        ),
        "drop" if is_same => (Resolution::Drop, msg!("Line {line} is left out.", "La ligne {line} est écartée.")),
        _ => return Err(Request::stale()),
    };
    r.vault()?.settle_rows(&batch, &[(line, resolution)])?;
    r.done(format!("{}#rows", r.here(&[])), notice)
}

pub fn export(r: &Request) -> Result<Reply> {
    let batch = named(r)?;
    let name = format!(
        "{} - {}",
        batch.name.rsplit_once('.').map_or(&*batch.name, |(stem, _)| stem),
        r.t("results", "résultats")
    );
    Reply::table(&name, r.query("export"), lea_app::rows::journal_as_table(r.vault()?, &batch, r.language)?)
}

pub fn value_of<'a>(values: &'a [(String, String)], name: &str) -> &'a str {
    values.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
}

pub fn shortened(cell: &str) -> String {
    cell.char_indices().nth(LONGEST_CELL).map_or_else(|| cell.to_owned(), |(end, _)| format!("{}…", &cell[..end]))
}

pub fn named(r: &Request) -> Result<Batch> {
    r.vault()?.batch(r.query("task"), r.query("batch"))?.ok_or_else(Request::not_found)
}

pub fn stamp(row: &Row) -> String {
    let mut hasher = std::hash::DefaultHasher::new();
    std::hash::Hash::hash(&(row.status as u8, row.run, &row.values), &mut hasher);
    std::hash::Hasher::finish(&hasher).to_string()
}

fn advice(r: &Request, batch: &Batch, is_running: bool, has_uncertain: bool) -> Markup {
    let note = |tone, drawing, text: &str| parts::callout(tone, drawing, html! { p { (text) } });
    html! {
        @if is_running {
            (note("calm", Icon::Play, r.t("Léa is entering this file. Rows can be settled once she has stopped.", "Léa saisit ce fichier. Vous pourrez trancher des lignes quand elle aura fini.")))
        } @else if has_uncertain {
            (note("warn", Icon::Question, r.t(
                "An uncertain row may or may not have been saved, so Léa never enters it again unasked. Look for it in the application, then tell her.",
                "Une ligne incertaine a peut-être été enregistrée : Léa ne la ressaisit jamais d'elle-même. Cherchez-la dans l'application, puis dites-le-lui.",
            )))
        }
        @if batch.is_expired {
            (note("calm", Icon::Info, r.t("The values of these rows have expired. What became of each is kept.", "Les valeurs de ces lignes ont expiré. Le sort de chacune est conservé.")))
        }
    }
}

pub fn table(r: &Request, task: &str, rows: &[Row], can_settle: bool) -> Markup {
    let ticks = r.vault().map(|vault| Ticks::of_task(vault, task)).unwrap_or_default();
    let (mut given, mut read) = (Vec::new(), Vec::new());
    for row in rows {
        for (names, values) in [(&mut given, &row.values), (&mut read, &row.read)] {
            let new: Vec<&String> = values.iter().map(|(name, _)| name).filter(|name| !names.contains(name)).collect();
            names.extend(new);
        }
    }
    read.truncate(MOST_COLUMNS / 2);
    given.truncate(MOST_COLUMNS - read.len());
    let columns = given.len() + read.len();
    html! {
        div.scroll #rows tabindex="0" { table.rows {
            thead { tr {
                th.number.slim { (r.t("Line", "Ligne")) } th.slim { (r.t("Status", "Statut")) }
                @for name in given.iter().chain(&read) { th { (name) } }
                th { span.unseen { (r.t("Run", "Exécution")) } }
            } }
            @for row in rows { tbody {
                tr {
                    th.number.faint scope="row" { @if let Some(line) = row.line { (line) } @else { "–" } }
                    td { (parts::row_badge(r, row.status)) }
                    @for name in &given { td.cell { (shortened(&r.text(&ticks.in_words(name, value_of(&row.values, name))))) } }
                    @for name in &read { td.cell { (shortened(value_of(&row.read, name))) } }
                    td.number { @if let Some(run) = row.run { a href=(r.link("/run", &[("run", &run.to_string())])) { (r.t("Details", "Détail")) } } }
                }
                @if let Some(reason) = &row.reason {
                    tr.reason { td {} td colspan=(columns + 2) { div.between { p { (r.say(reason)) } @if can_settle { (settling(r, row)) } } } }
                }
            } }
        } }
    }
}

fn forgetting(r: &Request) -> Markup {
    let question = html! {
        h2 { (r.t("Forget this batch?", "Oublier ce lot ?")) }
        p { (r.t(
            "Léa will no longer know which of its rows went in. The same file would be entered again, whole.",
            "Léa ne saura plus quelles lignes sont saisies. Le même fichier serait ressaisi en entier."
        )) }
    };
    parts::confirmed(r, "forget", r.t("Forget the batch", "Oublier le lot"), question, parts::hidden("do", "forget"))
}

fn settling(r: &Request, row: &Row) -> Markup {
    let Some(line) = row.line else { return html! {} };
    let applies =
        [row.status != RowStatus::Done, !row.is_due(), ![RowStatus::Done, RowStatus::Dropped].contains(&row.status)];
    html! {
        form.actions method="post" action=(r.here(&[])) aria-label={ (r.t("Line ", "Ligne ")) (line) } {
            (parts::hidden("line", line)) (parts::hidden("stamp", stamp(row)))
            @if row.is_correctable() {
                @let address = r.link("/row", &[("task", r.query("task")), ("batch", r.query("batch")), ("line", &line.to_string())]);
                a.button.small #{ "correct-" (line) } href=(address) { (icon(Icon::Pencil)) (r.t("Correct it", "La corriger")) }
            } (resolution_buttons(r, line, applies))
        }
    }
}

/// `number` tells them from another row's.
pub fn resolution_buttons(r: &Request, number: u64, applies: [bool; 3]) -> Markup {
    let choices = [
        ("done", r.t("It is in", "Elle y est")),
        ("redo", r.t("Enter it again", "La ressaisir")),
        ("drop", r.t("Leave it out", "L'écarter")),
    ];
    html! {
        @for ((name, label), _) in choices.iter().zip(applies).filter(|(_, applies)| *applies) {
            button.small #{ (name) "-" (number) } name="do" value=(name) { (label) }
        }
    }
}
