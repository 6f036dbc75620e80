//! `lea doctor --exercise`: Léa is taught and replays in three programs of this computer, each judged by what it stored.

mod browser;
mod editor;
pub mod form;
mod trial;

use crate::locale::{language, tr};
use crate::output::Output;
use crate::signals;
use lea_core::{Code, Error, ErrorKind, Result, msg};
use lea_desktop::Diagnostic;
use lea_store::files;
use serde_json::{Value, json};
use std::path::Path;
use std::time::Instant;
use trial::Trial;

/// False if the program is missing, or in use.
type Exercise = fn(&Trial) -> Result<bool>;

/// The report holds fixed words, codes and numbers alone: a message could name a window, a file or a person.
pub fn run(diagnostics: &[Diagnostic], report: &Path, out: &Output) -> Result<Value> {
    files::check_writable(report)?;
    out.note(&msg!(
        "\nThe exercise takes two minutes. If its windows show on your screen, leave the mouse and the keyboard alone.",
        "\nL'exercice dure deux minutes. Si ses fenêtres s'affichent à l'écran, ne touchez ni à la souris ni au clavier."
    ));
    let (end, mut trials) = (signals::listen()?, Vec::new());
    for (name, exercise) in
        [("form", form::exercise as Exercise), ("editor", editor::exercise), ("browser", browser::exercise)]
    {
        let (trial, start) = (Trial::new(&end), Instant::now());
        let outcome = exercise(&trial);
        let (status, line) = match &outcome {
            Ok(true) => ("right", format!("✓ {name}")),
            Ok(false) => (
                "skipped",
                format!(
                    "– {name}  {}",
                    tr("It is not installed, or is open already.", "Il n'est pas installé, ou est déjà ouvert.")
                ),
            ),
            Err(error) if error.kind == ErrorKind::Interrupted => return Err(error.clone()),
            Err(error) if error.code == Code::WrongRecord => {
                ("wrong", format!("✗ {name}  {}", error.cause.text(language())))
            }
            Err(error) => ("stopped", format!("✗ {name}  {}", error.cause.text(language()))),
        };
        out.print(&line);
        let mut entry = trial.into_json();
        (entry["name"], entry["status"], entry["seconds"]) =
            (name.into(), status.into(), start.elapsed().as_secs().into());
        entry["code"] = json!(outcome.err().map(|error| error.code));
        trials.push(entry);
    }
    let whole = json!({
        "ok": trials.iter().all(|trial| trial["code"].is_null()),
        "version": env!("CARGO_PKG_VERSION"),
        "system": whoami::distro().unwrap_or(std::env::consts::OS.into()),
        "processor": std::env::consts::ARCH,
        "language": tr("en", "fr"),
        "parts": Value::from_iter(diagnostics.iter().map(|own| (own.part, own.ok))),
        "trials": trials,
    });
    files::write(report, format!("{whole:#}\n").as_bytes())?;
    let path = files::shown(report);
    out.say(&msg!(
        "The report is in {path}. It holds nothing personal.",
        "Le rapport est dans {path}. Il ne contient rien de personnel."
    ));
    Ok(whole)
}

pub fn failure() -> Error {
    Error::stopped(
        Code::DemoFailed,
        msg!("A part of the exercise failed.", "Une partie de l'exercice a échoué."),
        msg!(
            "If nobody touched the computer meanwhile, send us the report.",
            "Si personne n'a touché à l'ordinateur entre-temps, envoyez-nous le rapport."
        ),
    )
}
