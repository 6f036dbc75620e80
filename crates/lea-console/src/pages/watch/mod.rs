//! Starting and stopping the watch, and what it has found. The page keeps itself up to date.

mod kept;
mod routines;

use super::record;
use crate::view::{Icon, Page, Section, advice, icon, parts};
use crate::watcher::{Phase, Watch};
use crate::web::{Reply, Request};
use lea_core::{Result, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let (title, watch) = (r.t("Watch", "Observer"), r.state.watcher.current(&r.state));
    let lead = r.t(
        "Work as you always do. Léa notices what you repeat, and learns it.",
        "Travaillez comme d'habitude. Léa remarque ce que vous répétez, et l'apprend.",
    );
    // A vault that does not open must not hide the button that stops her.
    let or_problem = |part: Result<Markup>| part.unwrap_or_else(|error| parts::problem(r, &error));
    let body = html! {
        (parts::heading(None, title, lead, html! {}))
        (parts::lost(r))
        div.columns.uneven {
            section.card.live {
                div role="status" { div #standing data-part data-live="2000" { (status(r, &watch)) } }
                form.switch #watching data-part method="post" action=(r.here(&[])) { (switch(r, &watch)) }
            }
            aside.card.padded { (kept::card(r)) }
        }
        section.card #routines data-part { (or_problem(routines::list(r, watch.phase.is_on()))) }
    };
    Ok(Page::new(Section::Watch, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let (state, here) = (&r.state, r.here(&[]));
    match r.field("do") {
        "start" => {
            let (ticked, mut windows) = (record::ticked_windows(r)?, record::open_windows(r)?);
            windows.retain(|window| ticked.contains(&window.id.0.to_string()));
            if windows.len() < ticked.len() {
                return Err(Request::stale());
            }
            state.watcher.start(state, windows, super::desks::chosen(r))?;
        }
        "stop" if state.watcher.current(state).phase == Phase::Elsewhere => drop(lea_app::watch::end(&state.home)?),
        "stop" => state.watcher.end(),
        "erase" => {
            let count = r.vault()?.forget_observations(|_| true)?;
            return r.done(here, msg!("Observed steps erased: {count}.", "Étapes observées effacées : {count}."));
        }
        _ => return Err(Request::stale()),
    }
    Ok(Reply::redirect(format!("{here}#switch")))
}

fn status(r: &Request, Watch { phase, titles, .. }: &Watch) -> Markup {
    let (tone, drawing, title) = match phase {
        Phase::Off => ("plain", Icon::Eye, r.t("Léa is not watching", "Léa n'observe pas")),
        Phase::Starting => ("calm", Icon::Eye, r.t("Léa is getting ready", "Léa se prépare")),
        Phase::On | Phase::Elsewhere => ("calm", Icon::Eye, r.t("Léa is watching", "Léa observe")),
        Phase::Failed(_) => ("bad", Icon::Alert, r.t("Léa has stopped watching", "Léa a cessé d'observer")),
    };
    html! {
        span.medal.(tone).busy[phase.is_on()] { (icon(drawing)) }
        div {
            h2 { (title) }
            @match phase {
                Phase::Off => p { (r.t(
                    "She sees only the windows that you tick, and never keeps a password.",
                    "Elle ne voit que les fenêtres que vous cochez, et ne garde jamais un mot de passe.",
                )) },
                Phase::Starting | Phase::On => {
                    @for title in titles { p.where { (icon(Icon::Window)) strong { (title) } } }
                    p { (r.t(
                        "You can close this tab: she goes on until you stop her, or quit the console.",
                        "Vous pouvez fermer cet onglet : elle continue jusqu'à ce que vous l'arrêtiez, ou quittiez la console.",
                    )) }
                }
                Phase::Elsewhere => p { (r.say(&msg!(
                    "She was started outside this console.",
                    "Elle a été lancée hors de cette console."
                ))) },
                Phase::Failed(error) => (parts::explanation(r, error)),
            }
        }
    }
}

fn switch(r: &Request, watch: &Watch) -> Markup {
    html! {
        @for warning in &watch.warnings { (parts::callout("warn", Icon::Alert, html! { p { (advice::warning(r, warning)) } })) }
        @if watch.phase.is_on() {
            div { button #switch name="do" value="stop" { (icon(Icon::Stop)) (r.t("Stop watching", "Arrêter d'observer")) } }
        } @else {
            (record::window_picker(r, html! { div { (record::windows(r)) } }))
            div { button.primary #switch name="do" value="start" { (icon(Icon::Eye)) (r.t("Start watching", "Commencer à observer")) } }
        }
    }
}
