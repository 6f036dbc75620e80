//! The command line as a front end: each event as a line for people, and as JSON for scripts.

mod bar;
pub mod rows;
mod steps;
pub mod triggers;

pub use bar::Bar;
use lea_app::record::Lesson;

use crate::advice::{in_words, secret_command};
use crate::locale::language;
use crate::output::{Output, error_as_json};
use crate::signals;
use lea_app::rows::BatchProgress;
use lea_app::{Answer, App, Attendance, CancelToken, Event, Frontend, Suggested, Window, json};
use lea_core::text::one_line;
use lea_core::{Result, msg};
use lea_store::Vault;
use serde_json::{Value, json};
use std::cell::Cell;
use steps::{Scope, StepPrinter};

pub struct Printer<'a> {
    out: &'a Output,
    attendance: Attendance<'a>,
    listen: fn() -> Result<CancelToken>,
    desk: Option<String>,
    bar: Bar,
    scope: Cell<Scope>,
    /// Of a file's rows.
    progress: Cell<Option<BatchProgress>>,
}

impl<'a> Printer<'a> {
    pub fn new(out: &'a Output) -> Self {
        let (bar, scope, progress) = (Bar::new(!out.is_json()), Scope::Run.into(), None.into());
        Self { out, attendance: Attendance::Nobody, listen: signals::listen, desk: None, bar, scope, progress }
    }

    pub fn attended_by(self, attendance: Attendance<'a>) -> Self {
        Self { attendance, ..self }
    }

    pub fn in_desk(self, desk: Option<String>) -> Self {
        Self { desk, ..self }
    }

    /// For what only looks, and has something to save when its terminal closes.
    pub fn ended_by_hangups(self) -> Self {
        Self { listen: signals::listen_with_hangups, ..self }
    }

    pub fn app(&'a self, vault: &'a Vault) -> App<'a> {
        App { vault, frontend: self, open_desktop: &lea_desktop::open, desk: self.desk.as_deref() }
    }

    fn steps(&self) -> StepPrinter<'_> {
        StepPrinter { out: self.out, bar: &self.bar, scope: self.scope.get() }
    }
}

impl Frontend for Printer<'_> {
    fn cancel_token(&self) -> Result<CancelToken> {
        (self.listen)()
    }

    fn attendance(&self) -> Attendance<'_> {
        self.attendance
    }

    fn show(&self, event: Event) {
        let out = self.out;
        if !matches!(event, Event::Step(_) | Event::RowStarted { .. } | Event::Pushing { .. }) {
            self.bar.erase();
        }
        match event {
            Event::Warning(warning) => out.warn(&in_words(&warning)),
            Event::Note(note) => out.say(&in_words(&note)),
            // By now the command line has been seen, so refusing it would protect nothing.
            Event::SecretInRequest { task, name } => {
                let (command, name) = (secret_command(Some(task), name), one_line(name));
                out.warn(&msg!(
                    "« {name} » is a secret, and other users can read a command line. Prefer `{command}`.",
                    "« {name} » est un secret, et les autres utilisateurs peuvent lire une ligne de commande. Préférez `{command}`."
                ));
            }

            Event::RunStarted { task, values } => self.steps().started(task, values),
            Event::Step(report) => self.steps().step(report),
            Event::Remark(remark) => self.steps().remark(remark),
            Event::Dialog(entry) => self.steps().dialog(entry),
            Event::Paused { step, cause, request, seconds } => self.steps().paused(step, cause, request, seconds),

            Event::Planned(plan) => {
                self.progress.set(Some(BatchProgress { total: plan.due, ..BatchProgress::default() }));
                rows::print_plan(plan, out);
                out.event("plan", rows::plan_as_json(plan));
            }
            Event::ResettingForm => self.scope.set(Scope::Reset),
            Event::RowStarted { line } => {
                self.scope.set(Scope::Row(line));
                if let Some(progress) = self.progress.get() {
                    self.bar.draw(progress.done, progress.total, rows::progress_in_words(progress).text(language()));
                }
            }
            Event::FileRowEnded { row, progress } => {
                self.progress.set(Some(progress));
                rows::print_file_row(row, progress, self.bar.is_shown(), out);
            }
            Event::QueueRowEnded { task, batch, row } => {
                rows::print_row(row, out);
                let mut event = rows::row_as_json(row);
                (event["name"], event["batch"]) = (task.into(), batch.into());
                out.event("row", event);
            }

            Event::Pushing { done, total } => self.bar.draw(done, total, &format!("{done}/{total}")),
            Event::WorkerStarted { name } => {
                out.event("working", json!({"worker": name}));
                let name = one_line(name);
                out.note(&msg!(
                    "« {name} » is at the queue. Ctrl+C ends it.",
                    "« {name} » est à la file. Ctrl+C l'arrête."
                ));
            }
            Event::WorkerAside(error) => {
                let (cause, next) = (&error.cause, in_words(&error.next));
                out.say(&msg!("Standing aside. {cause}\n{next}", "En retrait. {cause}\n{next}"));
                out.event("aside", error_as_json(error));
            }

            Event::RecordingStarted { task, windows, lesson } => recording_started(task, windows, lesson, out),
            Event::Waiting { triggers: count } => {
                out.event("waiting", json!({"triggers": count}));
                out.note(&msg!(
                    "Léa is waiting. Triggers: {count}. Ctrl+C ends it.",
                    "Léa attend. Déclencheurs : {count}. Ctrl+C l'arrête."
                ));
            }
            Event::Triggered { trigger, file } => {
                self.scope.set(Scope::Run);
                triggers::started(trigger, file, out);
            }
            Event::TriggerEnded { trigger, report } => triggers::ended(trigger, report, out),
            Event::Compiling => {
                out.note(&msg!("\nLearning from what you did…", "\nLéa apprend de ce que vous avez fait…"))
            }

            Event::WatchStarted { windows } => watch_started(windows, out),
            Event::WatchPaused(is_paused) => {
                out.event(if is_paused { "watch_paused" } else { "watch_resumed" }, json!({}))
            }
            Event::RoutineFound { task, steps, observations, text } => {
                out.event("routine", json!({"name": task, "steps": steps, "observations": observations}));
                out.say(text);
            }
            Event::ModeChanged { task, mode, text } => {
                out.event("mode", json!({"name": task, "mode": mode, "text": text.to_string()}));
                let name = one_line(task);
                out.say(&msg!("« {name} ». {text}", "« {name} ». {text}"));
            }
            Event::Suggested(suggested) => out.event("suggestion", suggested_as_json(suggested)),
            Event::Answered { task, step, answer } => {
                let answer = match answer {
                    Answer::Accepted => "accepted",
                    Answer::Rejected => "rejected",
                    Answer::Corrected => "corrected",
                };
                out.event("answer", json!({"name": task, "step": step, "answer": answer}));
            }
            Event::Candidates { task, candidates } => {
                let listed = candidates.iter().map(|(caption, area)| json!({"target": caption, "box": area}));
                out.event("candidates", json!({"name": task, "candidates": Value::from_iter(listed)}));
            }
            Event::Corrected { task, step, has_changed_task: changed, text } => {
                out.say(text);
                out.event(
                    "correction",
                    json!({"name": task, "step": step, "changed": changed, "text": text.to_string()}),
                );
            }
            Event::TakenOver { task, step } => out.event("taken_over", json!({"name": task, "step": step})),
            Event::AssistStopped { task, error } => {
                out.event("stopped", json!({"name": task, "error": error_as_json(error)}));
                let (name, cause, next) = (one_line(task), &error.cause, in_words(&error.next));
                out.say(&msg!("« {name} ». {cause}\n{next}", "« {name} ». {cause}\n{next}"));
            }
        }
    }
}

fn recording_started(task: &str, windows: &[Window], lesson: Lesson, out: &Output) {
    out.event("recording", json!({"name": task, "windows": Value::from_iter(windows.iter().map(json::window))}));
    let titles = titles(windows);
    let work = match lesson {
        Lesson::NewTask | Lesson::OtherCase => msg!("Do the task once", "Faites la tâche une fois"),
        Lesson::Reset => msg!("Bring the form back to its start", "Remettez le formulaire à son point de départ"),
        Lesson::Steps(_) => msg!("Do the steps that she is to learn", "Faites les étapes qu'elle doit apprendre"),
        Lesson::Repair => {
            return out.note(&msg!(
                "Recording {titles}. Do what is missing, then click Finish, or press Ctrl+Alt+Shift+F. Ctrl+C gives up.",
                "Léa regarde {titles}. Faites ce qui manque, puis cliquez sur Terminer, ou appuyez sur Ctrl+Alt+Maj+F. Ctrl+C abandonne."
            ));
        }
    };
    out.note(&msg!(
        "Recording {titles}. {work}, then click Finish, or press Ctrl+Alt+Shift+F, or Ctrl+C here.\n\
         To have her read a value, point at it and press Ctrl+Alt+Shift+L; for a whole table, Ctrl+Alt+Shift+T.",
        "Léa regarde {titles}. {work}, puis cliquez sur Terminer, ou appuyez sur Ctrl+Alt+Maj+F, ou Ctrl+C ici.\n\
         Pour qu'elle lise une valeur, pointez-la et appuyez sur Ctrl+Alt+Maj+L ; pour tout un tableau, Ctrl+Alt+Maj+T."
    ));
}

fn watch_started(windows: &[Window], out: &Output) {
    out.event("watching", json!({"windows": Value::from_iter(windows.iter().map(json::window))}));
    let titles = titles(windows);
    out.note(&msg!(
        "Watching {titles}. Work as usual: Léa will tell you when she has found a routine.\n\
         To end, click Stop on her badge, or press Ctrl+C here.",
        "Léa observe {titles}. Travaillez comme d'habitude : elle vous dira quand elle aura trouvé une routine.\n\
         Pour finir, cliquez sur Arrêter dans son badge, ou appuyez sur Ctrl+C ici."
    ));
}

fn titles(windows: &[Window]) -> String {
    windows.iter().map(|window| format!("« {} »", one_line(&window.title))).collect::<Vec<_>>().join(", ")
}

fn suggested_as_json(suggested: Suggested) -> Value {
    json!({
        "name": suggested.task,
        "mode": suggested.mode,
        "step": suggested.step,
        "action": suggested.action,
        "target": suggested.target,
        "box": suggested.bounds,
        "value": suggested.value,
        "asks": suggested.asks,
        "confidence": suggested.confidence,
        "countdown": suggested.is_counting_down,
        "description": suggested.words.to_string(),
    })
}
