//! The audit log, the latest entries first, and its verification.

use super::runs::task_choice;
use crate::figures::start_of;
use crate::view::{Icon, Page, Section, icon, parts, pictures};
use crate::web::Visit;
use chrono::NaiveDate;
use lea_core::Result;
use lea_core::audit::Event;
use lea_core::text::fold;
use lea_store::{Logged, Verdict};
use maud::{Markup, html};

const FILTERS: [&str; 6] = ["q", "task", "kind", "since", "until", "before"];

pub fn show(v: &Visit) -> Result<Page> {
    let (mut entries, mut damaged, is_wanted) = (Vec::new(), 0, filter(v));
    v.vault()?.read_log_before(v.query("before").parse().unwrap_or(i64::MAX), |logged| {
        damaged += u64::from(logged.is_none());
        entries.extend(logged.filter(&is_wanted));
        Ok(entries.len() <= parts::PAGE_SIZE)
    })?;
    let older =
        entries.get(parts::PAGE_SIZE).map(|next| v.here(&[("before", &(next.number + 1).to_string()), ("verify", "")]));
    entries.truncate(parts::PAGE_SIZE);
    let title = v.t("Audit log", "Journal d'audit");
    let lead = v.t(
        "Everything that Léa did, each entry sealed to the one before.",
        "Tout ce que Léa a fait, chaque entrée scellée à la précédente.",
    );
    let verify = html! { a.button.primary #verify href=(v.here(&[("verify", "yes")])) { (icon(Icon::Shield)) (v.t("Verify the log", "Vérifier le journal")) } };
    let body = html! {
        (parts::heading(None, title, lead, verify))
        @if !v.query("verify").is_empty() { (verdict(v, &v.vault()?.verify_log()?)) }
        @if damaged > 0 {
            (parts::callout("bad", Icon::Alert, html! { p { (v.t("Entries that do not open: ", "Entrées illisibles : ")) (v.count(damaged)) } }))
        }
        section.card {
            @if entries.is_empty() && FILTERS.iter().all(|name| v.query(name).is_empty()) {
                (parts::empty(
                    Icon::Shield,
                    v.t("Nothing is logged yet", "Le journal est vide"),
                    v.t("Each input, approval and change will be written here.", "Chaque action, approbation et modification sera inscrite ici."),
                    html! {},
                ))
            } @else {
                div.toolbar { (filters(v)?) }
                @if entries.is_empty() { (parts::no_match(v, v.link("/log", &[]))) } @else { (table(v, &entries)) }
                @if older.is_some() || !v.query("before").is_empty() {
                    nav.pager aria-label="Pages" {
                        span {}
                        @if !v.query("before").is_empty() { a.button.small href=(v.here(&[("before", ""), ("verify", "")])) { (icon(Icon::Left)) (v.t("Latest", "Les plus récentes")) } }
                        @if let Some(older) = older { a.button.small #older href=(older) rel="next" { (v.t("Older", "Plus anciennes")) (icon(Icon::Right)) } }
                    }
                }
            }
        }
    };
    Ok(Page::new(Section::Log, title, body))
}

pub fn picture(v: &Visit) -> Result<Page> {
    let number = v.query("entry").parse().unwrap_or(0);
    let png = v.vault()?.logged_picture(number)?.ok_or_else(Visit::not_found)?;
    let title = format!("{} {number}", v.t("Entry", "Entrée"));
    let trail = Some((v.link("/log", &[]), v.t("Audit log", "Journal d'audit")));
    let lead = v.t("What Léa saw.", "Ce que Léa a vu.");
    let body = html! { (parts::heading(trail, &title, lead, html! {})) (pictures::screen(&png, None, lead)) };
    Ok(Page::new(Section::Log, title, body))
}

fn filter(v: &Visit) -> impl Fn(&Logged) -> bool {
    let day = |name| v.query(name).parse::<NaiveDate>().ok();
    let since = day("since").map_or(i64::MIN, start_of);
    let until = day("until").and_then(|day| day.succ_opt()).map_or(i64::MAX, start_of);
    let (words, task) = (fold(v.query("q")), fold(v.query("task")));
    move |Logged { time, entry, .. }| {
        (since..until).contains(&(time / 1000))
            && ["", kind(v, entry.event).0].contains(&v.query("kind"))
            && (task.is_empty() || entry.task.as_deref().is_some_and(|own| fold(own) == task))
            && (words.is_empty() || fold(entry.text.text(v.language)).contains(&words))
    }
}

/// The name of an event's kind in an address, its tone, and its name for people.
fn kind(v: &Visit, event: Event) -> (&'static str, &'static str, &'static str) {
    match event {
        Event::Run => ("run", "calm", v.t("Run", "Exécution")),
        Event::Action => ("action", "plain", "Action"),
        Event::Step => ("step", "plain", v.t("Step", "Étape")),
        Event::Refusal => ("refusal", "bad", v.t("Refusal", "Refus")),
        Event::Dialog => ("dialog", "warn", v.t("Dialog", "Dialogue")),
        Event::Security => ("security", "bad", v.t("Security", "Sécurité")),
        Event::Correction | Event::TargetLearnt | Event::TargetFailed => {
            ("learning", "warn", v.t("Learning", "Apprentissage"))
        }
        Event::Approval => ("approval", "good", v.t("Approval", "Approbation")),
        Event::Task | Event::Mode => ("task", "calm", v.t("Task", "Tâche")),
        Event::Stop | Event::Resume => ("stop", "warn", v.t("Stop key", "Touche d'arrêt")),
        Event::Watch => ("watch", "calm", v.t("Watching", "Observation")),
        Event::Model => ("model", "warn", v.t("Model", "Modèle")),
        Event::Vault => ("vault", "plain", v.t("Vault", "Coffre")),
    }
}

fn filters(v: &Visit) -> Result<Markup> {
    use Event::*;
    let kinds = [Run, Action, Step, Refusal, Dialog, Security, Correction, Approval, Task, Stop, Vault]
        .map(|event| kind(v, event));
    let kinds: Vec<_> = [("", v.t("All events", "Tous les événements"))]
        .into_iter()
        .chain(kinds.map(|(code, _, name)| (code, name)))
        .collect();
    Ok(parts::filters(
        v,
        html! {
            (parts::search(v, v.t("Search", "Chercher")))
            (task_choice(v)?)
            (parts::choice("kind", v.t("Event", "Événement"), v.query("kind"), &kinds))
            @for (name, label) in [("since", v.t("From", "Du")), ("until", v.t("to", "au"))] {
                label.date { (label) input type="date" name=(name) value=(v.query(name)); }
            }
        },
    ))
}

fn verdict(v: &Visit, Verdict { entries, expired, seal, fault }: &Verdict) -> Markup {
    if let Some(fault) = fault {
        return parts::problem(v, &fault.as_error());
    }
    let body = html! {
        p #verdict role="status" {
            strong { (v.t("The log is intact. ", "Le journal est intact. ")) }
            (v.counted(*entries as u64, ["entry checked", "entrée vérifiée"], ["entries checked", "entrées vérifiées"]))
            @if *expired > 0 { ", " (v.counted(*expired as u64, ["expired", "expirée"], ["expired", "expirées"])) }
            (v.t(": none was changed, moved or removed.", " : aucune n'a été modifiée, déplacée ou retirée."))
        }
        @if *entries > 0 { p { (v.t("Seal of the last one: ", "Sceau de la dernière : ")) code { (seal) } } }
    };
    parts::callout("good", Icon::Shield, body)
}

fn table(v: &Visit, entries: &[Logged]) -> Markup {
    html! {
        div.scroll tabindex="0" { table.log {
            thead { tr {
                th.number.slim.roomy { (v.t("No.", "N°")) } th.slim { (v.t("Time", "Heure")) } th.slim.roomy { (v.t("Event", "Événement")) }
                th { (v.t("What happened", "Ce qui s'est passé")) } th.wide { (v.t("User", "Utilisateur")) }
            } }
            tbody { @for Logged { number, time, user, has_picture, entry } in entries { tr {
                @let (_, tone, name) = kind(v, entry.event);
                td.number.faint.roomy { (number) }
                td.time { (v.time(time / 1000)) }
                td.roomy { (parts::badge(tone, name)) }
                td.text {
                    (v.say(&entry.text))
                    @if *has_picture { " " a href=(v.link("/log/picture", &[("entry", &number.to_string())])) { (v.t("See the picture", "Voir l'image")) } }
                    @if let Some(task) = &entry.task {
                        small { (task) @if let Some(step) = entry.step { (v.t(", step ", ", étape ")) (step) } @if let Some(window) = &entry.window { " · " (window) } }
                    }
                }
                td.faint.wide { (user) }
            } } }
        } }
    }
}
