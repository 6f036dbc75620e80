//! How one task has been doing.

use super::Shown;
use crate::figures::Period;
use crate::pages::runs;
use crate::view::{Page, charts};
use crate::web::Visit;
use lea_core::Result;
use maud::html;

const LATEST: usize = 10;

pub fn show(v: &Visit) -> Result<Page> {
    let (shown, period) = (Shown::load(v)?, Period::last(v.query("days")));
    let all = v.vault()?.runs(Some(&shown.task.name))?;
    let content = html! {
        @if all.is_empty() { section.card { (runs::none_yet(v, shown.link("/start"))) } } @else {
            div.between { h2 { (v.t("Trends", "Tendances")) } (charts::periods(v, &period)) }
            (charts::trends(v, &period, &all.iter().map(|run| &run.record).collect::<Vec<_>>()))
            section.card {
                div.toolbar {
                    h2 { (v.t("Latest runs", "Dernières exécutions")) }
                    div.actions {
                        a.button.small href=(shown.link("/batches")) { (v.t("Its batches", "Ses lots")) }
                        a.button.small href=(shown.link("/runs")) { (v.t("All its runs", "Toutes ses exécutions")) }
                    }
                }
                (runs::table(v, all.iter().rev().take(LATEST)))
            }
        }
    };
    Ok(shown.page(content))
}
