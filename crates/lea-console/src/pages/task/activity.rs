//! How one task has been doing.

use super::TaskPage;
use crate::figures::Period;
use crate::pages::runs;
use crate::view::{Page, charts};
use crate::web::Request;
use lea_core::Result;
use maud::html;

const LATEST: usize = 10;

pub fn show(r: &Request) -> Result<Page> {
    let (shown, period) = (TaskPage::load(r)?, Period::last(r.query("days")));
    let all = r.vault()?.runs(Some(&shown.task.name))?;
    let content = html! {
        @if all.is_empty() { section.card { (runs::none_yet(r, shown.link("/start"))) } } @else {
            div.between { h2 { (r.t("Trends", "Tendances")) } (charts::periods(r, &period)) }
            (charts::trends(r, &period, &all.iter().map(|run| &run.record).collect::<Vec<_>>()))
            section.card {
                div.toolbar {
                    h2 { (r.t("Latest runs", "Dernières exécutions")) }
                    div.actions {
                        a.button.small href=(shown.link("/batches")) { (r.t("Its batches", "Ses lots")) }
                        a.button.small href=(shown.link("/runs")) { (r.t("All its runs", "Toutes ses exécutions")) }
                    }
                }
                (runs::table(r, all.iter().rev().take(LATEST)))
            }
        }
    };
    Ok(shown.page(content))
}
