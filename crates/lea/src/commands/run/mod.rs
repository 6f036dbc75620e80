//! `lea run`

mod ending;
mod progress;
mod secrets;

use super::{open_vault, picture};
use crate::brake::Brake;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt;
use crate::signals::EndRequest;
use crate::warden::{Warden, log_or_warn, log_stop_key};
use ending::Ending;
use lea_core::audit::{Entry, Event};
use lea_core::{Error, Result, Task, msg};
use lea_engine::{Brake as _, Setup, Values};
use lea_store::{Pictures, Vault};
use serde_json::Value;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

pub use ending::explained;
pub use progress::{Progress, announce};

/// How long a paused run waits for a person: less when it was started by a program, whose user may not see it ask.
const AT_A_TERMINAL: Duration = Duration::from_secs(300);
const UNSEEN: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(about = tr(
    "Do a task, with the taught values or new ones",
    "Faire une tâche, avec les valeurs apprises ou d'autres",
))]
#[command(after_help = examples(tr(
    "lea run invoice\nlea run invoice --set Client=Durand --set \"Amount=12,50\" --set Paid=no\n\
     LEA_SECRET_PASSWORD=… lea run login --unattended --json",
    "lea run facture\nlea run facture --set Client=Durand --set \"Montant=12,50\" --set Payée=non\n\
     LEA_SECRET_MOT_DE_PASSE=… lea run connexion --unattended --json",
)) + tr(
    "\n\nMarks: ✓ effect seen, = already so, ~ effect not seen, ✗ refused or contradicted.",
    "\n\nMarques : ✓ effet vu, = déjà fait, ~ effet non vu, ✗ refusé ou contredit.",
))]
pub struct Run {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(long, short, value_name = tr("LABEL=VALUE", "LIBELLÉ=VALEUR"), value_parser = assignment)]
    #[arg(help = tr(
        "Give a parameter another value; case and accents do not count in LABEL",
        "Donner une autre valeur à un paramètre ; la casse et les accents du LIBELLÉ ne comptent pas",
    ))]
    set: Vec<(String, String)>,

    #[arg(long, help = tr("Never ask: stop with exit code 3 instead", "Ne rien demander : s'arrêter avec le code 3"))]
    unattended: bool,

    #[arg(long, short, value_name = tr("TITLE", "TITRE"), help = tr(
        "Work in this window: part of its title, or its number in `lea windows`",
        "Travailler dans cette fenêtre : une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    window: Vec<String>,

    #[arg(long, value_name = "OUT.png", help = tr(
        "On a stop, also write what Léa saw to this file, unencrypted",
        "En cas d'arrêt, écrire aussi ce que Léa a vu dans ce fichier, non chiffré",
    ))]
    picture: Option<PathBuf>,
}

fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=').map(|(label, value)| (label.to_owned(), value.to_owned())).ok_or("no `=`")
}

/// The result of a run that asks nothing and prints nothing.
pub fn unattended(
    name: String,
    set: Vec<(String, String)>,
    window: Option<String>,
    vault: &Vault,
    end: EndRequest,
) -> Result<Value> {
    let run = Run { name, set, unattended: true, window: Vec::from_iter(window), picture: None };
    Output::answer_of(|out| run.carry_out(vault, || Ok(end), out))
}

impl Run {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        self.carry_out(&open_vault()?, EndRequest::listen, out)
    }

    /// `listen` is called once nothing is left to ask, since Ctrl+C must end a question.
    fn carry_out(self, vault: &Vault, listen: impl FnOnce() -> Result<EndRequest>, out: &Output) -> Result<ExitCode> {
        let (task, _) = vault.task(&self.name)?;
        let refused = |error: &Error| log_or_warn(vault, &Entry::refusal(error).about(&task.name), out);
        Brake::new(EndRequest::default()).check().inspect_err(refused)?;
        let catalogue = lea_store::catalogue(&lea_store::home()?)?;
        let mut values = Values::bind(&task, &self.set)?;
        if let Some(path) = &self.picture {
            picture::check_file_name(path, "png")?;
        }
        announce(&task, &values, out);
        secrets::warn_of_exposed(&task, &self.set, out);
        secrets::give_known(&task, &mut values, vault)?;
        if self.unattended || !prompt::can_ask() {
            secrets::check_none_missing(&task, &values)?;
        }
        let desktop = lea_desktop::open()?;
        let windows = self.window.iter().map(|title| lea_engine::find_window(&*desktop, title));
        let windows = windows.collect::<Result<Vec<_>>>()?;
        secrets::ask_for_missing(&mut values)?;

        let started = chrono::Utc::now().timestamp();
        let (brake, warden) = (Brake::new(listen()?), Warden::new(vault, true));
        let mut progress = Progress::new(out, brake.clone(), vault.settings().pictures == Pictures::All);
        progress.patience = (!self.unattended).then(|| if prompt::can_ask() { AT_A_TERMINAL } else { UNSEEN });
        let recall = |key: &str| vault.recall(&task.name, key);
        let approved = vault.approved_steps(&task)?;
        let setup = Setup {
            desktop: &*desktop,
            recall: &recall,
            catalogue: &catalogue,
            approved,
            warden: &warden,
            brake: brake.clone(),
        };
        vault.log_in_haste(&beginning(&task, &values))?;
        let run = lea_engine::run(&setup, &task, &values, &windows, &mut progress).inspect_err(refused)?;
        log_stop_key(vault, &brake, out);

        let pictures = progress.into_pictures();
        Ok(Ending { task: &task, run, started, pictures }.report(vault, self.picture.as_deref(), out))
    }
}

fn beginning(task: &Task, values: &Values) -> Entry {
    let values: String = values.shown().iter().map(|(name, value)| format!(" {name} = « {value} »")).collect();
    Entry::new(Event::Run, msg!("A run began.{values}", "Une exécution a commencé.{values}")).about(&task.name)
}
