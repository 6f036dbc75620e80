//! Running a task: once from a form, as a trial, or for each row of a file.

use super::fields;
use super::task::TaskPage;
use crate::frontend::{RunKind, RunRequest};
use crate::job::Work;
use crate::state::locked;
use crate::view::{Icon, Page, Section, icon, parts};
use crate::web::{Reply, Request};
use lea_app::{Values, run};
use lea_core::{Parameter, ParameterKind, Result, Task, msg};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let (name, parameters) = (&shown.task.name, run::parameters(r.vault()?, &shown.task.name)?);
    let title = msg!("Run « {name} »", "Lancer « {name} »");
    let body = html! {
        (parts::heading(Some((shown.link("/task"), name)), r.say(&title), hands_off(r, name), html! {}))
        div.columns {
            form.card.padded method="post" action=(r.here(&[])) {
                (shown.stamp())
                h2 { (r.t("Once, with these values", "Une fois, avec ces valeurs")) }
                (value_fields(&shown, &parameters)?)
                (fields::window_choice(r, r.field("window")))
                div.actions {
                    button.primary #start { (icon(Icon::Play)) (r.t("Run once", "Lancer une fois")) }
                    button #try name="do" value="try" { (icon(Icon::Eye)) (r.t("Try it, without saving", "Essayer, sans enregistrer")) }
                }
            }
            @if !parameters.is_empty() { (upload(&shown, &parameters)) }
        }
    };
    Ok(Page::new(Section::Tasks, r.t("Run", "Lancer"), body))
}

pub fn act(r: &Request) -> Result<Reply> {
    let TaskPage { task, .. } = TaskPage::unchanged(r)?;
    if r.field("do") == "try-as-taught" {
        return try_as_taught(r, &task);
    }
    let kind = if r.field("do") == "try" { RunKind::Trial } else { RunKind::Whole };
    let request = RunRequest {
        task: task.name.clone(),
        kind,
        values: given_values(r, &task)?,
        window: r.filled("window"),
        ..RunRequest::default()
    };
    // A wrong value is told beside its field, and not on the next page.
    run::dry_run(r.vault()?, &request.run_options())?;
    launch(r, request, &task)
}

pub fn try_as_taught(r: &Request, task: &Task) -> Result<Reply> {
    launch(r, RunRequest { task: task.name.clone(), kind: RunKind::Trial, ..RunRequest::default() }, task)
}

pub fn launch(r: &Request, request: RunRequest, task: &Task) -> Result<Reply> {
    if request.kind == RunKind::Trial {
        locked(&r.state.tried).insert(r.state.stamp(task)?);
    }
    r.state.jobs.start(&r.state, Work::Run(request, task.steps.len()), None)?;
    Ok(Reply::redirect(r.link("/live", &[])))
}

/// Tries the task with its taught values, from any page.
pub fn try_button(shown: &TaskPage) -> Markup {
    html! {
        form method="post" action=(shown.link("/start")) {
            (shown.stamp())
            button #try name="do" value="try-as-taught" { (icon(Icon::Eye)) (shown.r.t("Try it", "Essayer")) }
        }
    }
}

pub fn hands_off(r: &Request, task: &str) -> &'static str {
    if super::desks::is_used_by(r, task) {
        return r.t(
            "Léa works in her own desk. Go on with your work meanwhile.",
            "Léa travaille dans son bureau privé. Continuez votre travail pendant ce temps.",
        );
    }
    r.t(
        "Léa brings the application to the front, and starts once your hands rest. Move the mouse, and she lets go.",
        "Léa met l'application au premier plan, et commence dès que vos mains se posent. Bougez la souris, et elle vous rend la main.",
    )
}

/// With what a refused form held, or else what the run that a person came back from was given.
pub fn value_fields(shown: &TaskPage, parameters: &[(String, Parameter)]) -> Result<Markup> {
    let r = shown.r;
    let job = r.state.jobs.current().filter(|job| job.id == r.query("job"));
    let earlier = job.as_ref().and_then(|job| job.request()).map(|request| &request.values[..]).unwrap_or_default();
    let value =
        |own: &Parameter| match shown.posted("stamp").filter(|_| !["try-as-taught", "folder"].contains(&r.field("do")))
        {
            Some(_) => fields::posted(r, own),
            None => earlier.iter().find(|(name, _)| *name == own.name).map(|(_, value)| value.clone()),
        };
    Ok(html! {
        @for (index, (owner, own)) in parameters.iter().enumerate() { (fields::field(r, (&shown.task, owner), index, own, value(own))?) }
    })
}

pub fn given_values(r: &Request, task: &Task) -> Result<Values> {
    let given = |(_, own): (String, Parameter)| {
        let posted = fields::posted(r, &own)?;
        // The form showed each text, so the person gives it by leaving it. Anything else that was left alone keeps
        // the task's own meaning: one tick may be set by a step and cleared by the next.
        let is_shown_text = matches!(own.kind, ParameterKind::Text | ParameterKind::Row) && own.value.is_some();
        (own.is_per_line() || is_shown_text || posted != own.value.unwrap_or_default()).then_some((own.name, posted))
    };
    Ok(run::parameters(r.vault()?, &task.name)?.into_iter().filter_map(given).collect())
}

fn upload(shown: &TaskPage, parameters: &[(String, Parameter)]) -> Markup {
    let r = shown.r;
    let words = html! {
        strong { (r.t("Drop a spreadsheet here, or choose one", "Déposez un tableau ici, ou choisissez-en un")) }
        small { "Excel (xlsx, xlsb, xls), LibreOffice (ods), CSV, TSV, HTML, JSON Lines" }
    };
    let endings = ".xlsx,.xlsm,.xlsb,.xls,.ods,.html,.htm,.csv,.tsv,.txt,.jsonl";
    html! {
        section.card.padded {
            h2 { (r.t("For each row of a file", "Pour chaque ligne d'un fichier")) }
            (parts::file_drop(r, "file", &[("task", &shown.task.name)], Some(endings), words))
            p.faint {
                (r.t(
                    "Before she starts, you will match its columns to these values, and see what she is about to enter:",
                    "Avant qu'elle commence, vous associerez ses colonnes à ces valeurs, et verrez ce qu'elle va saisir :",
                ))
            }
            p.badges { @for (_, own) in parameters.iter().filter(|(_, own)| own.kind != ParameterKind::Secret) { span.chip { (own.name) } } }
        }
    }
}
