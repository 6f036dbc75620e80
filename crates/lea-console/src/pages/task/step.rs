//! One step: its name, when it is done, and its deletion.

use super::TaskPage;
use super::condition;
use super::storyboard::{effect_in_words, in_words};
use crate::view::{Page, Section, parts, pictures};
use crate::web::{Reply, Request};
use lea_app::edit;
use lea_core::{Action, Code, Condition, Error, Result, Step, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (task, (index, step)) = (&shown.task, named_step(&shown)?);
    let (number, words) = (index + 1, r.say(&in_words(task, step)));
    let title = r.text(&msg!("Step {number}", "Étape {number}"));
    let question = html! {
        h2 { (r.text(&msg!("Delete step {number}?", "Supprimer l'étape {number} ?"))) }
        p { (words) }
        p.faint { (r.t("The task's history can bring it back.", "L'historique de la tâche permet de la retrouver.")) }
    };
    let fields = html! { (shown.stamp()) (parts::hidden("do", "delete")) };
    let delete = parts::confirmed(r, "delete", r.t("Delete the step", "Supprimer l'étape"), question, fields);
    let body = html! {
        (parts::heading(Some((shown.link("/task"), &task.name)), &title, words, delete))
        div.columns {
            div.narrow { (form(&shown, step)) @if edit::is_choice(step) { (to_parameter(&shown)) } }
            section.card {
                (pictures::step(task, step))
                div.padded {
                    h2 { (r.t("How she knows that it worked", "Comment elle sait que cela a marché")) }
                    @for effect in &step.effects { p.capital { (r.say(&effect_in_words(effect))) } }
                    @if step.is_unchecked() {
                        p.faint { (r.t("She cannot tell: nothing changed on the screen when it was taught.", "Elle ne peut pas le savoir : rien n'a changé à l'écran lors de la démonstration.")) }
                    } @else if step.effects.is_empty() {
                        p.faint { (r.t("She reads the result back from the screen.", "Elle relit le résultat à l'écran.")) }
                    }
                }
            }
        }
    };
    Ok(Page::new(Section::Tasks, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let shown = TaskPage::unchanged(r)?;
    let (index, _) = named_step(&shown)?;
    let number = index + 1;
    if r.field("do") == "delete" {
        shown.edit(|task| edit::remove_step(task, index))?;
        return r.done(shown.link("/task"), msg!("Step {number} was deleted.", "L'étape {number} a été supprimée."));
    }
    if r.field("do") == "parameter" {
        shown.edit(|task| edit::make_parameter(task, index, r.field("parameter").trim()))?;
    } else {
        shown.edit(|task| {
            let step = edit::step_mut(task, index)?;
            let condition =
                Condition { optional: r.filled("optional").is_some(), ..condition::posted(r, &step.condition) };
            change(r, step).and_then(|()| edit::set_condition(task, index, condition))
        })?;
    }
    r.done(
        format!("{}#edit-{number}", shown.link("/task")),
        msg!("Step {number} was saved.", "L'étape {number} a été enregistrée."),
    )
}

fn named_step<'a>(shown: &'a TaskPage) -> Result<(usize, &'a Step)> {
    let index = shown.r.query("step").parse::<usize>().unwrap_or(0).wrapping_sub(1);
    Ok((index, shown.task.all_steps().nth(index).ok_or_else(Request::not_found)?))
}

fn change(r: &Request, step: &mut Step) -> Result<()> {
    step.title = r.filled("title");
    step.timeout = r.filled("timeout").map(|seconds| seconds.parse()).transpose().map_err(|_| {
        Error::bad_input(
            Code::BadEdit,
            msg!("The wait is not a number of seconds.", "L'attente n'est pas un nombre de secondes."),
            msg!("Type a whole number, such as 30.", "Tapez un nombre entier, comme 30."),
        )
    })?;
    if may_say_if_it_saves(step) {
        step.commits = r.filled("commits").is_some();
    }
    match &mut step.action {
        Action::Read { changes, .. } => *changes = r.filled("repeats").is_none(),
        Action::EachRow(rows) => {
            let pairs =
                r.fields("header").into_iter().zip(r.fields("cell")).filter(|(header, _)| !header.trim().is_empty());
            (rows.only, rows.next) = (
                pairs.map(|(header, cell)| (header.trim().to_owned(), cell.trim().to_owned())).collect(),
                r.filled("next"),
            );
        }
        _ => {}
    }
    Ok(())
}

/// A step that was seen to save stays so, or its row could be entered twice.
fn may_say_if_it_saves(step: &Step) -> bool {
    let sends_input = !step.action.is_flow()
        && !matches!(step.action, Action::Read { .. } | Action::Run { .. } | Action::Extract { .. });
    sends_input && !(step.commits && step.saves_or_is_hazardous())
}

fn form(shown: &TaskPage, step: &Step) -> Markup {
    let (r, timeout) = (shown.r, step.timeout.map(|own| own.to_string()).unwrap_or_default());
    html! {
        form.card.padded method="post" action=(r.here(&[])) {
            (shown.stamp())
            div.pair {
                (parts::text_field(r, "title", r.t("Name of the step", "Nom de l'étape"), step.title.as_deref().unwrap_or_default(), ""))
                (parts::text_field(r, "timeout", r.t("Longest wait, in seconds", "Attente maximale, en secondes"), &timeout, &Step::USUAL_SECONDS.to_string()))
            }
            @if may_say_if_it_saves(step) {
                (parts::tick("commits", step.commits, r.t("It may save", "Elle peut enregistrer"), r.t(
                    "Léa reads the form again before it, and never repeats it unasked.",
                    "Léa relit le formulaire avant, et ne la refait jamais d'elle-même."
                )))
            }
            @match &step.action {
                Action::Read { changes, .. } => (parts::tick("repeats", !changes, r.t("It can be the same twice", "Elle peut être deux fois la même"), r.t(
                    "Otherwise Léa waits for a new value.",
                    "Sinon, Léa attend une nouvelle valeur."
                ))),
                Action::EachRow(rows) => {
                    h2 { (r.t("Which rows", "Quelles lignes")) }
                    @for (header, cell) in rows.only.iter().map(|(header, cell)| (&**header, &**cell)).chain([("", "")]) {
                        div.pair {
                            label.field { span { (r.t("Only those whose column", "Seulement celles dont la colonne")) } input name="header" value=(header) autocomplete="off"; }
                            label.field { span { (r.t("Shows", "Affiche")) } input name="cell" value=(cell) autocomplete="off"; }
                        }
                    }
                    (parts::text_field(r, "next", r.t("What turns the page", "Ce qui tourne la page"), rows.next.as_deref().unwrap_or_default(), r.t("She finds it herself", "Elle le trouve seule")))
                }
                _ => {}
            }
            h2 { (r.t("When to do it", "Quand la faire")) }
            p.faint { (r.t("Always, unless you say otherwise. All that you fill in must hold.", "Toujours, sauf mention contraire. Tout ce que vous indiquez doit être vrai.")) }
            (parts::tick("optional", step.condition.optional, r.t("Optional", "Facultative"), r.t(
                "If its target is not there, Léa goes on to the next step.",
                "Si sa cible est absente, Léa passe à l'étape suivante."
            )))
            (condition::fields(shown, &step.condition))
            div.actions {
                button.primary #save { (r.t("Save", "Enregistrer")) }
                a.button.quiet href=(shown.link("/task")) { (r.t("Cancel", "Annuler")) }
            }
        }
    }
}

fn to_parameter(shown: &TaskPage) -> Markup {
    let r = shown.r;
    shown.card(
        r.t("Let each run choose", "Laisser chaque exécution choisir"),
        html! {
            p.faint { (r.t(
                "For a tab, a link or an item among others: she clicks the one that the row names.",
                "Pour un onglet, un lien ou un élément parmi d'autres : elle clique sur celui que nomme la ligne."
            )) }
            (parts::text_field(r, "parameter", r.t("Name of the parameter", "Nom du paramètre"), r.t("Choice", "Choix"), ""))
            div { button #make-parameter name="do" value="parameter" { (r.t("Make it a parameter", "En faire un paramètre")) } }
        },
    )
}
