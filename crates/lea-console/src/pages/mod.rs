//! One module a page. Its `show` answers a GET, and its `act` the forms that it posts to its own address.

mod batch;
mod batches;
mod fleet;
mod live;
mod log;
mod preview;
mod quit;
mod record;
mod report;
mod runs;
mod start;
mod task;
mod tasks;
mod watch;

use crate::state::locked;
use crate::view::{ICON, Page, SCRIPT, STYLE, Section, parts};
use crate::web::{Reply, Visit};
use lea_core::{Code, Error, ErrorKind, Language, Result};
use maud::html;

type Show = fn(&Visit) -> Result<Page>;
type Act = fn(&Visit) -> Result<Reply>;

pub fn answer(v: &Visit) -> Reply {
    let (show, act): (Show, Option<Act>) = match v.path.as_str() {
        "/console.css" => return Reply::of("text/css; charset=utf-8", STYLE),
        "/console.js" => return Reply::of("text/javascript; charset=utf-8", SCRIPT),
        "/lea.svg" => return Reply::of("image/svg+xml", ICON),
        "/upload" if v.is_post => {
            return preview::upload(v).unwrap_or_else(|error| Reply::refusal(400, v.text(&error.cause)));
        }
        _ if !v.query("export").is_empty() => return export(v).unwrap_or_else(|error| failure(v, &error)),
        "/" => (tasks::show, None),
        "/task" => (task::storyboard::show, Some(task::storyboard::act)),
        "/task/step" => (task::step::show, Some(task::step::act)),
        "/task/parameters" => (task::parameters::show, Some(task::parameters::act)),
        "/task/rules" => (task::rules::show, Some(task::rules::act)),
        task::autonomy::PATH => (task::autonomy::show, Some(task::autonomy::act)),
        "/task/activity" => (task::activity::show, None),
        "/task/settings" => (task::settings::show, Some(task::settings::act)),
        "/start" => (start::show, Some(start::act)),
        "/preview" => (preview::show, Some(preview::act)),
        "/record" => (record::show, Some(record::act)),
        "/watch" => (watch::show, Some(watch::act)),
        "/live" => (live::show, Some(live::act)),
        "/batches" => (batches::show, None),
        "/batch" => (batch::show, Some(batch::act)),
        "/fleet" => (fleet::show, Some(fleet::act)),
        "/runs" => (runs::show, None),
        "/run" => (report::show, None),
        "/log" => (log::show, None),
        "/log/picture" => (log::picture, None),
        "/quit" => (quit::show, Some(quit::act)),
        _ => return failure(v, &Visit::not_found()),
    };
    let refusal = match set_preference(v).or_else(|| act.filter(|_| v.is_post).map(|act| act(v))) {
        Some(Ok(reply)) => return reply,
        Some(Err(error)) => Some(error),
        None => None,
    };
    match show(v) {
        Ok(page) => with_status(Reply::html(page.framed(v, refusal.as_ref())), refusal.as_ref()),
        Err(error) => failure(v, &error),
    }
}

fn export(v: &Visit) -> Result<Reply> {
    match v.path.as_str() {
        "/" => tasks::export(v),
        "/batch" => batch::export(v),
        "/runs" => runs::export(v),
        "/run" => report::export(v),
        _ => Err(Visit::not_found()),
    }
}

fn set_preference(v: &Visit) -> Option<Result<Reply>> {
    let button = if let Some(code) = ["en", "fr"].into_iter().find(|code| *code == v.field("language")) {
        *locked(&v.state.language) = Some(if code == "fr" { Language::French } else { Language::English });
        format!("language-{code}")
    } else {
        let theme = ["auto", "light", "dark"].into_iter().find(|theme| *theme == v.field("theme"))?;
        *locked(&v.state.theme) = theme;
        format!("theme-{theme}")
    };
    Some(Ok(Reply::redirect(format!("{}#{button}", v.here(&[])))))
}

fn failure(v: &Visit, error: &Error) -> Reply {
    let title = v.t("This page cannot be shown", "Cette page ne peut pas s'afficher");
    let trail = Some((v.link("/", &[]), v.t("Tasks", "Tâches")));
    let body = html! { (parts::heading(trail, title, "", html! {})) (parts::problem(v, error)) };
    with_status(Reply::html(Page::new(Section::Tasks, title, body).framed(v, None)), Some(error))
}

fn with_status(mut reply: Reply, error: Option<&Error>) -> Reply {
    reply.status = error.map_or(200, |error| match error.code {
        Code::NotFound | Code::UnknownTask => 404,
        Code::StalePage | Code::TaskChanged | Code::Busy => 409,
        _ if error.kind == ErrorKind::Internal => 500,
        _ => 400,
    });
    reply
}
