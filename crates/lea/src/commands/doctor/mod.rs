//! `lea doctor`

mod exercise;

use super::demo::Browser;
use crate::advice::in_words;
use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use lea_app::{inspect, models};
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use lea_desktop::host::shell_word;
use lea_desktop::{Diagnostic, PrivateDisplay};
use lea_store::{KeyLocation, LogCheck, PolicyFile, Settings, Vault, files};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

/// Léa records and runs tasks without these.
const OPTIONAL: [&str; 4] = ["desk", "browser", "vlm", "model"];
const SAMPLE_TEXT: &str = "Reçu de 1 234,50 €";
const KEY_ERRORS: [Code; 3] = [Code::MissingKey, Code::WrongKey, Code::KeyringUnavailable];

#[derive(clap::Args)]
#[command(about = tr(
    "Check what works on this computer, and say how to fix the rest",
    "Vérifier ce qui fonctionne sur cet ordinateur, et dire comment réparer le reste",
))]
#[command(after_help = examples("lea doctor\nlea doctor --json\nlea doctor --exercise"))]
pub struct Doctor {
    #[arg(long, help = tr("Also teach and replay in a form, an editor and a browser, and write a report", "Apprendre et refaire aussi une tâche dans un formulaire, un éditeur et un navigateur, et écrire un rapport"))]
    exercise: bool,
    #[arg(long, requires = "exercise", value_name = tr("FILE", "FICHIER"), help = tr("Where to write that report; by default lea-report.json", "Où écrire ce rapport ; par défaut lea-report.json"))]
    report: Option<PathBuf>,
    /// The exercise's second process shows a form with this title.
    #[arg(long, hide = true)]
    form: Option<String>,
}

impl Doctor {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        if let Some(title) = &self.form {
            return exercise::form::show(title).map(|()| ExitCode::SUCCESS);
        }
        let mut diagnostics = lea_desktop::diagnose();
        let has_display = diagnostics.iter().any(|diagnostic| diagnostic.part == "display" && diagnostic.ok);
        if lea_app::desks::are_supported() {
            let desk = lea_app::desks::check().map(|()| {
                msg!(
                    "Léa can have a desktop of her own: see `lea desk`.",
                    "Léa peut avoir un bureau privé : voir `lea desk`."
                )
            });
            // Under Wayland a desk is how she works, and so is all that the display needs.
            match lea_desktop::open() {
                Err(error) if error.code == Code::Wayland => {
                    diagnostics = vec![Diagnostic::of("display", desk.map(|more| error.cause.then(&more)))];
                }
                _ => diagnostics.push(Diagnostic::of("desk", desk)),
            }
        }
        diagnostics.extend(vault_and_key());
        diagnostics.push(Diagnostic::of("policy", policy()));
        diagnostics.extend([Diagnostic::of("reader", reader()), Diagnostic::of("browser", browser(has_display))]);
        diagnostics.extend(models());

        let is_required = |diagnostic: &Diagnostic| !OPTIONAL.contains(&diagnostic.part);
        let mut rows = Vec::new();
        for diagnostic in &diagnostics {
            let sign = if diagnostic.ok {
                "✓"
            } else if is_required(diagnostic) {
                "✗"
            } else {
                "–"
            };
            rows.push([format!("{sign} {}", diagnostic.part), diagnostic.detail.text(language()).to_owned()]);
            rows.extend(
                diagnostic.fix.iter().map(|fix| [String::new(), format!("→ {}", in_words(fix).text(language()))]),
            );
        }
        out.table(&rows);
        let as_json = |diagnostic: &Diagnostic| {
            json!({
                "part": diagnostic.part,
                "ok": diagnostic.ok,
                "required": is_required(diagnostic),
                "detail": diagnostic.detail.to_string(),
                "fix": diagnostic.fix.as_ref().map(|fix| in_words(fix).to_string()),
            })
        };
        let ok = diagnostics.iter().all(|diagnostic| diagnostic.ok || !is_required(diagnostic));
        let mut answer = json!({"ok": ok, "parts": diagnostics.iter().map(as_json).collect::<Vec<_>>()});
        if self.exercise {
            answer["exercise"] = exercise::run(&diagnostics, &self.report.unwrap_or("lea-report.json".into()), out)?;
            if answer["exercise"]["ok"] == false {
                return Ok(out.fail(&exercise::failure(), answer));
            }
        }
        out.answer(answer);
        Ok(ExitCode::SUCCESS)
    }
}

fn vault_and_key() -> Vec<Diagnostic> {
    let unchecked = |part, detail| Diagnostic { part, ok: false, detail, fix: None };
    match lea_store::home().and_then(|home| Ok((Vault::open(&home)?, files::shown(&home)))) {
        Ok((vault, home)) => {
            let checked = vault.verify().map(|count| {
                msg!(
                    "In {home}; sealed records, all intact: {count}.",
                    "Dans {home} ; éléments scellés, tous intacts : {count}."
                )
            });
            vec![
                Diagnostic::of("vault", checked),
                Diagnostic::of("key", key(&vault.key_location())),
                Diagnostic::of("log", log(&vault)),
            ]
        }
        Err(error) if KEY_ERRORS.contains(&error.code) => vec![
            unchecked("vault", msg!("It cannot be opened without its key.", "Il ne s'ouvre pas sans sa clé.")),
            Diagnostic::of("key", Err(error)),
        ],
        Err(error) => vec![
            Diagnostic::of("vault", Err(error)),
            unchecked(
                "key",
                msg!("It cannot be checked without the vault.", "Elle ne peut être vérifiée sans le coffre."),
            ),
        ],
    }
}

fn key(place: &KeyLocation) -> Result<Message> {
    let KeyLocation::File(file) = place else {
        return Ok(msg!("In the system keyring.", "Dans le trousseau du système."));
    };
    let path = shell_word(&file.to_string_lossy());
    if files::is_open_to_others(file) {
        return Err(Error::bad_input(
            Code::OpenKey,
            msg!("Other users may read {path}.", "D'autres utilisateurs peuvent lire {path}."),
            msg!("Run `chmod 600 {path}`.", "Lancez `chmod 600 {path}`."),
        ));
    }
    Ok(msg!("In {path}, which only you can read.", "Dans {path}, que vous seul pouvez lire."))
}

fn log(vault: &Vault) -> Result<Message> {
    let LogCheck { entries, fault, .. } = vault.verify_log()?;
    fault.map_or(Ok(msg!("Entries, all intact: {entries}.", "Entrées, toutes intactes : {entries}.")), |fault| {
        Err(fault.as_error())
    })
}

fn policy() -> Result<Message> {
    let policies = PolicyFile::in_force().iter().map(PolicyFile::read).collect::<Result<Vec<_>>>()?;
    lea_store::catalogue(&lea_store::home()?)?;
    Ok(match policies.iter().any(Option::is_some) {
        true => msg!(
            "Tasks act only in the windows that `lea allow` lists.",
            "Les tâches n'agissent que dans les fenêtres listées par `lea allow`."
        ),
        false => msg!("No administrator has limited the windows.", "Aucun administrateur n'a limité les fenêtres."),
    })
}

fn reader() -> Result<Message> {
    let view = inspect::read(include_bytes!("sample.png"))?.screen;
    let read = one_line(&view.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" "));
    if read == SAMPLE_TEXT {
        return Ok(msg!("It reads its test picture exactly.", "Il lit exactement son image d'essai."));
    }
    Err(Error::stopped(
        Code::Misread,
        msg!("It read « {read} » for « {SAMPLE_TEXT} ».", "Il a lu « {read} » au lieu de « {SAMPLE_TEXT} »."),
        msg!("Install Léa again, and report this if it stays.", "Réinstallez Léa, et signalez-le si cela persiste."),
    ))
}

fn browser(has_display: bool) -> Result<Message> {
    let program = files::shown(&Browser::find(None)?.program);
    if !has_display {
        PrivateDisplay::check(false)?;
    }
    Ok(msg!("`lea demo` will use {program}.", "`lea demo` utilisera {program}."))
}

fn models() -> Vec<Diagnostic> {
    // A mistake in them is the vault's to report.
    let settings = lea_store::home().and_then(|home| Settings::load(&home)).unwrap_or_default().models;
    let off = Diagnostic {
        part: "vlm",
        ok: false,
        detail: msg!("No vision-language model is asked.", "Aucun modèle de vision et de langage n'est interrogé."),
        fix: Some(msg!("To use one, set LEA_VLM_URL.", "Pour en utiliser un, définissez LEA_VLM_URL.").into()),
    };
    let checked = models::vlm(&settings).transpose().map(|vlm| vlm.and_then(|vlm| vlm.check()));
    let mut all = models::model_store().map(|shelf| shelf.models()).unwrap_or_default();
    let named = [true, false].into_iter().flat_map(|sort| models::in_use(&settings, sort));
    all.extend(named.filter(|(name, _)| all.iter().all(|(own, _)| own != name)).collect::<Vec<_>>());
    let diagnostic = |(name, model): (String, Result<lea_models::Model>)| {
        let name = one_line(&name);
        let named = |Error { kind, code, cause, next }| Error {
            kind,
            code,
            cause: msg!("{name}: {cause}", "{name} : {cause}"),
            next,
        };
        let is_whole = model.and_then(|model| model.check()).map_err(named);
        Diagnostic::of(
            "model",
            is_whole.map(|()| msg!("{name} is intact, and loads.", "{name} est intact, et se charge.")),
        )
    };
    [checked.map_or(off, |checked| Diagnostic::of("vlm", checked))]
        .into_iter()
        .chain(all.into_iter().map(diagnostic))
        .collect()
}
