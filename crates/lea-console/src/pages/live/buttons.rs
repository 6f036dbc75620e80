//! What a person can do about a job.

use crate::frontend::RunKind;
use crate::job::{Ending, Job, Work};
use crate::pages::repair;
use crate::view::{Icon, icon};
use crate::web::Request;
use lea_app::record::Lesson;
use lea_core::{Code, ErrorKind};
use lea_store::Lockout;
use maud::{Markup, html};
use std::sync::atomic::Ordering::Relaxed;

pub fn all(r: &Request, job: &Job) -> Markup {
    match (&job.work, &job.ending) {
        (_, None) => under_way(r, job),
        (Work::Record(options), Some(ending)) => after_recording(r, job, options.lesson, ending),
        (_, Some(ending)) => after_run(r, job, ending),
    }
}

/// The first has the same id in every state, so that the keyboard stays on it.
fn under_way(r: &Request, job: &Job) -> Markup {
    let is_ending = job.controls.end.load(Relaxed);
    html! {
        @if let Some(lesson) = job.lesson() {
            button.primary #first name="do" value=(if lesson == Lesson::Repair { "finish" } else { "end" }) disabled[is_ending || !job.log.is_recording] {
                (icon(Icon::Check))
                (r.t("Finish and save", "Terminer et garder"))
            }
            button.quiet #discard name="do" value="discard" disabled[is_ending || job.log.is_compiling] { (r.t("Discard", "Abandonner")) }
        } @else {
            @if job.controls.on_hold.load(Relaxed) {
                button.primary #first name="do" value="resume" { (icon(Icon::Play)) (r.t("Continue", "Continuer")) }
            } @else if job.log.question.is_some() {
                button.primary #first name="do" value="repair" { (icon(Icon::Wrench)) (r.t("Repair", "Réparer")) }
            } @else {
                button #first name="do" value="pause" { (icon(Icon::Pause)) "Pause" }
            }
            button #stop name="do" value="end" disabled[is_ending] { (icon(Icon::Stop)) (r.t("Stop", "Arrêter")) }
            small { (r.t("From any window: ", "Depuis toute fenêtre : ")) kbd { (r.t("Ctrl+Alt+Shift+Esc", "Ctrl+Alt+Maj+Échap")) } }
        }
    }
}

fn after_recording(r: &Request, job: &Job, lesson: Lesson, ending: &Ending) -> Markup {
    let is_lost = ending.error.is_some() || job.controls.discard.load(Relaxed);
    html! {
        (lifting(r, ending))
        @if is_lost && lesson == Lesson::NewTask {
            a.button href=(r.link("/record", &[])) { (r.t("Start again", "Recommencer")) }
        } @else {
            a.button.primary #task href=(r.link("/task", &[("task", job.task())])) { (r.t("See its steps", "Voir ses étapes")) }
            @if !is_lost { button #try name="do" value="try" { (icon(Icon::Eye)) (r.t("Try it", "Essayer")) } }
        }
    }
}

fn after_run(r: &Request, job: &Job, ending: &Ending) -> Markup {
    let (task, code) = (("task", job.task()), ending.error.as_ref().map(|error| error.code));
    let kind = job.request().map(|request| &request.kind);
    let (is_trial, is_repair) = (kind == Some(&RunKind::Trial), matches!(kind, Some(RunKind::Repair { .. })));
    let has_stopped =
        ending.error.as_ref().is_some_and(|error| error.kind != ErrorKind::Interrupted) && !job.is_paused();
    let may_repair =
        has_stopped && kind.is_some() && !is_trial && code != Some(Code::RowsLeft) && (is_repair || !job.sent_nothing);
    let may_go_on = job.continuation().is_some() && code != Some(Code::RowsLeft);
    let batch =
        job.log.plan.as_ref().map(|plan| &plan.batch).filter(|_| !job.log.counts.is_empty()).or(ending.batch.as_ref());
    let may_undo = ending.run.is_some()
        && batch.is_none()
        && r.vault().and_then(|vault| vault.undo_log()).is_ok_and(|log| log.is_some_and(|log| !log.entries.is_empty()));
    html! {
        (lifting(r, ending))
        @if may_repair { (repair::button(r, job.task())) }
        @if may_go_on && is_repair {
            button.primary[!may_repair] #amend name="do" value="amend" { (icon(Icon::Play)) (r.t("Go on with the file", "Reprendre avec le fichier")) }
        } @else if may_go_on {
            @if !is_locked_out(r, ending) {
                button.primary[!may_repair] #continue name="do" value="continue" {
                    (icon(Icon::Play))
                    @if job.sent_nothing || is_trial { (r.t("Try again", "Réessayer")) } @else { (r.t("Continue", "Continuer")) }
                }
            }
            @if !job.is_paused() {
                button #amend name="do" value="amend" {
                    @if job.log.plan.is_some() { (r.t("Change the options", "Modifier les options")) } @else { (r.t("Change the values", "Modifier les valeurs")) }
                }
            }
        }
        @if let Some(step) = ending.step.filter(|_| is_trial && has_stopped) {
            a.button #edit href=(r.link("/task/step", &[task, ("step", &step.to_string())])) { (icon(Icon::Pencil)) (r.t("Edit the step", "Modifier l'étape")) }
        } @else if is_trial && code.is_none() {
            a.button.primary #run href=(r.link("/start", &[task])) { (icon(Icon::Play)) (r.t("Run", "Lancer")) }
        }
        @if job.log.earlier_version(job.task()).is_some() {
            button #revert name="do" value="revert" { (icon(Icon::Undo)) (r.t("Undo this repair", "Annuler cette réparation")) }
        } @else if may_undo {
            button #undo name="do" value="undo" { (icon(Icon::Undo)) (r.t("Undo her last entries", "Annuler ses dernières saisies")) }
        }
        @if let Some(batch) = batch {
            a.button.primary[!may_go_on && [None, Some(Code::RowsLeft)].contains(&code)] #batch href=(r.link("/batch", &[task, ("batch", batch)])) {
                (r.t("Open the batch", "Ouvrir le lot"))
            }
        }
        @if let Some(run) = ending.run {
            a.button #report href=(r.link("/run", &[("run", &run.to_string())])) { (r.t("See it step by step", "Voir le détail")) }
        }
        a.button.quiet #task href=(r.link("/task", &[task])) { (r.t("Back to the task", "Retour à la tâche")) }
    }
}

fn is_locked_out(r: &Request, ending: &Ending) -> bool {
    ending.error.as_ref().is_some_and(|error| error.code == Code::StopKey) && Lockout::of(&r.state.home).age().is_some()
}

fn lifting(r: &Request, ending: &Ending) -> Markup {
    html! { @if is_locked_out(r, ending) { button.primary #lift name="do" value="lift" { (r.t("Lift the stop", "Lever l'arrêt")) } } }
}
