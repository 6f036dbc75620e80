//! One module a page. Its `show` answers a GET, and its `act` the forms that it posts to its own address.

mod batch;
mod batches;
mod desks;
mod fields;
mod fleet;
mod live;
mod log;
mod preview;
mod quit;
mod record;
mod repair;
mod report;
mod row;
mod runs;
mod start;
mod task;
mod tasks;
mod triggers;
mod vault;
mod watch;

use crate::state::locked;
use crate::view::{ICON, Page, SCRIPT, STYLE, Section, parts};
use crate::web::{Reply, Request};
use lea_core::{Code, Error, ErrorKind, Language, Result};
use maud::html;

type Show = fn(&Request) -> Result<Page>;
type Act = fn(&Request) -> Result<Reply>;

pub fn answer(r: &Request) -> Reply {
    let (show, act): (Show, Option<Act>) = match r.path.as_str() {
        "/console.css" => return Reply::of("text/css; charset=utf-8", STYLE),
        "/console.js" => return Reply::of("text/javascript; charset=utf-8", SCRIPT),
        "/lea.svg" => return Reply::of("image/svg+xml", ICON),
        "/upload" if r.is_post => {
            let upload = if r.query("for").is_empty() { preview::upload } else { vault::upload };
            return upload(r).unwrap_or_else(|error| Reply::refusal(400, r.text(&error.cause)));
        }
        _ if !r.query("export").is_empty() => return export(r).unwrap_or_else(|error| failure(r, &error)),
        "/" => (tasks::show, None),
        "/task" => (task::storyboard::show, Some(task::storyboard::act)),
        "/task/step" => (task::step::show, Some(task::step::act)),
        "/task/insert" => (task::insert::show, Some(task::insert::act)),
        "/task/history" => (task::history::show, Some(task::history::act)),
        "/repair" => (repair::show, Some(repair::act)),
        "/row" => (row::show, Some(row::act)),
        "/triggers" => (triggers::show, Some(triggers::act)),
        "/triggers/new" => (triggers::new::show, Some(triggers::new::act)),
        "/vault" => (vault::show, Some(vault::act)),
        "/vault/open" => (vault::open::show, Some(vault::open::act)),
        "/task/parameters" => (task::parameters::show, Some(task::parameters::act)),
        "/task/rules" => (task::rules::show, Some(task::rules::act)),
        task::autonomy::PATH => (task::autonomy::show, Some(task::autonomy::act)),
        "/task/activity" => (task::activity::show, None),
        "/task/settings" => (task::settings::show, Some(task::settings::act)),
        "/start" => (start::show, Some(start::act)),
        "/preview" => (preview::show, Some(preview::act)),
        "/record" => (record::show, Some(record::act)),
        "/watch" => (watch::show, Some(watch::act)),
        "/desks" => (desks::show, Some(desks::act)),
        "/live" => (live::show, Some(live::act)),
        "/batches" => (batches::show, None),
        "/batch" => (batch::show, Some(batch::act)),
        "/fleet" => (fleet::show, Some(fleet::act)),
        "/runs" => (runs::show, None),
        "/run" => (report::show, None),
        "/log" => (log::show, None),
        "/log/picture" => (log::picture, None),
        "/quit" => (quit::show, Some(quit::act)),
        _ => return failure(r, &Request::not_found()),
    };
    let refusal = match set_preference(r).or_else(|| act.filter(|_| r.is_post).map(|act| act(r))) {
        Some(Ok(reply)) => return reply,
        Some(Err(error)) => Some(error),
        None => None,
    };
    match show(r) {
        Ok(page) => with_status(Reply::html(page.framed(r, refusal.as_ref())), refusal.as_ref()),
        Err(error) => failure(r, &error),
    }
}

fn export(r: &Request) -> Result<Reply> {
    match r.path.as_str() {
        "/" => tasks::export(r),
        "/batch" => batch::export(r),
        "/runs" => runs::export(r),
        "/run" => report::export(r),
        "/log" => log::export(r),
        _ => Err(Request::not_found()),
    }
}

fn set_preference(r: &Request) -> Option<Result<Reply>> {
    let button = if let Some(code) = ["en", "fr"].into_iter().find(|code| *code == r.field("language")) {
        *locked(&r.state.language) = Some(if code == "fr" { Language::French } else { Language::English });
        format!("language-{code}")
    } else {
        let theme = ["auto", "light", "dark"].into_iter().find(|theme| *theme == r.field("theme"))?;
        *locked(&r.state.theme) = theme;
        format!("theme-{theme}")
    };
    Some(Ok(Reply::redirect(format!("{}#{button}", r.here(&[])))))
}

fn failure(r: &Request, error: &Error) -> Reply {
    let title = r.t("This page cannot be shown", "Cette page ne peut pas s'afficher");
    let trail = Some((r.link("/", &[]), r.t("Tasks", "Tâches")));
    let body = html! { (parts::heading(trail, title, "", html! {})) (parts::problem(r, error)) };
    with_status(Reply::html(Page::new(Section::Tasks, title, body).framed(r, None)), Some(error))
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
