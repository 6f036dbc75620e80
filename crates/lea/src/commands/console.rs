//! `lea console`

use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use crate::signals;
use lea_core::{Language, Result, msg};
use lea_desktop::host;
use serde_json::json;
use std::io::{self, IsTerminal};

use std::time::Duration;

/// A console that was started from a menu has no terminal to end it, and its page may be long closed.
const LONGEST_IDLE: Duration = Duration::from_secs(12 * 3600);

#[derive(clap::Args)]
#[command(about = tr(
    "Teach, run and follow tasks from a page in your browser",
    "Montrer, lancer et suivre les tâches depuis une page de votre navigateur",
))]
#[command(after_help = examples("lea console\nlea console --no-open --json"))]
pub struct Console {
    #[arg(long, help = tr("Print its address, and open no browser", "Afficher son adresse, sans ouvrir de navigateur"))]
    no_open: bool,
}

impl Console {
    pub fn execute(self, out: &Output) -> Result<()> {
        let end = signals::listen()?;
        // English is only a fallback, so the browser may know better.
        let is_chosen = language() != Language::English || std::env::var_os("LEA_LANG").is_some();
        let console = lea_console::Console::bind(
            lea_store::home()?,
            is_chosen.then(language),
            lea_console::Host { open_desktop: &lea_desktop::open, is_foreign_connection: host::is_foreign_connection },
        )?;
        let url = console.url();
        out.event("listening", json!({"url": url}));
        out.say(&msg!(
            "Léa's console is at {url}\nKeep this window open. To quit, press Ctrl+C here, or Quit on the page.",
            "La console de Léa est à l'adresse {url}\nGardez cette fenêtre ouverte. Pour quitter : Ctrl+C ici, ou Quitter sur la page."
        ));
        if !self.no_open
            && let Err(error) = host::open_address(&console.single_use_url()?)
        {
            out.warn(&msg!(
                "no browser could be opened ({error}). Copy the address into one.",
                "aucun navigateur n'a pu être ouvert ({error}). Copiez-y l'adresse."
            ));
        }
        let may_be_forgotten = !self.no_open && !io::stderr().is_terminal();
        console.serve(|idle| end.is_cancelled() || (may_be_forgotten && idle > LONGEST_IDLE))?;
        out.answer(json!({"status": "done"}));
        Ok(())
    }
}
