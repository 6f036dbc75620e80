//! `lea windows`

use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::text::one_line;
use lea_core::{Result, msg};
use lea_desktop::{Window, WindowRole};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr(
    "List open windows: number, title and program",
    "Lister les fenêtres ouvertes : numéro, titre et programme",
))]
#[command(after_help = examples("lea windows\nlea windows --json"))]
pub struct Windows {}

impl Windows {
    pub fn execute(self, out: &Output) -> Result<()> {
        let mut windows = lea_desktop::open()?.windows()?;
        windows.retain(|window| matches!(window.role, WindowRole::Main | WindowRole::Dialog));
        windows.reverse();
        let row = |window: &Window| [window.id.0.to_string(), one_line(&window.title), one_line(&window.program)];
        out.table(&windows.iter().map(row).collect::<Vec<_>>());
        if windows.is_empty() {
            out.say(&msg!("No window is open.", "Aucune fenêtre n'est ouverte."));
        }
        out.answer(json!({"windows": windows.iter().map(lea_app::json::window).collect::<Vec<_>>()}));
        Ok(())
    }
}
