//! Ending the console from its own page, for those who started it without a terminal.

use crate::view::{Icon, Page, Section, bare, parts};
use crate::web::{Reply, Visit};
use lea_core::Result;
use maud::html;
use std::sync::atomic::Ordering::Relaxed;

pub fn show(v: &Visit) -> Result<Page> {
    let title = v.t("Quit Léa?", "Quitter Léa ?");
    let text = match v.state.jobs.is_busy() {
        true => v.t(
            "She is at work. A run will stop safely, and a recording will be saved.",
            "Elle est au travail. Une exécution s'arrêtera proprement, et un enregistrement sera gardé.",
        ),
        false if v.state.watcher.is_busy() => v.t(
            "She will stop watching, and keep what she has learnt.",
            "Elle cessera d'observer, et gardera ce qu'elle a appris.",
        ),
        false => v.t("Your tasks and their history are kept.", "Vos tâches et leur historique sont conservés."),
    };
    let action =
        html! { form method="post" action=(v.here(&[])) { button.primary #quit { (v.t("Quit", "Quitter")) } } };
    Ok(Page::new(Section::Live, title, html! { section.card { (parts::empty(Icon::Power, title, text, action)) } }))
}

pub fn act(v: &Visit) -> Result<Reply> {
    v.state.is_asked_to_quit.store(true, Relaxed);
    let (title, text) =
        (v.t("Léa is closed", "Léa est fermée"), v.t("You can close this tab.", "Vous pouvez fermer cet onglet."));
    Ok(Reply::html(bare(v, title, parts::empty(Icon::Power, title, text, html! {}))))
}
