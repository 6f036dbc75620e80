//! The work that starts by itself, and whether any Léa is running it. The page keeps itself up to date.

pub mod new;

use super::repair;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_app::repair::Stopped;
use lea_app::triggers;
use lea_core::{Result, msg};
use lea_store::{Trigger, TriggerStatus};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let (title, all) = (r.t("Triggers", "Déclencheurs"), r.vault()?.triggers()?);
    let lead = r.t(
        "Tasks that start by themselves: when a file is dropped in a folder, or at a set time.",
        "Des tâches qui démarrent seules : quand un fichier arrive dans un dossier, ou à heure fixe.",
    );
    let add = html! { a.button.primary #add href=(r.link("/triggers/new", &[])) { (icon(Icon::Plus)) (r.t("Add a trigger", "Ajouter un déclencheur")) } };
    let body = html! {
        (parts::heading(None, title, lead, html! { @if !all.is_empty() { (add) } }))
        (parts::lost(r))
        div.stack #triggers data-part data-live="2000" {
            @if !all.is_empty() || triggers::is_served(&r.state.home) || triggers::starts_at_sign_in() { (status(r)) }
            section.card {
                @if all.is_empty() {
                    (parts::empty(Icon::Clock, r.t("No triggers yet", "Pas encore de déclencheur"), r.t(
                        "Léa can enter each file that lands in a folder, or do a task every morning.",
                        "Léa peut saisir chaque fichier qui arrive dans un dossier, ou faire une tâche chaque matin."
                    ), add))
                } @else {
                    div.toolbar { h2 { (r.t("What starts by itself", "Ce qui démarre seul")) } }
                    ol.history { @for trigger in &all { (line(r, trigger)?) } }
                }
            }
        }
    };
    Ok(Page::new(Section::Triggers, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (state, vault) = (&r.state, r.vault()?);
    let named = || triggers::find(vault, r.field("trigger").parse().map_err(|_| Request::stale())?);
    match r.field("do") {
        "start" => state.scheduler.start(state)?,
        "stop" if state.scheduler.is_busy() => state.scheduler.end(),
        "stop" => triggers::ask_to_end(&state.home)?,
        way @ ("autostart" | "no-autostart") => triggers::set_autostart((way == "autostart").then_some(&state.home))?,
        "retry" => triggers::try_again(vault, &named()?)?,
        "remove" => {
            vault.remove_trigger(named()?.number)?;
            return r.done(
                r.here(&[]),
                msg!(
                    "The trigger was removed. Its files were left where they are.",
                    "Le déclencheur a été retiré. Ses fichiers restent où ils sont."
                ),
            );
        }
        _ => return Err(Request::stale()),
    }
    Ok(Reply::redirect(r.here(&[])))
}

fn status(r: &Request) -> Markup {
    let (is_on, at_sign_in) = (triggers::is_served(&r.state.home), triggers::starts_at_sign_in());
    let (tone, title, text) = match is_on {
        true => ("calm", r.t("The triggers are on", "Les déclencheurs tournent"), r.t(
            "She starts once you have left the mouse and the keyboard for five seconds. The application must be open.",
            "Elle commence quand vous avez lâché la souris et le clavier depuis cinq secondes. L'application doit être ouverte."
        )),
        false => ("warn", r.t("The triggers are off", "Les déclencheurs sont arrêtés"), r.t(
            "Nothing starts until you turn them on.",
            "Rien ne démarre tant que vous ne les avez pas lancés."
        )),
    };
    html! {
        section.card.live {
            div #standing {
                span.medal.(tone).busy[is_on] { (icon(Icon::Clock)) }
                div {
                    h2 { (title) }
                    @match r.state.scheduler.status().failure.filter(|_| !is_on) { Some(error) => (parts::explanation(r, &error)), None => p { (text) } }
                }
            }
            form.actions method="post" action=(r.here(&[])) {
                @if is_on {
                    button #switch name="do" value="stop" { (icon(Icon::Stop)) (r.t("Turn them off", "Les arrêter")) }
                } @else {
                    button.primary #switch name="do" value="start" { (icon(Icon::Play)) (r.t("Turn them on", "Les lancer")) }
                }
                button #autostart name="do" value=(if at_sign_in { "no-autostart" } else { "autostart" }) {
                    @if at_sign_in { (r.t(
                        "No longer start them at sign-in",
                        "Ne plus les lancer à l'ouverture de session"
                    )) } @else { (r.t("Start them at each sign-in", "Les lancer à chaque ouverture de session")) }
                }
            }
        }
    }
}

fn line(r: &Request, Trigger { number, task, when, options, last }: &Trigger) -> Result<Markup> {
    let failed = last.as_ref().filter(|last| last.status == TriggerStatus::Failed);
    let batch = last
        .as_ref()
        .and_then(|last| last.file.as_ref())
        .map(|name| r.vault()?.batch(task, name))
        .transpose()?
        .flatten();
    Ok(html! {
        li {
            form.between method="post" action=(r.here(&[])) {
                (parts::hidden("trigger", number))
                div { a.name href=(r.link("/task", &[("task", task)])) { (task) } p.faint { (r.say(&triggers::in_words(when))) } }
                div.actions {
                    @if failed.is_some() && Stopped::of(r.vault()?, task).is_ok() { (repair::button(r, task)) }
                    @if failed.is_some_and(|last| last.moved_to.is_some()) {
                        button #{ "retry-" (number) } name="do" value="retry" { (r.t("Try the file again", "Reprendre le fichier")) }
                    }
                    button.quiet.danger #{ "remove-" (number) } name="do" value="remove" { (r.t("Remove", "Retirer")) }
                }
            }
            @if r.state.scheduler.status().at_work == Some(*number) {
                p { (parts::badge("calm", r.t("At work", "Au travail"))) }
            } @else if let Some(last) = last {
                p.badges {
                    (match last.status {
                        TriggerStatus::Done => parts::badge("good", r.t("Done", "Terminé")),
                        TriggerStatus::Postponed => parts::badge("warn", r.t("Waiting", "En attente")),
                        TriggerStatus::Failed => parts::badge("bad", r.t("Needs you", "À voir")),
                    })
                    span.faint { (r.ago(last.time / 1000)) }
                    @if let Some(batch) = &batch { a href=(r.link("/batch", &[("task", task), ("batch", &batch.name)])) { (batch.name) } }
                }
                p { (r.say(&last.text)) }
                @if let Some(path) = &last.moved_to { small { (r.t("The file is now ", "Le fichier est maintenant ")) (path.display()) } }
            }
            @if let Some(time) = triggers::next_time(when) { small { (r.t("Next: ", "Prochaine fois : ")) (r.time(time / 1000)) } }
            @if options.on_failure.is_some() { small { (r.t(
                "A command is told of its failures.",
                "Une commande est prévenue de ses échecs."
            )) } }
        }
    })
}
