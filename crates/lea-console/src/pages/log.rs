//! The audit log, the latest entries first, and its verification.

use super::runs::{sortable_time, task_choice};
use crate::figures::start_of;
use crate::view::{Icon, Page, Section, icon, parts, pictures};
use crate::web::{Reply, Request};
use chrono::NaiveDate;
use lea_core::audit::{Entry, Event};
use lea_core::{Result, msg};

use lea_store::{LogCheck, LogFilter, Logged};
use maud::{Markup, html};

const FILTERS: [&str; 6] = ["q", "task", "kind", "since", "until", "before"];

pub fn show(r: &Request) -> Result<Page> {
    let (mut entries, before) = (Vec::new(), r.query("before").parse().unwrap_or(i64::MAX));
    let damaged = search(r, |logged| {
        entries.extend((logged.number < before).then_some(logged));
        entries.len() <= parts::PAGE_SIZE
    })?;
    let older =
        entries.get(parts::PAGE_SIZE).map(|next| r.here(&[("before", &(next.number + 1).to_string()), ("verify", "")]));
    entries.truncate(parts::PAGE_SIZE);
    let title = r.t("Audit log", "Journal d'audit");
    let lead = r.t(
        "Everything that Léa did, each entry sealed to the one before.",
        "Tout ce que Léa a fait, chaque entrée scellée à la précédente.",
    );
    let verify = html! {
    (parts::downloads(r, r.t("Download", "Télécharger"))) a.button.primary #verify href=(r.here(&[("verify", "yes")])) { (icon(Icon::Shield)) (r.t("Verify the log", "Vérifier le journal")) } };
    let body = html! {
        (parts::heading(None, title, lead, verify))
        @if !r.query("verify").is_empty() { (verdict(r, &r.vault()?.verify_log()?)) }
        @if damaged > 0 {
            (parts::callout("bad", Icon::Alert, html! { p { (r.t("Entries that do not open: ", "Entrées illisibles : ")) (r.count(damaged)) } }))
        }
        section.card {
            @if entries.is_empty() && FILTERS.iter().all(|name| r.query(name).is_empty()) {
                (parts::empty(
                    Icon::Shield,
                    r.t("Nothing is logged yet", "Le journal est vide"),
                    r.t("Each input, approval and change will be written here.", "Chaque action, approbation et modification sera inscrite ici."),
                    html! {},
                ))
            } @else {
                div.toolbar { (filters(r)?) }
                @if entries.is_empty() { (parts::no_match(r, r.link("/log", &[]))) } @else { (table(r, &entries)) }
                @if older.is_some() || !r.query("before").is_empty() {
                    nav.pager aria-label="Pages" {
                        span {}
                        @if !r.query("before").is_empty() { a.button.small href=(r.here(&[("before", ""), ("verify", "")])) { (icon(Icon::Left)) (r.t("Latest", "Les plus récentes")) } }
                        @if let Some(older) = older { a.button.small #older href=(older) rel="next" { (r.t("Older", "Plus anciennes")) (icon(Icon::Right)) } }
                    }
                }
            }
        }
    };
    Ok(Page::new(Section::Log, title, body))
}

pub fn picture(r: &Request) -> Result<Page> {
    let number = r.query("entry").parse().unwrap_or(0);
    let png = r.vault()?.logged_picture(number)?.ok_or_else(Request::not_found)?;
    let title = format!("{} {number}", r.t("Entry", "Entrée"));
    let trail = Some((r.link("/log", &[]), r.t("Audit log", "Journal d'audit")));
    let lead = r.t("What Léa saw.", "Ce que Léa a vu.");
    let body = html! { (parts::heading(trail, &title, lead, html! {})) (pictures::screen(&png, None, lead)) };
    Ok(Page::new(Section::Log, title, body))
}

/// The entries that the filters let pass, oldest first.
pub fn export(r: &Request) -> Result<Reply> {
    let header = r.t(
        "entry,time,user,event,task,step,run,window,text",
        "entrée,heure,utilisateur,événement,tâche,étape,exécution,fenêtre,texte",
    );
    let mut rows = Vec::new();
    search(r, |Logged { number, time, user, entry, .. }| {
        let (step, run) = (entry.step.map(|own| own.to_string()), entry.run.map(|own| own.to_string()));
        let mut cells = vec![number.to_string(), sortable_time(time / 1000), user, kind(r, entry.event).2.into()];
        cells.extend([entry.task, step, run, entry.window].map(Option::unwrap_or_default));
        rows.push([cells, vec![r.text(&entry.text)]].concat());
        true
    })?;
    rows.reverse();
    r.vault()?.log(
        &Entry::new(
            Event::Vault,
            msg!("The log was downloaded from the console.", "Le journal a été téléchargé depuis la console."),
        ),
        None,
    )?;
    Reply::table(r.t("log", "journal"), r.query("export"), (header.split(',').map(str::to_owned).collect(), rows))
}

/// As [`lea_store::Vault::search_log`], with the page's filters.
fn search(r: &Request, mut visit: impl FnMut(Logged) -> bool) -> Result<u64> {
    let day = |name| r.query(name).parse::<NaiveDate>().ok();
    let [since, until] =
        [day("since"), day("until").and_then(|day| day.succ_opt())].map(|day| day.map(|day| start_of(day) * 1000));
    let task = Some(r.query("task")).filter(|name| !name.is_empty()).map(str::to_owned);
    let filter = LogFilter { task, since, until, words: r.query("q").to_owned() };
    r.vault()?
        .search_log(&filter, |logged| !["", kind(r, logged.entry.event).0].contains(&r.query("kind")) || visit(logged))
}

/// The name of an event's kind in an address, its tone, and its name for people.
fn kind(r: &Request, event: Event) -> (&'static str, &'static str, &'static str) {
    match event {
        Event::Run => ("run", "calm", r.t("Run", "Exécution")),
        Event::Action => ("action", "plain", "Action"),
        Event::Step => ("step", "plain", r.t("Step", "Étape")),
        Event::Refusal => ("refusal", "bad", r.t("Refusal", "Refus")),
        Event::Dialog => ("dialog", "warn", r.t("Dialog", "Dialogue")),
        Event::Security => ("security", "bad", r.t("Security", "Sécurité")),
        Event::Correction | Event::TargetLearnt | Event::TargetFailed => {
            ("learning", "warn", r.t("Learning", "Apprentissage"))
        }
        Event::Approval => ("approval", "good", r.t("Approval", "Approbation")),
        Event::Task | Event::Mode => ("task", "calm", r.t("Task", "Tâche")),
        Event::Stop | Event::Resume => ("stop", "warn", r.t("Stop key", "Touche d'arrêt")),
        Event::Watch => ("watch", "calm", r.t("Watching", "Observation")),
        Event::Model => ("model", "warn", r.t("Model", "Modèle")),
        Event::Desk => ("desk", "plain", r.t("Desk", "Bureau")),
        Event::Vault => ("vault", "plain", r.t("Vault", "Coffre")),
    }
}

fn filters(r: &Request) -> Result<Markup> {
    use Event::*;
    let kinds = [Run, Action, Step, Refusal, Dialog, Security, Correction, Approval, Task, Stop, Vault]
        .map(|event| kind(r, event));
    let kinds: Vec<_> = [("", r.t("All events", "Tous les événements"))]
        .into_iter()
        .chain(kinds.map(|(code, _, name)| (code, name)))
        .collect();
    Ok(parts::filters(
        r,
        html! {
            (parts::search(r, r.t("Search", "Chercher")))
            (task_choice(r)?)
            (parts::choice("kind", r.t("Event", "Événement"), r.query("kind"), &kinds))
            @for (name, label) in [("since", r.t("From", "Du")), ("until", r.t("to", "au"))] {
                label.date { (label) input type="date" name=(name) value=(r.query(name)); }
            }
        },
    ))
}

fn verdict(r: &Request, LogCheck { entries, expired, seal, fault }: &LogCheck) -> Markup {
    if let Some(fault) = fault {
        return parts::problem(r, &fault.as_error());
    }
    let body = html! {
        p #verdict role="status" {
            strong { (r.t("The log is intact. ", "Le journal est intact. ")) }
            (r.counted(*entries as u64, ["entry checked", "entrée vérifiée"], ["entries checked", "entrées vérifiées"]))
            @if *expired > 0 { ", " (r.counted(*expired as u64, ["expired", "expirée"], ["expired", "expirées"])) }
            (r.t(": none was changed, moved or removed.", " : aucune n'a été modifiée, déplacée ou retirée."))
        }
        @if *entries > 0 { p { (r.t("Seal of the last one: ", "Sceau de la dernière : ")) code { (seal) } } }
    };
    parts::callout("good", Icon::Shield, body)
}

fn table(r: &Request, entries: &[Logged]) -> Markup {
    html! {
        div.scroll tabindex="0" { table.log {
            thead { tr {
                th.number.slim.roomy { (r.t("No.", "N°")) } th.slim { (r.t("Time", "Heure")) } th.slim.roomy { (r.t("Event", "Événement")) }
                th { (r.t("What happened", "Ce qui s'est passé")) } th.wide { (r.t("User", "Utilisateur")) }
            } }
            tbody { @for Logged { number, time, user, has_picture, entry } in entries { tr {
                @let (_, tone, name) = kind(r, entry.event);
                td.number.faint.roomy { (number) }
                td.time { (r.time(time / 1000)) }
                td.roomy { (parts::badge(tone, name)) }
                td.text {
                    (r.say(&entry.text))
                    @if *has_picture { " " a href=(r.link("/log/picture", &[("entry", &number.to_string())])) { (r.t("See the picture", "Voir l'image")) } }
                    @if let Some(task) = &entry.task {
                        small { (task) @if let Some(step) = entry.step { (r.t(", step ", ", étape ")) (step) } @if let Some(window) = &entry.window { " · " (window) }
                                        @if let Some(run) = entry.run.map(|own| own.to_string()) {
                                            " · " a href=(r.link("/run", &[("run", &run)])) { (r.t("Run ", "Exécution ")) (run) }
                                        } }
                    }
                }
                td.faint.wide { (user) }
            } } }
        } }
    }
}
