//! One run step by step, as a page or as a file that needs nothing else.

use crate::figures::{has_failed, was_cut_short};
use crate::view::{Icon, Page, Section, advice, charts, icon, parts, pictures, standalone};
use crate::web::{Reply, Request};
use lea_app::Ticks;
use lea_core::{Advice, Code, Error, Message, Method, Rect, Result, StepStatus, msg};
use lea_store::{Pictures, RunDetails, RunStep, StoredRun};
use maud::{Markup, html};

pub fn show(r: &Request) -> Result<Page> {
    let (run, title) = named(r)?;
    let task = ("task", &*run.task);
    let is_last_stop =
        has_failed(&run.record) && r.vault()?.last_run(&run.task)?.is_some_and(|last| last.number == run.number);
    let actions = html! {
        @if is_last_stop { (super::repair::button(r, &run.task)) }
        @if let Some(row) = &run.record.row { a.button href=(r.link("/batch", &[task, ("batch", &row.batch)])) { (r.t("Its batch", "Son lot")) } }
        a.button href=(r.link("/task", &[task])) { (r.t("Its task", "Sa tâche")) }
        a.button #save href=(r.here(&[("export", "html")])) download title=(r.t("One HTML file, not encrypted", "Un seul fichier HTML, non chiffré")) {
            (icon(Icon::Download)) (r.t("Save as a file", "Enregistrer en fichier"))
        }
    };
    let body = html! {
        (parts::heading(Some((r.link("/runs", &[]), r.t("Runs", "Exécutions"))), &run.task, lead(r, &run, &title), actions))
        (content(r, &run)?)
    };
    Ok(Page::new(Section::Runs, title, body))
}

pub fn export(r: &Request) -> Result<Reply> {
    let (run, title) = named(r)?;
    let body = html! { (parts::heading(None, &run.task, lead(r, &run, &title), html! {})) (content(r, &run)?) };
    Ok(Reply::html(standalone(r, &title, body)).saved_as(&format!("{} - {title}.html", run.task)))
}

fn named(r: &Request) -> Result<(StoredRun, String)> {
    let number = r.query("run").parse().unwrap_or(0);
    Ok((r.vault()?.run(number)?.ok_or_else(Request::not_found)?, r.text(&msg!("Run {number}", "Exécution {number}"))))
}

fn lead(r: &Request, StoredRun { record, .. }: &StoredRun, title: &str) -> Markup {
    html! {
        (parts::run_badge(r, record)) span { (title) } span { (r.time(record.started)) } span { (r.duration(record.milliseconds)) }
        @if let Some(row) = &record.row { span { (row.batch) (r.t(", line ", ", ligne ")) (row.line) } }
    }
}

fn content(r: &Request, run: &StoredRun) -> Result<Markup> {
    let details = r.vault()?.run_details(run)?.unwrap_or_else(|| from_marks(run));
    let ticks = Ticks::of_task(r.vault()?, &run.task);
    let in_words = |(name, value): &(String, String)| (name.clone(), r.text(&ticks.in_words(name, value)));
    let is_own = |number: usize| details.steps.iter().any(|step| step.within.is_none() && step.number == number);
    let remarks = |fits: &dyn Fn(usize) -> bool| {
        html! { @for (_, remark) in details.remarks.iter().filter(|(at, _)| fits(*at)) { (parts::remark(r, remark)) } }
    };
    Ok(html! {
        (stop(r, run, &details))
        div.columns.uneven {
            ol.card.timeline {
                @for (index, step) in details.steps.iter().enumerate() { (remarks(&|at| at == index)) (line(r, run, step)?) }
                (remarks(&|at| at >= details.steps.len()))
                @for number in run.pictures.iter().filter(|number| !is_own(**number)) {
                    li { (parts::mark(r, StepStatus::Failed)) div { p { (r.t("What Léa saw when she stopped", "Ce que Léa voyait en s'arrêtant")) } (picture(r, run, *number, None)?) } }
                }
            }
            div {
                (values(r.t("Values given", "Valeurs données"), &details.values.iter().map(in_words).collect::<Vec<_>>()))
                (values(r.t("Read from the screen", "Lu à l'écran"), &details.read))
                (charts::timeline(r, details.steps.iter().map(|step| step.timeline).sum()))
                @if run.pictures.is_empty() && r.vault()?.settings().pictures != Pictures::All {
                    p.faint { (r.t("No picture was kept of this run.", "Aucune image de cette exécution n'a été gardée."))
                    }
                }
            }
        }
    })
}

/// An older Léa kept only the marks.
fn from_marks(run: &StoredRun) -> RunDetails {
    let step = |(number, mark): (usize, &StepStatus)| {
        let words = msg!("Step {number}", "Étape {number}");
        RunStep {
            number,
            within: None,
            words,
            mark: *mark,
            milliseconds: 0,
            timeline: Default::default(),
            method: None,
            found: None,
            healed: false,
        }
    };
    RunDetails { steps: (1..).zip(&run.record.marks).map(step).collect(), ..RunDetails::default() }
}

fn stop(r: &Request, run: &StoredRun, details: &RunDetails) -> Markup {
    let Some(stop) = &run.record.stop else { return html! {} };
    let (step, cause, changed) = (stop.step, &stop.cause, details.changed.clone().unwrap_or_default());
    let next = Advice { text: details.next.clone().unwrap_or_default(), remedies: details.remedies.clone() };
    let cause = msg!("Stopped at step {step}. {cause}\n{changed}", "Arrêt à l'étape {step}. {cause}\n{changed}");
    let next = if r.query("export").is_empty() { next } else { advice::without_links(&next) };
    let explanation = parts::explanation(r, &Error::stopped(stop.error_code().unwrap_or(Code::Internal), cause, next));
    if was_cut_short(&run.record) {
        parts::callout("calm", Icon::Pause, explanation)
    } else {
        parts::callout("bad", Icon::Alert, explanation)
    }
}

fn line(r: &Request, run: &StoredRun, step: &RunStep) -> Result<Markup> {
    Ok(html! {
        li.nested[step.within.is_some()] {
            (parts::mark(r, step.mark))
            div {
                div.between { p { span.faint { (step.number) ". " } (r.say(&step.words)) } small { (r.duration(Some(step.milliseconds).filter(|time| *time > 0))) } }
                small {
                    @if let Some(task) = &step.within { (task) ". " }
                    @if let Some(method) = step.method { (r.text(&how_found(method))) }
                    @if step.healed { (r.t(" It had moved, and she learnt its new place.", " Elle avait bougé : Léa a appris sa nouvelle place.")) }
                }
                @if step.within.is_none() && run.pictures.contains(&step.number) { (picture(r, run, step.number, step.found)?) }
            }
        }
    })
}

fn picture(r: &Request, run: &StoredRun, step: usize, found: Option<Rect>) -> Result<Markup> {
    let label = r.text(&msg!("The screen at step {step}", "L'écran à l'étape {step}"));
    Ok(pictures::screen(&r.vault()?.picture(run, step)?.unwrap_or_default(), found, &label))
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
