//! Where a job stands, in a few words.

use crate::frontend::RunKind;
use crate::job::{Ending, Job, Work};
use crate::job_log::Question;
use crate::pages::start::hands_off;
use crate::view::{Icon, parts};
use crate::web::Request;
use lea_app::record::Lesson;
use lea_core::{Code, Error, RowStatus};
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
            (_, None) if job.lesson().is_some() => Self::recording(r, job),
            (Work::Record(_), Some(ending)) => Self::recorded(r, job, ending),
            (_, None) => Self::running(r, job),
            (_, Some(Ending { error: Some(error), .. })) => Self::stopped(r, job, error),
            (_, Some(ending)) => Self::done(r, job, ending),
        }
    }

    fn done(r: &Request, job: &Job, ending: &Ending) -> Self {
        let (title, text) = match job.request().map(|request| &request.kind) {
            None => (r.t("Undone", "Annulé"), ""),
            Some(RunKind::Trial) => {
                (r.t("The trial went well", "L'essai a réussi"), r.t("Nothing was saved.", "Rien n'a été enregistré."))
            }
            Some(RunKind::Repair { .. }) => (
                r.t("Repaired", "Réparée"),
                r.t(
                    "She has finished that record. Check it in the application, and read what has changed.",
                    "Elle a terminé cette fiche. Vérifiez-la dans l'application, et lisez ce qui a changé.",
                ),
            ),
            _ if job.log.plan.is_some() => (
                r.t("Done", "Terminé"),
                r.t("No row of this file is left to enter.", "Il ne reste aucune ligne à saisir dans ce fichier."),
            ),
            _ => (r.t("Done", "Terminé"), r.t("She went through every step.", "Elle a fait toutes les étapes.")),
        };
        Self {
            tone: "good",
            drawing: Icon::Check,
            title,
            text: html! { p { (text) } @for line in &ending.report { p { (r.say(line)) } } },
        }
    }

    fn new(tone: &'static str, drawing: Icon, title: &'static str, text: &str) -> Self {
        Self { tone, drawing, title, text: html! { p { (text) } } }
    }

    fn recording(r: &Request, job: &Job) -> Self {
        if job.controls.end.load(Relaxed) || job.log.is_compiling {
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
            (match job.lesson() {
                    Some(Lesson::Reset) => r.t(
                        "Bring the form back to its start, without saving. ",
                        "Remettez le formulaire à son point de départ, sans enregistrer. "
                    ),
                    Some(Lesson::Repair) => r.t(
                        "Do what is missing in your application. She will do the rest. ",
                        "Faites ce qui manque dans votre application. Elle fera le reste. "
                    ),
                    Some(Lesson::Steps(_)) => r.t(
                        "Do the steps that she is to learn in your application. ",
                        "Faites dans votre application les étapes qu'elle doit apprendre. "
                    ),
                    _ => r.t("Do the task once in your application. ", "Faites la tâche une fois dans votre application. "),
                })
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
                let text = r.t(
                    "Look through its steps, and try it before you trust it.",
                    "Parcourez ses étapes, et essayez-la avant de vous y fier.",
                );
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
        } else if crate::pages::desks::is_used_by(r, job.task()) {
            Self::new("calm", Icon::Play, r.t("Léa is at work", "Léa travaille"), hands_off(r, job.task()))
        } else if job.log.step == 0 && job.log.rows.is_empty() {
            Self::new(
                "calm",
                Icon::Play,
                r.t("Let go of the mouse and the keyboard", "Lâchez la souris et le clavier"),
                hands_off(r, job.task()),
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
            _ if job.request().is_some_and(|own| matches!(own.kind, RunKind::Repair { .. })) => {
                ("bad", Icon::Alert, r.t("The repair is not finished", "La réparation n'est pas terminée"))
            }
            _ if job.sent_nothing => ("bad", Icon::Alert, r.t("Léa could not start", "Léa n'a pas pu commencer")),
            _ => ("bad", Icon::Alert, r.t("Léa stopped", "Léa s'est arrêtée")),
        };
        if ["warn", "bad"].contains(&tone) {
            let report = job.ending.iter().flat_map(|ending| &ending.report);
            return Self {
                tone,
                drawing,
                title,
                text: html! { (parts::explanation(r, error)) @for line in report { p { (r.say(line)) } } },
            };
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
