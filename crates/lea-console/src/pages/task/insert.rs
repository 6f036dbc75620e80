//! What can be put at one place of a task: steps that are shown, a loop, a branch or a check.

use super::storyboard::in_words;
use super::{TaskPage, condition};
use crate::pages::record;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_app::edit;
use lea_app::record::{Lesson, RecordOptions, Splice};
use lea_core::{Action, Code, Condition, Error, Result, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (task, index) = (&shown.task, place(&shown)?);
    let (number, step) = (index + 1, task.steps.get(index));
    let title = r.text(&match step {
        Some(_) => msg!("Add before step {number}", "Ajouter avant l'étape {number}"),
        None => msg!("Add at the end", "Ajouter à la fin"),
    });
    let lead = html! { @if let Some(step) = step { (r.say(&in_words(task, step))) } };
    let body = html! {
        (parts::heading(Some((shown.link("/task"), &task.name)), &title, lead, html! {}))
        div.columns {
            div.narrow { (lessons(&shown, step.is_some())) (check(&shown)) }
            @if step.is_some() { div.narrow { (line_loop(&shown, index)) (branch(&shown, index)) } }
        }
    };
    Ok(Page::new(Section::Tasks, title, body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let shown = TaskPage::unchanged(r)?;
    let (index, count) = (place(&shown)?, shown.task.steps.len());
    let teach =
        |lesson| record::launch(r, RecordOptions { task: shown.task.name.clone(), lesson, ..RecordOptions::default() });
    let notice = match r.field("do") {
        "insert" => return teach(Lesson::Steps(Splice::Before(index))),
        "again" => {
            return Splice::From(index).check(&shown.task).and_then(|()| teach(Lesson::Steps(Splice::From(index))));
        }
        "also" => return teach(Lesson::OtherCase),
        "loop" => {
            shown.edit(|task| edit::make_line_loop(task, index..r.index("loop_end", count)? + 1))?;
            msg!("These steps are now done for each line.", "Ces étapes sont maintenant faites pour chaque ligne.")
        }
        "branch" => {
            let last = r.index("branch_end", count)?;
            let otherwise = r.index("otherwise_end", count).map_or(0, |own| own.saturating_sub(last));
            shown.edit(|task| {
                edit::make_branch(task, index..last + 1, otherwise, condition::posted(r, &Condition::default()))
            })?;
            msg!("The branch was added.", "Le branchement a été ajouté.")
        }
        "check" => {
            let (action, condition) = posted_check(r)?;
            // A search has its own place.
            let number = condition.if_listed.is_none().then_some(index + 1);
            shown.edit(|task| edit::add_check(task, action, condition, number).map(drop))?;
            msg!("The check was added.", "Le contrôle a été ajouté.")
        }
        _ => return Err(Request::stale()),
    };
    r.done(format!("{}#edit-{}", shown.link("/task"), index + 1), notice)
}

/// From 0. It may be just past the last step.
fn place(shown: &TaskPage) -> Result<usize> {
    let number =
        shown.r.query("step").parse::<usize>().ok().filter(|own| (1..=shown.task.steps.len() + 1).contains(own));
    number.map(|own| own - 1).ok_or_else(Request::not_found)
}

fn posted_check(r: &Request) -> Result<(Action, Condition)> {
    let none = Condition::default();
    match (r.field("then"), r.filled("formula"), r.filled("found")) {
        (_, None, if_listed @ Some(_)) => Ok((Action::Skip {}, Condition { if_listed, ..none })),
        ("skip", if_true @ Some(_), None) => Ok((Action::Skip {}, Condition { if_true, ..none })),
        (_, unless_true @ Some(_), None) => Ok((Action::Stop {}, Condition { unless_true, ..none })),
        _ => Err(Error::bad_input(
            Code::BadEdit,
            msg!("A check has either a formula or a search.", "Un contrôle a soit une formule, soit une recherche."),
            msg!("Fill in one of the two.", "Renseignez l'une des deux."),
        )),
    }
}

/// A choice of the last step of a block that begins at step `first`. `none` words the choice of no block.
fn last_step(shown: &TaskPage, (name, label): (&str, &str), first: usize, none: Option<&str>) -> Markup {
    let TaskPage { r, task, .. } = shown;
    let line =
        |index: usize| (index.to_string(), format!("{}. {}", index + 1, r.text(&in_words(task, &task.steps[index]))));
    let steps: Vec<_> = (first..task.steps.len()).map(line).collect();
    let options: Vec<_> = none
        .map(|words| ("", words))
        .into_iter()
        .chain(steps.iter().map(|(index, words)| (&**index, &**words)))
        .collect();
    parts::choice_field(name, label, r.field(name), &options)
}

fn lessons(shown: &TaskPage, has_step: bool) -> Markup {
    let r = shown.r;
    let lessons = [
        ("insert", r.t("Add steps here", "Ajouter des étapes ici"), r.t(
            "Bring the application to this point first. Then do only the new steps.",
            "Amenez d'abord l'application à ce point. Puis faites seulement les nouvelles étapes."
        )),
        ("again", r.t("Teach again from here", "Remontrer à partir d'ici"), r.t(
            "Bring the application to this point first. What you then do replaces this step and all that follow. Do the same on two rows of a list, and she learns a loop.",
            "Amenez d'abord l'application à ce point. Ce que vous ferez remplace cette étape et les suivantes. Faites de même sur deux lignes d'une liste, et elle apprend une boucle."
        )),
        ("also", r.t("Show another case", "Montrer un autre cas"), r.t(
            "Do the whole task for a case that goes another way. She works out the branch.",
            "Faites toute la tâche pour un cas qui se déroule autrement. Elle en déduit le branchement."
        )),
    ];
    shown.card(
        r.t("By showing her", "En lui montrant"),
        html! {
            @for (name, label, text) in lessons.iter().filter(|(name, ..)| has_step || *name != "again") {
                div.way { p.faint { (text) } button #(name) name="do" value=(name) { (icon(Icon::Record)) (label) } }
            }
        },
    )
}

fn line_loop(shown: &TaskPage, index: usize) -> Markup {
    let r = shown.r;
    shown.card(
        r.t("A loop", "Une boucle"),
        html! {
            p.faint { (r.t(
                "The steps from here are done once for each line of a record, such as an order's.",
                "Les étapes à partir d'ici sont faites une fois par ligne de la fiche, comme celles d'une commande."
            )) }
            (last_step(shown, ("loop_end", r.t(
                "Up to the step that adds the line",
                "Jusqu'à l'étape qui ajoute la ligne"
            )), index, None))
            div { button #loop name="do" value="loop" { (r.t("Make a loop", "Créer une boucle")) } }
        },
    )
}

fn branch(shown: &TaskPage, index: usize) -> Markup {
    let r = shown.r;
    shown.card(
        r.t("A branch", "Un branchement"),
        html! {
            p.faint { (r.t(
                "The steps from here are done only in some cases.",
                "Les étapes à partir d'ici ne sont faites que dans certains cas."
            )) }
            (last_step(shown, ("branch_end", r.t("Up to", "Jusqu'à")), index, None))
            (condition::fields(shown, &Condition::default()))
            (last_step(shown, ("otherwise_end", r.t(
                "Otherwise, the next steps up to",
                "Sinon, les étapes suivantes jusqu'à"
            )), index + 1, Some(r.t("None", "Aucune"))))
            div { button #branch name="do" value="branch" { (r.t("Make a branch", "Créer un branchement")) } }
        },
    )
}

fn check(shown: &TaskPage) -> Markup {
    let r = shown.r;
    let kinds =
        [("stop", r.t("Stop unless", "S'arrêter sauf si")), ("skip", r.t("Skip the row if", "Passer la ligne si"))];
    shown.card(
        r.t("A check", "Un contrôle"),
        html! {
            div.pair {
                (parts::choice_field("then", r.t("She must", "Elle doit"), r.field("then"), &kinds))
                (parts::text_field(r, "formula", r.t("Formula", "Formule"), "", r.t("{Total} = {Amount}", "{Total} = {Montant}")))
            }
            (condition::formula_help(shown))
            (condition::parameter(shown, "found", r.t(
                "Or skip the row if the search finds",
                "Ou passer la ligne si la recherche trouve"
            ), &None))
            div { button #check name="do" value="check" { (r.t("Add the check", "Ajouter le contrôle")) } }
        },
    )
}
