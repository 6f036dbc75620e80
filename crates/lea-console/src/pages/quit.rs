//! Ending the console from its own page, for those who started it without a terminal.

use crate::view::{Icon, Page, Section, bare, parts};
use crate::web::{Reply, Request};
use lea_core::Result;
use maud::html;
use std::sync::atomic::Ordering::Relaxed;

pub fn show(r: &Request) -> Result<Page> {
    let title = r.t("Quit Léa?", "Quitter Léa ?");
    let text = match r.state.jobs.is_busy() {
        true => r.t(
            "She is at work. A run will stop safely, and a recording will be saved.",
            "Elle est au travail. Une exécution s'arrêtera proprement, et un enregistrement sera gardé.",
        ),
        false if r.state.scheduler.is_busy() => r.t(
            "The triggers will start nothing more until you start them again.",
            "Les déclencheurs ne lanceront plus rien tant que vous ne les aurez pas redémarrés.",
        ),
        false if r.state.watcher.is_busy() => r.t(
            "She will stop watching, and keep what she has learnt.",
            "Elle cessera d'observer, et gardera ce qu'elle a appris.",
        ),
        false => r.t("Your tasks and their history are kept.", "Vos tâches et leur historique sont conservés."),
    };
    let action =
        html! { form method="post" action=(r.here(&[])) { button.primary #quit { (r.t("Quit", "Quitter")) } } };
    Ok(Page::new(Section::Live, title, html! { section.card { (parts::empty(Icon::Power, title, text, action)) } }))
}

pub fn act(r: &Request) -> Result<Reply> {
    r.state.is_asked_to_quit.store(true, Relaxed);
    let (title, text) =
        (r.t("Léa is closed", "Léa est fermée"), r.t("You can close this tab.", "Vous pouvez fermer cet onglet."));
    Ok(Reply::html(bare(r, title, parts::empty(Icon::Power, title, text, html! {}))))
}
