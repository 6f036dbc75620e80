//! The run or recording in progress. The page asks for itself again and again, and swaps the parts that changed.

mod buttons;
mod progress;
mod status;

use crate::frontend::RunKind;
use crate::job::Work;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_app::record::Lesson;
use lea_core::audit::{Entry, Event};
use lea_core::{Result, msg};
use lea_store::Lockout;
use maud::html;
use status::Status;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub fn show(r: &Request) -> Result<Page> {
    let Some(job) = r.state.jobs.current() else {
        let (title, text) =
            (r.t("Léa is at rest", "Léa est au repos"), r.t("Nothing is running.", "Rien n'est en cours."));
        let action = html! { a.button href=(r.link("/", &[])) { (r.t("See the tasks", "Voir les tâches")) } };
        return Ok(Page::new(
            Section::Live,
            title,
            html! { section.card { (parts::empty(Icon::Pause, title, text, action)) } },
        ));
    };
    let Status { tone, drawing, title, text } = Status::of(r, &job);
    let lead = match &job.work {
        Work::Run(request, _) => match (&request.kind, &request.data) {
            (RunKind::Trial, _) => r.t("A trial", "Un essai").into(),
            (RunKind::Repair { way, .. }, _) => r.text(&way.in_words()),
            (RunKind::Row { batch, line }, _) => format!("{batch}{}{line}", r.t(", line ", ", ligne ")),
            (RunKind::Whole, data) => {
                data.as_ref().map_or(r.t("One run", "Une exécution").into(), lea_sheets::Source::name)
            }
        },
        Work::Undo(_) => r.t("Undoing her last entries", "Annulation de ses dernières saisies").into(),
        Work::Record(options) => match options.lesson {
            Lesson::NewTask => r.t("A new task", "Une nouvelle tâche"),
            Lesson::Reset => r.t("After a row that did not go in", "Après une ligne qui n'a pas abouti"),
            Lesson::OtherCase => r.t("Another case", "Un autre cas"),
            Lesson::Steps(_) | Lesson::Repair => r.t("New steps", "De nouvelles étapes"),
        }
        .into(),
    };
    let body = html! {
        (parts::heading(None, job.task(), lead, html! {}))
        (parts::lost(r))
        section.card.live {
            div.status role="status" {
                div #standing data-part data-live=[job.ending.is_none().then_some(400)] {
                    span.medal.(tone).busy[job.ending.is_none()] { (icon(drawing)) }
                    div { h2 { (title) } (text) }
                }
            }
            div #gauge data-part { (progress::gauge(r, &job)) }
            form.actions #controls data-part method="post" action=(r.here(&[])) { (parts::hidden("job", &job.id)) (buttons::all(r, &job)) }
        }
        div #details data-part { (progress::details(r, &job)) }
    };
    Ok(Page::new(Section::Live, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let job = r.state.jobs.current().filter(|job| job.id == r.field("job")).ok_or_else(Request::stale)?;
    match r.field("do") {
        "pause" => job.controls.on_hold.store(true, Relaxed),
        "resume" => job.controls.on_hold.store(false, Relaxed),
        "end" => job.controls.end.store(true, Relaxed),
        "finish" => job.controls.finish.store(true, Relaxed),
        "repair" => {
            job.controls.wants_repair.store(true, Relaxed);
            // The run stops within a moment, and only then has a stop to repair.
            if (0..100).any(|_| {
                std::thread::sleep(Duration::from_millis(50));
                !r.state.jobs.is_busy()
            }) {
                return Ok(Reply::redirect(r.link("/repair", &[("task", job.task())])));
            }
        }
        "revert" => {
            let version = job.log.earlier_version(job.task()).ok_or_else(Request::stale)?;
            return super::task::history::revert(r, job.task(), version);
        }
        "try" => return super::start::try_as_taught(r, &r.vault()?.task(job.task())?.0),
        "undo" => r.state.jobs.start(&r.state, Work::Undo(job.task().to_owned()), Some(&job.id))?,
        "discard" => [&job.controls.discard, &job.controls.end].iter().for_each(|flag| flag.store(true, Relaxed)),
        "lift" => {
            Lockout::of(&r.state.home).end()?;
            r.vault()?.log(&Entry::new(Event::Resume, msg!("The stop was lifted.", "L'arrêt a été levé.")), None)?;
        }
        "continue" => r.state.jobs.start(&r.state, job.continuation().ok_or_else(Request::stale)?, Some(&job.id))?,
        "amend" => {
            let Some(Work::Run(request, _)) = job.continuation() else { return Err(Request::stale()) };
            let path = if request.data.is_some() { "/preview" } else { "/start" };
            let address = r.link(path, &[("task", &request.task), ("job", &job.id)]);
            if request.data.is_some() {
                super::preview::keep_draft(r, request)?;
            }
            return Ok(Reply::redirect(address));
        }
        _ => return Err(Request::stale()),
    }
    Ok(Reply::redirect(format!("{}#first", r.here(&[]))))
}
