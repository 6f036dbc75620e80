//! A task's steps, as pictures.

use super::TaskPage;
use lea_app::repair::Stopped;

use crate::view::{Icon, Page, icon, parts, pictures};
use crate::web::{Reply, Request};
use lea_app::{approvals, edit};
use lea_core::{Ceiling, Code, Effect, Message, Result, Step, Task, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (task, vault) = (&shown.task, r.vault()?);
    let (approved, mut guarded) = (vault.approved_steps(task)?, task.hazardous_steps());
    // A run judges each step afresh, and may have found one more.
    let stop = vault.last_run(&task.name)?.and_then(|run| run.record.stop);
    guarded.extend(stop.filter(|stop| stop.error_code() == Some(Code::NeedsApproval)).map(|stop| stop.step));
    let ceilings = (1..=task.all_steps().count())
        .map(
            |number| if approved.contains(&number) { approvals::ceilings(vault, task, number) } else { Ok(Vec::new()) },
        )
        .collect::<Result<Vec<_>>>()?;
    let cards = |first: usize, steps: &[Step]| {
        html! {
            ol.storyboard start=(first + 1) {
                @for (index, step) in (first..).zip(steps) {
                    @let approval = (approved.contains(&(index + 1)), guarded.contains(&(index + 1)), &ceilings[index][..]);
                    (card(&shown, index, step, approval, (index > first, index + 1 < first + steps.len())))
                }
            }
        }
    };
    let content = html! {
        @if let Ok(stopped) = Stopped::of(vault, &task.name) {
            section.card.proposal.bad {
                @let number = stopped.index + 1;
                div { h2 { (r.text(&msg!(
                    "Its last run stopped at step {number}",
                    "Sa dernière exécution s'est arrêtée à l'étape {number}"
                ))) } p { (r.say(&stopped.cause)) } }
                (crate::pages::repair::button(r, &task.name))
            }
        }
        @if guarded.iter().any(|number| !approved.contains(number)) {
            (parts::callout("warn", Icon::Shield, html! { p { (r.t(
                "A step of this task pays, sends or destroys. Léa stops before it until you approve it.",
                "Une étape de cette tâche paie, envoie ou détruit. Léa s'arrête avant, tant que vous ne l'avez pas approuvée.",
            )) } }))
        }
        @if super::settings::has_commands_off(r, task)? {
            (parts::callout("warn", Icon::Alert, html! { p {
                (r.t("This task has commands that are off. ", "Cette tâche a des commandes désactivées. "))
                a href=(shown.link("/task/settings")) { (r.t("Review them", "Les examiner")) }
            } }))
        }
        (cards(0, &task.steps))
        div {
            a.button #append href=(r.link("/task/insert", &[("task", &task.name), ("step", &(task.steps.len() + 1).to_string())])) {
                (icon(Icon::Plus))
                (r.t("Add at the end", "Ajouter à la fin"))
            }
        }
        @if !task.reset.is_empty() {
            h2.part { (r.t("After a row that did not go in", "Après une ligne qui n'a pas abouti")) }
            (cards(task.steps.len(), &task.reset))
        }
    };
    Ok(shown.page(content))
}

pub fn act(r: &Request) -> Result<Reply> {
    let shown = TaskPage::unchanged(r)?;
    let index = r.index("step", shown.task.all_steps().count())?;
    let (number, here) = (index + 1, shown.link("/task"));
    match r.field("do") {
        way @ ("earlier" | "later") => {
            let to = if way == "later" { index + 1 } else { index.checked_sub(1).ok_or_else(Request::stale)? };
            shown.edit(|task| edit::swap_steps(task, index, to))?;
            let to = to + 1;
            r.done(
                format!("{here}#{way}-{to}"),
                msg!("Step {number} is now step {to}.", "L'étape {number} devient l'étape {to}."),
            )
        }
        way @ ("approve" | "withdraw") => {
            r.vault()?.approve(&shown.task, &[number], way == "approve")?;
            let notice = match way {
                "approve" => msg!(
                    "Step {number} is approved, until it is edited.",
                    "L'étape {number} est approuvée, jusqu'à sa modification."
                ),
                _ => msg!("Step {number} is no longer approved.", "L'étape {number} n'est plus approuvée."),
            };
            r.done(format!("{here}#approval-{number}"), notice)
        }
        "ceiling" => {
            approvals::approve_up_to(r.vault()?, &shown.task, &[number], r.field("ceiling"))?;
            let notice = msg!("Step {number} has its new ceiling.", "L'étape {number} a son nouveau plafond.");
            r.done(format!("{here}#ceiling-{number}"), notice)
        }
        _ => Err(Request::stale()),
    }
}

pub fn in_words(task: &Task, step: &Step) -> Message {
    task.step_in_words(step, task.taught_value(step).as_deref())
}

pub fn effect_in_words(effect: &Effect) -> Message {
    with_dots(&effect.in_words())
}

/// With dots where any number or text may stand.
pub fn with_dots(words: &Message) -> Message {
    words.map(|text| text.replace("{#}", "…").replace("{*}", "…"))
}

fn card(
    shown: &TaskPage,
    index: usize,
    step: &Step,
    (is_approved, is_guarded, ceilings): (bool, bool, &[Ceiling]),
    can_move: (bool, bool),
) -> Markup {
    let (TaskPage { r, task, .. }, number) = (shown, index + 1);
    let moves = [
        ("earlier", Icon::Left, can_move.0, msg!("Move step {number} earlier", "Avancer l'étape {number}")),
        ("later", Icon::Right, can_move.1, msg!("Move step {number} later", "Reculer l'étape {number}")),
    ];
    let address = r.link("/task/step", &[("task", &task.name), ("step", &number.to_string())]);
    html! {
        li.card.step.guarded[is_guarded && !is_approved].flow[step.action.is_flow()] data-depth=(task.steps.depth(index)) {
            @if !step.action.is_flow() { (pictures::step(task, step)) }
            div.words {
                @let words = r.say(&in_words(task, step));
                p { span.ordinal { (number) } " " @if let Some(title) = &step.title { strong { (title) } } @else { (words) } }
                @if step.title.is_some() { p { (words) } }
                @if let Some(effect) = step.effects.first().map(effect_in_words) {
                    small { (r.t("Then ", "Puis ")) (r.say(&effect)) }
                }
                p.badges {
                    @if let Some(condition) = step.condition.in_words().filter(|_| !step.words_its_condition()) { span.badge.calm.long { span.capital { (r.say(&condition)) } } }
                    @if step.commits && !task.steps.only_opens_form(index) { (parts::badge("plain", r.t("May save", "Peut enregistrer"))) }
                    @if step.is_unchecked() { (parts::badge("warn", r.t("Unchecked", "Non vérifiée"))) }
                    @if is_approved { (parts::badge("good", r.t("Approved", "Approuvée"))) }
                    @else if is_guarded { (parts::badge("warn", r.t("Needs approval", "À approuver"))) }
                    @for ceiling in ceilings { span.badge.calm.long { (r.say(&ceiling.in_words())) } }
                }
            }
            @if !ceilings.is_empty() {
                form.ceiling method="post" action=(r.here(&[])) {
                    (shown.stamp()) (parts::hidden("step", index))
                    @let label = r.t("New ceiling", "Nouveau plafond");
                    input #{ "ceiling-" (number) } name="ceiling" inputmode="decimal" required autocomplete="off"
                        placeholder=(label) aria-label=(label);
                    button.small #{ "set-ceiling-" (number) } name="do" value="ceiling" { (r.t("Set", "Fixer")) }
                }
            }
            form method="post" action=(r.here(&[])) {
                (shown.stamp()) (parts::hidden("step", index))
                @for (way, drawing, is_possible, label) in moves {
                    button.quiet.small #{ (way) "-" (number) } name="do" value=(way) disabled[!is_possible]
                        title=(r.text(&label)) aria-label=(r.text(&label)) { (icon(drawing)) }
                }
                @if index < task.steps.len() {
                    @let label = r.text(&msg!("Add before step {number}", "Ajouter avant l'étape {number}"));
                    @let address = r.link("/task/insert", &[("task", &task.name), ("step", &number.to_string())]);
                    a.button.quiet.small #{ "insert-" (number) } href=(address) title=(label) aria-label=(label) { (icon(Icon::Plus)) }
                }
                span.gap {}
                @if is_approved {
                    button.small #{ "approval-" (number) } name="do" value="withdraw" { (r.t("Withdraw", "Retirer")) }
                } @else if is_guarded {
                    button.small.primary #{ "approval-" (number) } name="do" value="approve" { (r.t("Approve", "Approuver")) }
                }
                @let label = r.text(&msg!("Edit step {number}", "Modifier l'étape {number}"));
                a.button.quiet.small #{ "edit-" (number) } href=(address) title=(label) aria-label=(label) {
                    (icon(Icon::Pencil)) @if !is_approved && !is_guarded { (r.t("Edit", "Modifier")) }
                }
            }
        }
    }
}
