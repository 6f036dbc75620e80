//! The frame around every page.

use super::{ICON, Icon, STYLE, icon, parts};
use crate::job::Work;
use crate::state::locked;
use crate::web::Visit;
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
    Fleet,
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
    pub fn framed(self, v: &Visit, error: Option<&Error>) -> Markup {
        let notice = if v.query("poll").is_empty() { locked(&v.state.notice).take() } else { None };
        html! {
            (PreEscaped(opening(v)))
            title { (self.title) (CONSOLE_TITLE) }
            body.app {
                a.skip href="#main" { (v.t("Skip to the content", "Aller au contenu")) }
                (sidebar(v, self.section))
                main #main tabindex="-1" {
                    @if let Some(error) = error { div #refusal tabindex="-1" { (parts::problem(v, error)) } }
                    (self.body)
                }
                @if let Some(notice) = notice { p.toast role="status" { (icon(Icon::Check)) span { (v.say(&notice)) } } }
            }
        }
    }
}

/// How every page starts. HTML closes the tags that it leaves open.
pub fn opening(v: &Visit) -> String {
    let (language, theme) = (v.t("en", "fr"), *locked(&v.state.theme));
    let head = html! {
        (basics())
        link rel="icon" href=(v.link("/lea.svg", &[]));
        link rel="stylesheet" href=(v.link("/console.css", &[]));
        script src=(v.link("/console.js", &[])) defer {}
    };
    format!(r#"<!DOCTYPE html><html lang="{language}" data-theme="{theme}"><head>{}"#, head.into_string())
}

/// With no link to follow.
pub fn bare(v: &Visit, title: &str, body: Markup) -> Markup {
    html! { (PreEscaped(opening(v))) title { (title) (CONSOLE_TITLE) } body { main { (body) } } }
}

/// A page that needs no server: it holds its style, and has no link or token.
pub fn standalone(v: &Visit, title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang=(v.t("en", "fr")) {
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

fn sidebar(v: &Visit, current: Section) -> Markup {
    let sections = [
        (Section::Tasks, "/", Icon::Tasks, v.t("Tasks", "Tâches")),
        (Section::Batches, "/batches", Icon::Sheet, v.t("Batches", "Lots")),
        (Section::Runs, "/runs", Icon::Pulse, v.t("Runs", "Exécutions")),
        (Section::Log, "/log", Icon::Shield, v.t("Audit log", "Journal d'audit")),
        (Section::Record, "/record", Icon::Record, v.t("Teach a task", "Montrer une tâche")),
        (Section::Watch, "/watch", Icon::Eye, v.t("Watch", "Observer")),
        (Section::Fleet, "/fleet", Icon::Screen, v.t("Fleet", "Flotte")),
    ];
    html! {
        header.sidebar {
            p.brand { (PreEscaped(ICON)) "Léa" }
            nav aria-label=(v.t("Main", "Principale")) {
                @for (section, path, drawing, name) in sections {
                    a href=(v.link(path, &[])) aria-current=[(section == current).then_some("page")] { (icon(drawing)) (name) }
                }
            }
            div #activity data-part { (watching(v)) (activity(v)) }
            (preferences(v))
        }
    }
}

fn watching(v: &Visit) -> Markup {
    html! {
        @if v.state.watcher.current(&v.state).phase.is_on() {
            a.activity.busy.where #to-watch href=(v.link("/watch", &[])) { (icon(Icon::Eye)) (v.t("Léa is watching", "Léa observe")) }
        }
    }
}

fn activity(v: &Visit) -> Markup {
    let Some(job) = v.state.jobs.current() else { return html! {} };
    let state = match (&job.work, &job.ending) {
        _ if job.is_paused() => v.t("Paused", "En pause"),
        (_, Some(ending)) if ending.error.is_some() => v.t("Not finished", "Non terminé"),
        (_, Some(_)) => v.t("Finished", "Terminé"),
        (Work::Run(..), None) => v.t("At work", "Au travail"),
        (Work::Record(_), None) => v.t("Recording", "Enregistrement"),
    };
    html! {
        a.activity.busy[job.ending.is_none()] #to-live href=(v.link("/live", &[])) { small { (state) } span { (job.task()) } }
    }
}

fn preferences(v: &Visit) -> Markup {
    let themes = [
        ("auto", Icon::Screen, v.t("Same theme as the system", "Même thème que le système")),
        ("light", Icon::Sun, v.t("Light theme", "Thème clair")),
        ("dark", Icon::Moon, v.t("Dark theme", "Thème sombre")),
    ];
    let theme = *locked(&v.state.theme);
    html! {
        form.preferences method="post" action=(v.here(&[])) {
            div.segments role="group" aria-label=(v.t("Language", "Langue")) {
                @for (code, name) in [("en", "English"), ("fr", "Français")] {
                    button #{ "language-" (code) } name="language" value=(code) lang=(code) title=(name) aria-label=(name)
                        aria-pressed=(code == v.t("en", "fr")) { (code.to_uppercase()) }
                }
            }
            div.segments role="group" aria-label=(v.t("Theme", "Thème")) {
                @for (code, drawing, name) in themes {
                    button #{ "theme-" (code) } name="theme" value=(code) title=(name) aria-label=(name)
                        aria-pressed=(code == theme) { (icon(drawing)) }
                }
            }
            a.quit href=(v.link("/quit", &[])) { (icon(Icon::Power)) (v.t("Quit", "Quitter")) }
        }
    }
}
