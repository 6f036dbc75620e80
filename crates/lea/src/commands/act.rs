//! `lea act`

use super::desk::InDesk;
use crate::advice::in_words;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::{Output, exit_code};

use lea_app::agent::{ActRequest, AgentContext, Report, Status};
use lea_core::{Code, Error, Message, Result, Task, msg};
use lea_store::files;
use serde_json::{Value, json};
use std::io::{IsTerminal, Read};
use std::path::PathBuf;
use std::process::ExitCode;

const MOST_BYTES: u64 = 8 << 20;

#[derive(clap::Args)]
#[command(about = tr(
    "Run a batch of steps in a window, as an AI agent does",
    "Exécuter un lot d'étapes dans une fenêtre, comme un agent IA",
))]
#[command(after_help = examples(
    "lea act Orders '[{\"action\": \"set\", \"target\": \"City\", \"text\": \"Évry\"}]'\n\
     lea act --foreground --save order < batch.json",
))]
pub struct Act {
    #[arg(value_name = tr("WINDOW", "FENÊTRE"), help = tr(
        "Part of its title, or its number in `lea windows`; the batch's `hwnd` can give it instead",
        "Une partie de son titre, ou son numéro dans `lea windows` ; le `hwnd` du lot peut la donner à sa place",
    ))]
    name: Option<String>,

    #[arg(value_name = "JSON", help = tr(
        "The steps, or the whole batch; read from standard input if absent",
        "Les étapes, ou le lot entier ; lues sur l'entrée standard à défaut",
    ))]
    steps: Option<String>,

    #[arg(long, short, value_name = tr("TITLE", "TITRE"), help = tr("The window, as an option", "La fenêtre, en option"))]
    window: Option<String>,

    #[arg(long, help = tr(
        "Allow the real pointer and keyboard where nothing else works",
        "Autoriser le vrai pointeur et le vrai clavier là où rien d'autre ne marche",
    ))]
    foreground: bool,

    #[arg(long, value_name = tr("NAME", "NOM"), help = tr("Save it as a task if it is verified", "L'enregistrer comme tâche s'il est vérifié"))]
    save: Option<String>,

    #[arg(long, value_name = tr("FILE", "FICHIER"), help = tr("After ~, write a picture here", "Après ~, écrire une image ici"))]
    picture: Option<PathBuf>,
    #[command(flatten)]
    place: InDesk,
}

impl Act {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        let mut report = self.act(out).unwrap_or_else(Report::refused);
        report.error.iter_mut().for_each(|error| error.next = in_words(&error.next).into());
        out.print(&report.text());
        out.answer(report.json());
        Ok(report.error.map_or(ExitCode::SUCCESS, |error| exit_code(error.kind)))
    }

    fn act(&self, out: &Output) -> Result<Report> {
        let (batch, mut context) = (
            ActRequest::parse(self.arguments()?)?,
            AgentContext::open(&lea_desktop::open, self.place.desk.as_deref(), &Printer::new(out))?,
        );
        self.save.iter().try_for_each(|name| Task::check_name(name).and_then(|()| context.vault().check_free(name)))?;
        let report = context.act(&batch, &Printer::new(out))?;
        // Input has been sent, so what fails from here on is only a warning.
        let warn = |error: Error| out.warn(&error.cause);
        if let Some((path, picture)) = self.picture.as_ref().zip(report.picture.as_ref()) {
            files::write(path, &picture.bytes).unwrap_or_else(warn);
        }
        if let Some(name) = self.save.as_ref().filter(|_| report.status() == Status::Success) {
            context
                .save_task(name)
                .map_or_else(warn, |_| out.note(&msg!("Saved as a task.", "Enregistré comme tâche.")));
        }
        Ok(report)
    }

    fn arguments(&self) -> Result<Value> {
        let is_batch = |word: &&String| *word == "-" || word.trim_start().starts_with(['[', '{']);
        let (window, steps) = match (&self.name, &self.steps) {
            (only, None) if only.as_ref().is_some_and(|word| is_batch(&word) && word.contains(['"', '-'])) => {
                (&self.window, only)
            }
            (name, steps) => (if name.is_some() { name } else { &self.window }, steps),
        };
        let text = steps.clone().filter(|steps| steps != "-").map_or_else(standard_input, Ok)?;
        let mut batch =
            match serde_json::from_str(&text).map_err(|error| unreadable(&format!("is not JSON: {error}")))? {
                Value::Object(batch) if !batch.contains_key("action") => Value::Object(batch),
                step @ Value::Object(_) => json!({"steps": [step]}),
                steps => json!({"steps": steps}),
            };
        window.iter().for_each(|window| batch["hwnd"] = window.as_str().into());
        if self.foreground {
            batch["foreground"] = true.into();
        }
        Ok(batch)
    }
}

fn standard_input() -> Result<String> {
    let (input, mut bytes) = (std::io::stdin(), Vec::new());
    if input.is_terminal() {
        return Err(unreadable("is missing"));
    }
    input
        .take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > MOST_BYTES {
        Err(unreadable("is over 8 MB"))
    } else {
        Ok(lea_core::encoding::decode(&bytes))
    }
}

fn unreadable(why: &str) -> Error {
    let next = "Give the steps as JSON, in an argument or on standard input. `lea help act` has examples.";
    Error::bad_input(Code::Malformed, Message::untranslated(format!("The batch {why}.")), Message::untranslated(next))
}
