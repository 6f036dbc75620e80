//! `lea dialog`

use super::read::MAX_IMAGE_BYTES;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_app::inspect;
use lea_core::text::one_line;
use lea_core::{Catalogue, Policy, Result, msg};
use lea_store::files;
use serde_json::json;
use std::borrow::Cow;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(about = tr(
    "Say what kind of dialog a picture shows, and what Léa would do",
    "Dire quelle sorte de dialogue montre une image, et ce que Léa ferait",
))]
#[command(after_help = examples("lea dialog screen.png\nlea dialog screen.png --json"))]
pub struct Dialog {
    #[arg(value_name = "IMAGE", help = tr("A dialog or a whole screen, in PNG or JPEG", "Un dialogue ou un écran entier, en PNG ou JPEG"))]
    image: PathBuf,
}

impl Dialog {
    pub fn execute(self, out: &Output) -> Result<()> {
        let bytes = files::read(&self.image, MAX_IMAGE_BYTES)?;
        let catalogue =
            lea_store::home().map_or(Ok(Cow::Borrowed(Catalogue::built_in())), |home| lea_store::catalogue(&home))?;
        let inspect::Dialog { kind, found, milliseconds } = inspect::dialog(&bytes, &catalogue)?;
        let what = kind.in_words();
        let policy = match kind.policy() {
            Policy::AutoDismiss => {
                msg!("clicks its button, and logs its text", "clique sur son bouton, et note son texte")
            }
            Policy::Declarative => msg!(
                "answers as the task declares, or else pauses",
                "répond comme la tâche le déclare, ou sinon s'interrompt"
            ),
            Policy::AskHuman => msg!("pauses for a person", "attend une personne"),
            Policy::EscalateSecurity => {
                msg!("pauses, and logs a security event", "s'interrompt, et note un événement de sécurité")
            }
        };
        match &found {
            Some((wording, _)) => {
                let (text, buttons) = (one_line(&wording.text), one_line(&wording.buttons.join(" | ")));
                out.say(&msg!(
                    "This is {what}: Léa {policy}.\nText: {text}\nButtons: {buttons}",
                    "C'est {what} : Léa {policy}.\nTexte : {text}\nBoutons : {buttons}"
                ));
            }
            None => out.say(&msg!("No dialog was found.", "Aucun dialogue n'a été trouvé.")),
        }
        let (wording, area) = found.unzip();
        let wording = wording.unwrap_or_default();
        out.answer(json!({"kind": kind, "policy": kind.policy(), "text": wording.text, "buttons": wording.buttons, "box": area, "ms": milliseconds}));
        Ok(())
    }
}
