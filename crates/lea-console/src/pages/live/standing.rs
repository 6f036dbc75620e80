//! Where a job stands, in a few words, and what a person can do about it.

use crate::desktop::{Lesson, Question};
use crate::job::{Ending, Job, Work};
use crate::pages::start::hands_off;
use crate::view::{Icon, icon, parts};
use crate::web::Visit;
use lea_core::{Code, Error, RowStatus};
use lea_store::Hold;
use maud::{Markup, html};
use std::sync::atomic::Ordering::Relaxed;

pub struct Standing {
    pub tone: &'static str,
    pub drawing: Icon,
    pub title: &'static str,
    pub text: Markup,
}

impl Standing {
    pub fn of(v: &Visit, job: &Job) -> Self {
        match (&job.work, &job.ending) {
            (Work::Record(_), None) => Self::recording(v, job),
            (Work::Record(_), Some(ending)) => Self::recorded(v, job, ending),
            (Work::Run(..), None) => Self::running(v, job),
            (Work::Run(..), Some(Ending { error: Some(error), .. })) => Self::stopped(v, job, error),
            (Work::Run(..), Some(_)) => {
                let text = match job.heard.plan {
                    Some(_) => v.t(
                        "No row of this file is left to enter.",
                        "Il ne reste aucune ligne à saisir dans ce fichier.",
                    ),
                    None => v.t("She went through every step.", "Elle a fait toutes les étapes."),
                };
                Self::new("good", Icon::Check, v.t("Done", "Terminé"), text)
            }
        }
    }

    fn new(tone: &'static str, drawing: Icon, title: &'static str, text: &str) -> Self {
        Self { tone, drawing, title, text: html! { p { (text) } } }
    }

    fn recording(v: &Visit, job: &Job) -> Self {
        if job.controls.end.load(Relaxed) {
            let text = v.t("She is turning what you did into steps.", "Elle transforme vos gestes en étapes.");
            return Self::new("calm", Icon::Pulse, v.t("Léa is learning", "Léa apprend"), text);
        } else if !job.heard.is_recording {
            return Self::new(
                "calm",
                Icon::Record,
                v.t("One moment", "Un instant"),
                v.t("She is finding your windows.", "Elle cherche vos fenêtres."),
            );
        }
        let text = html! { p {
            @if job.teaches_reset() { (v.t("Bring the form back to its start, without saving. ", "Remettez le formulaire à son point de départ, sans enregistrer. ")) }
            @else { (v.t("Do the task once in your application. ", "Faites la tâche une fois dans votre application. ")) }
            (v.t("Then come back here, or press ", "Puis revenez ici, ou appuyez sur "))
            kbd { (v.t("Ctrl+Alt+Shift+F", "Ctrl+Alt+Maj+F")) } "."
        } };
        Self { tone: "bad", drawing: Icon::Record, title: v.t("Léa is watching", "Léa regarde"), text }
    }

    fn recorded(v: &Visit, job: &Job, ending: &Ending) -> Self {
        match &ending.error {
            Some(error) => Self {
                tone: "bad",
                drawing: Icon::Alert,
                title: v.t("The recording stopped", "L'enregistrement s'est arrêté"),
                text: parts::explanation(v, error),
            },
            None if job.controls.discard.load(Relaxed) => Self::new(
                "plain",
                Icon::Trash,
                v.t("Discarded", "Abandonné"),
                v.t("Nothing was kept.", "Rien n'a été gardé."),
            ),
            None => {
                let text = v.t("Look through its steps before you run it.", "Parcourez ses étapes avant de la lancer.");
                Self::new("good", Icon::Check, v.t("Léa has learnt the task", "Léa a appris la tâche"), text)
            }
        }
    }

    fn running(v: &Visit, job: &Job) -> Self {
        if job.controls.end.load(Relaxed) {
            Self::new(
                "calm",
                Icon::Stop,
                v.t("Stopping", "Arrêt en cours"),
                v.t("She sends nothing more.", "Elle n'envoie plus rien."),
            )
        } else if let Some(Question { cause, request }) = &job.heard.question {
            let text = html! { p.lines { strong { (v.say(cause)) } } p { (v.say(request)) } };
            Self { tone: "warn", drawing: Icon::Question, title: v.t("Léa needs you", "Léa a besoin de vous"), text }
        } else if job.controls.on_hold.load(Relaxed) {
            let text = match job.heard.plan {
                Some(_) => v.t(
                    "She finishes the row that she is on, then waits for you.",
                    "Elle finit la ligne en cours, puis vous attend.",
                ),
                None => v.t(
                    "She finishes the step that she is on, then waits for you.",
                    "Elle finit l'étape en cours, puis vous attend.",
                ),
            };
            Self::new("plain", Icon::Pause, v.t("Paused", "En pause"), text)
        } else if job.heard.step == 0 && job.heard.rows.is_empty() {
            Self::new(
                "calm",
                Icon::Play,
                v.t("Let go of the mouse and the keyboard", "Lâchez la souris et le clavier"),
                hands_off(v),
            )
        } else {
            let text =
                v.t("To pause her, just move the mouse.", "Pour la mettre en pause, il suffit de bouger la souris.");
            Self::new("calm", Icon::Play, v.t("Léa is at work", "Léa travaille"), text)
        }
    }

    fn stopped(v: &Visit, job: &Job, error: &Error) -> Self {
        let (tone, drawing, title) = match error.code {
            _ if job.is_paused() => {
                ("calm", Icon::Pause, v.t("Paused: you took over", "En pause : vous avez repris la main"))
            }
            Code::Interrupted => ("plain", Icon::Stop, v.t("Stopped, as you asked", "Arrêtée, à votre demande")),
            Code::RowsLeft => {
                ("warn", Icon::Alert, v.t("Finished, with rows to look at", "Terminé, avec des lignes à revoir"))
            }
            _ if job.sent_nothing => ("bad", Icon::Alert, v.t("Léa could not start", "Léa n'a pas pu commencer")),
            _ => ("bad", Icon::Alert, v.t("Léa stopped", "Léa s'est arrêtée")),
        };
        if ["warn", "bad"].contains(&tone) {
            return Self { tone, drawing, title, text: parts::explanation(v, error) };
        }
        let is_uncertain = job.heard.rows.first().is_some_and(|row| row.status == RowStatus::Uncertain);
        let text = match (job.heard.plan.is_some(), job.sequel().is_some()) {
            (true, _) if is_uncertain => v.t(
                "Her last row may have been saved, so she will not enter it again: check it, and settle it in the batch. Continue, and she goes on with the next.",
                "Sa dernière ligne est peut-être enregistrée, elle ne la ressaisira donc pas : vérifiez-la, puis tranchez dans le lot. Continuez, et elle passe à la suivante.",
            ),
            (true, _) => v.t(
                "Nothing is lost. Leave the form as it is: when you continue, she goes on where she was, and enters no row twice.",
                "Rien n'est perdu. Laissez le formulaire tel quel : quand vous continuez, elle reprend où elle en était, sans saisir deux fois une ligne.",
            ),
            (false, true) => v.t(
                "She had saved nothing yet. Unless you finished it yourself, continue, and she does it from the first step.",
                "Elle n'avait encore rien enregistré. Si vous n'avez pas terminé vous-même, continuez : elle reprend à la première étape.",
            ),
            (false, false) => v.t(
                "Part of it may already be saved or typed. Look in the application before you run the task again.",
                "Une partie est peut-être déjà enregistrée ou saisie. Regardez dans l'application avant de relancer la tâche.",
            ),
        };
        Self::new(tone, drawing, title, text)
    }
}

/// The first has the same id in every state, so that the keyboard stays on it.
pub fn buttons(v: &Visit, job: &Job) -> Markup {
    let (task, is_ending) = ([("task", job.task())], job.controls.end.load(Relaxed));
    let Some(ending) = &job.ending else {
        return html! {
            @if matches!(job.work, Work::Record(_)) {
                button.primary #first name="do" value="end" disabled[is_ending || !job.heard.is_recording] { (icon(Icon::Check)) (v.t("Finish and save", "Terminer et garder")) }
                button.quiet #discard name="do" value="discard" disabled[is_ending] { (v.t("Discard", "Abandonner")) }
            } @else {
                @if job.controls.on_hold.load(Relaxed) { button.primary #first name="do" value="resume" { (icon(Icon::Play)) (v.t("Continue", "Continuer")) } }
                @else { button #first name="do" value="pause" { (icon(Icon::Pause)) "Pause" } }
                button #stop name="do" value="end" disabled[is_ending] { (icon(Icon::Stop)) (v.t("Stop", "Arrêter")) }
                small { (v.t("From any window: ", "Depuis toute fenêtre : ")) kbd { (v.t("Ctrl+Alt+Shift+Esc", "Ctrl+Alt+Maj+Échap")) } }
            }
        };
    };
    let code = ending.error.as_ref().map(|error| error.code);
    let has_journal = !job.heard.counts.is_empty();
    html! {
        @if code == Some(Code::StopKey) && Hold::of(&v.state.home).age().is_some() {
            button.primary #lift name="do" value="lift" { (v.t("Lift the stop", "Lever l'arrêt")) }
        } @else if job.sequel().is_some() && code != Some(Code::RowsLeft) {
            button.primary #continue name="do" value="continue" {
                (icon(Icon::Play)) @if job.sent_nothing { (v.t("Try again", "Réessayer")) } @else { (v.t("Continue", "Continuer")) }
            }
        }
        @if job.sequel().is_some() && code != Some(Code::RowsLeft) && !job.is_paused() {
            button #amend name="do" value="amend" {
                @if job.heard.plan.is_some() { (v.t("Change the options", "Modifier les options")) }
                @else { (v.t("Change the values", "Modifier les valeurs")) }
            }
        }
        @if let Some(batch) = job.heard.plan.as_ref().map(|plan| &plan.batch).filter(|_| has_journal) {
            a.button.primary[[None, Some(Code::RowsLeft)].contains(&code)] #batch href=(v.link("/batch", &[task[0], ("batch", batch)])) { (v.t("Open the batch", "Ouvrir le lot")) }
        }
        @if let Some(run) = job.heard.run { a.button #report href=(v.link("/run", &[("run", &run.to_string())])) { (v.t("See it step by step", "Voir le détail")) } }
        @match job.work {
            Work::Record(Lesson { reset: false, .. }) if ending.error.is_some() || job.controls.discard.load(Relaxed) => {
                a.button href=(v.link("/record", &[])) { (v.t("Start again", "Recommencer")) }
            }
            Work::Record(_) => { a.button.primary #task href=(v.link("/task", &task)) { (v.t("See its steps", "Voir ses étapes")) } }
            Work::Run(..) => { a.button.quiet #task href=(v.link("/task", &task)) { (v.t("Back to the task", "Retour à la tâche")) } }
        }
    }
}
