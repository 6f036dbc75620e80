//! One run step by step, as a page or as a file that needs nothing else.

use crate::figures::was_cut_short;
use crate::view::{Icon, Page, Section, icon, parts, pictures, standalone};
use crate::web::{Reply, Visit};
use lea_core::{Advice, Code, Error, Message, Method, Rect, Result, StepStatus, msg};
use lea_store::{Pictures, RunDetails, RunStep, StoredRun};
use maud::{Markup, html};

pub fn show(v: &Visit) -> Result<Page> {
    let (run, title) = named(v)?;
    let task = ("task", &*run.task);
    let actions = html! {
        @if let Some(row) = &run.record.row { a.button href=(v.link("/batch", &[task, ("batch", &row.batch)])) { (v.t("Its batch", "Son lot")) } }
        a.button href=(v.link("/task", &[task])) { (v.t("Its task", "Sa tâche")) }
        a.button #save href=(v.here(&[("export", "html")])) download title=(v.t("One HTML file, not encrypted", "Un seul fichier HTML, non chiffré")) {
            (icon(Icon::Download)) (v.t("Save as a file", "Enregistrer en fichier"))
        }
    };
    let body = html! {
        (parts::heading(Some((v.link("/runs", &[]), v.t("Runs", "Exécutions"))), &run.task, lead(v, &run, &title), actions))
        (content(v, &run)?)
    };
    Ok(Page::new(Section::Runs, title, body))
}

pub fn export(v: &Visit) -> Result<Reply> {
    let (run, title) = named(v)?;
    let body = html! { (parts::heading(None, &run.task, lead(v, &run, &title), html! {})) (content(v, &run)?) };
    Ok(Reply::html(standalone(v, &title, body)).saved_as(&format!("{} - {title}.html", run.task)))
}

fn named(v: &Visit) -> Result<(StoredRun, String)> {
    let number = v.query("run").parse().unwrap_or(0);
    Ok((v.vault()?.run(number)?.ok_or_else(Visit::not_found)?, v.text(&msg!("Run {number}", "Exécution {number}"))))
}

fn lead(v: &Visit, StoredRun { record, .. }: &StoredRun, title: &str) -> Markup {
    html! {
        (parts::run_badge(v, record)) span { (title) } span { (v.time(record.started)) } span { (v.duration(record.milliseconds)) }
        @if let Some(row) = &record.row { span { (row.batch) (v.t(", line ", ", ligne ")) (row.line) } }
    }
}

fn content(v: &Visit, run: &StoredRun) -> Result<Markup> {
    let details = v.vault()?.run_details(run)?.unwrap_or_else(|| from_marks(run));
    let is_own = |number: usize| details.steps.iter().any(|step| step.within.is_none() && step.number == number);
    let remarks = |fits: &dyn Fn(usize) -> bool| {
        html! { @for (_, remark) in details.remarks.iter().filter(|(at, _)| fits(*at)) { (parts::remark(v, remark)) } }
    };
    Ok(html! {
        (stop(v, run, &details))
        div.columns.uneven {
            ol.card.timeline {
                @for (index, step) in details.steps.iter().enumerate() { (remarks(&|at| at == index)) (line(v, run, step)?) }
                (remarks(&|at| at >= details.steps.len()))
                @for number in run.pictures.iter().filter(|number| !is_own(**number)) {
                    li { (parts::mark(v, StepStatus::Failed)) div { p { (v.t("What Léa saw when she stopped", "Ce que Léa voyait en s'arrêtant")) } (picture(v, run, *number, None)?) } }
                }
            }
            div {
                (values(v.t("Values given", "Valeurs données"), &details.values))
                (values(v.t("Read from the screen", "Lu à l'écran"), &details.read))
                @if run.pictures.is_empty() && v.vault()?.settings().pictures != Pictures::All {
                    p.faint { (v.say(&msg!(
                        "No picture was kept. For one of each step, write `pictures = \"all\"` in `settings.toml`.",
                        "Aucune image n'a été gardée. Pour en avoir une par étape, écrivez `pictures = \"all\"` dans `settings.toml`."
                    ))) }
                }
            }
        }
    })
}

/// An older Léa kept only the marks.
fn from_marks(run: &StoredRun) -> RunDetails {
    let step = |(number, mark): (usize, &StepStatus)| {
        let words = msg!("Step {number}", "Étape {number}");
        RunStep { number, within: None, words, mark: *mark, milliseconds: 0, method: None, found: None, healed: false }
    };
    RunDetails { steps: (1..).zip(&run.record.marks).map(step).collect(), ..RunDetails::default() }
}

fn stop(v: &Visit, run: &StoredRun, details: &RunDetails) -> Markup {
    let Some(stop) = &run.record.stop else { return html! {} };
    let (step, cause, changed) = (stop.step, &stop.cause, details.changed.clone().unwrap_or_default());
    let next = Advice { text: details.next.clone().unwrap_or_default(), remedies: details.remedies.clone() };
    let cause = msg!("Stopped at step {step}. {cause}\n{changed}", "Arrêt à l'étape {step}. {cause}\n{changed}");
    let explanation = parts::explanation(v, &Error::stopped(stop.error_code().unwrap_or(Code::Internal), cause, next));
    if was_cut_short(&run.record) {
        parts::callout("calm", Icon::Pause, explanation)
    } else {
        parts::callout("bad", Icon::Alert, explanation)
    }
}

fn line(v: &Visit, run: &StoredRun, step: &RunStep) -> Result<Markup> {
    Ok(html! {
        li.nested[step.within.is_some()] {
            (parts::mark(v, step.mark))
            div {
                div.between { p { span.faint { (step.number) ". " } (v.say(&step.words)) } small { (v.duration(Some(step.milliseconds).filter(|time| *time > 0))) } }
                small {
                    @if let Some(task) = &step.within { (task) ". " }
                    @if let Some(method) = step.method { (v.text(&how_found(method))) }
                    @if step.healed { (v.t(" It had moved, and she learnt its new place.", " Elle avait bougé : Léa a appris sa nouvelle place.")) }
                }
                @if step.within.is_none() && run.pictures.contains(&step.number) { (picture(v, run, step.number, step.found)?) }
            }
        }
    })
}

fn picture(v: &Visit, run: &StoredRun, step: usize, found: Option<Rect>) -> Result<Markup> {
    let label = v.text(&msg!("The screen at step {step}", "L'écran à l'étape {step}"));
    Ok(pictures::screen(&v.vault()?.picture(run, step)?.unwrap_or_default(), found, &label))
}

fn how_found(method: Method) -> Message {
    match method {
        Method::Memory => msg!("Target found where she remembered it.", "Cible trouvée de mémoire."),
        Method::Image => msg!("Target found by its picture.", "Cible trouvée par son image."),
        Method::Text => msg!("Target found by its text.", "Cible trouvée par son texte."),
        Method::Shape => msg!("Target found by its shape.", "Cible trouvée par sa forme."),
        Method::SimilarText => msg!("Target found by a very similar text.", "Cible trouvée par un texte très proche."),
        Method::Neighbours => msg!("Target found by the texts around it.", "Cible trouvée par les textes voisins."),
        Method::Model => msg!("Target proposed by a model.", "Cible proposée par un modèle."),
        Method::Accessibility => msg!("Target found by its accessible name.", "Cible trouvée par son nom accessible."),
        Method::Correction => msg!("Target shown by a person.", "Cible montrée par une personne."),
    }
}

fn values(title: &str, values: &[(String, String)]) -> Markup {
    html! {
        @if !values.is_empty() {
            section.card.padded { h2 { (title) } dl { @for (name, value) in values { dt { (name) } dd { (value) } } } }
        }
    }
}
