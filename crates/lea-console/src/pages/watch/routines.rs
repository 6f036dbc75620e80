//! The tasks that Léa found by herself, and what each is worth.

use crate::pages::task::storyboard::in_words;
use crate::view::{Icon, charts, modes, parts};
use crate::web::Request;
use lea_core::{Mode, Result, Task, Thresholds, TrustRecord, msg};
use maud::{Markup, html};
use std::cmp::Reverse;

const BRIEF_STEPS: usize = 4;
const WEEK: i64 = 7 * 24 * 3600 * 1000;

struct Routine {
    task: Task,
    mode: Mode,
    trust: TrustRecord,
    saving: Option<Saving>,
}

/// The time that people spend on a routine, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Saving {
    each: u64,
    so_far: u64,
    /// Only once it has been known for a week: one busy morning says nothing of the next.
    weekly: Option<u64>,
}

impl Saving {
    fn of(trust: &TrustRecord, now: i64) -> Option<Self> {
        let each = trust.seconds_by_hand? * 1000.0;
        let so_far = each * f64::from(trust.observations);
        let age = trust.first_seen.map(|first| now - first).filter(|age| *age >= WEEK);
        let weekly = age.map(|age| (so_far * WEEK as f64 / age as f64) as u64);
        (so_far > 0.0).then_some(Self { each: each as u64, so_far: so_far as u64, weekly })
    }
}

pub fn list(r: &Request, is_watching: bool) -> Result<Markup> {
    let (routines, thresholds) = (found(r)?, &r.vault()?.settings().watch);
    if routines.is_empty() {
        let text = match is_watching {
            true => r.t(
                "Go on with your work. What you do several times will appear here.",
                "Continuez votre travail. Ce que vous faites plusieurs fois apparaîtra ici.",
            ),
            false => r.t(
                "Let her watch while you work. What you do several times will appear here, with the time that it takes you.",
                "Laissez-la observer pendant que vous travaillez. Ce que vous faites plusieurs fois apparaîtra ici, avec le temps que vous y passez.",
            ),
        };
        return Ok(parts::empty(Icon::Search, r.t("No routine found yet", "Aucune routine trouvée"), text, html! {}));
    }
    Ok(html! {
        div.toolbar { h2 { (r.t("Routines found", "Routines trouvées")) } }
        ol { @for routine in &routines { (line(r, routine, thresholds)) } }
        small.method { (r.t(
            "The time saved is the time that a routine takes by hand, multiplied by how often it was seen. After a week, it is averaged over the weeks since it was first seen. Léa's own time is not deducted.",
            "Le temps gagné est la durée d'une routine à la main, multipliée par le nombre de fois où elle a été vue. Passé une semaine, c'est la moyenne par semaine depuis la première fois. Le temps de Léa n'est pas déduit.",
        )) }
    })
}

/// The most rewarding first.
fn found(r: &Request) -> Result<Vec<Routine>> {
    let vault = r.vault()?;
    let routine = |name: &str| {
        let trust = vault.trust(name).ok().filter(|trust| trust.found.is_some())?;
        let (task, mode) = vault.task(name).ok()?;
        Some(Routine { task, mode, saving: Saving::of(&trust, lea_store::now()), trust })
    };
    let mut routines: Vec<_> = vault.tasks()?.iter().flatten().filter_map(|entry| routine(&entry.name)).collect();
    routines.sort_by_key(|routine| Reverse(routine.saving.map(|saving| saving.weekly.unwrap_or(saving.so_far))));
    Ok(routines)
}

fn line(r: &Request, routine: &Routine, thresholds: &Thresholds) -> Markup {
    let Routine { task, mode, trust, saving } = routine;
    let (more, address) = (task.steps.len().saturating_sub(BRIEF_STEPS), r.link("/task", &[("task", &task.name)]));
    // An id keeps the keyboard on its link when the list changes.
    let id = r.state.stamp(task).ok().map(|stamp| format!("routine-{stamp}"));
    html! {
        li.routine {
            div {
                h3.badges { a.name id=[id] href=(address) { (task.name) } (modes::badge(r, *mode)) (modes::flags(r, trust)) }
                ol.brief { @for step in task.steps.iter().take(BRIEF_STEPS) { li { (r.say(&in_words(task, step))) } } }
                @if more > 0 { small { (r.t("and ", "et ")) (r.counted(more as u64, ["more step", "autre étape"], ["more steps", "autres étapes"])) } }
            }
            div {
                small { (r.t("Seen", "Vue")) }
                p.amount { (r.counted(trust.observations.into(), ["time", "fois"], ["times", "fois"])) }
                (progress(r, routine, thresholds))
            }
            div { small { (r.t("Would save", "Ferait gagner")) } (worth(r, *saving)) }
        }
    }
}

fn progress(r: &Request, Routine { mode, trust, .. }: &Routine, thresholds: &Thresholds) -> Markup {
    let (seen, needed) = (trust.observations, thresholds.assist_observations.get());
    let left = needed.saturating_sub(seen).max(1);
    html! {
        @if trust.is_silenced { small { (r.t("You chose Shadow for it", "Vous l'avez mise en Observation")) } }
        @else if *mode == Mode::Shadow {
            (charts::progress(seen, needed))
            small { (r.text(&msg!("{left} more to reach Assist", "Encore {left} avant l'Assistance"))) }
        } @else if let Some(first) = trust.first_seen { small { (r.t("since ", "depuis le ")) (r.date(first / 1000)) } }
    }
}

fn worth(r: &Request, saving: Option<Saving>) -> Markup {
    let Some(Saving { each, so_far, weekly }) = saving else {
        return html! { p.amount { (r.duration(None)) } small { (r.t("Not timed yet", "Pas encore chronométrée")) } };
    };
    let span = if weekly.is_some() { r.t(" a week", " par semaine") } else { r.t(" so far", " jusqu'ici") };
    html! {
        p.amount { (r.duration(weekly.or(Some(so_far)))) (span) }
        small { (r.duration(Some(each))) (r.t(" each time, by hand", " chaque fois, à la main")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_figure_is_made_up() {
        let timed =
            TrustRecord { observations: 6, seconds_by_hand: Some(40.0), first_seen: Some(0), ..TrustRecord::default() };
        assert_eq!(Saving::of(&timed, WEEK - 1), Some(Saving { each: 40_000, so_far: 240_000, weekly: None }));
        assert_eq!(Saving::of(&timed, 3 * WEEK).unwrap().weekly, Some(80_000));
        assert_eq!(Saving::of(&TrustRecord { seconds_by_hand: None, ..timed }, WEEK), None);
    }
}
