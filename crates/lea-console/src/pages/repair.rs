//! Where a task's last run stopped, and the ways to mend it.

use super::task::TaskPage;
use super::task::storyboard::in_words;
use crate::view::{Icon, Page, Section, icon, parts, pictures};
use crate::web::{Reply, Request};
use lea_app::repair::{Stopped, Way};
use lea_core::{Result, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let (shown, vault) = (TaskPage::load(r)?, r.vault()?);
    let (task, run) = (&shown.task, vault.last_run(&shown.task.name)?);
    let stop = run.as_ref().and_then(|run| Some((run, run.record.stop.as_ref()?)));
    let step = stop.and_then(|(_, stop)| Some((stop.step, task.steps.get(stop.step.wrapping_sub(1))?)));
    let title = r.t("Repair the task", "Réparer la tâche");
    let lead = html! { @if let Some((number, step)) = step { (r.t("Step ", "Étape ")) (number) ". " (r.say(&in_words(task, step))) } };
    let body = html! {
        (parts::heading(Some((shown.link("/task"), &task.name)), title, lead, html! {}))
        @if let Some((_, stop)) = stop { (parts::callout("bad", Icon::Alert, html! { p.lines { strong { (r.say(&stop.cause)) } } })) }
        div.columns {
            div.narrow {
                @match Stopped::of(vault, &task.name) {
                    Ok(stopped) => (ways(&shown, &stopped)),
                    Err(error) => section.card.padded { (parts::explanation(r, &error)) },
                }
                (other_ways(&shown, step.map(|(number, _)| number)))
            }
            @if let Some((run, stop)) = stop.filter(|(run, stop)| run.pictures.contains(&stop.step)) {
                section.card.padded {
                    @let label = r.t("What Léa saw when she stopped", "Ce que Léa voyait en s'arrêtant");
                    h2 { (label) }
                    (pictures::screen(&vault.picture(run, stop.step)?.unwrap_or_default(), None, label))
                }
            }
        }
    };
    Ok(Page::new(Section::Tasks, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let stopped = Stopped::of(r.vault()?, &TaskPage::unchanged(r)?.task.name)?;
    let way = Way::named(r.field("way")).filter(|_| r.field("run") == stopped.run.number.to_string());
    r.state.jobs.repair(&r.state, &stopped, way.ok_or_else(Request::stale)?)?;
    Ok(Reply::redirect(r.link("/live", &[])))
}

pub fn button(r: &Request, task: &str) -> Markup {
    html! { a.button.primary #repair href=(r.link("/repair", &[("task", task)])) { (icon(Icon::Wrench)) (r.t("Repair", "Réparer")) } }
}

fn ways(shown: &TaskPage, stopped: &Stopped) -> Markup {
    let r = shown.r;
    let learnt = match stopped.effect_seen() {
        Some(effect) => msg!("She will take it as done when {effect}.", "Elle la tiendra pour faite quand {effect}."),
        None => msg!(
            "She saw no sign of it, so she will wait longer for the usual one.",
            "Elle n'en a vu aucun signe : elle attendra plus longtemps le signe habituel."
        ),
    };
    html! {
        form.card.padded method="post" action=(r.here(&[])) {
            (shown.stamp())
            (parts::hidden("run", stopped.run.number))
            h2 { (r.t("What happened?", "Que s'est-il passé ?")) }
            p.faint { (r.t(
                "Leave the application as it is: she goes on with the same record.",
                "Laissez l'application telle quelle : elle reprend la même fiche."
            )) }
            @for way in stopped.ways() {
                div.way {
                    p { (r.text(&way.explained())) }
                    @if way == Way::ItWorked { p.faint { (r.say(&super::task::storyboard::with_dots(&learnt))) } }
                    button #(way.name()) name="way" value=(way.name()) { (r.text(&way.in_words())) }
                }
            }
        }
    }
}

/// For a stop at step `number`, if that is one of the task's.
fn other_ways(shown: &TaskPage, number: Option<usize>) -> Markup {
    let r = shown.r;
    let address = |path| r.link(path, &[("task", &shown.task.name), ("step", &number.unwrap_or(1).to_string())]);
    html! {
        div.actions {
            @if number.is_some() { a.button #edit href=(address("/task/step")) { (icon(Icon::Pencil)) (r.t("Edit the step", "Modifier l'étape")) } }
            a.button #again href=(address("/task/insert")) { (icon(Icon::Record)) (r.t("Teach again from here", "Remontrer à partir d'ici")) }
        }
    }
}
