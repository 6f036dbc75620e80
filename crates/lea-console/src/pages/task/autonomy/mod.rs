//! How far one task is trusted, how it got there, and a person's choice of its mode.

mod figures;

use super::TaskPage;
use crate::view::{Icon, Page, icon, modes, parts};
use crate::web::{Reply, Request};
use lea_core::{Message, Mode, Result, Thresholds, TrustRecord, msg};
use lea_learn::{AutonomyPolicy, concordance};
use maud::{Markup, html};

pub const PATH: &str = "/task/autonomy";
const MODES: [(&str, Mode); 3] = [("shadow", Mode::Shadow), ("assist", Mode::Assist), ("autopilot", Mode::Autopilot)];

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (trust, thresholds) = (&shown.trust, shown.thresholds);
    let is_unseen = trust.observations == 0 && trust.verdicts.is_empty() && trust.runs.is_empty();
    let content = html! {
        @if is_unseen { (unseen(r)) } @else { (figures::cards(r, shown.mode, trust, thresholds)) }
        form.modes method="post" action=(r.here(&[])) {
            (shown.stamp())
            @for (word, mode) in MODES { (choice(&shown, word, mode)) }
        }
        div.columns { (changes(r, trust)) (corrections(&shown)?) }
    };
    Ok(shown.page(content))
}

pub fn act(r: &Request) -> Result<Reply> {
    let TaskPage { task, thresholds, .. } = TaskPage::unchanged(r)?;
    let (word, chosen) = MODES.into_iter().find(|(word, _)| *word == r.field("mode")).ok_or_else(Request::stale)?;
    r.vault()?.change_trust(&task.name, |trust, mode| {
        AutonomyPolicy { trust, mode, thresholds, now: lea_store::now() }.choose(chosen)
    })?;
    let mode = chosen.in_words();
    r.done(format!("{}#in-{word}", r.here(&[])), msg!("The task is in {mode}.", "La tâche est en mode {mode}."))
}

/// They head every tab of the task.
pub fn notices(shown: &TaskPage) -> Markup {
    let TaskPage { r, trust, thresholds, .. } = shown;
    let (seen, agreed) = (modes::observations(r, trust), r.share(concordance(trust, thresholds)));
    let text = msg!(
        "After {seen}, with {agreed} concordance, she can finish this task when you begin it. You can go back at any time.",
        "Après {seen}, avec {agreed} de concordance, elle peut finir cette tâche quand vous la commencez. Vous pourrez toujours revenir en arrière."
    );
    let accept = html! {
        form method="post" action=(shown.link(PATH)) {
            (shown.stamp())
            button.primary #accept name="mode" value="autopilot" { (icon(Icon::Check)) (r.t("Accept", "Accepter")) }
        }
    };
    let (corrected, runs) = figures::corrected_runs(trust, thresholds);
    let alert = msg!(
        "This task is corrected too often: {corrected} of its last {runs} runs. Check its steps, or teach it again.",
        "Cette tâche est trop souvent corrigée : {corrected} de ses {runs} dernières exécutions. Vérifiez ses étapes, ou montrez-la de nouveau."
    );
    html! {
        @if trust.is_proposed { (modes::proposal(r, html! { p { (r.text(&text)) } }, accept)) }
        @if trust.has_alert { (parts::callout("warn", Icon::Alert, html! { p { (r.text(&alert)) } })) }
    }
}

fn unseen(r: &Request) -> Markup {
    let text = r.t(
        "A task earns trust while Léa watches you do it. Her confidence and your concordance will show here.",
        "Une tâche gagne sa confiance pendant que Léa vous observe. Sa confiance et la concordance s'afficheront ici.",
    );
    let action = html! { a.button href=(r.link("/watch", &[])) { (icon(Icon::Eye)) (r.t("Let her watch", "La laisser observer")) } };
    html! { section.card { (parts::empty(Icon::Eye, r.t("Not observed yet", "Pas encore observée"), text, action)) } }
}

fn choice(shown: &TaskPage, word: &str, mode: Mode) -> Markup {
    let (r, is_current, name) = (shown.r, shown.mode == mode, mode.in_words());
    let label = match (shown.mode, mode) {
        (_, Mode::Autopilot) => msg!("Accept {name}", "Accepter le mode {name}"),
        (Mode::Shadow, _) => msg!("Move to {name}", "Passer en {name}"),
        _ => msg!("Go back to {name}", "Revenir en {name}"),
    };
    html! {
        section.card.padded.current[is_current] #{ "in-" (word) } tabindex="-1" {
            h2.between { (r.text(&name)) @if is_current { (parts::badge("calm", r.t("Current mode", "Mode actuel"))) } }
            p.faint { (r.text(&meaning(r, mode, shown.thresholds))) }
            @if is_current {
                @if shown.trust.is_silenced { small { (r.t("It stays here until you move it.", "Elle y reste tant que vous ne la changez pas de mode.")) } }
            } @else if mode == Mode::Autopilot && !shown.trust.is_proposed {
                small { (r.text(&conditions(r, &shown.trust, shown.thresholds))) }
            } @else { div { button #(word) name="mode" value=(word) { (r.text(&label)) } } }
        }
    }
}

fn meaning(r: &Request, mode: Mode, thresholds: &Thresholds) -> Message {
    let [confidence, agreed] =
        [thresholds.least_confidence, thresholds.least_concordance].map(|own| r.share(Some(own.0)));
    match mode {
        Mode::Shadow => msg!(
            "She watches and learns. She offers nothing, and sends nothing.",
            "Elle observe et apprend. Elle ne propose rien, et n'envoie rien."
        ),
        Mode::Assist => msg!(
            "When you begin the task, she offers each next step. You accept, reject or correct it.",
            "Quand vous commencez la tâche, elle propose chaque étape. Vous l'acceptez, la refusez ou la corrigez."
        ),
        Mode::Autopilot => msg!(
            "She finishes what you begin, after a countdown. She falls back to Assist under {confidence} confidence or {agreed} concordance.",
            "Elle finit ce que vous commencez, après un compte à rebours. Elle revient en Assistance sous {confidence} de confiance ou {agreed} de concordance."
        ),
    }
}

fn conditions(r: &Request, trust: &TrustRecord, thresholds: &Thresholds) -> Message {
    let (seen, last) = (thresholds.autopilot_observations, thresholds.suggestions);
    let agreed = r.share(Some(thresholds.autopilot_concordance.0));
    match trust.probation {
        0 => msg!(
            "She proposes it in Assist, at {seen} observations and {agreed} concordance over {last} suggestions.",
            "Elle le propose en Assistance, à {seen} observations et {agreed} de concordance sur {last} suggestions."
        ),
        left => msg!(
            "She proposes it again at {agreed} concordance. Suggestions to judge first: {left}.",
            "Elle le proposera de nouveau à {agreed} de concordance. Suggestions à juger d'abord : {left}."
        ),
    }
}

fn changes(r: &Request, trust: &TrustRecord) -> Markup {
    let lines = trust.changes.iter().map(|change| (change.time, modes::badge(r, change.mode), &change.text));
    let none = r.t("Its mode has never changed.", "Son mode n'a jamais changé.");
    history(r, r.t("Changes of mode", "Changements de mode"), none, lines.collect())
}

/// Those made while she offered steps, and those made to a run.
fn corrections(TaskPage { r, task, trust, .. }: &TaskPage) -> Result<Markup> {
    let step = |number| parts::badge("warn", r.text(&msg!("Step {number}", "Étape {number}")));
    let mut lines: Vec<_> = trust.corrections.iter().map(|own| (own.time, step(own.step), &own.text)).collect();
    let text = msg!("A person showed her what to do.", "Une personne lui a montré quoi faire.");
    for run in r.vault()?.runs(Some(&task.name))?.iter().filter(|run| run.record.corrections > 0) {
        let link = html! { a href=(r.link("/run", &[("run", &run.number.to_string())])) { (r.t("Run ", "Exécution ")) (run.number) } };
        lines.push((run.record.started * 1000, link, &text));
    }
    lines.sort_by_key(|(time, ..)| *time);
    Ok(history(r, "Corrections", r.t("Nobody has had to correct her.", "Personne n'a eu à la corriger."), lines))
}

/// `lines` are (time, badge, text), oldest first.
fn history(r: &Request, title: &str, none: &str, lines: Vec<(i64, Markup, &Message)>) -> Markup {
    html! {
        section.card {
            div.toolbar { h2 { (title) } }
            ol.history {
                @if lines.is_empty() { li.faint { (none) } }
                @for (time, badge, text) in lines.iter().rev() {
                    li { div.between { (badge) small { (r.ago(time / 1000)) } } p { (r.say(text)) } }
                }
            }
        }
    }
}
