//! Where a job stands, in a few words, and what a person can do about it.

use crate::job::{Ending, Job, Work};
use crate::job_log::Question;
use crate::pages::start::hands_off;
use crate::view::{Icon, icon, parts};
use crate::web::Request;
use lea_app::record::RecordOptions;
use lea_core::{Code, Error, RowStatus};
use lea_store::Lockout;
use maud::{Markup, html};
use std::sync::atomic::Ordering::Relaxed;

pub struct Status {
    pub tone: &'static str,
    pub drawing: Icon,
    pub title: &'static str,
    pub text: Markup,
}

impl Status {
    pub fn of(r: &Request, job: &Job) -> Self {
        match (&job.work, &job.ending) {
            (Work::Record(_), None) => Self::recording(r, job),
            (Work::Record(_), Some(ending)) => Self::recorded(r, job, ending),
            (Work::Run(..), None) => Self::running(r, job),
            (Work::Run(..), Some(Ending { error: Some(error), .. })) => Self::stopped(r, job, error),
            (Work::Run(..), Some(_)) => {
                let text = match job.log.plan {
                    Some(_) => r.t(
                        "No row of this file is left to enter.",
                        "Il ne reste aucune ligne à saisir dans ce fichier.",
                    ),
                    None => r.t("She went through every step.", "Elle a fait toutes les étapes."),
                };
                Self::new("good", Icon::Check, r.t("Done", "Terminé"), text)
            }
        }
    }

    fn new(tone: &'static str, drawing: Icon, title: &'static str, text: &str) -> Self {
        Self { tone, drawing, title, text: html! { p { (text) } } }
    }

    fn recording(r: &Request, job: &Job) -> Self {
        if job.controls.end.load(Relaxed) {
            let text = r.t("She is turning what you did into steps.", "Elle transforme vos gestes en étapes.");
            return Self::new("calm", Icon::Pulse, r.t("Léa is learning", "Léa apprend"), text);
        } else if !job.log.is_recording {
            return Self::new(
                "calm",
                Icon::Record,
                r.t("One moment", "Un instant"),
                r.t("She is finding your windows.", "Elle cherche vos fenêtres."),
            );
        }
        let text = html! { p {
            @if job.teaches_reset() { (r.t("Bring the form back to its start, without saving. ", "Remettez le formulaire à son point de départ, sans enregistrer. ")) }
            @else { (r.t("Do the task once in your application. ", "Faites la tâche une fois dans votre application. ")) }
            (r.t("Then come back here, or press ", "Puis revenez ici, ou appuyez sur "))
            kbd { (r.t("Ctrl+Alt+Shift+F", "Ctrl+Alt+Maj+F")) } "."
        } };
        Self { tone: "bad", drawing: Icon::Record, title: r.t("Léa is watching", "Léa regarde"), text }
    }

    fn recorded(r: &Request, job: &Job, ending: &Ending) -> Self {
        match &ending.error {
            Some(error) => Self {
                tone: "bad",
                drawing: Icon::Alert,
                title: r.t("The recording stopped", "L'enregistrement s'est arrêté"),
                text: parts::explanation(r, error),
            },
            None if job.controls.discard.load(Relaxed) => Self::new(
                "plain",
                Icon::Trash,
                r.t("Discarded", "Abandonné"),
                r.t("Nothing was kept.", "Rien n'a été gardé."),
            ),
            None => {
                let text = r.t("Look through its steps before you run it.", "Parcourez ses étapes avant de la lancer.");
                Self::new("good", Icon::Check, r.t("Léa has learnt the task", "Léa a appris la tâche"), text)
            }
        }
    }

    fn running(r: &Request, job: &Job) -> Self {
        if job.controls.end.load(Relaxed) {
            Self::new(
                "calm",
                Icon::Stop,
                r.t("Stopping", "Arrêt en cours"),
                r.t("She sends nothing more.", "Elle n'envoie plus rien."),
            )
        } else if let Some(Question { cause, request }) = &job.log.question {
            let text = html! { p.lines { strong { (r.say(cause)) } } p { (r.say(request)) } };
            Self { tone: "warn", drawing: Icon::Question, title: r.t("Léa needs you", "Léa a besoin de vous"), text }
        } else if job.controls.on_hold.load(Relaxed) {
            let text = match job.log.plan {
                Some(_) => r.t(
                    "She finishes the row that she is on, then waits for you.",
                    "Elle finit la ligne en cours, puis vous attend.",
                ),
                None => r.t(
                    "She finishes the step that she is on, then waits for you.",
                    "Elle finit l'étape en cours, puis vous attend.",
                ),
            };
            Self::new("plain", Icon::Pause, r.t("Paused", "En pause"), text)
        } else if job.log.step == 0 && job.log.rows.is_empty() {
            Self::new(
                "calm",
                Icon::Play,
                r.t("Let go of the mouse and the keyboard", "Lâchez la souris et le clavier"),
                hands_off(r),
            )
        } else {
            let text =
                r.t("To pause her, just move the mouse.", "Pour la mettre en pause, il suffit de bouger la souris.");
            Self::new("calm", Icon::Play, r.t("Léa is at work", "Léa travaille"), text)
        }
    }

    fn stopped(r: &Request, job: &Job, error: &Error) -> Self {
        let (tone, drawing, title) = match error.code {
            _ if job.is_paused() => {
                ("calm", Icon::Pause, r.t("Paused: you took over", "En pause : vous avez repris la main"))
            }
            Code::Interrupted => ("plain", Icon::Stop, r.t("Stopped, as you asked", "Arrêtée, à votre demande")),
            Code::RowsLeft => {
                ("warn", Icon::Alert, r.t("Finished, with rows to look at", "Terminé, avec des lignes à revoir"))
            }
            _ if job.sent_nothing => ("bad", Icon::Alert, r.t("Léa could not start", "Léa n'a pas pu commencer")),
            _ => ("bad", Icon::Alert, r.t("Léa stopped", "Léa s'est arrêtée")),
        };
        if ["warn", "bad"].contains(&tone) {
            return Self { tone, drawing, title, text: parts::explanation(r, error) };
        }
        let is_uncertain = job.log.rows.first().is_some_and(|row| row.status == RowStatus::Uncertain);
        let text = match (job.log.plan.is_some(), job.continuation().is_some()) {
            (true, _) if is_uncertain => r.t(
                "Her last row may have been saved, so she will not enter it again: check it, and settle it in the batch. Continue, and she goes on with the next.",
                "Sa dernière ligne est peut-être enregistrée, elle ne la ressaisira donc pas : vérifiez-la, puis tranchez dans le lot. Continuez, et elle passe à la suivante.",
            ),
            (true, _) => r.t(
                "Nothing is lost. Leave the form as it is: when you continue, she goes on where she was, and enters no row twice.",
                "Rien n'est perdu. Laissez le formulaire tel quel : quand vous continuez, elle reprend où elle en était, sans saisir deux fois une ligne.",
            ),
            (false, true) => r.t(
                "She had saved nothing yet. Unless you finished it yourself, continue, and she does it from the first step.",
                "Elle n'avait encore rien enregistré. Si vous n'avez pas terminé vous-même, continuez : elle reprend à la première étape.",
            ),
            (false, false) => r.t(
                "Part of it may already be saved or typed. Look in the application before you run the task again.",
                "Une partie est peut-être déjà enregistrée ou saisie. Regardez dans l'application avant de relancer la tâche.",
            ),
        };
        Self::new(tone, drawing, title, text)
    }
}

/// The first has the same id in every state, so that the keyboard stays on it.
pub fn buttons(r: &Request, job: &Job) -> Markup {
    let (task, is_ending) = ([("task", job.task())], job.controls.end.load(Relaxed));
    let Some(ending) = &job.ending else {
        return html! {
            @if matches!(job.work, Work::Record(_)) {
                button.primary #first name="do" value="end" disabled[is_ending || !job.log.is_recording] { (icon(Icon::Check)) (r.t("Finish and save", "Terminer et garder")) }
                button.quiet #discard name="do" value="discard" disabled[is_ending] { (r.t("Discard", "Abandonner")) }
            } @else {
                @if job.controls.on_hold.load(Relaxed) { button.primary #first name="do" value="resume" { (icon(Icon::Play)) (r.t("Continue", "Continuer")) } }
                @else { button #first name="do" value="pause" { (icon(Icon::Pause)) "Pause" } }
                button #stop name="do" value="end" disabled[is_ending] { (icon(Icon::Stop)) (r.t("Stop", "Arrêter")) }
                small { (r.t("From any window: ", "Depuis toute fenêtre : ")) kbd { (r.t("Ctrl+Alt+Shift+Esc", "Ctrl+Alt+Maj+Échap")) } }
            }
        };
    };
    let code = ending.error.as_ref().map(|error| error.code);
    let has_journal = !job.log.counts.is_empty();
    html! {
        @if code == Some(Code::StopKey) && Lockout::of(&r.state.home).age().is_some() {
            button.primary #lift name="do" value="lift" { (r.t("Lift the stop", "Lever l'arrêt")) }
        } @else if job.continuation().is_some() && code != Some(Code::RowsLeft) {
            button.primary #continue name="do" value="continue" {
                (icon(Icon::Play)) @if job.sent_nothing { (r.t("Try again", "Réessayer")) } @else { (r.t("Continue", "Continuer")) }
            }
        }
        @if job.continuation().is_some() && code != Some(Code::RowsLeft) && !job.is_paused() {
            button #amend name="do" value="amend" {
                @if job.log.plan.is_some() { (r.t("Change the options", "Modifier les options")) }
                @else { (r.t("Change the values", "Modifier les valeurs")) }
            }
        }
        @if let Some(batch) = job.log.plan.as_ref().map(|plan| &plan.batch).filter(|_| has_journal) {
            a.button.primary[[None, Some(Code::RowsLeft)].contains(&code)] #batch href=(r.link("/batch", &[task[0], ("batch", batch)])) { (r.t("Open the batch", "Ouvrir le lot")) }
        }
        @if let Some(run) = ending.run { a.button #report href=(r.link("/run", &[("run", &run.to_string())])) { (r.t("See it step by step", "Voir le détail")) } }
        @match job.work {
            Work::Record(RecordOptions { reset: false, .. }) if ending.error.is_some() || job.controls.discard.load(Relaxed) => {
                a.button href=(r.link("/record", &[])) { (r.t("Start again", "Recommencer")) }
            }
            Work::Record(_) => { a.button.primary #task href=(r.link("/task", &task)) { (r.t("See its steps", "Voir ses étapes")) } }
            Work::Run(..) => { a.button.quiet #task href=(r.link("/task", &task)) { (r.t("Back to the task", "Retour à la tâche")) } }
        }
    }
}
