//! `lea demo`. It keeps its task in memory, and never opens the vault.

mod animation;
mod browser;
pub mod content;
pub mod hand;
pub mod person;
mod play;
pub mod practice_page;
mod server;

use super::picture::check_file_name;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::signals;
use animation::Animation;
use lea_core::text::one_line;
use lea_core::{ErrorKind, Result, msg};
use lea_store::files;
use practice_page::PracticePage;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub use browser::Browser;

const GIF_NAME: &str = "lea-demo.gif";

#[derive(clap::Args)]
#[command(about = tr(
    "See Léa learn and replay a task, on a practice page in a real browser",
    "Voir Léa apprendre et refaire une tâche, sur une page d'essai dans un vrai navigateur",
))]
#[command(after_help = examples("lea demo\nlea demo --headless --browser firefox --gif demo.gif"))]
pub struct Demo {
    #[arg(long, help = tr(
        "Play on a private display, leaving your pointer and keyboard alone",
        "Jouer sur un écran privé, sans toucher à votre pointeur ni à votre clavier",
    ))]
    headless: bool,

    #[arg(long, value_name = tr("PROGRAM", "PROGRAMME"))]
    #[arg(help = tr("The Chromium, Chrome, Edge or Firefox to use", "Le Chromium, Chrome, Edge ou Firefox à utiliser"))]
    browser: Option<PathBuf>,

    #[arg(long, value_name = "OUT.gif", help = tr(
        "Where to leave the animated picture; by default lea-demo.gif",
        "Où laisser l'image animée ; par défaut lea-demo.gif",
    ))]
    gif: Option<PathBuf>,
}

impl Demo {
    pub fn execute(self, out: &Output) -> Result<()> {
        if let Some(path) = &self.gif {
            check_file_name(path, "gif")?;
        }
        let browser = Browser::find(self.browser.as_deref())?;
        let program = files::shown(&browser.program);
        out.say(&msg!("Opening a practice page in {program}…", "Ouverture d'une page d'essai dans {program}…"));
        let practice_page = PracticePage::open(&browser, self.headless, signals::listen()?)?;
        out.say(&match practice_page.screen.is_private() {
            false => msg!(
                "The demo uses your pointer and keyboard for half a minute: please leave them alone.",
                "La démonstration utilise votre pointeur et votre clavier une demi-minute : n'y touchez pas."
            ),
            true => msg!(
                "It is on a private display; an animated picture will show what happened.",
                "Elle est sur un écran privé ; une image animée montrera ce qui s'est passé."
            ),
        });

        let mut animation = Animation::default();
        let played = play::play(&practice_page, &mut animation, out);
        drop(practice_page);
        let interrupted = played.as_ref().is_err_and(|error| error.kind == ErrorKind::Interrupted);
        if let Ok(received) = &played {
            out.say(&msg!(
                "\n4. The page's server received exactly this:",
                "\n4. Le serveur de la page a reçu exactement ceci :"
            ));
            let row = |invoice: &content::Invoice| {
                let paid = if invoice.paid { tr("paid", "payée") } else { "" };
                ["", &invoice.client, &invoice.item, &invoice.amount, paid].map(one_line)
            };
            out.table(&received.iter().map(row).collect::<Vec<_>>());
        }
        let gif = animation.into_gif().filter(|_| !interrupted).and_then(|gif| self.keep(&gif, out));
        let received = played?;
        out.say(&msg!(
            "Your turn: `lea windows`, then `lea record NAME --window TITLE`.",
            "À vous : `lea windows`, puis `lea record NOM --window TITRE`."
        ));
        out.answer(json!({"status": "done", "received": received, "gif": gif.as_deref().map(Path::to_string_lossy)}));
        Ok(())
    }

    /// Falls back on a temporary folder, since the picture cannot be made again without another run.
    fn keep(&self, gif: &[u8], out: &Output) -> Option<PathBuf> {
        let write = |path: PathBuf| match fs::write(&path, gif) {
            Ok(()) => Ok(std::path::absolute(&path).unwrap_or(path)),
            Err(error) => Err(files::write_error(&path, &error)),
        };
        let written = write(self.gif.clone().unwrap_or_else(|| GIF_NAME.into())).or_else(|error| {
            out.warn(&error.cause);
            write(files::private_temporary_folder(&env::temp_dir(), "lea-picture-")?.keep().join(GIF_NAME))
        });
        let path = written.inspect_err(|error| out.warn(&error.cause)).ok()?;
        let shown = files::shown(&path);
        out.say(&msg!("\nAn animated picture of the run: {shown}", "\nUne image animée de l'exécution : {shown}"));
        Some(path)
    }
}
