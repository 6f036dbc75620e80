//! The frame around every page.

use super::{ICON, Icon, STYLE, icon, parts};
use crate::job::Work;
use crate::state::locked;
use crate::web::Request;
use lea_core::Error;
use lea_core::hazards::CONSOLE_TITLE;
use maud::{DOCTYPE, Markup, PreEscaped, html};

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Tasks,
    Batches,
    Runs,
    Log,
    Record,
    Watch,
    Desks,
    Triggers,
    Fleet,
    Vault,
    Live,
}

pub struct Page {
    /// Never a user's text: a task that works in a browser finds its window by its title.
    pub title: String,
    pub section: Section,
    pub body: Markup,
}

impl Page {
    pub fn new(section: Section, title: impl Into<String>, body: Markup) -> Self {
        Self { title: title.into(), section, body }
    }

    /// `error` is why the form that was just sent did nothing.
    pub fn framed(self, r: &Request, error: Option<&Error>) -> Markup {
        let notice = if r.query("poll").is_empty() { locked(&r.state.notice).take() } else { None };
        html! {
            (PreEscaped(opening(r)))
            title { (self.title) (CONSOLE_TITLE) }
            body.app {
                a.skip href="#main" { (r.t("Skip to the content", "Aller au contenu")) }
                (sidebar(r, self.section))
                main #main tabindex="-1" {
                    @if let Some(error) = error { div #refusal tabindex="-1" { (parts::problem(r, error)) } }
                    (self.body)
                }
                @if let Some(notice) = notice { p.toast role="status" { (icon(Icon::Check)) span { (r.say(&notice)) } } }
            }
        }
    }
}

/// How every page starts. HTML closes the tags that it leaves open.
pub fn opening(r: &Request) -> String {
    let (language, theme) = (r.t("en", "fr"), *locked(&r.state.theme));
    let head = html! {
        (basics())
        link rel="icon" href=(r.link("/lea.svg", &[]));
        link rel="stylesheet" href=(r.link("/console.css", &[]));
        script src=(r.link("/console.js", &[])) defer {}
    };
    format!(r#"<!DOCTYPE html><html lang="{language}" data-theme="{theme}"><head>{}"#, head.into_string())
}

/// With no link to follow.
pub fn bare(r: &Request, title: &str, body: Markup) -> Markup {
    html! { (PreEscaped(opening(r))) title { (title) (CONSOLE_TITLE) } body { main { (body) } } }
}

/// A page that needs no server: it holds its style, and has no link or token.
pub fn standalone(r: &Request, title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang=(r.t("en", "fr")) {
            head {
                (basics()) title { (title) (CONSOLE_TITLE) }
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                style { (PreEscaped(STYLE)) }
            }
            body { main.alone { p.brand { (PreEscaped(ICON)) "Léa" } (body) } }
        }
    }
}

fn basics() -> Markup {
    html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
    }
}

fn sidebar(r: &Request, current: Section) -> Markup {
    let sections = [
        (Section::Tasks, "/", Icon::Tasks, r.t("Tasks", "Tâches")),
        (Section::Batches, "/batches", Icon::Sheet, r.t("Batches", "Lots")),
        (Section::Runs, "/runs", Icon::Pulse, r.t("Runs", "Exécutions")),
        (Section::Log, "/log", Icon::Shield, r.t("Audit log", "Journal d'audit")),
        (Section::Record, "/record", Icon::Record, r.t("Teach a task", "Montrer une tâche")),
        (Section::Watch, "/watch", Icon::Eye, r.t("Watch", "Observer")),
        (Section::Desks, "/desks", Icon::Window, r.t("Beside you", "À côté de vous")),
        (Section::Triggers, "/triggers", Icon::Clock, r.t("Triggers", "Déclencheurs")),
        (Section::Fleet, "/fleet", Icon::Screen, r.t("Fleet", "Flotte")),
        (Section::Vault, "/vault", Icon::Download, r.t("Backup", "Sauvegarde")),
    ];
    html! {
        header.sidebar {
            p.brand { (PreEscaped(ICON)) "Léa" }
            nav aria-label=(r.t("Main", "Principale")) {
                @for (section, path, drawing, name) in sections {
                    @if section != Section::Desks || lea_app::desks::are_supported() {
                        a href=(r.link(path, &[])) aria-current=[(section == current).then_some("page")] { (icon(drawing)) (name) }
                    }
                }
            }
            div #activity data-part { (watching(r)) (activity(r)) }
            (preferences(r))
        }
    }
}

fn watching(r: &Request) -> Markup {
    html! {
        @if r.state.watcher.current(&r.state).phase.is_on() {
            a.activity.busy.where #to-watch href=(r.link("/watch", &[])) { (icon(Icon::Eye)) (r.t("Léa is watching", "Léa observe")) }
        }
    }
}

fn activity(r: &Request) -> Markup {
    let Some(job) = r.state.jobs.current() else { return html! {} };
    let state = match (&job.work, &job.ending) {
        _ if job.is_paused() => r.t("Paused", "En pause"),
        (_, Some(ending)) if ending.error.is_some() => r.t("Not finished", "Non terminé"),
        (_, Some(_)) => r.t("Finished", "Terminé"),
        (Work::Run(..) | Work::Undo(_), None) => r.t("At work", "Au travail"),
        (Work::Record(_), None) => r.t("Recording", "Enregistrement"),
    };
    html! {
        a.activity.busy[job.ending.is_none()] #to-live href=(r.link("/live", &[])) { small { (state) } span { (job.task()) } }
    }
}

fn preferences(r: &Request) -> Markup {
    let themes = [
        ("auto", Icon::Screen, r.t("Same theme as the system", "Même thème que le système")),
        ("light", Icon::Sun, r.t("Light theme", "Thème clair")),
        ("dark", Icon::Moon, r.t("Dark theme", "Thème sombre")),
    ];
    let theme = *locked(&r.state.theme);
    html! {
        form.preferences method="post" action=(r.here(&[])) {
            div.segments role="group" aria-label=(r.t("Language", "Langue")) {
                @for (code, name) in [("en", "English"), ("fr", "Français")] {
                    button #{ "language-" (code) } name="language" value=(code) lang=(code) title=(name) aria-label=(name)
                        aria-pressed=(code == r.t("en", "fr")) { (code.to_uppercase()) }
                }
            }
            div.segments role="group" aria-label=(r.t("Theme", "Thème")) {
                @for (code, drawing, name) in themes {
                    button #{ "theme-" (code) } name="theme" value=(code) title=(name) aria-label=(name)
                        aria-pressed=(code == theme) { (icon(drawing)) }
                }
            }
            a.quit href=(r.link("/quit", &[])) { (icon(Icon::Power)) (r.t("Quit", "Quitter")) }
        }
    }
}
