//! `lea doctor`

use super::demo::Browser;
use crate::advice::in_words;
use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use lea_app::{inspect, models};
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use lea_desktop::host::shell_word;
use lea_desktop::{Finding, Screen};
use lea_store::{KeyLocation, LogCheck, PolicyFile, Settings, Vault, files};

use serde_json::json;

/// Léa records and runs tasks without these.
const OPTIONAL: [&str; 3] = ["browser", "vlm", "model"];
const SAMPLE_TEXT: &str = "Reçu de 1 234,50 €";
const KEY_ERRORS: [Code; 3] = [Code::MissingKey, Code::WrongKey, Code::KeyringUnavailable];

#[derive(clap::Args)]
#[command(about = tr(
    "Check what works on this computer, and say how to fix the rest",
    "Vérifier ce qui fonctionne sur cet ordinateur, et dire comment réparer le reste",
))]
#[command(after_help = examples("lea doctor\nlea doctor --json"))]
pub struct Doctor {}

impl Doctor {
    pub fn execute(self, out: &Output) -> Result<()> {
        let mut findings = lea_desktop::diagnose();
        let has_display = findings.iter().any(|finding| finding.part == "display" && finding.ok);
        findings.extend(vault_and_key());
        findings.push(Finding::of("policy", policy()));
        findings.extend([Finding::of("reader", reader()), Finding::of("browser", browser(has_display))]);
        findings.extend(models());

        let is_required = |finding: &Finding| !OPTIONAL.contains(&finding.part);
        let mut rows = Vec::new();
        for finding in &findings {
            let sign = if finding.ok {
                "✓"
            } else if is_required(finding) {
                "✗"
            } else {
                "–"
            };
            rows.push([format!("{sign} {}", finding.part), finding.detail.text(language()).to_owned()]);
            rows.extend(finding.fix.iter().map(|fix| [String::new(), format!("→ {}", in_words(fix).text(language()))]));
        }
        out.table(&rows);
        let as_json = |finding: &Finding| {
            json!({
                "part": finding.part,
                "ok": finding.ok,
                "required": is_required(finding),
                "detail": finding.detail.to_string(),
                "fix": finding.fix.as_ref().map(|fix| in_words(fix).to_string()),
            })
        };
        let ok = findings.iter().all(|finding| finding.ok || !is_required(finding));
        out.answer(json!({"ok": ok, "parts": findings.iter().map(as_json).collect::<Vec<_>>()}));
        Ok(())
    }
}

fn vault_and_key() -> Vec<Finding> {
    let unchecked = |part, detail| Finding { part, ok: false, detail, fix: None };
    match lea_store::home().and_then(|home| Ok((Vault::open(&home)?, files::shown(&home)))) {
        Ok((vault, home)) => {
            let checked = vault.verify().map(|count| {
                msg!(
                    "In {home}; sealed records, all intact: {count}.",
                    "Dans {home} ; éléments scellés, tous intacts : {count}."
                )
            });
            vec![
                Finding::of("vault", checked),
                Finding::of("key", key(&vault.key_location())),
                Finding::of("log", log(&vault)),
            ]
        }
        Err(error) if KEY_ERRORS.contains(&error.code) => vec![
            unchecked("vault", msg!("It cannot be opened without its key.", "Il ne s'ouvre pas sans sa clé.")),
            Finding::of("key", Err(error)),
        ],
        Err(error) => vec![
            Finding::of("vault", Err(error)),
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
        Screen::check_private()?;
    }
    Ok(msg!("`lea demo` will use {program}.", "`lea demo` utilisera {program}."))
}

fn models() -> Vec<Finding> {
    // A mistake in them is the vault's to report.
    let settings = lea_store::home().and_then(|home| Settings::load(&home)).unwrap_or_default().models;
    let off = Finding {
        part: "vlm",
        ok: false,
        detail: msg!("No vision-language model is asked.", "Aucun modèle de vision et de langage n'est interrogé."),
        fix: Some(msg!("To use one, set LEA_VLM_URL.", "Pour en utiliser un, définissez LEA_VLM_URL.").into()),
    };
    let checked = models::vlm(&settings).transpose().map(|vlm| vlm.and_then(|vlm| vlm.check()));
    let mut all = models::model_store().map(|shelf| shelf.models()).unwrap_or_default();
    let named = [true, false].into_iter().flat_map(|sort| models::in_use(&settings, sort));
    all.extend(named.filter(|(name, _)| all.iter().all(|(own, _)| own != name)).collect::<Vec<_>>());
    let finding = |(name, model): (String, Result<lea_models::Model>)| {
        let name = one_line(&name);
        let named = |Error { kind, code, cause, next }| Error {
            kind,
            code,
            cause: msg!("{name}: {cause}", "{name} : {cause}"),
            next,
        };
        let is_whole = model.and_then(|model| model.check()).map_err(named);
        Finding::of(
            "model",
            is_whole.map(|()| msg!("{name} is intact, and loads.", "{name} est intact, et se charge.")),
        )
    };
    [checked.map_or(off, |checked| Finding::of("vlm", checked))]
        .into_iter()
        .chain(all.into_iter().map(finding))
        .collect()
}
