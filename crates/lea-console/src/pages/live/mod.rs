//! The run or recording in progress. The page asks for itself again and again, and swaps the parts that changed.

mod progress;
mod standing;

use crate::job::Work;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Visit};
use lea_core::audit::{Entry, Event};
use lea_core::{Result, msg};
use lea_store::Hold;
use maud::html;
use standing::Standing;
use std::sync::atomic::Ordering::Relaxed;

pub fn show(v: &Visit) -> Result<Page> {
    let Some(job) = v.state.jobs.current() else {
        let (title, text) =
            (v.t("Léa is at rest", "Léa est au repos"), v.t("Nothing is running.", "Rien n'est en cours."));
        let action = html! { a.button href=(v.link("/", &[])) { (v.t("See the tasks", "Voir les tâches")) } };
        return Ok(Page::new(
            Section::Live,
            title,
            html! { section.card { (parts::empty(Icon::Pause, title, text, action)) } },
        ));
    };
    let Standing { tone, drawing, title, text } = Standing::of(v, &job);
    let lead = match &job.work {
        Work::Run(order, _) => {
            order.data.as_ref().map_or(v.t("One run", "Une exécution").into(), lea_sheets::Source::name)
        }
        _ if job.teaches_reset() => v.t("After a row that did not go in", "Après une ligne qui n'a pas abouti").into(),
        Work::Record(_) => v.t("A new task", "Une nouvelle tâche").into(),
    };
    let body = html! {
        (parts::heading(None, job.task(), lead, html! {}))
        (parts::lost(v))
        section.card.live {
            div.status role="status" {
                div #standing data-part data-live=[job.ending.is_none().then_some(400)] {
                    span.medal.(tone).busy[job.ending.is_none()] { (icon(drawing)) }
                    div { h2 { (title) } (text) }
                }
            }
            div #gauge data-part { (progress::gauge(v, &job)) }
            form.actions #controls data-part method="post" action=(v.here(&[])) { (parts::hidden("job", &job.id)) (standing::buttons(v, &job)) }
        }
        div #details data-part { (progress::details(v, &job)) }
    };
    Ok(Page::new(Section::Live, title, body))
}

pub fn act(v: &Visit) -> Result<Reply> {
    let job = v.state.jobs.current().filter(|job| job.id == v.field("job")).ok_or_else(Visit::stale)?;
    match v.field("do") {
        "pause" => job.controls.on_hold.store(true, Relaxed),
        "resume" => job.controls.on_hold.store(false, Relaxed),
        "end" => job.controls.end.store(true, Relaxed),
        "discard" => [&job.controls.discard, &job.controls.end].iter().for_each(|flag| flag.store(true, Relaxed)),
        "lift" => {
            Hold::of(&v.state.home).end()?;
            v.vault()?.log(&Entry::new(Event::Resume, msg!("The stop was lifted.", "L'arrêt a été levé.")), None)?;
        }
        "continue" => v.state.jobs.start(&v.state, job.sequel().ok_or_else(Visit::stale)?, Some(&job.id))?,
        "amend" => {
            let Some(Work::Run(order, _)) = job.sequel() else { return Err(Visit::stale()) };
            let path = if order.data.is_some() { "/preview" } else { "/start" };
            let address = v.link(path, &[("task", &order.task), ("job", &job.id)]);
            if order.data.is_some() {
                super::preview::keep_draft(v, order)?;
            }
            return Ok(Reply::redirect(address));
        }
        _ => return Err(Visit::stale()),
    }
    Ok(Reply::redirect(format!("{}#first", v.here(&[]))))
}
