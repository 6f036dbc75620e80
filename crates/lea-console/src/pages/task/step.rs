//! One step: its name, when it is done, and its deletion.

use super::TaskPage;
use super::storyboard::{effect_in_words, in_words};
use crate::edits;
use crate::view::{Page, Section, parts, pictures};
use crate::web::{Reply, Request};
use lea_core::{Condition, ParameterKind, Result, Step, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (task, (index, step)) = (&shown.task, named_step(&shown)?);
    let (number, words) = (index + 1, r.say(&in_words(task, step)));
    let title = r.text(&msg!("Step {number}", "Étape {number}"));
    let question = html! {
        h2 { (r.text(&msg!("Delete step {number}?", "Supprimer l'étape {number} ?"))) }
        p { (words) }
        p.faint { (r.t("To get it back, you would have to teach the task again.", "Pour la retrouver, il faudrait montrer la tâche de nouveau.")) }
    };
    let fields = html! { (shown.stamp()) (parts::hidden("do", "delete")) };
    let delete = parts::confirmed(r, "delete", r.t("Delete the step", "Supprimer l'étape"), question, fields);
    let body = html! {
        (parts::heading(Some((shown.link("/task"), &task.name)), &title, words, delete))
        div.columns {
            (form(&shown, step))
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
        shown.edit(|task| edits::remove_step(task, index))?;
        return r.done(shown.link("/task"), msg!("Step {number} was deleted.", "L'étape {number} a été supprimée."));
    }
    let condition = Condition {
        optional: r.filled("optional").is_some(),
        if_text: r.filled("if_text"),
        unless_text: r.filled("unless_text"),
        if_parameter: r.filled("if_parameter"),
        unless_parameter: r.filled("unless_parameter"),
        equals: r.filled("equals"),
        ..named_step(&shown)?.1.condition.clone()
    };
    shown.edit(|task| {
        edits::step_mut(task, index).map(|step| (step.title, step.condition) = (r.filled("title"), condition))
    })?;
    r.done(
        format!("{}#edit-{number}", shown.link("/task")),
        msg!("Step {number} was saved.", "L'étape {number} a été enregistrée."),
    )
}

fn named_step<'a>(shown: &'a TaskPage) -> Result<(usize, &'a Step)> {
    let index = shown.r.query("step").parse::<usize>().unwrap_or(0).wrapping_sub(1);
    Ok((index, shown.task.all_steps().nth(index).ok_or_else(Request::not_found)?))
}

fn form(shown: &TaskPage, Step { title, condition, .. }: &Step) -> Markup {
    let TaskPage { r, task, .. } = shown;
    let value =
        |name: &str, stored: &Option<String>| shown.posted(name).or(stored.as_deref()).unwrap_or_default().to_owned();
    let open = task.parameters.iter().filter(|parameter| parameter.kind != ParameterKind::Secret);
    let names: Vec<_> =
        [("", "–")].into_iter().chain(open.map(|parameter| (&*parameter.name, &*parameter.name))).collect();
    let text = |name: &str, label: &str, stored| {
        html! { label.field { span { (label) } input #(name) name=(name) value=(value(name, stored)) autocomplete="off"; } }
    };
    let parameter = |name: &str, label: &str, stored| {
        let chosen = task.parameter(&value(name, stored)).map_or("", |parameter| &parameter.name);
        html! { label.field { span { (label) } (parts::choice(name, label, chosen, &names)) } }
    };
    html! {
        form.card.padded method="post" action=(r.here(&[])) {
            (shown.stamp())
            (text("title", r.t("Name of the step", "Nom de l'étape"), title))
            h2 { (r.t("When to do it", "Quand la faire")) }
            p.faint { (r.t("Always, unless you say otherwise. All that you fill in must hold.", "Toujours, sauf mention contraire. Tout ce que vous indiquez doit être vrai.")) }
            (parts::tick(
                "optional",
                condition.optional,
                r.t("Optional", "Facultative"),
                r.t("If its target is not there, Léa goes on to the next step.", "Si sa cible est absente, Léa passe à l'étape suivante."),
            ))
            div.pair {
                (text("if_text", r.t("Only if the window shows", "Seulement si la fenêtre affiche"), &condition.if_text))
                (text("unless_text", r.t("Not if the window shows", "Pas si la fenêtre affiche"), &condition.unless_text))
                (parameter("if_parameter", r.t("Only if this is filled in", "Seulement si ceci est renseigné"), &condition.if_parameter))
                (parameter("unless_parameter", r.t("Not if this is filled in", "Pas si ceci est renseigné"), &condition.unless_parameter))
                (text("equals", r.t("…with exactly this value", "…avec exactement cette valeur"), &condition.equals))
            }
            div.actions {
                button.primary #save { (r.t("Save", "Enregistrer")) }
                a.button.quiet href=(shown.link("/task")) { (r.t("Cancel", "Annuler")) }
            }
        }
    }
}
