//! `lea worker`

mod desktops;

use super::open_vault;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use lea_app::queue::{self, WorkerOptions};
use lea_core::{Result, msg};
use serde_json::json;
use std::time::Duration;

#[derive(clap::Args)]
#[command(about = tr("Enter queued rows on this desktop", "Saisir sur ce bureau les lignes de la file"))]
#[command(after_help = examples(tr(
    "lea worker --window Billing\nlea worker --window Billing --drain\nlea worker --window Billing --desktops 4 --launch billing",
    "lea worker --window Facturation\nlea worker --window Facturation --drain\nlea worker --window Facturation --desktops 4 --launch facturation",
)))]
pub struct Worker {
    #[arg(long, short, num_args = 1.., required = true, value_name = tr("TITLE", "TITRE"), help = tr(
        "A window that she may work in: part of its title, or its number in `lea windows`",
        "Une fenêtre où elle peut travailler : une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    window: Vec<String>,

    #[arg(long, help = tr("End once no row is left", "S'arrêter quand il ne reste aucune ligne"))]
    drain: bool,

    #[arg(long, value_name = tr("SECONDS", "SECONDES"), help = tr(
        "With --drain, give up after being unable to work for so long: 30, or 120 with --desktops",
        "Avec --drain, abandonner après ce temps sans pouvoir travailler : 30, ou 120 avec --desktops",
    ))]
    wait: Option<u32>,

    #[arg(long, help = tr(
        "Let queued tasks run their `start` and `verify` commands here",
        "Laisser les tâches de la file lancer ici leurs commandes `start` et `verify`",
    ))]
    allow_commands: bool,

    #[arg(long, value_name = tr("NAME", "NOM"))]
    #[arg(help = tr("Its name in the fleet, instead of this computer's", "Son nom dans la flotte, au lieu de celui de cet ordinateur"))]
    name: Option<String>,

    #[arg(long, requires = "launch", value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    #[arg(help = tr("Work on so many private displays, on Linux", "Travailler sur autant d'écrans privés, sous Linux"))]
    desktops: Option<u32>,

    #[arg(long, requires = "desktops", value_name = tr("COMMAND", "COMMANDE"), help = tr(
        "Start the application on each of them, with its number in LEA_DESKTOP",
        "Lancer l'application sur chacun d'eux, avec son numéro dans LEA_DESKTOP",
    ))]
    launch: Option<String>,
}

impl Worker {
    pub fn execute(self, out: &Output) -> Result<()> {
        let display = if self.desktops.is_none() { lea_desktop::display_name() } else { String::new() };
        let name = self.name.unwrap_or_else(|| format!("{}{display}", whoami::hostname().unwrap_or_default()));
        let wait = Duration::from_secs(self.wait.unwrap_or(if self.desktops.is_some() { 120 } else { 30 }).into());
        let (options, vault) = (
            WorkerOptions { windows: self.window, name, drain: self.drain, wait, allows_commands: self.allow_commands },
            open_vault()?,
        );
        if let Some((count, launch)) = self.desktops.zip(self.launch) {
            return desktops::on_private_desktops(&options, count, &launch, out);
        }
        lea_app::check_not_stopped(vault.home())?;
        let entered = queue::work(Printer::new(out).app(&vault), &queue::open()?, &options)?;
        out.say(&msg!("Rows entered by this worker: {entered}.", "Lignes saisies par ce poste : {entered}."));
        out.answer(json!({"status": "done", "worker": options.name, "entered": entered}));
        Ok(())
    }
}
