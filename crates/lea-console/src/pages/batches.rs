//! Every file that Léa has entered, or started to.

use crate::view::Counts;
use crate::view::{Icon, Page, Section, charts, parts};
use crate::web::Request;
use lea_core::{Result, RowStatus};
use lea_store::Batch;
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let all = r.vault()?.batches(Some(r.query("task")).filter(|task| !task.is_empty()))?;
    let ((batches, pager), title) = (parts::paged(r, &all), r.t("Batches", "Lots"));
    let lead = r.t(
        "Each file that you gave Léa, and what became of its rows.",
        "Chaque fichier confié à Léa, et ce que ses lignes sont devenues.",
    );
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        section.card {
            @if all.is_empty() {
                (parts::empty(
                    Icon::Sheet,
                    r.t("No batches yet", "Pas encore de lot"),
                    r.t("Run a task with a spreadsheet, and each of its rows is followed here.", "Lancez une tâche avec un tableau, et chacune de ses lignes sera suivie ici."),
                    html! { a.button href=(r.link("/", &[])) { (r.t("Choose a task", "Choisir une tâche")) } },
                ))
            } @else {
                div.scroll { table {
                    thead { tr {
                        th { (r.t("Batch", "Lot")) } th.roomy { (r.t("Last run", "Dernière exécution")) }
                        th.number.roomy { (r.t("Rows", "Lignes")) } th { (r.t("Progress", "Avancement")) }
                    } }
                    tbody { @for batch in batches { (line(r, batch)?) } }
                } }
                (pager)
            }
        }
    };
    Ok(Page::new(Section::Batches, title, body))
}

/// The rows of the file that Léa has not started count as pending.
pub fn completed(mut counts: Counts, total: u64) -> Counts {
    *counts.entry(RowStatus::Pending).or_default() += total.saturating_sub(counts.values().sum());
    counts
}

pub fn status_name(r: &Request, status: RowStatus) -> &'static str {
    match status {
        RowStatus::Pending => r.t("To do", "À faire"),
        RowStatus::Running => r.t("In progress", "En cours"),
        RowStatus::Done => r.t("Went in", "Saisies"),
        RowStatus::Refused => r.t("Refused", "Refusées"),
        RowStatus::Uncertain => r.t("Uncertain", "Incertaines"),
        RowStatus::Dropped => r.t("Left out", "Écartées"),
    }
}

pub fn legend(r: &Request, counts: &Counts) -> Markup {
    let (open, ended): (Vec<_>, Vec<_>) =
        counts.iter().filter(|(_, count)| **count > 0).partition(|(status, _)| **status <= RowStatus::Running);
    html! {
        @for (status, count) in ended.into_iter().chain(open) {
            span.key.(parts::row_tone(*status)) { (status_name(r, *status)) " " strong { (r.count(*count)) } }
        }
    }
}

fn line(r: &Request, batch: &Batch) -> Result<Markup> {
    let mut counts = Counts::new();
    r.vault()?.batch_rows(batch, |row| {
        *counts.entry(row.status).or_default() += u64::from(row.line.is_some());
        Ok(())
    })?;
    let counts = completed(counts, batch.total);
    Ok(html! { tr {
        th scope="row" { a.name href=(r.link("/batch", &[("task", &batch.task), ("batch", &batch.name)])) { (batch.name) } small { (batch.task) } }
        td.roomy.whole { (r.ago(batch.updated / 1000)) }
        td.number.roomy { (r.count(batch.total)) }
        td.progress { (charts::shares(&counts, batch.total)) p.badges { (legend(r, &counts)) } }
    } })
}
